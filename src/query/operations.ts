import { z } from 'zod';
import { codeOf, ThreadtapError } from '../core/errors.js';
import { counted } from '../core/numbers.js';
import type { Operation } from '../core/operation.js';
import { explainReads, readingExpressions } from './explain.js';
import type { Indexer } from './index/indexer.js';
import type { Shape } from './index/terms.js';
import { bind } from './language/bind.js';
import { ownConditions, pathsIn, rootsOf, type Query } from './language/query.js';
import { COLLECTIONS, type Collection } from './model.js';
import { IndexSource, ScanSource } from './plan/sources.js';
import type { QueryIndex } from './query-index.js';
import type { Schema } from './results.js';
import { ResultBuilder, inBatches, type PartialAnswer } from './run/answer.js';
import { Budget } from './run/budget.js';
import { binder, probeConditions, type RowSource } from './run/join.js';
import type { Row } from './run/ranking.js';
import { schemaOf } from './schema.js';
import { searchArchive, type SearchShare } from './search/archive.js';
import { searchSchema } from './search/request.js';
import { plain, Root, type JsonObject, type ValueItem, type JsonValue } from './values.js';

export interface QueryContext {
  readonly index: QueryIndex;
}

/** How long a query works on a backlog, before it reads the rest from the store. */
const PREPARE_MS = 2000;
const PROGRESS_MS = 250;

const question = z.object({
  text: z.string(),
  params: z.record(z.string(), z.union([z.string(), z.number(), z.boolean(), z.null()])),
  now: z.number(),
  maxRows: z.int().min(0).optional(),
});
/** With `scan`, no index is used. */
const asked = z.object({ question, scan: z.boolean() });
type Asked = z.infer<typeof asked>;

/** An operation that runs within the limits of a query. */
function limited<Params, Result>(
  name: string,
  params: z.ZodType<Params>,
  work: (indexer: Indexer, params: Params, budget: Budget) => AsyncIterable<Result>,
): Operation<QueryContext, Params, Result> {
  return {
    name,
    params,
    async *run({ index }, given, signal) {
      const { limits, counters } = index;
      const budget = new Budget(limits, signal);
      counters.add('queries');
      try {
        if (++index.running > limits.maxRunningQueries)
          throw new ThreadtapError(
            'LIMIT',
            `${limits.maxRunningQueries} queries are running already (maxRunningQueries); try again`,
          );
        const indexer = await index.indexer();
        if (indexer.isFarBehind)
          budget.advice = `${counted(indexer.backlog, 'record is', 'records are')} not indexed yet: wait for the daemon, or run "threadtap query --index"`;
        yield* budget.timed(work(indexer, given, budget));
      } catch (error) {
        if (codeOf(error) === 'LIMIT') counters.add('queries_stopped');
        throw error;
      } finally {
        index.running--;
      }
    },
  };
}

const prepare = (indexer: Indexer, budget: Budget): Promise<void> =>
  indexer.prepare(performance.now() + Math.min(PREPARE_MS, budget.limits.maxQuerySeconds * 100), budget);

async function* withSource<Result>(
  indexer: Indexer,
  { question, scan }: Asked,
  budget: Budget,
  use: (query: Query, source: RowSource) => AsyncIterable<Result>,
): AsyncGenerator<Result> {
  const query = bind(question);
  if (scan) {
    yield* use(query, new ScanSource(query, indexer.archive.reads, budget));
    return;
  }
  await prepare(indexer, budget);
  const source = new IndexSource(query, indexer, budget);
  try {
    yield* use(query, source);
  } finally {
    indexer.logUses([...source.uses.values()]);
  }
}

/** The whole answer, for when there is one archive. */
export const readRows = limited<Asked, Row[]>('query.rows', asked, (indexer, given, budget) =>
  withSource(indexer, given, budget, (query, source) => new ResultBuilder(query, budget).rows(source)),
);

/** This archive's share of an answer in which no row joins two sites. */
export const readShares = limited<Asked, PartialAnswer[]>('query.shares', asked, (indexer, given, budget) =>
  withSource(indexer, given, budget, (query, source) => new ResultBuilder(query, budget).shares(source)),
);

