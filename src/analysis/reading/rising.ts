/** Finds the words that more of the latest posts use than the week before would suggest. */
import { DAY, floorTo, HOUR } from '../../core/time.js';
import type { Post } from '../../archive/format/records.js';
import { numberKey } from '../../kv/table.js';
import { surprise } from '../bursts/baseline.js';
import { rounded } from '../phrases.js';
import type { RisingWord } from '../results.js';
import { ALL, spanKey } from '../scopes.js';
import type { AnalysisTables } from '../tables.js';
import type { Analysis } from '../analysis.js';
import { COUNT_BITS, hashWord, MAX_COUNT, ownWords, WORD_HASHES } from '../words/counter.js';
import { nameOf } from './names.js';
import { type Filter, filterTest } from './selection.js';
import { titleOf } from '../alerts/watches.js';

const RECENT = 6 * HOUR;
const BEFORE = 7 * DAY;
/** On a busy forum, "recent" reaches back no further than this many posts. */
const MAX_RECENT_POSTS = 1000;
const MIN_POSTS = 3;
const MIN_RATIO = 2;
/** Words come in clumps, as people answer each other. */
const DISPERSION = 0.1;
const EXAMPLES = 3;
/** How many of a word's posts are read for its spelling, authors and threads. */
const POSTS_READ = 12;

/** The latest posts by the hashes of their words, newest first, and the start of the earliest hour that they came from. */
function recentUses(
  analysis: Analysis,
  filter: Filter,
  at: number,
): { uses: Map<number, number[]>; posts: number; from: number } {
  const { tables, reads } = analysis;
  const includes = filterTest(analysis, filter);
  const isIncluded = (post: Post | undefined): boolean =>
    post !== undefined && includes(post.site, reads.threadOf(post));
  const uses = new Map<number, number[]>();
  let posts = 0;
  let from = floorTo(at, HOUR) + HOUR;
  while (from > at - RECENT && posts < MAX_RECENT_POSTS) {
    from -= HOUR;
    let ahead = from + HOUR > at;
    for (const post of (tables.hourPosts.get(spanKey(from, HOUR, filter.host ?? ALL)) ?? []).toReversed()) {
      ahead &&= Math.floor(reads.post(post)?.seen ?? 0) > at;
      if (ahead || posts === MAX_RECENT_POSTS) continue;
      if (filter.board !== undefined && !isIncluded(reads.post(post))) continue;
      posts += 1;
      for (const hash of tables.postWords.get(numberKey(post))?.subarray(1) ?? []) {
        if (!uses.get(hash)?.push(post)) uses.set(hash, [post]);
      }
    }
  }
  return { uses, posts, from };
}

function earlierUses(tables: AnalysisTables, scope: string, until: number): { counts: Uint32Array; posts: number } {
  const counts = new Uint32Array(WORD_HASHES);
  let posts = 0;
  for (let hour = until - BEFORE; hour < until; hour += HOUR) {
    const key = spanKey(hour, HOUR, scope);
    posts += tables.hourPosts.get(key)?.length ?? 0;
    const words = tables.hourWords.get(key);
    for (let at = 0; words && at < words.length; at += 1) counts[words[at]! >>> COUNT_BITS]! += words[at]! & MAX_COUNT;
  }
  return { counts, posts };
}

/** `at` is the last millisecond that counts. A board's words are measured against those of its whole host. */
export function risingWords(analysis: Analysis, filter: Filter, at: number, limit: number): RisingWord[] {
  const recent = recentUses(analysis, filter, at);
  if (recent.posts < MIN_POSTS) return [];
  const earlier = earlierUses(analysis.tables, filter.host ?? ALL, recent.from);
  // Among so many words, some are bound to look odd by chance.
  const needed = Math.log(recent.uses.size);
  const rising = [];
  for (const [hash, posts] of recent.uses) {
    const expected = ((earlier.counts[hash]! + 1) / (earlier.posts + 1)) * recent.posts;
    if (posts.length < Math.max(MIN_POSTS, MIN_RATIO * expected)) continue;
    const score = surprise(posts.length, expected, DISPERSION);
    if (score >= needed) rising.push({ hash, posts, expected, score });
  }
  const words: RisingWord[] = [];
  for (const { hash, posts, expected, score } of rising.sort((a, b) => b.score - a.score).slice(0, 3 * limit)) {
    const found = spelled(
      analysis,
      hash,
      posts.slice(0, POSTS_READ).flatMap((number) => analysis.reads.post(number) ?? []),
    );
    if (found) words.push({ ...found, posts: posts.length, expected: rounded(expected), score: rounded(score) });
    if (words.length === limit) break;
  }
  return words;
}

/** Undefined if no standing post still has the word, or one person alone repeats it. */
function spelled(
  { reads, limits }: Analysis,
  hash: number,
  all: Post[],
): Pick<RisingWord, 'word' | 'threads'> | undefined {
  const posts = all.filter((post) => !reads.threadOf(post)?.deleted);
  if (new Set(posts.map(({ author, number }) => author ?? number)).size < 2) return undefined;
  const threads = new Map(
    posts.flatMap((post) => reads.threadOf(post) ?? []).map((thread) => [thread.number, nameOf(thread)]),
  );
  for (const post of posts) {
    const words = post.latest ? ownWords(titleOf(reads, post), post.latest.content, limits.maxWordChars) : [];
    for (const word of words)
      if (hashWord(word) === hash) return { word, threads: [...threads.values()].slice(0, EXAMPLES) };
  }
  return undefined;
}
