import type { VNode } from 'preact';
import { useLocation } from 'preact-iso/router';
import type { ThreadRow } from '../../archive/read/rows.js';
import { ActivityCharts } from '../charts/activity.js';
import { useApi } from '../lib/api.js';
import { between } from '../lib/format.js';
import { PeriodDefaults, useScope, useScopedApi, useStatus } from '../lib/scope.js';
import { BriefAlerts } from '../parts/alerts.js';
import { Card } from '../parts/basics.js';
import { Loaded } from '../parts/loaded.js';
import { PeriodPicker } from '../parts/pickers.js';
import { SpreadCard } from '../parts/spread.js';
import { MissingThread, ThreadFrame, useIsSuperseded } from '../parts/thread-frame.js';
import { TimelineEntry } from '../parts/timeline.js';
import { SubEvents, Tree } from '../parts/tree.js';
import { ThreadPostsPage } from './thread-posts.js';

const SHOWN_ALERTS = 5;

function Activity({ row }: { row: ThreadRow }): VNode {
  const { host, thread, timeline } = row;
  const { from, to, step } = useScope();
  const { cursor, post } = useLocation().query;
  const own = { host, thread, board: null };
  const activity = useScopedApi('/activity', { ...own, step });
  const spread = useScopedApi('/spread', { ...own, step });
  const alerts = useScopedApi('/alerts', { ...own, limit: 50 }).answer?.data ?? [];
  const tree = useApi('/tree', { host, thread, cursor, around: post, limit: 50 }, row.active);
  return (
    <>
      <Card title="Activity" note={between(from, to)} action={<PeriodPicker />}>
        <Loaded from={activity} lines={15}>
          {(data) => <ActivityCharts activity={data} alerts={alerts} ofThread />}
        </Loaded>
      </Card>
      <div class="split">
        <Tree from={tree} />
        <div class="stack">
          {alerts.length > 0 && (
            <Card title="Alerts" note="newest first">
              <BriefAlerts alerts={alerts} most={SHOWN_ALERTS} ofThread />
            </Card>
          )}
          {timeline.length > 0 && (
            <Card title="Timeline">
              <ol class="history">
                {timeline.toReversed().map((happening, at) => (
                  <TimelineEntry key={at} host={host} happening={happening} />
                ))}
              </ol>
            </Card>
          )}
          <SpreadCard from={spread} />
          {tree.answer && tree.answer.data.subEvents.length > 0 && <SubEvents tree={tree.answer.data} />}
        </div>
      </div>
    </>
  );
}

export function ThreadPage({ host, thread }: { host: string; thread: string }): VNode {
  const found = useApi('/thread', { host, thread, number: useLocation().query.number }, useStatus().period?.to);
  const row = found.answer?.data;
  if (useIsSuperseded(row)) return <ThreadPostsPage host={host} thread={thread} />;
  if (!row || found.error?.code === 'NOT_FOUND') return <MissingThread host={host} thread={thread} from={found} />;
  const last = [row.active, row.timeline.at(-1)?.time ?? ''].sort()[1]!;
  return (
    <PeriodDefaults.Provider value={{ life: { from: row.seen, to: last } }}>
      <ThreadFrame row={row}>
        <Activity row={row} />
      </ThreadFrame>
    </PeriodDefaults.Provider>
  );
}
