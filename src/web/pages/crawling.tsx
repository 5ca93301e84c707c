import { Bot } from 'lucide-preact';
import type { VNode } from 'preact';
import type { CrawledThread } from '../../analysis/results.js';
import type { CrawlingWithGaps } from '../../server/answers.js';
import { Breakdown } from '../charts/breakdown.js';
import { figure, percent } from '../lib/format.js';
import { useScope, useScopedApi } from '../lib/scope.js';
import { BriefAlerts } from '../parts/alerts.js';
import { Card, type Column, Empty, Place, Stat, Table } from '../parts/basics.js';
import { Loaded } from '../parts/loaded.js';
import { ScopedPage } from '../parts/page.js';
import { ThreadCell } from '../parts/thread-cell.js';

const NAMES = new Map([
  ['disguised', 'Disguised'],
  ['other', 'Others'],
]);

const THREADS: Column<CrawledThread>[] = [
  {
    label: 'Thread',
    class: 'fill',
    cell: (thread) => (
      <ThreadCell thread={thread}>
        <Place {...thread} />
      </ThreadCell>
    ),
  },
  { label: 'Views', class: 'figure', cell: ({ views }) => figure(views) },
];

function Figures({ crawling }: { crawling: CrawlingWithGaps }): VNode {
  const { views, share, crawlers } = crawling;
  const disguised = crawlers.find(({ name }) => name === 'disguised')?.views ?? 0;
  const parts = crawlers.map(({ name, views: total, series }) => ({
    label: NAMES.get(name) ?? name,
    total,
    values: series,
  }));
  return (
    <section class="card" aria-label="Crawlers">
      <dl class="stats">
        <Stat label="Crawler views" value={figure(views)} />
        <Stat label="Share of all views" value={percent(share)} />
        <Stat label="Under their own name" value={figure(views - disguised)} />
        <Stat label="Posing as a browser" value={figure(disguised)} tone={disguised > 0 ? 'hot' : undefined} />
      </dl>
      <Breakdown title="Crawler views" axis={crawling} parts={parts} height={190} />
    </section>
  );
}

function Crawls(): VNode {
  const crawling = useScopedApi('/crawling', { step: useScope().step, limit: 10 });
  const alerts = useScopedApi('/alerts', { kind: 'crawl' }).answer?.data ?? [];
  return (
    <Loaded from={crawling} lines={15}>
      {(data) =>
        data.views === 0 ? (
          <div class="card">
            <Empty
              icon={Bot}
              title="No crawling in this period"
              advice="Search engines and scrapers are counted here, and not as readers."
            />
          </div>
        ) : (
          <div class="stack">
            <Figures crawling={data} />
            <div class={alerts.length > 0 ? 'split' : undefined}>
              <Card title="Most crawled threads">
                <Table columns={THREADS} rows={data.threads} />
              </Card>
              {alerts.length > 0 && (
                <Card title="Crawls" note="far above the usual">
                  <BriefAlerts alerts={alerts} />
                </Card>
              )}
            </div>
          </div>
        )
      }
    </Loaded>
  );
}

export const CrawlingPage = (): VNode => (
  <ScopedPage title="Crawling">
    <Crawls />
  </ScopedPage>
);
