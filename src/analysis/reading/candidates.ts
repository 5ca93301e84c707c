import { LRUCache } from 'lru-cache';
import { rounded } from '../phrases.js';
import type { Candidate } from '../results.js';
import { splitScope } from '../tables.js';
import { DAY, floorTo, iso } from '../time.js';
import type { Analysis } from '../analysis.js';
import { wordsOf } from '../words/split.js';
import type { Steps } from './axis.js';
import { leadersOf } from './hot.js';
import { nameOf } from './names.js';

/** A word of the title weighs this many of the opening post's, of which only the start is read. */
const TITLE_WEIGHT = 3;
const TITLE_CHARS = 200;
/** Bytes go by what is said more evenly than characters do: 180 Latin letters, or 60 Chinese characters. */
const OPENING_BYTES = 180;
/** Points halve in this share of the period, so that what is live ranks above what was. */
const HALF_LIFE_SHARE = 1 / 4;
const LONGEST_PERIOD = 92 * DAY;

/** By the text itself, so that none can be stale. Splitting Chinese is most of what topics cost. */
const known = new LRUCache<string, Candidate['terms']>({ max: 2000 });

function termsOf(title: string, opening: string): Candidate['terms'] {
  const start = Buffer.from(opening.slice(0, OPENING_BYTES)).toString('utf8', 0, OPENING_BYTES);
  const key = JSON.stringify([title, start]);
  let terms = known.get(key);
  if (!terms) {
    const weights = new Map<string, number>();
    for (const word of wordsOf(start)) weights.set(word, 1);
    for (const word of wordsOf(title)) weights.set(word, TITLE_WEIGHT);
    known.set(key, (terms = [...weights]));
  }
  return terms;
}

/** The most active threads of the days that a period touches. */
export function* candidatesOf(
  { tables, reads, limits }: Analysis,
  scope: string,
  { start, end }: Steps,
): Generator<Candidate> {
  const days = { start: floorTo(Math.max(start, end - LONGEST_PERIOD), DAY), end, step: DAY };
  const weightAt = (day: number): number =>
    2 ** (Math.min(0, day + DAY - end) / ((end - days.start) * HALF_LIFE_SHARE));
  for (const [key, points] of leadersOf(tables.dayLeaders, scope, days, weightAt).slice(0, limits.maxTopicThreads)) {
    const thread = reads.thread(...splitScope(key));
    const state = tables.threads.get(key);
    if (!thread || thread.deleted || !state || state.first >= end || state.last < start) continue;
    const opening = thread.opener === null ? undefined : reads.post(thread.opener)?.latest?.content.text;
    const terms = termsOf(thread.title?.slice(0, TITLE_CHARS) ?? '', opening ?? '');
    yield { ...nameOf(thread), started: iso(state.first), score: rounded(points), terms };
  }
}
