import type { VNode } from 'preact';
import { ALERT_KINDS } from '../../analysis/alerts/kinds.js';
import { ActivityCharts } from '../charts/activity.js';
import { useApi } from '../lib/api.js';
import { useScope, useScopedApi, useScopedLink } from '../lib/scope.js';
import { BriefAlerts } from '../parts/alerts.js';
import { Card } from '../parts/basics.js';
import { ChangeList } from '../parts/changes.js';
import { LiveFeed } from '../parts/feed.js';
import { SensorSummary } from '../parts/health.js';
import { HotThreads, RisingWords } from '../parts/hot.js';
import { Loaded } from '../parts/loaded.js';
import { ScopedPage } from '../parts/page.js';
import { SpreadCard } from '../parts/spread.js';

function SeeAll({ path, what }: { path: string; what: string }): VNode {
  return (
    <a class="link" href={useScopedLink()(path)}>
      All {what}
    </a>
  );
}

function Overview(): VNode {
  const { host, board, step, previous } = useScope();
  const activity = useScopedApi('/activity', { step });
  const before = useApi('/activity', previous && { host, board, ...previous, step });
  const bursts = useScopedApi('/alerts', { kind: 'burst', limit: 50 });
  const alerts = useScopedApi('/alerts', { kind: ALERT_KINDS.filter((kind) => kind !== 'burst').join(), limit: 50 });
  const changes = useScopedApi('/changes', { limit: 6 });
  const spread = useScopedApi('/spread', { step });
  return (
    <>
      <section class="card" aria-label="Activity">
        <Loaded from={activity} lines={15}>
          {(data) => (
            <ActivityCharts
              activity={data}
              previous={previous ? before.answer?.data : undefined}
              alerts={bursts.answer?.data}
            />
          )}
        </Loaded>
      </section>
      <div class="split overview">
        <div class="stack">
          <HotThreads />
          <Card title="Edits and deletions" action={<SeeAll path="/changes" what="changes" />}>
            <Loaded from={changes}>{(rows) => <ChangeList changes={rows} />}</Loaded>
          </Card>
        </div>
        <div class="stack">
          <Card title="Alerts" action={<SeeAll path="/alerts" what="alerts" />}>
            <Loaded from={alerts}>{(rows) => <BriefAlerts alerts={rows} most={4} />}</Loaded>
          </Card>
          {bursts.answer?.data[0] && (
            <Card title="Bursts" action={<SeeAll path="/alerts?kind=burst" what="bursts" />}>
              <BriefAlerts alerts={bursts.answer.data} most={3} />
            </Card>
          )}
          <RisingWords />
          <LiveFeed />
          <SpreadCard from={spread} />
        </div>
      </div>
      <SensorSummary />
    </>
  );
}

export const OverviewPage = (): VNode => (
  <ScopedPage title="Overview">
    <Overview />
  </ScopedPage>
);
