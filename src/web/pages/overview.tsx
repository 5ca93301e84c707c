import { TrendingUp } from 'lucide-preact';
import type { VNode } from 'preact';
import { ActivityCharts } from '../charts/activity.js';
import { useApi } from '../lib/api.js';
import { useScope, useScopedLink } from '../lib/scope.js';
import { AlertList } from '../parts/alerts.js';
import { Card, Empty } from '../parts/basics.js';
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
  const { host, from, to, step, previous } = useScope();
  const activity = useApi('/activity', { host, from, to, step });
  const before = useApi('/activity', previous && { host, ...previous, step });
  const bursts = useApi('/alerts', { host, from, to, kind: 'burst', limit: 50 });
  const changes = useApi('/changes', { host, from, to, limit: 6 });
  const spread = useApi('/spread', { host, from, to, step });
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
          <Card title="Bursts" action={<SeeAll path="/alerts" what="alerts" />}>
            <Loaded from={bursts}>
              {(alerts) =>
                alerts.length > 0 ? (
                  <AlertList alerts={alerts.slice(0, 4)} />
                ) : (
                  <Empty
                    icon={TrendingUp}
                    title="No bursts in this period"
                    advice="A thread or site appears here when it draws far more people than usual for the time of day."
                  />
                )
              }
            </Loaded>
          </Card>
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
