import { ThreadtapError } from '../../core/errors.js';
import { askAll, collect } from '../../core/operation.js';
import { readCoverage } from '../../coverage/operations.js';
import { readChanges, readPost, readThread, readThreadPosts } from '../../archive/operations.js';
import { CHANGE_KINDS } from '../../archive/format/records.js';
import type { ThreadRow } from '../../archive/read/rows.js';
import { span } from './period.js';
import {
  type Asking,
  get,
  host,
  limit,
  name,
  notFound,
  type ResultPage,
  pageOf,
  type Route,
  someOf,
  whole,
} from './route.js';

const ordinal = whole(0, Number.MAX_SAFE_INTEGER);

function cursorPage<Row extends { cursor: string }>(rows: Row[], size: number): ResultPage<Omit<Row, 'cursor'>[]> {
  const { data, next } = pageOf(rows, size, ({ cursor }) => cursor);
  return { data: data.map(({ cursor: _cursor, ...row }) => row), next };
}

async function askThread(params: { host: string; thread: string }, { shards, signal }: Asking): Promise<ThreadRow> {
  const [thread] = await collect(askAll(shards, readThread, params, signal));
  if (!thread) throw notFound(`thread ${params.thread} of ${params.host}`, shards);
  return thread;
}

export const archiveRoutes: readonly Route[] = [
  get('/thread', { host, thread: name }, async (params, asking) => ({ data: await askThread(params, asking) })),

  get(
    '/posts',
    { host, thread: name, cursor: name.optional(), limit: limit(50, 200) },
    async ({ cursor, limit: size, ...thread }, asking) => {
      await askThread(thread, asking);
      const params = { ...thread, after: cursor, limit: size + 1 };
      return cursorPage(await collect(askAll(asking.shards, readThreadPosts, params, asking.signal)), size);
    },
  ),

  get(
    '/post',
    { host, post: name.optional(), number: ordinal.optional(), offset: ordinal.optional(), limit: limit(20, 200) },
    async ({ offset, ...params }, { shards, signal }) => {
      if ((params.post === undefined) === (params.number === undefined))
        throw new ThreadtapError('BAD_INPUT', 'give either post or number');
      const [post] = await collect(askAll(shards, readPost, { ...params, from: offset }, signal));
      if (!post) throw notFound(`post ${params.post ?? `with the number ${params.number}`} of ${params.host}`, shards);
      return { data: post };
    },
  ),

  get(
    '/changes',
    {
      host: host.optional(),
      kind: someOf(CHANGE_KINDS).optional(),
      ...span,
      cursor: name.optional(),
      limit: limit(20, 200),
    },
    async ({ kind, cursor, limit: size, ...filter }, { shards, signal }) => {
      const params = { ...filter, kinds: kind, before: cursor, limit: size + 1 };
      const rows = await collect(askAll(shards, readChanges, params, signal));
      rows.sort((a, b) => (a.cursor < b.cursor ? 1 : -1));
      return cursorPage(rows, size);
    },
  ),

  get('/coverage', { host: host.optional() }, async (params, { shards, signal }) => {
    const reports = await collect(askAll(shards, readCoverage, {}, signal));
    return { data: reports.filter((report) => (params.host ?? report.host) === report.host) };
  }),
];
