import { askActivity, askAlerts, askPeriod, askTopThreads } from '../analysis/ask.js';
import { ALERT_KINDS } from '../analysis/alerts/kinds.js';
import type { Alert, Bounds, BurstAlert, Counted, TopThread } from '../analysis/results.js';
import type { ChangeKind } from '../archive/format/records.js';
import { readBoards, readPeriods } from '../archive/operations.js';
import type { BoardRow, ChangeRow } from '../archive/read/rows.js';
import { askAll, collect, type ShardSet } from '../core/operation.js';
import { boundsOf, endOfMinute, MINUTE, type Period, periodOf, WEEK } from '../core/time.js';
import { askChanges } from './changes.js';

export interface ReportRequest extends Partial<Bounds> {
  readonly host?: string | undefined;
  readonly board?: string | undefined;
  /** Entries in each list. */
  readonly limit: number;
}

export interface PeriodTotals extends Bounds {
  readonly totals: Counted<number>;
  /** The share of the period in which a sensor was watching, from 0 to 1. */
  readonly watched: number;
}

export interface BoardReport {
  readonly host: string;
  /** Null for the threads whose board no page has shown. */
  readonly board: string | null;
  readonly name: string | null;
  /** The most read first. */
  readonly threads: TopThread[];
}

/** The newest entries of a list. */
export interface Latest<Entry> {
  readonly entries: Entry[];
  /** The period has older ones too. */
  readonly more: boolean;
}

export interface ForumReport extends PeriodTotals {
  readonly host: string | null;
  readonly board: string | null;
  /** The period of equal length before it. */
  readonly previous: PeriodTotals;
  /** Sensors watched about as much of both periods, so that a difference in the totals is the forum's. */
  readonly comparable: boolean;
  /** The board with the most read thread first. */
  readonly boards: BoardReport[];
  readonly bursts: Latest<BurstAlert>;
  /** All other alerts. */
  readonly alerts: Latest<Alert>;
  readonly edited: Latest<Omit<ChangeRow, 'cursor'>>;
  readonly removed: Latest<Omit<ChangeRow, 'cursor'>>;
}

const THREADS_PER_BOARD = 3;
const MAX_THREADS = 90;
/** How far the watched shares of two periods may differ for their totals to be compared. */
const MAX_WATCHED_DIFFERENCE = 0.05;

/** A week unless both ends are given; with neither, the one that ends with the data. */
async function reportPeriod(
  shards: ShardSet,
  { host, from, to }: ReportRequest,
  signal?: AbortSignal,
): Promise<Period> {
  const { start, end } = periodOf({ from, to });
  if (from !== undefined) return { start, end: to === undefined ? start + WEEK : end };
  if (to !== undefined) return periodOf({ from: end - WEEK, to: end });
  const all = await askPeriod(shards, signal);
  const data = all?.hosts.find((site) => site.host === host) ?? all;
  const last = endOfMinute(data ? Date.parse(data.to) : Date.now());
  return periodOf({ from: last - WEEK, to: last });
}

async function watchedShare(shards: ShardSet, period: Period, signal?: AbortSignal): Promise<number> {
  const rows = await collect(askAll(shards, readPeriods, boundsOf(period), signal));
  let [watched, reached] = [0, period.start];
  // The shards of a cluster overlap.
  for (const row of rows.sort((a, b) => a.from.localeCompare(b.from))) {
    const end = Math.min(endOfMinute(Date.parse(row.to)), period.end);
    watched += Math.max(end - Math.max(Date.parse(row.from), reached), 0);
    reached = Math.max(reached, end);
  }
  return Math.round(watched / MINUTE) / ((period.end - period.start) / MINUTE);
}

function byBoard(threads: readonly TopThread[], names: readonly BoardRow[]): BoardReport[] {
  const boards = new Map<string, BoardReport>();
  for (const thread of threads) {
    const { host, board } = thread;
    const key = JSON.stringify([host, board]);
    const name = names.find((row) => row.host === host && row.board === board)?.name ?? null;
    if (!boards.has(key)) boards.set(key, { host, board, name, threads: [] });
    boards.get(key)!.threads.push(thread);
  }
  return [...boards.values()];
}

export async function buildReport(
  shards: ShardSet,
  request: ReportRequest,
  signal?: AbortSignal,
): Promise<ForumReport> {
  const { host, board, limit } = request;
  const period = await reportPeriod(shards, request, signal);
  const scope = { host, board, ...boundsOf(period) };
  const latest = <Entry>(all: Entry[]): Latest<Entry> => ({ entries: all.slice(0, limit), more: all.length > limit });

  async function totalsOf(counted: Period): Promise<PeriodTotals> {
    const { totals } = await askActivity(shards, { host, board, ...boundsOf(counted) }, signal);
    return { ...boundsOf(counted), totals, watched: await watchedShare(shards, counted, signal) };
  }
  async function changes(kinds: ChangeKind[]): Promise<ForumReport['edited']> {
    const rows = await askChanges(shards, { ...scope, kinds, limit: limit + 1 }, signal);
    return latest(rows.map(({ cursor: _cursor, ...row }) => row));
  }
  const alerts = (kinds: Alert['kind'][]): Promise<Alert[]> =>
    askAlerts(shards, { ...scope, kinds, limit: limit + 1 }, signal);

  const [current, previous, top, names, bursts, others, edited, removed] = await Promise.all([
    totalsOf(period),
    totalsOf(periodOf({ from: 2 * period.start - period.end, to: period.start })),
    askTopThreads(shards, { ...scope, limit: MAX_THREADS, perBoard: board ? limit : THREADS_PER_BOARD }, signal),
    collect(askAll(shards, readBoards, { host }, signal)),
    alerts(['burst']),
    alerts(ALERT_KINDS.filter((kind) => kind !== 'burst')),
    changes(['edit', 'title']),
    changes(['delete']),
  ]);
  return {
    host: host ?? null,
    board: board ?? null,
    ...current,
    previous,
    comparable: previous.watched > 0 && Math.abs(previous.watched - current.watched) <= MAX_WATCHED_DIFFERENCE,
    boards: byBoard(top, names),
    bursts: latest(bursts.filter((alert) => alert.kind === 'burst')),
    alerts: latest(others),
    edited,
    removed,
  };
}
