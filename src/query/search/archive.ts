// One archive's share of a search. The indexes narrow it down, and each candidate is then read and checked.
import { iso } from '../../core/time.js';
import type { Indexer } from '../index/indexer.js';
import { bind } from '../language/bind.js';
import { IndexSource } from '../plan/sources.js';
import type { SearchHit } from '../results.js';
import type { Budget } from '../run/budget.js';
import { type Phrase, phrasesOf } from '../text/phrases.js';
import { type Atom, type JsonObject, type ValueItem, type JsonValue, Root } from '../values.js';
import { type SearchMatch, matchPost } from './match.js';
import { comparePlaces, type Place, type SearchRequest } from './request.js';

export interface SearchShare {
  readonly hits: readonly SearchHit[];
  readonly more: boolean;
  readonly total: number;
  readonly exact: boolean;
  readonly unsearched: number;
}

/** Further phrases are checked, but seldom narrow the candidates. */
const MAX_INDEXED_PHRASES = 8;
/** A phrase that is in the titles of more threads than this is not used to narrow the candidates. */
const MAX_TITLE_THREADS = 300;
/** How long posts that are not indexed yet are read, before the search answers with what it has. */
const UNINDEXED_MS = 2000;
const SEARCHED_PATHS = [
  'versions.text',
  'versions.source',
  'versions.links.href',
  'versions.media.href',
  'versions.attachments.href',
  'versions.attachments.name',
  'renderings.text',
  'title',
  'titles.title',
  'author',
];

/** The ids of the threads whose titles may have the phrase, or null if they are too many. */
async function threadsTitled(indexer: Indexer, phrase: string, budget: Budget): Promise<string[] | null> {
  const query = bind({
    text: 'select t.thread from thread t where t.title matches $phrase',
    params: { phrase },
    now: 0,
  });
  const { numbers } = await new IndexSource(query, indexer, budget).candidates(0);
  if (numbers.length > MAX_TITLE_THREADS) return null;
  return Array.from(numbers).flatMap((number) => indexer.archive.reads.threadByNumber(number)?.thread ?? []);
}

/** A query whose candidates include every hit. */
async function narrowing(
  indexer: Indexer,
  request: SearchRequest,
  phrases: readonly Phrase[],
  budget: Budget,
): Promise<IndexSource> {
  const params: Record<string, Atom> = {};
  let count = 0;
  const param = (value: Atom): string => ((params[`v${count}`] = value), `$v${count++}`);
  const inPost = (phrase: string): string =>
    SEARCHED_PATHS.map((path) => `p.${path} matches ${param(phrase)}`).join(' or ');

  const quoted = phrases.slice(0, MAX_INDEXED_PHRASES).map(({ written }) => `"${written}"`);
  const conditions: string[] = [];
  // The title alone makes no hit of a reply, so some phrase is in the post itself.
  if (quoted.length > 0 && quoted.length === phrases.length) conditions.push(quoted.map(inPost).join(' or '));
  for (const phrase of quoted.length > 1 ? quoted : []) {
    const threads = await threadsTitled(indexer, phrase, budget);
    if (threads)
      conditions.push(inPost(phrase) + (threads.length > 0 ? ` or p.thread in (${threads.map(param).join()})` : ''));
  }
  const { host, author, state, period, sort } = request;
  if (host !== null) conditions.push(`p.host = ${param(host)}`);
  if (author !== null) conditions.push(`p.author matches ${param(author.replace(/[*＊]/g, ' '))}`);
  if (state !== null)
    conditions.push({ visible: 'p.deleted = false', edited: 'p.edits > 0', deleted: 'p.deleted' }[state]);
  if (period !== null) conditions.push(`p.time between ${param(iso(period.start))} and ${param(iso(period.end))}`);
  const where = conditions.length > 0 ? `where (${conditions.join(') and (')})` : '';
  const text = `select p.number from post p ${where} order by p.time ${sort === 'newest' ? 'desc' : 'asc'} limit 1`;
  return new IndexSource(bind({ text, params, now: 0 }), indexer, budget);
}

function placeOf(item: ValueItem): Place {
  // A source gives branches and roots, and each has both columns.
  const column = (label: string): JsonValue | undefined =>
    item instanceof Root ? item.child(label) : (item as JsonObject)[label];
  return [column('time') as string, column('number') as number];
}

export async function searchArchive(indexer: Indexer, request: SearchRequest, budget: Budget): Promise<SearchShare> {
  const { words, author, board, state, sort, limit, after } = request;
  const phrases = phrasesOf(words);
  if (phrases.length === 0 && (words.trim() !== '' || (author ?? board ?? state) === null))
    return { hits: [], more: false, total: 0, exact: true, unsearched: 0 };
  const source = await narrowing(indexer, request, phrases, budget);
  const { numbers, orderIndex } = await source.candidates(0);

  /** The next hits in order, and one more to tell whether there is another page. */
  const best: SearchMatch[] = [];
  const isShown = (place: Place): boolean => after !== null && comparePlaces(sort, place, after) <= 0;
  let [checked, failed] = [0, 0];
  const check = (number: number): void => {
    const match = matchPost(indexer.archive.reads, number, request, phrases);
    checked++;
    if (!match) failed++;
    if (!match || isShown([match.time, number])) return;
    best.splice(
      best.findLastIndex((other) => comparePlaces(sort, [other.time, other.number], [match.time, number]) < 0) + 1,
      0,
      match,
    );
    best.length = Math.min(best.length, limit + 1);
  };

  const unindexed = numbers.filter((number) => !indexer.isCurrent('post', number));
  const indexed = numbers.filter((number) => indexer.isCurrent('post', number));
  if (orderIndex && indexed.length > 0) {
    const cutoff = (): string | undefined => best[limit]?.time;
    for await (const items of source.inOrder(orderIndex, indexed, source.reader('post'), cutoff)) {
      for (const place of items.map(placeOf)) {
        const last = best[limit];
        if (!isShown(place) && (!last || comparePlaces(sort, place, [last.time, last.number]) < 0)) check(place[1]);
        if (budget.due) await budget.pause();
      }
    }
  } else for (const number of indexed) check(number);

  const deadline = performance.now() + UNINDEXED_MS;
  let unsearched = unindexed.length;
  // Numbers mostly rise with time, so the likeliest hits are read first.
  for (const number of sort === 'newest' ? unindexed.reverse() : unindexed) {
    check(number);
    unsearched--;
    if (!budget.due) continue;
    await budget.pause();
    if (performance.now() > deadline) break;
  }
  return {
    hits: best.slice(0, limit).map((match) => match.hit()),
    more: best.length > limit,
    total: numbers.length - unsearched - failed,
    exact: checked === numbers.length,
    unsearched,
  };
}
