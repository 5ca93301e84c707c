import { createContext } from 'preact';
import { useContext } from 'preact/hooks';
import { useLocation } from 'preact-iso/router';
import type { Span, Status } from '../../server/answers.js';
import { DAY, HOUR, iso } from '../../core/time.js';
import { address, type Parameters } from './links.js';

export const StatusContext = createContext<Status>({
  period: null,
  sites: [],
  capturing: false,
  problem: null,
  needsToken: false,
});

export const useStatus = (): Status => useContext(StatusContext);

/** When the thing that a page shows has data, where that is less than its site's period. */
export const ScopeBounds = createContext<Span | null>(null);

const WEEK = 7 * DAY;

export const RANGES = [
  { name: '1h', label: 'The last hour of data', length: HOUR },
  { name: '24h', label: 'The last 24 hours of data', length: DAY },
  { name: '7d', label: 'The last 7 days of data', length: WEEK },
  { name: '30d', label: 'The last 30 days of data', length: 30 * DAY },
  { name: 'all', label: 'All the data', length: Infinity },
] as const;
export type RangeName = (typeof RANGES)[number]['name'];

/** The site and the period that a page is about. Both come from its URL. */
export interface Scope extends Span {
  host: string | undefined;
  /** Coarse enough that a bar has some width and a quiet forum's curve is more than noise. */
  step: 'minute' | '5minutes' | 'hour' | 'day';
  /** Null for a period between two chosen times. */
  range: RangeName | null;
  /** The period of equal length before this one, if the data reaches back that far. */
  previous: Span | null;
}

function stepFor(length: number): Scope['step'] {
  if (length <= 3 * HOUR) return 'minute';
  if (length <= 25 * HOUR) return '5minutes';
  return length <= 15 * DAY ? 'hour' : 'day';
}

/** Ranges count back from the end of the data, not from now, so an old capture opens on its own days. */
export function useScope(): Scope {
  const { query } = useLocation();
  const { sites, period } = useStatus();
  const host = query.host || undefined;
  const bounds = useContext(ScopeBounds);
  const data = bounds ?? sites.find((site) => site.host === host) ?? period ?? { from: iso(0), to: iso(0) };
  const [first, last] = [Date.parse(data.from), Date.parse(data.to)];

  let [from, to] = [Date.parse(query.from ?? ''), Date.parse(query.to ?? '')];
  const wanted = RANGES.some(({ name }) => name === query.range) ? query.range : last - first > WEEK ? '7d' : 'all';
  const range = from < to ? undefined : RANGES.find(({ name }) => name === wanted);
  if (range) [from, to] = [Math.max(first, last - range.length), last];
  const before = 2 * from - to;
  const previous = to > from && before >= first ? { from: iso(before), to: iso(from - 1) } : null;
  return { host, from: iso(from), to: iso(to), step: stepFor(to - from), range: range?.name ?? null, previous };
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
