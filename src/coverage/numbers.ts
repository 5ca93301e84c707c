import { hash } from 'node:crypto';

/** Gives numbers from 0 up to 1. */
export type Random = () => number;

/** A run is resumed by making the same choices again, so all chance comes from its seed. */
export function seeded(seed: number | string): Random {
  let drawn = 0;
  return () => hash('sha256', `${seed} ${drawn++}`, 'buffer').readUIntBE(0, 6) / 2 ** 48;
}

/** A whole number from `from` to `to`, both included. */
export function between(random: Random, from: number, to: number): number {
  return from + Math.floor(random() * (to - from + 1));
}

export function sum<T>(items: Iterable<T>, value: (item: T) => number): number {
  let total = 0;
  for (const item of items) total += value(item);
  return total;
}

/** The item of least cost; of several, the first. */
export function least<T>(items: Iterable<T>, cost: (item: T) => number): T | undefined {
  let best: T | undefined;
  let lowest = Infinity;
  for (const item of items) {
    const value = cost(item);
    if (best === undefined || value < lowest) [best, lowest] = [item, value];
  }
  return best;
}

export function shuffled<T>(items: readonly T[], random: Random): T[] {
  return items
    .map((item) => ({ item, key: random() }))
    .sort((a, b) => a.key - b.key)
    .map(({ item }) => item);
}

/** Adds an item to the list under a key. */
export function file<Key, Item>(lists: Map<Key, Item[]>, key: Key, item: Item): void {
  const list = lists.get(key);
  if (list) list.push(item);
  else lists.set(key, [item]);
}

export function groups<Key, Item>(items: Iterable<Item>, keyOf: (item: Item) => Key): Map<Key, Item[]> {
  const lists = new Map<Key, Item[]>();
  for (const item of items) file(lists, keyOf(item), item);
  return lists;
}

/** A 95% interval reaches this many standard errors to each side. */
export const Z_95 = 1.96;

/** The variance of Σ part / Σ whole over clusters drawn independently, by Taylor linearisation. */
export function ratioVariance(clusters: readonly { part: number; whole: number }[]): number {
  if (clusters.length < 2) return Infinity;
  const whole = sum(clusters, (each) => each.whole);
  const ratio = sum(clusters, (each) => each.part) / whole;
  const squares = sum(clusters, (each) => (each.part - ratio * each.whole) ** 2);
  return ((clusters.length / (clusters.length - 1)) * squares) / whole ** 2;
}

/** Wilson's score interval, which holds also near 0 and 1. */
export function wilson(value: number, size: number): { value: number; low: number; high: number } {
  const pull = Z_95 ** 2 / size;
  const middle = (value + pull / 2) / (1 + pull);
  const margin = Math.sqrt(pull * value * (1 - value) + pull ** 2 / 4) / (1 + pull);
  return {
    value,
    low: Math.max(0, Math.min(value, middle - margin)),
    high: Math.min(1, Math.max(value, middle + margin)),
  };
}
