import { LRUCache } from 'lru-cache';
import type { PostHeadRow } from '../archive/format/records.js';
import { readPost, readThread, readThreadPosts } from '../archive/operations.js';
import type { PostSummaryRow, ThreadRow } from '../archive/read/rows.js';
import { ThreadtapError } from '../core/errors.js';
import { askAll, collect, type ShardSet } from '../core/operation.js';

export interface ThreadAt {
  readonly host: string;
  readonly thread: string;
  /** The archive's number, which picks an earlier thread that had the same id. */
  readonly number?: number | undefined;
  /** Without it, as the thread stands. */
  readonly at?: string | undefined;
}

/** `latest` is the version that the post had at the moment. */
export type StoodPost = PostSummaryRow;

/** A thread as it stood at a moment, with the posts that were deleted by then. */
export interface StoodThread {
  readonly head: ThreadRow;
  readonly at: string | null;
  /** In order of id. They are read page by page, so they can be walked once. */
  readonly posts: AsyncIterable<StoodPost>;
}

const PAGE_POSTS = 200;
const CACHED_THREAD_CHARS = 2 ** 22;

/** A thing that no shard holds may still lie in one that is missing. */
export function notFound(what: string, { missing }: ShardSet): ThreadtapError {
  return missing.length === 0
    ? new ThreadtapError('NOT_FOUND', `the archive has no ${what}`)
    : new ThreadtapError('NETWORK', `${what} may be in a part of the cluster that is missing: ${missing.join('; ')}`);
}

export async function askThread(shards: ShardSet, which: ThreadAt, signal?: AbortSignal): Promise<ThreadRow> {
  const [head] = await collect(askAll(shards, readThread, which, signal));
  const asOf = which.at === undefined ? '' : ` as of ${which.at}`;
  if (!head) throw notFound(`thread ${which.thread} of ${which.host}${asOf}`, shards);
  return head;
}

export async function threadAsItStood(shards: ShardSet, which: ThreadAt, signal?: AbortSignal): Promise<StoodThread> {
  const head = await askThread(shards, which, signal);
  if (which.at !== undefined && which.at < head.seen)
    throw new ThreadtapError(
      'NOT_FOUND',
      `thread ${head.thread} of ${head.host} was first seen at ${head.seen}, after ${which.at}`,
    );
  async function* posts(): AsyncGenerator<StoodPost> {
    for (let after: string | undefined; ;) {
      const params = { ...which, number: head.number, after, limit: PAGE_POSTS };
      const page = await collect(askAll(shards, readThreadPosts, params, signal));
      yield* page;
      if (page.length < PAGE_POSTS) return;
      after = page.at(-1)!.cursor;
    }
  }
  const { at = null } = which;
  const hadHappened = ({ time }: { time: string }): boolean => at === null || time <= at;
  const past = { titles: head.titles.filter(hadHappened), timeline: head.timeline.filter(hadHappened) };
  return { head: { ...head, ...past }, at, posts: posts() };
}

/** Gives the function that finds a post's thread, which is not always the one that has the thread's id today. */
export function threadFinder(
  shards: ShardSet,
  signal?: AbortSignal,
): (post: PostHeadRow) => Promise<ThreadRow | undefined> {
  const threads = new LRUCache<string, ThreadRow, ThreadAt>({
    maxSize: CACHED_THREAD_CHARS,
    sizeCalculation: (row) => JSON.stringify(row).length,
    fetchMethod: async (_, __, { context }) => (await collect(askAll(shards, readThread, context, signal)))[0],
  });
  return async ({ host, thread, number, deleted }) => {
    if (thread === null) return undefined;
    // A forum reuses the id only of a thread that is gone, with all its posts.
    const [stored] = deleted ? await collect(askAll(shards, readPost, { host, number, limit: 1 }, signal)) : [];
    const context = { host, thread, number: stored?.threadNumber ?? undefined };
    return threads.fetch(JSON.stringify(context), { context });
  };
}

/** The date that the forum gives the post, or else when the sensor first knew of it. */
export const dateOf = ({ posted, seen }: Pick<StoodPost, 'posted' | 'seen'>): string => posted ?? seen;
