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

/** Remembers a bounded number of answers. `compute` is given a detached key, so its answer may keep parts of it. */
export function memoize<Answer>(compute: (key: string) => Answer): (key: string) => Answer {
  const answers = new Map<string, Answer>();
  return (key) => {
    const known = answers.get(key);
    if (known !== undefined) return known;
    if (key.length > MAX_KEY_CHARS) return compute(detach(key));
    if (answers.size >= MAX_ENTRIES) answers.clear();
    const own = detach(key);
    const answer = compute(own);
    answers.set(own, answer);
    return answer;
  };
}
