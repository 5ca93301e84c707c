import { z } from 'zod';
import { ThreadtapError } from '../../core/errors.js';
import { collect, type ShardSet } from '../../core/operation.js';
import { periodOf } from '../../core/time.js';
import { readHits } from '../operations.js';
import type { SearchHit, SearchPage } from '../results.js';
import { comparePlaces, MAX_SEARCH_HITS, type Place, placeSchema, type SearchRequest } from './request.js';

type Filters = Pick<SearchRequest, 'host' | 'author' | 'board' | 'state' | 'sort' | 'limit'>;

export type SearchOptions = { readonly [Key in keyof Filters]?: Filters[Key] | undefined } & {
  readonly from?: string | number | undefined;
  readonly to?: string | number | undefined;
  /** From the page before. */
  readonly cursor?: string | null | undefined;
  readonly signal?: AbortSignal | undefined;
};

/** For each archive, by name, the place of the last hit shown. */
function readCursor(cursor: string): Map<string, Place> {
  try {
    const json: unknown = JSON.parse(Buffer.from(cursor, 'base64url').toString());
    return new Map(z.array(z.tuple([z.string(), placeSchema])).parse(json));
  } catch (cause) {
    throw new ThreadtapError('BAD_INPUT', 'this is not a cursor that a search gave', { cause });
  }
}

/** Word search, as for a search box. With an author, a board or a state, the words may be empty. */
export async function searchPosts(shards: ShardSet, words: string, options: SearchOptions = {}): Promise<SearchPage> {
  const { host = null, author = null, board = null, state = null, sort = 'newest', from, to, cursor, signal } = options;
  const limit = Math.min(options.limit ?? 20, MAX_SEARCH_HITS);
  const period = (from ?? to) === undefined ? null : periodOf({ from, to });
  const shown = cursor ? readCursor(cursor) : new Map<string, Place>();
  const request = { words, host, author, board, state, period, sort, limit };
  const shares = await Promise.all(
    shards.members.map(async (shard) => {
      const [share] = await collect(shard.ask(readHits, { ...request, after: shown.get(shard.name) ?? null }, signal));
      return { ...share!, name: shard.name };
    }),
  );
  const placeOf = ({ time, number }: SearchHit): Place => [time, number];
  const found = shares
    .flatMap(({ name, hits }) => hits.map((hit) => ({ name, hit })))
    .sort((a, b) => comparePlaces(sort, placeOf(a.hit), placeOf(b.hit)));
  const page = found.slice(0, limit);
  for (const { name, hit } of page) shown.set(name, placeOf(hit));
  const more = found.length > limit || shares.some((share) => share.more);
  return {
    hits: page.map(({ hit }) => hit),
    total: shares.reduce((sum, { total }) => sum + total, 0),
    exact: shares.every(({ exact }) => exact),
    unsearched: shares.reduce((sum, { unsearched }) => sum + unsearched, 0),
    cursor: more ? Buffer.from(JSON.stringify([...shown])).toString('base64url') : null,
  };
}
