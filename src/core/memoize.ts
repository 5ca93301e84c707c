import { LRUCache } from 'lru-cache';

/** V8 copies a shorter part of a string, and does not point into the whole. */
const SHORTEST_SLICE = 13;
const SURROGATE = /[\ud800-\udfff]/;

/** A copy that keeps no larger string alive, as a slice of one would, and has no lone surrogate. */
export function detach(text: string): string {
  if (SURROGATE.test(text)) return Buffer.from(text).toString();
  // V8 makes a new flat string of a concatenation before it slices that.
  return text.length < SHORTEST_SLICE ? text : ` ${text}`.slice(1);
}

const MAX_ENTRIES = 2000;
const MAX_KEY_CHARS = 500;

/** Remembers the answers for the latest short keys. `compute` is given a detached key, so its answer may keep parts of it. */
export function memoize<Answer>(compute: (key: string) => Answer): (key: string) => Answer {
  // Made on first use, since it takes its room at once.
  let answers: LRUCache<string, { readonly answer: Answer }> | undefined;
  return (key) => {
    const known = answers?.get(key);
    if (known) return known.answer;
    const own = detach(key);
    const answer = compute(own);
    if (key.length <= MAX_KEY_CHARS) (answers ??= new LRUCache({ max: MAX_ENTRIES })).set(own, { answer });
    return answer;
  };
}
