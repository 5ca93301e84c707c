import { ChevronLeft, ChevronRight, Printer } from 'lucide-preact';
import type { ComponentChildren, VNode } from 'preact';
import type { TopThread } from '../../analysis/results.js';
import { boundsOf, WEEK } from '../../core/time.js';
import { MEASURES, watchingNote } from '../../report/figures.js';
import type { BoardReport, Latest, ForumReport } from '../../report/report.js';
import { Totals } from '../charts/activity.js';
import { useApi } from '../lib/api.js';
import { between, figure } from '../lib/format.js';
import { useVariant } from '../lib/links.js';
import { PeriodDefaults, useScope, useScopedLink, useStatus } from '../lib/scope.js';
import { BriefAlerts } from '../parts/alerts.js';
import { Card, type Column, Table } from '../parts/basics.js';
import { ChangeList } from '../parts/changes.js';
import { Loaded } from '../parts/loaded.js';
import { ScopedPage } from '../parts/page.js';
import { ThreadCell } from '../parts/thread-cell.js';

function Board({ board: { host, board, name, threads } }: { board: BoardReport }): VNode {
  const { from, to, host: chosenHost } = useScope();
  const site = useStatus().sites.length > 1 && chosenHost === undefined ? ` · ${host}` : '';
  const columns: Column<TopThread>[] = [
    {
      label: (name ?? (board === null ? 'Board unknown' : `Board ${board}`)) + site,
      class: 'fill',
      cell: (thread) => <ThreadCell thread={thread} period={{ from, to }} />,
    },
    { label: 'Readers', class: 'figure', cell: ({ totals }) => figure(totals.readers) },
    { label: 'Replies', class: 'figure', cell: ({ totals }) => figure(totals.replies) },
  ];
  return <Table columns={columns} rows={threads} />;
}

interface ListCardProps {
  title: string;
  list: Latest<unknown>;
  /** The page with all of them, and its filter. */
  path: string;
  kind: string;
  children: ComponentChildren;
}

function ListCard({ title, list, path, kind, children }: ListCardProps): VNode {
  const { from, to } = useScope();
  const all = useScopedLink()(path, { kind, from, to });
  return (
    <Card
      title={title}
      note={list.more && `the latest ${list.entries.length}`}
      action={
        list.more && (
          <a class="link" href={all}>
            See all
          </a>
        )
      }
    >
      {list.entries.length > 0 ? children : <p class="faint padded">None in this period.</p>}
    </Card>
  );
}

function Sections({ report }: { report: ForumReport }): VNode {
  const { totals, previous, comparable, boards, bursts, alerts, removed, edited } = report;
  const note = watchingNote(report);
  return (
    <div class="stack">
      <Card title="Totals" note={comparable && `against ${between(previous.from, previous.to)}`}>
        <div>
          <Totals measures={MEASURES} totals={totals} previous={comparable ? previous.totals : undefined} />
          {note !== null && <p class="faint caption footnote">{note}</p>}
        </div>
      </Card>
      <div class="split">
        <div class="stack">
          <Card title="Top threads by board">
            {boards.length === 0 && <p class="faint padded">No thread was read in this period.</p>}
            <div class="boards">
              {boards.map((board) => (
                <Board key={`${board.host} ${board.board}`} board={board} />
              ))}
            </div>
          </Card>
        </div>
        <div class="stack">
          <ListCard title="Bursts" list={bursts} path="/alerts" kind="burst">
            <BriefAlerts alerts={bursts.entries} />
          </ListCard>
          <ListCard title="Other alerts" list={alerts} path="/alerts" kind="">
            <BriefAlerts alerts={alerts.entries} />
          </ListCard>
        </div>
      </div>
      <div class="halves uneven">
        <ListCard title="Removed" list={removed} path="/changes" kind="delete">
          <ChangeList changes={removed.entries} />
        </ListCard>
        <ListCard title="Edited" list={edited} path="/changes" kind="edit">
          <ChangeList changes={edited.entries} />
        </ListCard>
      </div>
    </div>
  );
}

/** Steps by the period's own length, which is a week unless the URL says otherwise. */
function Steps(): VNode {
  const { from, to, latest } = useScope();
  const variant = useVariant();
  const [start, end] = [Date.parse(from), Date.parse(to)];
  const unit = end - start === WEEK ? 'week' : 'period';
  const moved = (by: number): string => variant({ range: null, ...boundsOf({ start: start + by, end: end + by }) });
  const isFirst = from <= useStatus().period!.from;
  return (
    <>
      <nav class="segments" aria-label="Period">
        <a href={isFirst ? undefined : moved(start - end)} aria-label={`The ${unit} before`}>
          <ChevronLeft />
        </a>
        <a
          href={variant({ range: null, from: null, to: null })}
          aria-current={(unit === 'week' && latest !== null) || undefined}
        >
          Latest week
        </a>
        <a href={latest === null ? moved(end - start) : undefined} aria-label={`The ${unit} after`}>
          <ChevronRight />
        </a>
      </nav>
      <button class="button" onClick={() => print()}>
        <Printer /> Print
      </button>
    </>
  );
}

function Week(): VNode {
  const { host, board, from, to } = useScope();
  return (
    <Loaded from={useApi('/report', { host, board, from, to })} lines={15}>
      {(report) => <Sections report={report} />}
    </Loaded>
  );
}

export const ReportPage = (): VNode => (
  <PeriodDefaults.Provider value={{ range: '7d', fullLength: true }}>
    <ScopedPage title="Report" controls={<Steps />}>
      <Week />
    </ScopedPage>
  </PeriodDefaults.Provider>
);
