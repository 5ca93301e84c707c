import type { IndexSpec } from '../index/terms.js';
import type { RequiredTerm } from '../text/words.js';

export interface RangeLookup {
  readonly kind: 'range';
  readonly index: IndexSpec;
  readonly low: number;
  readonly high: number;
  /** Ranges with the same subject bound one and the same atom, so they can be made one. */
  readonly subject: string | null;
  readonly label: string;
}

/** How to find, in the indexes, at least all the records that meet a condition. */
export type Lookup =
  | { readonly kind: 'all' | 'any'; readonly of: readonly Lookup[] }
  | { readonly kind: 'terms'; readonly index: IndexSpec; readonly terms: readonly number[]; readonly label: string }
  | { readonly kind: 'part'; readonly index: IndexSpec; readonly term: RequiredTerm; readonly label: string }
  | RangeLookup;

function merged(lookups: readonly Lookup[]): Lookup[] {
  const kept = new Map<string | Lookup, Lookup>();
  for (const lookup of lookups) {
    const key =
      lookup.kind === 'range' && lookup.subject ? lookup.subject : 'label' in lookup ? JSON.stringify(lookup) : lookup;
    const known = kept.get(key);
    if (known?.kind !== 'range' || lookup.kind !== 'range') kept.set(key, lookup);
    else {
      const [low, high] = [Math.max(known.low, lookup.low), Math.min(known.high, lookup.high)];
      kept.set(key, { ...known, low, high, label: `${known.label}, ${lookup.label}` });
    }
  }
  return [...kept.values()];
}

/** Null stands for a condition that no index narrows. */
export function allOf(lookups: readonly (Lookup | null)[]): Lookup | null {
  const of = merged(lookups.flatMap((lookup) => (lookup?.kind === 'all' ? lookup.of : (lookup ?? []))));
  return of.length > 1 ? { kind: 'all', of } : (of[0] ?? null);
}

export function anyOf(lookups: readonly (Lookup | null)[]): Lookup | null {
  if (!lookups.every((lookup) => lookup !== null)) return null;
  const of = [...new Map(lookups.map((lookup) => [JSON.stringify(lookup), lookup])).values()];
  return of.length === 1 ? of[0]! : { kind: 'any', of };
}

export function describe(lookup: Lookup): string[] {
  if ('label' in lookup) return [lookup.label];
  if (lookup.of.length === 0) return ['nothing indexed can match'];
  return [lookup.kind === 'all' ? 'all of' : 'any of', ...lookup.of.flatMap(describe).map((line) => `  ${line}`)];
}
