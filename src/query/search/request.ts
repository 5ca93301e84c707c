import { z } from 'zod';

const SEARCH_STATES = ['visible', 'edited', 'deleted'] as const;
const SEARCH_SORTS = ['newest', 'oldest'] as const;
export const MAX_SEARCH_HITS = 200;

/** A post's place in the order of hits: its time, then its number. */
export const placeSchema = z.tuple([z.string(), z.int()]);
export type Place = z.infer<typeof placeSchema>;

/** What one archive is asked. */
export const searchSchema = z.object({
  words: z.string(),
  host: z.string().nullable(),
  /** A whole name, in any letter case. */
  author: z.string().nullable(),
  /** An id. Its sub-boards count too. */
  board: z.string().nullable(),
  state: z.enum(SEARCH_STATES).nullable(),
  period: z.object({ start: z.number(), end: z.number() }).nullable(),
  sort: z.enum(SEARCH_SORTS),
  limit: z.int().min(1).max(MAX_SEARCH_HITS),
  /** The last hit of the page before. */
  after: placeSchema.nullable(),
});
export type SearchRequest = z.infer<typeof searchSchema>;

/** Negative if `a` is shown before `b`. */
export function comparePlaces(sort: SearchRequest['sort'], a: Place, b: Place): number {
  const order = a[0] === b[0] ? a[1] - b[1] : a[0] < b[0] ? -1 : 1;
  return sort === 'oldest' ? order : -order;
}
