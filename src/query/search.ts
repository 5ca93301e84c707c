import type { Reads } from '../archive/read/reads.js';
import type { Indexer } from './index/indexer.js';
import { bind } from './language/bind.js';
import { IndexSource } from './plan/sources.js';
import { graphOf } from './records.js';
import type { Excerpt, SearchHit } from './results.js';
import type { Budget } from './run/budget.js';
import { tester } from './run/evaluate.js';
import { wordPattern, type WordPattern } from './text/phrases.js';

export interface Search {
  readonly words: string;
  readonly host: string | null;
  readonly limit: number;
  /** Only posts with a lower number. */
  readonly before: number | null;
}

/** One archive's next hits. */
export interface SearchShare {
  readonly hits: readonly SearchHit[];
  readonly more: boolean;
  readonly total: number;
  readonly exact: boolean;
}

const SEARCH =
  'select p.number from post p where (p.versions.text matches $words or p.title matches $words or p.author matches $words)';
/** Up to this many candidates are all checked, for the sake of an exact total. */
const MAX_COUNTED = 200;
const LEAD_UNITS = 60;
const EXCERPT_UNITS = 240;

function excerptOf(whole: string, pattern: WordPattern): Excerpt {
  const flat = whole.replace(/\s+/g, ' ');
  const places = pattern.places(flat);
  const first = places[0]?.[0] ?? 0;
  const onCharacter = (at: number): number => (/[\udc00-\udfff]/.test(flat.charAt(at)) ? at - 1 : at);
  let start = onCharacter(Math.max(0, first - LEAD_UNITS));
  const space = flat.indexOf(' ', start);
  if (start > 0 && space >= 0 && space < first) start = space + 1;
  const end = onCharacter(start + EXCERPT_UNITS);
  const shift = (start > 0 ? 1 : 0) - start;
  return {
    text: `${start > 0 ? '…' : ''}${flat.slice(start, end)}${end < flat.length ? '…' : ''}`,
    marks: places.filter(([from]) => from < end).map(([from, to]) => [from + shift, Math.min(to, end) + shift]),
  };
}

function hitOf(reads: Reads, number: number, pattern: WordPattern): SearchHit {
  const post = reads.post(number)!;
  const thread = reads.threadOf(post);
  const { host, author, title, deleted } = reads.headRow(post, thread);
  const versions = reads.versions(post);
  const matching = versions.findLast(({ content }) => pattern.test(content.text));
  return {
    host,
    thread: post.thread,
    post: post.post,
    number,
    title: thread?.title ?? null,
    author,
    time: new Date(versions[0]?.time ?? post.seen).toISOString(),
    deleted,
    found: matching
      ? matching === versions.at(-1)
        ? 'text'
        : 'earlier'
      : pattern.test(title ?? '')
        ? 'title'
        : 'author',
    excerpt: excerptOf((matching ?? post.latest)?.content.text ?? '', pattern),
  };
}

/** Posts that have all the words in one version, in their title or in their author's name; the latest first. */
export async function searchArchive(
  indexer: Indexer,
  { words, host, limit, before }: Search,
  budget: Budget,
): Promise<SearchShare> {
  const pattern = wordPattern(words);
  if (pattern.clues.length === 0) return { hits: [], more: false, total: 0, exact: true };
  const { reads } = indexer.archive;
  const query = bind({
    text: host === null ? SEARCH : `${SEARCH} and p.host = $host`,
    params: { words, host },
    now: 0,
  });
  const { numbers } = await new IndexSource(query, indexer, budget).candidates(0);
  const matches = tester(query.conditions, 0);
  const exact = numbers.length <= MAX_COUNTED;
  const hits = [];
  let total = numbers.length;
  let more = false;
  for (let i = numbers.length - 1; i >= 0 && (exact || !more); i--) {
    const number = numbers[i]!;
    const shown = before !== null && number >= before;
    if (shown && !exact) continue;
    const graph = graphOf(reads, 'post', number);
    if (!graph || !matches([graph])) total--;
    else if (!shown && hits.length < limit) hits.push(hitOf(reads, number, pattern));
    else more ||= !shown;
    if (budget.due) await budget.pause();
  }
  return { hits, more, total, exact: exact || (before === null && !more) };
}
