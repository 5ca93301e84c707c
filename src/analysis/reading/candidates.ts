import { LRUCache } from 'lru-cache';
import { DAY, inPeriod, iso, type Period } from '../../core/time.js';
import type { Analysis } from '../analysis.js';
import { eventCount } from '../counting/sheet.js';
import { rounded } from '../phrases.js';
import type { TopicCandidate } from '../results.js';
import { telltaleWords } from '../words/split.js';
import { fadingIn } from './hot.js';
import { leadersIn } from './leaders.js';
import { nameOf } from './names.js';
import type { Selection } from './selection.js';
import { sumIn } from './totals.js';

/** A word of the title weighs this many of the opening post's, of which only the start is read. */
const TITLE_WEIGHT = 3;
const TITLE_CHARS = 200;
/** Bytes go by what is said more evenly than characters do: 180 Latin letters, or 60 Chinese characters. */
const OPENING_BYTES = 180;
/** Points halve this often in the period, so that what is live ranks above what was. */
const HALVINGS = 4;
const LONGEST_PERIOD = 92 * DAY;

/** By the text itself, so that none can be stale. Splitting Chinese is most of what topics cost. */
const known = new LRUCache<string, TopicCandidate['terms']>({ max: 2000 });

function termsOf(title: string, opening: string): TopicCandidate['terms'] {
  const start = Buffer.from(opening.slice(0, OPENING_BYTES)).toString('utf8', 0, OPENING_BYTES);
  const key = JSON.stringify([title, start]);
  let terms = known.get(key);
  if (!terms) {
    const weights = new Map<string, number>();
    for (const word of telltaleWords(start)) weights.set(word, 1);
    for (const word of telltaleWords(title)) weights.set(word, TITLE_WEIGHT);
    known.set(key, (terms = [...weights]));
  }
  return terms;
}

/** The most active threads of a period. */
export function* candidatesOf(
  analysis: Analysis,
  selection: Selection,
  { start, end }: Period,
): Generator<TopicCandidate> {
  const { tables, reads, limits, calendar } = analysis;
  const lastDay = calendar.daysIn({ start, end }).at(-1) ?? start;
  const period = { start: Math.max(start, lastDay - LONGEST_PERIOD), end: Math.min(end, lastDay + DAY) };
  const leaders = leadersIn(analysis, selection, period, limits.maxTopicThreads, fadingIn(period, HALVINGS));
  for (const { scope, thread, points } of leaders.slice(0, limits.maxTopicThreads)) {
    const state = tables.threads.get(scope);
    if (thread.deleted || !state) continue;
    const isInside = inPeriod(period, state.first) || inPeriod(period, state.last);
    if (!isInside && eventCount(sumIn(analysis, scope, period)) === 0) continue;
    const opening = thread.opener === null ? undefined : reads.post(thread.opener)?.latest?.content.text;
    const terms = termsOf(thread.title?.slice(0, TITLE_CHARS) ?? '', opening ?? '');
    yield { ...nameOf(thread), started: iso(state.first), score: rounded(points), terms };
  }
}
