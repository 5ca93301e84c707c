import { closest, distance } from 'fastest-levenshtein';

const LISTED = 24;

/** The end of a message about an unknown name: the nearest known one, or else all of them. */
export function suggest(name: string, known: Iterable<string>): string {
  const names = [...new Set(known)];
  if (names.length === 0) return '';
  const wanted = name.toLowerCase();
  const nearest = closest(wanted, names);
  if (distance(wanted, nearest) <= Math.max(2, wanted.length / 3)) return `; did you mean "${nearest}"?`;
  return `; there ${names.length > 1 ? 'are' : 'is'} ${names.slice(0, LISTED).join(', ')}${names.length > LISTED ? ' and more' : ''}`;
}
