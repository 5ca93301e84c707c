/** Counts, hour by hour, how many new posts use each word. Words are kept as short hashes alone. */
import { HOUR } from '../../core/time.js';
import type { Content } from '../../forum/observation.js';
import { numberKey } from '../../kv/table.js';
import { hashText } from '../hash.js';
import { ALL, spanKey } from '../scopes.js';
import { type AnalysisTables, forChange } from '../tables.js';
import { telltaleWords } from './split.js';
import { ownText } from './text.js';

/** An hour's entry is a sorted list of these: a word's hash, and below it the number of posts. */
export const COUNT_BITS = 12;
export const MAX_COUNT = 2 ** COUNT_BITS - 1;
export const WORD_HASHES = 2 ** (32 - COUNT_BITS);
/** An hour's first posts stand for all of it. */
const MAX_HOUR_POSTS = 1000;

export const hashWord = (word: string): number => hashText(word) >>> COUNT_BITS;

export function ownWords(title: string | null, content: Content, maxChars: number): Set<string> {
  return telltaleWords(`${title ?? ''}\n${ownText(content)}`.slice(0, maxChars));
}

/** `counts` with each of the sorted `hashes` changed by one. */
function changed(counts: Uint32Array, hashes: Uint32Array, by: 1 | -1): Uint32Array {
  const result = new Uint32Array(counts.length + hashes.length);
  let [from, to] = [0, 0];
  for (const hash of hashes) {
    while (from < counts.length && counts[from]! >>> COUNT_BITS < hash) result[to++] = counts[from++]!;
    const known = from < counts.length && counts[from]! >>> COUNT_BITS === hash;
    const count = (known ? counts[from++]! & MAX_COUNT : 0) + by;
    if (count > 0) result[to++] = (hash << COUNT_BITS) | count;
  }
  result.set(counts.subarray(from), to);
  return result.subarray(0, to + counts.length - from);
}

const NO_WORDS = new Uint32Array();

export function countWords(tables: AnalysisTables, host: string, post: number, time: number, words: Set<string>): void {
  if (words.size === 0 || tables.postWords.get(numberKey(post))) return;
  const distinct = new Set<number>();
  for (const word of words) distinct.add(hashWord(word));
  const entry = new Uint32Array([Math.floor(time / HOUR), ...distinct]);
  const hashes = entry.subarray(1).sort();
  tables.postWords.put(numberKey(post), entry);
  for (const key of [spanKey(time, HOUR, ALL), spanKey(time, HOUR, host)]) {
    if (tables.hourPosts.get(key)?.length === MAX_HOUR_POSTS) continue;
    forChange(tables.hourPosts, key, () => []).push(post);
    tables.hourWords.put(key, changed(tables.hourWords.get(key) ?? NO_WORDS, hashes, 1));
  }
}

/** Takes a post's words out again, leaving the counts as if it had never been written. */
export function forgetWords(tables: AnalysisTables, host: string, post: number): void {
  const entry = tables.postWords.get(numberKey(post));
  if (!entry) return;
  tables.postWords.delete(numberKey(post));
  for (const key of [ALL, host].map((scope) => spanKey(entry[0]! * HOUR, HOUR, scope))) {
    const posts = tables.hourPosts.get(key);
    if (!posts?.includes(post)) continue;
    tables.hourPosts.put(
      key,
      posts.filter((other) => other !== post),
    );
    tables.hourWords.put(key, changed(tables.hourWords.get(key) ?? NO_WORDS, entry.subarray(1), -1));
  }
}
