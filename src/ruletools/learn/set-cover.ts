import type { Pick } from '../../rules/format.js';
import { best, count, distinct } from './lists.js';
import { isTrue, readId, type PickTarget } from './picks.js';

/** A target and the value that the right pick gives for it; null if it must give none. */
export type PickExample = readonly [PickTarget, string | null];

const MAX_FALLBACKS = 3;

/** A few picks, to be tried in order, that get the most cases right and none wrong. Earlier candidates win ties. */
export function cover(
  cases: readonly PickExample[],
  candidates: readonly Pick[],
  read: (pick: Pick, subject: PickTarget) => string | undefined = readId,
): Pick[] {
  const sound = distinct(candidates).flatMap((pick) => {
    const right = new Set<PickExample>();
    for (const one of cases) {
      const found = read(pick, one[0]);
      if (found === one[1]) right.add(one);
      else if (found !== undefined) return [];
    }
    return [{ pick, right }];
  });
  const chosen: Pick[] = [];
  for (let left = cases; chosen.length < MAX_FALLBACKS;) {
    const open = left;
    const next = best(sound, ({ right }) => count(open, (one) => right.has(one)), 0);
    if (!next) break;
    chosen.push(next.pick);
    left = left.filter((one) => !next.right.has(one));
  }
  return chosen;
}

export interface Separation<T> {
  readonly when: Pick[];
  readonly unless: Pick[];
  /** The negatives that no candidate tells from the positives. */
  readonly left: readonly T[];
}

/** Conditions that let all positives pass, and as few negatives as can be. Earlier candidates win ties. */
export function separate<T extends PickTarget>(
  positives: readonly T[],
  negatives: readonly T[],
  candidates: readonly Pick[],
): Separation<T> {
  const tests = distinct(negatives.length > 0 ? candidates : []).flatMap((pick) => {
    const held = count(positives, (one) => isTrue(pick, one));
    if (held > 0 && held < positives.length) return [];
    const needed = held > 0;
    return [{ pick, needed, stops: new Set(negatives.filter((one) => isTrue(pick, one) !== needed)) }];
  });
  const [when, unless]: [Pick[], Pick[]] = [[], []];
  for (let left = negatives; ;) {
    const open = left;
    const next = best(tests, ({ stops }) => count(open, (one) => stops.has(one)), 0);
    if (!next) return { when, unless, left };
    (next.needed ? when : unless).push(next.pick);
    left = left.filter((one) => !next.stops.has(one));
  }
}

/** The first candidate that holds on all of `yes` and none of `no`. */
export function markOf(
  yes: readonly PickTarget[],
  no: readonly PickTarget[],
  candidates: readonly Pick[],
): Pick | undefined {
  if (yes.length === 0 || no.length === 0) return undefined;
  return candidates.find((pick) => yes.every((one) => isTrue(pick, one)) && !no.some((one) => isTrue(pick, one)));
}
