import { ThreadtapError } from '../../core/errors.js';
import { askAll, collect } from '../../core/operation.js';
import { readCoverage } from '../../coverage/operations.js';
import { CHANGE_KINDS } from '../../archive/format/records.js';
import { readBoards, readExclusions, readPost, readThreadMoments, readThreadPosts } from '../../archive/operations.js';
import type { ExclusionRow, HistoryRow } from '../../archive/read/rows.js';
import { askThread, notFound } from '../../export/thread.js';
import { askChanges } from '../../report/changes.js';
import { scope } from './period.js';
import { get, host, limit, name, ordinal, pageOf, type ResultPage, type Route, someOf, time } from './route.js';

const threadId = { host, thread: name, number: ordinal.optional() };

function cursorPage<Row extends { cursor: string }>(rows: Row[], size: number): ResultPage<Omit<Row, 'cursor'>[]> {
  const { data, next } = pageOf(rows, size, ({ cursor }) => cursor);
  return { data: data.map(({ cursor: _cursor, ...row }) => row), next };
}

/** Every shard of a cluster has the same entries, and one that has matched anywhere is right. */
function mergeExclusions(rows: readonly ExclusionRow[]): ExclusionRow[] {
  const merged = new Map<string, ExclusionRow>();
  for (const row of rows) {
    const key = JSON.stringify([row.site, row.kind, row.id]);
    if (!merged.get(key)?.matched) merged.set(key, row);
  }
  return [...merged.values()];
}

export const archiveRoutes: readonly Route[] = [
  get('/boards', { host: host.optional() }, async (params, { shards, signal }) => ({
    data: await collect(askAll(shards, readBoards, params, signal)),
  })),

  get('/exclusions', {}, async (_, { shards, signal }) => ({
    data: mergeExclusions(await collect(askAll(shards, readExclusions, {}, signal))),
  })),

  get('/thread', { ...threadId, at: time.optional() }, async (params, { shards, signal }) => ({
    data: await askThread(shards, params, signal),
  })),

  get(
    '/posts',
    { ...threadId, at: time.optional(), cursor: name.optional(), limit: limit(50, 200) },
    async ({ cursor, limit: size, ...thread }, { shards, signal }) => {
      await askThread(shards, thread, signal);
      const params = { ...thread, after: cursor, limit: size + 1 };
      return cursorPage(await collect(askAll(shards, readThreadPosts, params, signal)), size);
    },
  ),

  get(
    '/moments',
    { ...threadId, around: time.optional(), cursor: ordinal.optional(), limit: limit(100, 1000) },
    async ({ around, cursor, limit: size, ...thread }, { shards, signal }) => {
      await askThread(shards, thread, signal);
      const all = await collect(askAll(shards, readThreadMoments, thread, signal));
      const middle = around === undefined ? 0 : all.findLastIndex((moment) => moment.time <= around);
      const offset = cursor ?? Math.max(Math.min(middle - (size >> 1), all.length - size), 0);
      const data = { total: all.length, offset, moments: all.slice(offset, offset + size) };
      return { data, next: offset + size < all.length ? String(offset + size) : null };
    },
  ),

  get(
    '/post',
    { host, post: name.optional(), number: ordinal.optional(), offset: ordinal.optional(), limit: limit(20, 200) },
    async ({ offset, post: id, number, ...params }, { shards, signal }) => {
      if ((id ?? number) === undefined) throw new ThreadtapError('BAD_INPUT', 'give post or number');
      const read = (which: { post?: string; number?: number }): Promise<HistoryRow[]> =>
        collect(askAll(shards, readPost, { ...params, ...which, from: offset }, signal));
      const [numbered] = number === undefined ? [] : await read({ number });
      // With both, the number picks among the posts that had the id. A number from another archive picks none.
      const [post] = id === undefined || numbered?.post === id ? [numbered] : await read({ post: id });
      if (!post) throw notFound(`post ${id ?? `with the number ${number}`} of ${params.host}`, shards);
      return { data: post };
    },
  ),

  get(
    '/changes',
    {
      ...scope,
      kind: someOf(CHANGE_KINDS).optional(),
      cursor: name.optional(),
      limit: limit(20, 200),
    },
    async ({ kind, cursor, limit: size, ...filter }, { shards, signal }) => {
      const params = { ...filter, kinds: kind, before: cursor, limit: size + 1 };
      return cursorPage(await askChanges(shards, params, signal), size);
    },
  ),

  get('/coverage', { host: host.optional() }, async (params, { shards, signal }) => {
    const reports = await collect(askAll(shards, readCoverage, {}, signal));
    return { data: reports.filter((report) => (params.host ?? report.host) === report.host) };
  }),
];
