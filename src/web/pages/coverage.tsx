import { ChartPie } from 'lucide-preact';
import type { VNode } from 'preact';
import type { Coverage, CoverageReport } from '../../coverage/report.js';
import { Meter } from '../charts/small.js';
import { useApi, useTicks } from '../lib/api.js';
import { figure, number, percent } from '../lib/format.js';
import { useScope } from '../lib/scope.js';
import { Card, type Column, Empty, Notice, Stat, Table, Time } from '../parts/basics.js';
import { Loaded } from '../parts/loaded.js';
import { Page } from '../parts/page.js';
import { SitePicker } from '../parts/pickers.js';

const shareInterval = ({ share }: Coverage): string => `${percent(share.low)} to ${percent(share.high)}`;

function sizeInterval({ size }: Coverage): string {
  if (size === null) return 'the search form gives no totals';
  if (size.high === null) return `at least ${figure(size.low)}`;
  return size.low === size.high ? 'as the forum counts them' : `${figure(size.low)} to ${figure(size.high)}`;
}

function Breakdown({
  title,
  label,
  rows,
}: {
  title: string;
  label: string;
  rows: (Coverage & { label: string })[];
}): VNode | null {
  const columns: Column<(typeof rows)[number]>[] = [
    { label, cell: (row) => <bdi>{row.label}</bdi> },
    { label: 'Posts', class: 'figure wide-only', cell: ({ size }) => (size === null ? '–' : figure(size.value)) },
    { label: 'Held', class: 'figure', cell: ({ share }) => <strong>{percent(share.value)}</strong> },
    {
      label: '95% interval',
      class: 'gauge',
      cell: (row) => (
        <div title={`${shareInterval(row)}: ${number(row.held)} of ${number(row.sampled)} sampled posts`}>
          <Meter share={row.share.value} interval={row.share} />
          <span class="unseen">{shareInterval(row)}</span>
        </div>
      ),
    },
  ];
  return rows.length === 0 ? null : (
    <Card title={title}>
      <Table columns={columns} rows={rows} />
    </Card>
  );
}

function Report({ report }: { report: CoverageReport }): VNode {
  const { overall, notes } = report;
  return (
    <div class="stack">
      <Card
        title={report.host}
        note={
          <>
            sampled <Time at={report.time} style="dated" />
          </>
        }
      >
        <dl class="stats under-head">
          <Stat
            label="Held by the archive"
            value={percent(overall.share.value)}
            note={shareInterval(overall)}
            tone="accent"
          />
          <Stat
            label="Posts on the forum"
            value={overall.size === null ? '–' : figure(overall.size.value)}
            note={sizeInterval(overall)}
          />
          <Stat label="Posts sampled" value={figure(overall.sampled)} note={`${figure(overall.held)} held`} />
          <Stat label="Searches sent" value={figure(report.queries)} note={`${report.method} method`} />
        </dl>
      </Card>
      {notes.length > 0 && (
        <Notice tone="info" title="How far to trust these figures">
          <ul>
            {notes.map((note) => (
              <li key={note}>{note}</li>
            ))}
          </ul>
        </Notice>
      )}
      <div class="halves">
        <Breakdown
          title="By board"
          label="Board"
          rows={report.boards.map((row) => ({ ...row, label: row.name ?? row.board }))}
        />
        <Breakdown
          title="By period"
          label="Posted in"
          rows={report.periods.map((row) => ({ ...row, label: row.period }))}
        />
      </div>
    </div>
  );
}

export function CoveragePage(): VNode {
  const { host } = useScope();
  const reports = useApi('/coverage', { host }, useTicks(60));
  return (
    <Page title="Coverage" facts={<span>How much of the forum the archive holds</span>} controls={<SitePicker />}>
      <Loaded from={reports} lines={8}>
        {(rows) =>
          rows.length > 0 ? (
            <div class="stack">
              {rows.map((report) => (
                <Report key={report.host} report={report} />
              ))}
            </div>
          ) : (
            <div class="card">
              <Empty
                icon={ChartPie}
                title="No coverage report yet"
                advice="The archive holds only what people touched. To learn what share of the forum that is, sample it through its own search form:"
              >
                <pre class="snippet">
                  threadtap sample --form phpbb --url https://{host ?? 'forum.example'}/ --data DIR
                </pre>
              </Empty>
            </div>
          )
        }
      </Loaded>
    </Page>
  );
}
