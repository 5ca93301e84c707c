import type { VNode } from 'preact';
import { useEffect } from 'preact/hooks';
import { useLocation } from 'preact-iso/router';
import type { BurstAlert, BurstThread } from '../../analysis/results.js';
import { boundsOf, HOUR, periodOf } from '../../core/time.js';
import { MEASURE_LABELS } from '../../report/figures.js';
import { Chart } from '../charts/chart.js';
import { Meter } from '../charts/small.js';
import { useApi } from '../lib/api.js';
import { between, figure } from '../lib/format.js';
import { useBoardName, useScopedLink, useStatus } from '../lib/scope.js';
import { alertDetail, alertPath, alertTitle } from '../parts/alerts.js';
import { Card, type Column, Table } from '../parts/basics.js';
import { Awaited, Loaded } from '../parts/loaded.js';
import { Page } from '../parts/page.js';
import { SpreadCard } from '../parts/spread.js';
import { ThreadCell } from '../parts/thread-cell.js';

function Threads({ alert, threads }: { alert: BurstAlert; threads: BurstThread[] }): VNode {
  const boardName = useBoardName(alert.host);
  const most = Math.max(1, ...threads.map(({ count }) => count));
  const columns: Column<BurstThread>[] = [
    {
      label: 'Thread',
      class: 'fill',
      cell: (thread) => (
        <ThreadCell thread={thread} period={{ from: alert.from, to: alert.to }}>
          {thread.board !== null && <bdi>{boardName(thread.board)}</bdi>}
        </ThreadCell>
      ),
    },
    { label: '', class: 'wide-only', cell: ({ count }) => <Meter share={count / most} colour="burst" /> },
    { label: 'During', class: 'figure', cell: ({ count }) => <strong>{figure(count)}</strong> },
    { label: 'Before', class: 'figure', cell: ({ before }) => figure(before) },
  ];
  return <Table columns={columns} rows={threads} />;
}

function Burst({ alert }: { alert: BurstAlert }): VNode {
  const { id, host, thread, from, to } = alert;
  const latest = useStatus().period!.to;
  // The chart shows as much before the burst and after it.
  const margin = Math.max(HOUR, Date.parse(to) - Date.parse(from));
  const end = Math.max(Math.min(Date.parse(to) + margin, Date.parse(latest)), Date.parse(to));
  const around = boundsOf(periodOf({ from: Date.parse(from) - margin, to: end }));
  const activity = useApi('/activity', { host, thread, ...around });
  const spread = useApi('/spread', { host, thread, from, to });
  const burst = useApi('/burst', { id, limit: 8 });
  return (
    <Page
      title={thread === null ? alertTitle(alert) : `Burst in ${alertTitle(alert)}`}
      back={{ href: useScopedLink()('/alerts'), label: 'Alerts' }}
      facts={
        <>
          <span>{between(from, to)}</span>
          <span>{alertDetail(alert)}</span>
        </>
      }
    >
      <section class="card" aria-label="Activity">
        <Loaded from={activity} lines={7}>
          {(data) => (
            <Chart
              title="Reading around the burst"
              axis={data}
              curves={[{ label: MEASURE_LABELS.views, colour: 'views', values: data.series.views, filled: true }]}
              band={{ from, to }}
              height={170}
            />
          )}
        </Loaded>
      </section>
      <div class="split">
        <Card
          title={thread === null ? 'Threads behind it' : 'Its thread'}
          note="readers and posts in its minutes, and in as many before"
        >
          <Loaded from={burst} lines={8}>
            {({ threads }) => <Threads alert={alert} threads={threads} />}
          </Loaded>
        </Card>
        <SpreadCard from={spread} />
      </div>
    </Page>
  );
}

/** Where a webhook's link leads. A burst has this page of its own. Any other alert leads on to the post or the list that it is about. */
export function AlertPage({ id }: { id: string }): VNode {
  const { route } = useLocation();
  const found = useApi('/alert', { id });
  const alert = found.answer?.data;
  useEffect(() => {
    if (alert && alert.kind !== 'burst') route(alertPath(alert), true);
  }, [alert]);
  if (alert?.kind === 'burst') return <Burst alert={alert} />;
  return (
    <Page title="Alert">
      <div class="card">
        <Awaited from={found} lines={8} />
      </div>
    </Page>
  );
}