/** For each variable over posts or threads, how many records it may stand for. */
export const readSizes = limited<Asked, [root: number, size: number]>('query.sizes', asked, (indexer, given, budget) =>
  withSource(indexer, given, budget, async function* (query, source) {
    for (const root of rootsOf(query)) yield [root, await source.estimate(root)];
  }),
);

/** Cuts a record down to the labels that a query reads. */
function projector(query: Query, root: number): (item: ValueItem) => JsonValue {
  const firstSteps = readingExpressions(query)
    .flatMap(pathsIn)
    .filter(({ variable }) => variable === root)
    .map(({ steps }) => steps[0]);
  if (!firstSteps.every((step) => step?.kind === 'label')) return plain;
  const labels = [...new Set(firstSteps.map((step) => step!.label))];
  // A source gives branches and roots.
  const child = (item: ValueItem, label: string): JsonValue | undefined =>
    item instanceof Root ? item.child(label) : (item as JsonObject)[label];
  return (item) => Object.fromEntries(labels.map((label) => [label, child(item, label) ?? null]));
}

const probe = z.object({ condition: z.int(), values: z.array(z.union([z.string(), z.boolean()])) });

/** The records of one variable, for a join across archives. */
export const readRoots = limited(
  'query.roots',
  asked.extend({ root: z.int().min(0), probes: z.array(probe) }),
  (indexer, { root, probes, ...given }, budget) =>
    withSource(indexer, given, budget, async function* (query, source): AsyncGenerator<JsonValue[]> {
      if (!rootsOf(query).includes(root)) throw new ThreadtapError('BAD_QUERY', `the query has no variable ${root}`);
      const conditions = [...ownConditions(query, root), ...probeConditions(query, root, probes)];
      const bind = binder(query, root, conditions);
      const project = projector(query, root);
      for await (const items of source.roots(root, probes, () => undefined)) {
        const kept = [];
        for (const item of items) {
          for (const tuple of bind(item)) {
            if (tuple && kept.push(project(item))) break;
            if (budget.due) await budget.pause();
          }
          if (budget.due) await budget.pause();
        }
        yield* inBatches(kept, budget);
      }
    }),
);

export const readPlan = limited(
  'query.plan',
  question,
  async function* (indexer, given, budget): AsyncGenerator<string> {
    const query = bind(given);
    await prepare(indexer, budget);
    yield* await explainReads(query, new IndexSource(query, indexer, budget), indexer);
  },
);

/** Every path that a record has, or that an indexed one has while the indexes are far behind. */
export const readShapes = limited('query.shapes', z.object({}), async function* (indexer, _, budget): AsyncGenerator<
  [Collection, Shape]
> {
  if (!indexer.isFarBehind) await indexer.drain(budget);
  for (const collection of COLLECTIONS) for (const shape of await indexer.shapes(collection)) yield [collection, shape];
});

export const readSchema = limited(
  'query.schema',
  z.object({}),
  async function* (indexer, _, budget): AsyncGenerator<Schema> {
    if (!indexer.isFarBehind) await indexer.drain(budget);
    yield await schemaOf(indexer, budget);
  },
);

export const readHits = limited(
  'query.search',
  searchSchema,
  async function* (indexer, search, budget): AsyncGenerator<SearchShare> {
    await prepare(indexer, budget);
    yield await searchArchive(indexer, search, budget);
  },
);

export const readBacklog: Operation<QueryContext, object, { records: number; isFarBehind: boolean }> = {
  name: 'query.backlog',
  params: z.object({}),
  async *run({ index }) {
    const { backlog, isFarBehind } = await index.indexer();
    yield { records: backlog, isFarBehind };
  },
};

/** Brings the indexes up to date, or makes them afresh. Tells a few times a second how many records are left. */
export const updateIndexes: Operation<QueryContext, { rebuild: boolean }, { left: number }> = {
  name: 'query.index',
  params: z.object({ rebuild: z.boolean() }),
  async *run({ index }, { rebuild }, signal) {
    const indexer = await index.indexer();
    if (rebuild) indexer.rebuild();
    while (await indexer.catchUp(PROGRESS_MS)) {
      signal.throwIfAborted();
      yield { left: indexer.workLeft };
    }
    if (rebuild) await indexer.catchUp(Infinity);
  },
};

export const operations = [
  readRows,
  readShares,
  readSizes,
  readRoots,
  readPlan,
  readShapes,
  readSchema,
  readHits,
  readBacklog,
  updateIndexes,
];
