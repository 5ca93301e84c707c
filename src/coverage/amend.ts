import type { LocalGraph, Vertex } from './graph.js';
import { file, least, sum } from './numbers.js';
import type { FormQuery } from './search.js';

export interface Sent {
  readonly query: FormQuery;
  /** Null when the forum gave none, or a capped one. */
  readonly total: number | null;
}

interface Check {
  readonly total: number;
  readonly held: Set<Vertex>;
}

/** A query is judged only if a fair sample would hold this many of its hits, as in a chi-squared test. */
const MIN_EXPECTED = 5;

/**
 * The paper's bias amendment. The sample should hold the same share of every query's hits. While some query's share is
 * too far above the mean, the one furthest above loses the record that matches the fewest other queries.
 */
export function amend(graph: LocalGraph, sent: readonly Sent[], tolerance: number): Vertex[] {
  const checks: Check[] = sent.flatMap(({ query, total }) =>
    total ? [{ total, held: new Set(graph.matching(query)) }] : [],
  );
  const checksOn = new Map<Vertex, Check[]>();
  for (const check of checks) for (const vertex of check.held) file(checksOn, vertex, check);
  const first = meanShare(checks);
  const judged = checks.filter(({ total }) => total * first >= MIN_EXPECTED);

  const kept = new Set(graph.vertices.values());
  for (;;) {
    const mean = meanShare(judged);
    // One standard deviation is allowed for chance. Without it, each drop lowers the mean until nothing is left.
    const deviation = ({ held, total }: Check): number => (held.size - Math.sqrt(mean * total)) / total - mean;
    const worst = least(judged, (check) => -deviation(check));
    if (!worst || deviation(worst) <= mean * tolerance) return [...kept];
    const dropped = least(worst.held, (vertex) => checksOn.get(vertex)!.length)!;
    kept.delete(dropped);
    for (const check of checksOn.get(dropped)!) check.held.delete(dropped);
  }
}

/** Weighted by hits: a rare word's share, such as ten of twelve, says nothing of the sample's. */
function meanShare(checks: readonly Check[]): number {
  return sum(checks, ({ held }) => held.size) / sum(checks, ({ total }) => total);
}
