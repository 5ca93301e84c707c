export function groupBy<T, Key>(items: Iterable<T>, keyOf: (item: T) => Key): Map<Key, T[]> {
  const groups = new Map<Key, T[]>();
  for (const item of items) {
    const key = keyOf(item);
    if (groups.has(key)) groups.get(key)!.push(item);
    else groups.set(key, [item]);
  }
  return groups;
}

/** The first of those with the highest score, which must be above `floor`. */
export function best<T>(items: Iterable<T>, score: (item: T) => number, floor = -Infinity): T | undefined {
  let winner: T | undefined;
  for (const item of items) {
    const points = score(item);
    if (points > floor) [winner, floor] = [item, points];
  }
  return winner;
}

export const count = <T>(items: readonly T[], fits: (item: T) => unknown): number => items.filter(fits).length;

/** The first of each kind. By default, items with the same JSON are of one kind. */
export function distinct<T>(items: Iterable<T>, kindOf: (item: T) => unknown = (item) => JSON.stringify(item)): T[] {
  return [...groupBy(items, kindOf).values()].map(([first]) => first!);
}

/** At most `most` items, spread evenly. */
export function spread<T>(items: readonly T[], most: number): readonly T[] {
  if (items.length <= most) return items;
  return Array.from({ length: most }, (_, at) => items[Math.floor((at * items.length) / most)]!);
}

export const plural = (number: number, noun: string, many = `${noun}s`): string =>
  `${number} ${number === 1 ? noun : many}`;
