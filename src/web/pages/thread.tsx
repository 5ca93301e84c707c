import type { VNode } from 'preact';
import { useLocation } from 'preact-iso/router';
import type { ThreadRow } from '../../archive/read/rows.js';
import { ActivityCharts } from '../charts/activity.js';
import { useApi } from '../lib/api.js';
import { counted, threadTitle } from '../lib/format.js';
import { ScopeBounds, useScope, useScopedLink, useStatus } from '../lib/scope.js';
import { Badge, Card, Time } from '../parts/basics.js';
import { Awaited, Loaded } from '../parts/loaded.js';
import { Page } from '../parts/page.js';
import { PeriodPicker } from '../parts/pickers.js';
import { AlertList } from '../parts/rows.js';
import { SpreadCard } from '../parts/spread.js';
import { ForumLink } from '../parts/text.js';
import { SubEvents, Tree } from '../parts/tree.js';

function Thread({ row }: { row: ThreadRow }): VNode {
  const { host, thread } = row;
  const { from, to, step, range } = useScope();
  const { cursor } = useLocation().query;
  const activity = useApi('/activity', { host, thread, from, to, step });
  const spread = useApi('/spread', { host, thread, from, to, step });
  // A burst may be told a moment after the thread's last event.
  const alerts = useApi('/alerts', { host, thread, from, to: range ? null : to, kind: 'burst' }, to).answer?.data ?? [];
  const tree = useApi('/tree', { host, thread, cursor, limit: 50 }, row.active);

  const facts = (
    <>
      <span>{host}</span>
      {row.board !== null && <span>board {row.board}</span>}
      {row.author !== null && (
        <span>
          started by <bdi>{row.author}</bdi>
        </span>
      )}
      <span>
        first seen <Time at={row.seen} />
      </span>
      <span>{counted(row.replies, 'reply', 'replies')}</span>
    </>
  );
  return (
    <Page
      title={threadTitle(row)}
      badge={row.deleted && <Badge tone="bad">Deleted</Badge>}
      back={{ href: useScopedLink()('/'), label: 'Overview' }}
      facts={facts}
      controls={
        <>
          <ForumLink url={row.url} />
          <PeriodPicker />
        </>
      }
    >
      <section class="card" aria-label="Activity">
        <Loaded from={activity} lines={15}>
          {(data) => <ActivityCharts activity={data} alerts={alerts} ofThread />}
        </Loaded>
      </section>
      <div class="split">
        <Tree from={tree} />
        <div class="stack">
          <SpreadCard from={spread} />
          {tree.answer && tree.answer.data.subEvents.length > 0 && <SubEvents tree={tree.answer.data} />}
          {alerts.length > 0 && (
            <Card title="Bursts">
              <AlertList alerts={alerts.slice(0, 5)} />
            </Card>
          )}
        </div>
      </div>
    </Page>
  );
}

export function ThreadPage({ host, thread }: { host: string; thread: string }): VNode {
  const found = useApi('/thread', { host, thread }, useStatus().period?.to);
  const row = found.answer?.data;
  if (!row || found.error?.code === 'NOT_FOUND') {
    return (
      <Page title={`Thread ${thread}`} facts={<span>{host}</span>}>
        <div class="card">
          <Awaited from={found} lines={15} />
        </div>
      </Page>
    );
  }
  return (
    <ScopeBounds.Provider value={{ from: row.seen, to: row.active }}>
      <Thread row={row} />
    </ScopeBounds.Provider>
  );
}
