import { createContext } from 'preact';
import { useContext } from 'preact/hooks';
import { useLocation } from 'preact-iso/router';
import type { BoardRow } from '../../archive/read/rows.js';
import type { RouteAnswers, TimeSpan, StatusAnswer } from '../../server/answers.js';
import { boundsOf, DAY, endOfMinute, floorTo, HOUR, MINUTE, type Period, periodOf, WEEK } from '../../core/time.js';
import { type RemoteData, useApi } from './api.js';
import { address, type Parameters } from './links.js';

export const StatusContext = createContext<StatusAnswer>({
  period: null,
  sites: [],
  capturing: false,
  problem: null,
  verdict: { state: 'ok', problems: [], sites: [] },
  needsToken: false,
});

export const useStatus = (): StatusAnswer => useContext(StatusContext);

/** Every site's boards. */
export const BoardsContext = createContext<readonly BoardRow[]>([]);

/** Gives the function that names a site's boards. One whose name no page has shown goes by its id. */
export function useBoardName(host: string | undefined): (id: string) => string {
  const boards = useContext(BoardsContext);
  return (id) => boards.find((row) => row.board === id && row.host === host)?.name ?? `board ${id}`;
}

/** How a page departs from the usual period. */
export const PeriodDefaults = createContext<{
  /** The range while the URL names none. */
  range?: RangeName;
  /** When the thing that the page shows has data. Ranges leave out the time before it. */
  life?: TimeSpan;
  /** A range keeps its length where the data is shorter. */
  fullLength?: boolean;
}>({});

export const RANGES = [
  { name: '1h', label: 'The last hour of data', length: HOUR },
  { name: '24h', label: 'The last 24 hours of data', length: DAY },
  { name: '7d', label: 'The last 7 days of data', length: WEEK },
  { name: '30d', label: 'The last 30 days of data', length: 30 * DAY },
  { name: 'all', label: 'All the data', length: Infinity },
] as const;
export type RangeName = (typeof RANGES)[number]['name'];

/** The site, the board and the period that a page is about. All come from its URL. */
export interface PageScope extends TimeSpan {
  host: string | undefined;
  board: string | undefined;
  /** Coarse enough that a bar has some width and a quiet forum's curve is more than noise. */
  step: 'minute' | '5minutes' | 'hour' | 'day' | undefined;
  /** Null for a period between two chosen times. */
  range: RangeName | null;
  /** The period of equal length before this one, if the data reaches back that far. */
  previous: TimeSpan | null;
  /** The time of the latest event while the period takes it in, so that a page can follow new data. */
  latest: string | null;
}

/** For years of data the server chooses. */
function stepFor(length: number): PageScope['step'] {
  if (length <= 3 * HOUR) return 'minute';
  if (length <= 25 * HOUR) return '5minutes';
  if (length <= 15 * DAY) return 'hour';
  return length <= 400 * DAY ? 'day' : undefined;
}

/** The whole minutes from a first event to a last one. */
const minutesOf = ({ from, to }: TimeSpan): Period => ({
  start: floorTo(Date.parse(from), MINUTE),
  end: endOfMinute(Date.parse(to)),
});

/** Null if the URL names none, or one that cannot be read. */
function chosenPeriod({ from, to }: Record<string, string>, data: Period): Period | null {
  try {
    return from || to ? periodOf({ from: from || data.start, to: to || data.end }) : null;
  } catch {
    return null;
  }
}

/** Ranges count back from the end of the data, not from now, so an old capture opens on its own days. */
export function useScope(): PageScope {
  const { query } = useLocation();
  const { sites, period: whole } = useStatus();
  const defaults = useContext(PeriodDefaults);
  const host = query.host || undefined;
  const span = sites.find((site) => site.host === host) ?? whole;
  const data = span ? minutesOf(span) : periodOf({ from: Date.now(), to: Date.now() });
  const life = defaults.life && minutesOf(defaults.life);

  const isLong = data.end - data.start > WEEK && (!life || life.end > data.end - WEEK);
  const named = (name: string | undefined): (typeof RANGES)[number] | undefined =>
    RANGES.find((range) => range.name === name);
  const range = named(query.range) ?? named(defaults.range ?? (isLong ? '7d' : 'all'))!;
  const chosen = chosenPeriod(query, data);
  const earliest = defaults.fullLength && range.name !== 'all' ? 0 : (life ?? data).start;
  const counted = { start: Math.max(earliest, data.end - range.length), end: data.end };
  const { start, end } = chosen ?? (range.name === 'all' && life ? life : counted);
  const before = 2 * start - end;
  return {
    host,
    board: (host && query.board) || undefined,
    ...boundsOf({ start, end }),
    step: stepFor(end - start),
    range: chosen ? null : range.name,
    previous: before >= data.start ? boundsOf({ start: before, end: start }) : null,
    latest: span && end >= data.end ? span.to : null,
  };
}

/** One GET route for the page's site, board and period. It loads again when that period gets new data. */
export function useScopedApi<Path extends keyof RouteAnswers>(
  path: Path,
  parameters: Parameters | null = {},
): RemoteData<RouteAnswers[Path]> {
  const { host, board, from, to, latest } = useScope();
  return useApi(path, parameters && { host, board, from, to, ...parameters }, latest ?? '');
}

/** Makes links that keep the site, the board and the period. A link that names its own site or period keeps that. */
export function useScopedLink(): (path: string, parameters?: Parameters) => string {
  const { host, board, range, from, to } = useLocation().query;
  return (path, parameters) => {
    const target = address(path, parameters);
    const own = new URLSearchParams(target.split('?')[1]);
    const site = own.has('host') ? {} : { host, board };
    const period = own.has('from') || own.has('range') ? {} : { range, from, to };
    return address(target, { ...site, ...period });
  };
}
