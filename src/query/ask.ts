import { askAll, collect, type ShardSet } from '../core/operation.js';
import { explainRest } from './explain.js';
import { bind } from './language/bind.js';
import { rootsOf, topLabel, rootsIn, type Query } from './language/query.js';
import { checkPath } from './language/scope.js';
import { queryLimits, type QueryLimits } from './limits.js';
import { pathTreeOf } from './model.js';
import {
  readBacklog,
  readPlan,
  readRoots,
  readRows,
  readSchema,
  readShapes,
  readShares,
  readSizes,
} from './operations.js';
import type { Atom, QueryResult, Schema } from './results.js';
import { ResultBuilder } from './run/answer.js';
import { Budget } from './run/budget.js';
import type { RowSource } from './run/join.js';
import type { Row } from './run/ranking.js';
import { mergeSchemas } from './schema.js';
import { weigh, type JsonObject } from './values.js';

export interface QueryOptions {
  /** Values for `$name` in the query. */
  readonly params?: Readonly<Record<string, Atom>> | undefined;
  readonly signal?: AbortSignal | undefined;
  /** At most this many rows, whatever the query's own limit. */
  readonly maxRows?: number | undefined;
  /** Uses no index. */
  readonly scan?: boolean | undefined;
  /** For merging and joining the rows of several archives. Each archive has its own for its share. */
  readonly limits?: QueryLimits | undefined;
}

/** A larger probe would not fit a message, so the archive is asked without it. */
const MAX_PROBE_BYTES = 600_000;

async function prepared(
  shards: ShardSet,
  text: string,
  { params = {}, maxRows, signal }: QueryOptions,
): Promise<Query> {
  const query = bind({ text, params, now: Date.now(), maxRows });
  if (query.openPaths.length === 0) return query;
  // The archive's own labels are known only once its posts are indexed.
  if ((await collect(askAll(shards, readBacklog, {}, signal))).some(({ isFarBehind }) => isFarBehind)) return query;
  const shapes = await collect(askAll(shards, readShapes, {}, signal));
  for (const path of query.openPaths) {
    const found = shapes.flatMap(([collection, [, ...labels]]) => (collection === path.collection ? [labels] : []));
    // An archive that cannot be reached may have the label.
    if (shards.missing.length === 0) checkPath(text, path, pathTreeOf(path.collection, found));
  }
  return query;
}

/** A site lies whole in one archive, so each can answer alone if all the query's records must share a host. */
function staysWithinSite(query: Query): boolean {
  const ties = query.conditions.flatMap((condition) =>
    condition.kind === 'call' &&
    condition.name === '=' &&
    condition.args.every((arg) => topLabel(query, arg) === 'host')
      ? [rootsIn(query, condition)]
      : [],
  );
  const tied = new Set([0]);
  for (const root of tied) for (const tie of ties) if (tie.includes(root)) for (const other of tie) tied.add(other);
  return tied.size === rootsOf(query).length;
}

function clusterSource(shards: ShardSet, query: Query, { scan = false, signal }: QueryOptions): RowSource {
  const asked = { question: query.question, scan };
  let sizes: Promise<[number, number][]> | undefined;
  return {
    async estimate(root) {
      sizes ??= collect(askAll(shards, readSizes, asked, signal));
      return (await sizes).reduce((sum, [each, size]) => sum + (each === root ? size : 0), 0);
    },
    roots(root, all) {
      let bytes = 0;
      const probes = all
        .filter(({ values }) => (bytes += weigh(values)) < MAX_PROBE_BYTES)
        .map((each) => ({ ...each, values: [...each.values] }));
      // Records are branches.
      return askAll(shards, readRoots, { ...asked, root, probes }, signal) as AsyncIterable<JsonObject[]>;
    },
  };
}

/** Starts all at once, since each may work long before its first row, and gives their rows one archive after another. */
async function* together<T>(ask: (signal: AbortSignal) => AsyncIterable<T>[], signal?: AbortSignal): AsyncGenerator<T> {
  const ending = new AbortController();
  const started = ask(signal ? AbortSignal.any([signal, ending.signal]) : ending.signal).map((rows) => {
    const iterator = rows[Symbol.asyncIterator]();
    const first = iterator.next();
    // It is awaited in its turn, unless an earlier one has ended the query.
    first.catch(() => undefined);
    return { iterator, first };
  });
  try {
    for (const { iterator, first } of started)
      for (let step = await first; !step.done; step = await iterator.next()) yield step.value;
  } finally {
    ending.abort();
    await Promise.allSettled(started.map(async ({ iterator }) => iterator.return?.()));
  }
}

function batchesOf(shards: ShardSet, query: Query, options: QueryOptions): AsyncIterable<Row[]> {
  const { scan = false, signal, limits = queryLimits } = options;
  const asked = { question: query.question, scan };
  if (shards.members.length === 1) return askAll(shards, readRows, asked, signal);
  const budget = new Budget(limits, signal);
  const answer = new ResultBuilder(query, budget);
  if (!staysWithinSite(query)) return budget.timed(answer.rows(clusterSource(shards, query, options)));
  return budget.timed(
    answer.merged(together((ending) => shards.members.map((shard) => shard.ask(readShares, asked, ending)), signal)),
  );
}

/** Answers a query from every archive in reach. A fault in its text is thrown here, as a `QueryError`, before any row. */
export async function runQuery(shards: ShardSet, text: string, options: QueryOptions = {}): Promise<QueryResult> {
  const query = await prepared(shards, text, options);
  async function* rows(): AsyncGenerator<Row> {
    for await (const batch of batchesOf(shards, query, options)) yield* batch;
  }
  return { columns: query.columns, rows: rows() };
}

/** The plan of a query, as lines of text. */
export async function explainQuery(shards: ShardSet, text: string, options: QueryOptions = {}): Promise<string[]> {
  const query = await prepared(shards, text, options);
  const several = shards.members.length > 1;
  const lines = [];
  for (const shard of shards.members) {
    const plan = await collect(shard.ask(readPlan, query.question, options.signal));
    lines.push(...(several ? [`in ${shard.name}:`, ...plan.map((line) => `  ${line}`)] : plan));
  }
  if (several)
    lines.push(staysWithinSite(query) ? 'merge what each archive answers' : 'fetch the records, and join them here');
  return [...lines, ...explainRest(query)];
}

export async function querySchema(shards: ShardSet, signal?: AbortSignal): Promise<Schema> {
  return mergeSchemas(await collect(askAll(shards, readSchema, {}, signal)));
}
