import { percent } from '../core/numbers.js';
import { groups, shuffled, sum, type Random } from './numbers.js';
import type { Drawn, Hit, Weighted } from './search.js';
import { widthOf, type Cutter, type Stratum } from './stratum.js';

/** The share of the forum that may go short in the sample, so that a few crowded strata do not thin all the others. */
const SHORTFALL = 0.005;

/** Turns strata into weighted records, and into a sample that holds the same share of each. */
export function weighAndThin(strata: readonly Stratum[], cutter: Cutter, random: Random): Drawn {
  const reached = strata
    .filter(({ found }) => found.length > 0)
    .sort((a, b) => (a.category ?? '').localeCompare(b.category ?? '', 'en') || a.span[0] - b.span[0]);
  const masses = massesOf(reached, cutter.range?.name ?? '');
  const share = commonShare(masses);
  const seen = new Set<string>();
  const weighted: Weighted[] = [];
  const sample: Hit[] = [];
  // What rounding leaves over passes to the next stratum, which is its neighbour.
  let owed = random();
  for (const [stratum, mass] of masses) {
    const found = stratum.found.filter(({ hit }) => !seen.has(hit.id) && seen.add(hit.id));
    for (const each of found) weighted.push({ ...each, weight: mass / found.length });
    owed += Math.min(mass * share, found.length);
    for (const { hit } of shuffled(found, random).slice(0, Math.floor(owed))) sample.push(hit);
    owed %= 1;
  }

  const value = Math.round(sum(strata, ({ total }) => total));
  const low = sum(strata, ({ atLeast }) => atLeast);
  const size = { value, low, high: strata.every(({ exact }) => exact) ? value : null };
  return { sample, weighted, fetched: cutter.fetched.size, size, notes: notesOn(strata), isFair: true };
}

/**
 * How many records each stratum's page stands for. Where the forum lists the newest first, a page lies at the end of
 * its span, as close to the next stratum as to its own, and so stands for half of each: the trapezoid rule.
 */
function massesOf(strata: readonly Stratum[], range: string): Map<Stratum, number> {
  const masses = new Map(strata.map((each) => [each, each.total]));
  for (const row of groups(strata, ({ category, without }) => JSON.stringify([category, without])).values()) {
    const wide = row.filter((each) => widthOf(each) > 1 && each.total > each.found.length);
    const lean = sum(wide, (each) => leanOf(each, range)) / wide.length;
    const byEdge = new Map(row.map((each) => [lean > 0 ? each.span[1] + 1 : each.span[0] - 1, each]));
    for (const stratum of wide) {
      const neighbour = byEdge.get(stratum.span[lean > 0 ? 0 : 1]);
      if (!neighbour) continue;
      const moved = (stratum.total - stratum.found.length) * Math.abs(lean) * (1 - 1 / widthOf(stratum));
      masses.set(stratum, masses.get(stratum)! - moved);
      masses.set(neighbour, masses.get(neighbour)! + moved);
    }
  }
  return masses;
}

/** Where a stratum's records lie in its span: from -½ at its start to ½ at its end. */
function leanOf({ found, span: [from, to] }: Stratum, range: string): number {
  const mean = sum(found, ({ hit }) => hit.numbers[range] ?? (from + to) / 2) / found.length;
  return Math.min(Math.max((mean - from) / (to - from), 0), 1) - 0.5;
}

/** The largest share that all strata can supply, but for the allowed shortfall. */
function commonShare(masses: ReadonlyMap<Stratum, number>): number {
  const allowed = sum(masses.values(), (mass) => mass) * SHORTFALL;
  const shortfall = (share: number): number =>
    sum(masses, ([{ found }, mass]) => Math.max(0, mass - found.length / share));
  if (shortfall(1) <= allowed) return 1;
  let [low, high] = [Number.EPSILON, 1];
  while (high > low * 1.001) {
    const middle = Math.sqrt(low * high);
    if (shortfall(middle) > allowed) high = middle;
    else low = middle;
  }
  return low;
}

function notesOn(strata: readonly Stratum[]): string[] {
  const all = sum(strata, ({ total }) => total);
  const note = (isAffected: (stratum: Stratum) => boolean, words: string): string[] => {
    const share = sum(strata.filter(isAffected), ({ total }) => total) / all;
    return share > SHORTFALL ? [`About ${percent(share)} of the posts ${words}.`] : [];
  };
  return [
    ...note(({ found }) => found.length === 0, 'lie where no query reached, and the shares leave them out'),
    ...note(({ exact }) => !exact, 'lie where the forum caps its totals, so their number is a guess'),
    ...note(({ words }) => words.size > 0, 'could be reached only by keyword, which favours long posts'),
  ];
}
