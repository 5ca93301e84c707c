import { BellRing, ScanSearch } from 'lucide-preact';
import type { VNode } from 'preact';
import { useLocation } from 'preact-iso/router';
import type { Watch } from '../../server/answers.js';
import { Sparkline } from '../charts/small.js';
import { useApi } from '../lib/api.js';
import { figure } from '../lib/format.js';
import { useVariant } from '../lib/links.js';
import { useScope } from '../lib/scope.js';
import { Card, type Column, Empty, Segments, Table } from '../parts/basics.js';
import { Loaded, Pager } from '../parts/loaded.js';
import { ScopedPage } from '../parts/page.js';
import { AlertList } from '../parts/alerts.js';

const KINDS = { All: undefined, Bursts: 'burst', Watches: 'watch' };
const WATCH_EXAMPLE = `analysis:
  watches:
    - name: safety
      keywords: [recall, fire]`;

function Watches(): VNode {
  const { host, from, to, step } = useScope();
  const variant = useVariant();
  const watches = useApi('/watches', { host, from, to, step });
  const columns: Column<Watch>[] = [
    {
      label: 'Watch',
      class: 'fill',
      cell: ({ name, keywords }) => (
        <>
          <a class="row-link" href={variant({ kind: 'watch', watch: name, cursor: null })}>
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
    <Card title="Keyword watches">
      <Loaded from={watches}>
        {(rows) =>
          rows.length > 0 ? (
            <Table columns={columns} rows={rows} />
          ) : (
            <Empty
              icon={ScanSearch}
              title="No watches yet"
              advice="To be told when a post uses certain words, add a watch to the config file:"
            >
              <pre class="snippet">{WATCH_EXAMPLE}</pre>
            </Empty>
          )
        }
      </Loaded>
    </Card>
  );
}

function Alerts(): VNode {
  const { host, from, to } = useScope();
  const { kind, watch, cursor } = useLocation().query;
  const variant = useVariant();
  const alerts = useApi('/alerts', { host, from, to, kind, watch, cursor, limit: 25 });
  const choices = Object.entries(KINDS).map(([label, value]) => ({
    label,
    href: variant({ kind: value, watch: null, cursor: null }),
    chosen: value === kind && watch === undefined,
  }));
  return (
    <Card
      title={watch ? `Matches of “${watch}”` : 'Bursts and matches'}
      note="newest first"
      action={<Segments small label="Kind of alert" choices={choices} />}
    >
      <Loaded from={alerts} lines={8}>
        {(rows, { next }) => (
          <>
            {rows.length === 0 && (
              <Empty
                icon={BellRing}
                title="No alerts in this period"
                advice="An alert is raised when a thread or site takes off, or when a post matches a watch. Try a longer period."
              />
            )}
            <AlertList alerts={rows} />
            <Pager next={next} />
          </>
        )}
      </Loaded>
    </Card>
  );
}

export const AlertsPage = (): VNode => (
  <ScopedPage title="Alerts">
    <div class="split">
      <Alerts />
      <Watches />
    </div>
  </ScopedPage>
);
