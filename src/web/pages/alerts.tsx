import { ScanSearch } from 'lucide-preact';
import type { VNode } from 'preact';
import { useLocation } from 'preact-iso/router';
import type { WatchWithGaps } from '../../server/answers.js';
import { Sparkline } from '../charts/small.js';
import { figure } from '../lib/format.js';
import { useVariant } from '../lib/links.js';
import { useScope, useScopedApi } from '../lib/scope.js';
import { AlertList } from '../parts/alerts.js';
import { Card, type Column, Empty, Segments, Table } from '../parts/basics.js';
import { Loaded, Pager } from '../parts/loaded.js';
import { ScopedPage } from '../parts/page.js';
import { WatchForm, WatchPreview } from '../parts/watch-preview.js';

const KINDS = {
  All: undefined,
  Links: 'link',
  Edits: 'rewrite,blanking',
  Deletions: 'deletions',
  Watches: 'watch',
  Bursts: 'burst',
  Crawls: 'crawl',
};

function Watches(): VNode {
  const variant = useVariant();
  const watches = useScopedApi('/watches', { step: useScope().step });
  const columns: Column<WatchWithGaps>[] = [
    {
      label: 'Watch',
      class: 'fill',
      cell: ({ name, keywords }) => (
        <>
          <a class="row-link" href={variant({ kind: 'watch', watch: name, keywords: null, cursor: null })}>
            {name}
          </a>
          <p class="meta">
            <span>{keywords.join(', ')}</span>
          </p>
        </>
      ),
    },
    { label: 'Over time', cell: ({ series }) => <Sparkline values={series} label="Matching posts over time" /> },
    { label: 'Posts', class: 'figure', cell: ({ matches }) => figure(matches) },
  ];
  return (
    <Card title="Watches">
      <Loaded from={watches}>
        {(rows) =>
          rows.length > 0 ? (
            <Table columns={columns} rows={rows} />
          ) : (
            <Empty
              icon={ScanSearch}
              title="No watches yet"
              advice="A watch raises an alert when a post has certain words or links. Try one below."
            />
          )
        }
      </Loaded>
    </Card>
  );
}

function Alerts(): VNode {
  const { kind, watch, cursor } = useLocation().query;
  const variant = useVariant();
  const alerts = useScopedApi('/alerts', { kind, watch, cursor, limit: 25 });
  const choices = Object.entries(KINDS).map(([label, value]) => ({
    label,
    href: variant({ kind: value, watch: null, cursor: null }),
    chosen: value === kind && watch === undefined,
  }));
  return (
    <Card
      title={watch ? `Matches of “${watch}”` : 'Alerts'}
      note="newest first"
      action={<Segments small label="Kind of alert" choices={choices} />}
    >
      <Loaded from={alerts} lines={8}>
        {(rows, { next }) => (
          <>
            <AlertList alerts={rows} />
            <Pager next={next} />
          </>
        )}
      </Loaded>
    </Card>
  );
}

export function AlertsPage(): VNode {
  const { keywords } = useLocation().query;
  return (
    <ScopedPage title="Alerts">
      <div class="split">
        {keywords ? <WatchPreview keywords={keywords} /> : <Alerts />}
        <div class="stack">
          <Watches />
          <WatchForm />
        </div>
      </div>
    </ScopedPage>
  );
}
