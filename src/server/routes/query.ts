import type { Context } from 'hono';
import { z } from 'zod';
import { ThreadtapError } from '../../core/errors.js';
import { askAll } from '../../core/operation.js';
import { explainQuery, querySchema, runQuery } from '../../query/ask.js';
import { searchPosts } from '../../query/search/search.js';
import { csvLayout } from '../../query/formats.js';
import { writePath } from '../../query/language/tokens.js';
import { DECLARED } from '../../query/model.js';
import { readShapes } from '../../query/operations.js';
import type { JsonValue, QueryResult } from '../../query/results.js';
import type { ApiResponse, QueryAnswer, RouteAnswers } from '../answers.js';
import type { ServerLimits } from '../../config/server-limits.js';
import { scope } from './period.js';
import { type RequestContext, get, limit, name, oneOf, parse, type Route } from './route.js';

const USUAL_ROWS = 1000;

const atom = z.union([z.string(), z.number(), z.boolean(), z.null()], 'may hold only text, numbers, booleans and null');
const queryBody = {
  query: z.string('must be the text of a query'),
  params: z.record(z.string(), atom, 'must be an object').optional(),
};

async function bodyOf(c: Context): Promise<unknown> {
  const text = await c.req.text();
  try {
    return JSON.parse(text);
  } catch (cause) {
    throw new ThreadtapError('BAD_INPUT', 'the body must be JSON, such as {"query": "select ..."}', { cause });
  }
}

async function firstRows({ columns, rows }: QueryResult, most: number, limits: ServerLimits): Promise<QueryAnswer> {
  const kept: (readonly JsonValue[])[] = [];
  let bytes = 0;
  for await (const row of rows) {
    bytes += Buffer.byteLength(JSON.stringify(row));
    if (kept.length === most || bytes > limits.maxAnswerBytes) return { columns, rows: kept, truncated: true };
    kept.push(row);
  }
  return { columns, rows: kept, truncated: false };
}

/** A file cannot say that it is incomplete, so it is refused instead. */
function csvOf({ columns, rows, truncated }: QueryAnswer, missing: readonly string[]): string {
  if (missing.length > 0) throw new ThreadtapError('NETWORK', `the file would be incomplete: ${missing.join('; ')}`);
  if (truncated) {
    const advice = 'add a limit to the query, or use "threadtap query", which streams any number';
    throw new ThreadtapError('LIMIT', `the answer has over ${rows.length} rows: ${advice}`);
  }
  const { head, line } = csvLayout(columns);
  return head + rows.map(line).join('');
}

/** Unlike the schema, this counts no records, so its time does not grow with the archive. */
async function askLabels({ shards, signal }: RequestContext): Promise<RouteAnswers['/labels']> {
  const labels = { post: new Set(DECLARED.post.keys()), thread: new Set(DECLARED.thread.keys()) };
  for await (const [collection, [, ...path]] of askAll(shards, readShapes, {}, signal))
    labels[collection].add(writePath(path));
  return { post: [...labels.post], thread: [...labels.thread] };
}

const queryRoute: Route = (app, { shards: currentShards, limits }) => {
  const rowsError = `must be a whole number from 1 to ${limits.maxAnswerRows}`;
  const shape = {
    ...queryBody,
    limit: z.int(rowsError).min(1, rowsError).max(limits.maxAnswerRows, rowsError).optional(),
    format: oneOf(['json', 'csv']).default('json'),
  };
  app.post('/query', async (c) => {
    const { query, params, format, ...given } = parse(shape, await bodyOf(c));
    const most = given.limit ?? Math.min(format === 'csv' ? Infinity : USUAL_ROWS, limits.maxAnswerRows);
    const shards = await currentShards();
    const result = await runQuery(shards, query, { params, maxRows: most + 1, signal: c.req.raw.signal });
    const data = await firstRows(result, most, limits);
    return format === 'csv'
      ? c.body(csvOf(data, shards.missing), 200, { 'Content-Type': 'text/csv; charset=utf-8' })
      : c.json<ApiResponse<unknown>>({ data, missing: shards.missing });
  });
};

const explainRoute: Route = (app, context) =>
  app.post('/explain', async (c) => {
    const { query, params } = parse(queryBody, await bodyOf(c));
    const shards = await context.shards();
    const data = await explainQuery(shards, query, { params, signal: c.req.raw.signal });
    return c.json({ data, missing: shards.missing });
  });

export const queryRoutes: readonly Route[] = [
  get(
    '/search',
    {
      q: name.optional(),
      ...scope,
      author: name.optional(),
      state: oneOf(['visible', 'edited', 'deleted']).optional(),
      sort: oneOf(['newest', 'oldest']).optional(),
      cursor: z.string().optional(),
      limit: limit(20, 100),
    },
    async ({ q, ...options }, { shards, signal }) => {
      if ((q ?? options.author ?? options.board ?? options.state) === undefined)
        throw new ThreadtapError('BAD_INPUT', 'give q, or an author, a board or a state');
      const { cursor, ...data } = await searchPosts(shards, q ?? '', { ...options, signal });
      return { data, next: cursor };
    },
  ),
  get('/labels', {}, async (_, request) => ({ data: await askLabels(request) })),
  get('/schema', {}, async (_, { shards, signal }) => ({ data: await querySchema(shards, signal) })),
  queryRoute,
  explainRoute,
];
