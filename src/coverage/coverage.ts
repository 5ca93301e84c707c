import { percent } from '../core/numbers.js';
import { isoDay } from './form.js';
import { groups, ratioVariance, sum, wilson, Z_95 } from './numbers.js';
import type { Coverage, CoverageReport } from './report.js';
import type { Drawn, Hit, Weighted } from './search.js';

export type Estimates = Pick<CoverageReport, 'overall' | 'boards' | 'periods' | 'notes'>;
type Share = Coverage['share'];

/** A forum younger than this is reported by month. */
const YOUNG_DAYS = 2 * 365;
/** Posts of one page, and posts of one thread, tend to be held or missed together. */
const CLUSTERINGS: readonly ((record: Weighted) => string | number)[] = [
  ({ cluster }) => cluster,
  ({ hit }) => hit.thread ?? `post ${hit.id}`,
];

/** What share of the forum the `held` posts are. The sample must not be empty. */
export function estimateCoverage({ weighted, size, notes }: Drawn, held: ReadonlySet<string>): Estimates {
  const isHeld = ({ id }: Hit): boolean => held.has(id);
  const reached = sum(weighted, ({ weight }) => weight);
  const unreached = size ? Math.max(0, 1 - reached / size.value) : 0;
  const census = size?.high === weighted.length;

  const coverageOf = (records: readonly Weighted[], isMember: (hit: Hit) => boolean): Coverage => {
    const counts = { sampled: records.length, held: sum(records, ({ hit }) => Number(isHeld(hit))) };
    if (census) return { size: exactly(counts.sampled), share: exactly(counts.held / counts.sampled), ...counts };
    const part = shareOf(weighted, isMember);
    const posts = (all: number, share: number): number => Math.max(Math.round(all * share), counts.sampled);
    return {
      size: size && {
        value: posts(size.value, part.value),
        low: posts(size.low, part.low),
        high: size.high === null ? null : posts(size.high, part.high),
      },
      share: shareOf(records, isHeld),
      ...counts,
    };
  };
  const by = (keyOf: (hit: Hit) => string | null): { key: string; first: Hit; coverage: Coverage }[] => {
    const keys = new Map(weighted.map(({ hit }) => [hit, keyOf(hit)]));
    return [...groups(weighted, ({ hit }) => keys.get(hit)!)].flatMap(([key, records]) =>
      key === null
        ? []
        : { key, first: records[0]!.hit, coverage: coverageOf(records, (hit) => keys.get(hit) === key) },
    );
  };

  const { share, ...counts } = coverageOf(weighted, () => true);
  // Of posts that no query reached, the archive may hold none or all.
  const widened = { ...share, low: share.low * (1 - unreached), high: share.high + (1 - share.high) * unreached };
  const days = weighted.flatMap(({ hit }) => hit.day ?? []).sort((a, b) => a - b);
  const digits = days.at(-1)! - days[0]! < YOUNG_DAYS ? 'YYYY-MM'.length : 'YYYY'.length;
  const undated = 1 - days.length / weighted.length;
  return {
    overall: { ...counts, size, share: widened },
    boards: by(({ board }) => board)
      .map(({ key, first, coverage }) => ({ board: key, name: first.boardName, ...coverage }))
      .sort((a, b) => (b.size?.value ?? b.sampled) - (a.size?.value ?? a.sampled)),
    periods: by(({ day }) => (day === null ? null : isoDay(day).slice(0, digits)))
      .map(({ key, coverage }) => ({ period: key, ...coverage }))
      .sort((a, b) => a.period.localeCompare(b.period, 'en')),
    notes: [
      ...notes,
      ...(undated > 0.01
        ? [`${percent(undated)} of the sampled posts show no readable date, and are in no period.`]
        : []),
    ],
  };
}

const exactly = (value: number): Share => ({ value, low: value, high: value });

/** The weighted share of the records that count, with the widest interval that any of the clusterings gives. */
function shareOf(records: readonly Weighted[], counts: (hit: Hit) => boolean): Share {
  const partOf = ({ hit, weight }: Weighted): number => (counts(hit) ? weight : 0);
  const value = sum(records, partOf) / sum(records, ({ weight }) => weight);
  const worth = CLUSTERINGS.map((keyOf) => {
    const clusters = [...groups(records, keyOf).values()].map((members) => ({
      part: sum(members, partOf),
      whole: sum(members, ({ weight }) => weight),
    }));
    return Math.min(records.length, effectiveSize(clusters, value));
  });
  return wilson(value, Math.min(...worth));
}

/** How many independent records the clusters are worth (Korn and Graubard, 1998). */
function effectiveSize(clusters: readonly { part: number; whole: number }[], share: number): number {
  // Clusters that are all held or all missed: the worst case, and the only safe guess when they do not differ.
  const alike = sum(clusters, ({ whole }) => whole) ** 2 / sum(clusters, ({ whole }) => whole ** 2);
  const variance = ratioVariance(clusters);
  if (!(variance > 0 && variance < Infinity)) return alike;
  // Student's t, to first order, allows for a variance that rests on few clusters.
  const t = Z_95 + (Z_95 ** 3 + Z_95) / (4 * (clusters.length - 1));
  return ((share * (1 - share)) / variance) * (Z_95 / t) ** 2;
}
