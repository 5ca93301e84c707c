/** Asks every part that can be reached, and joins their answers. */
import { once } from 'node:events';
import { PassThrough } from 'node:stream';
import type { z } from 'zod';
import { ThreadtapError } from '../core/errors.js';
import { collect, type Operation, type Shard, type ShardSet } from '../core/operation.js';
import { groupTopics } from './grouping.js';
import * as merge from './merge.js';
import * as operation from './operations.js';
import * as schemas from './params.js';
import type * as result from './results.js';

type Given<Name extends keyof typeof schemas> = z.input<(typeof schemas)[Name]>;
type Ask<Params, Answer> = (shards: ShardSet, params: Params, signal?: AbortSignal) => Promise<Answer>;
/** Without `at`, as of the latest event of the host, or of any. */
type Ranking = Omit<Given<'rankingParams'>, 'at'> & { at?: string | undefined };

async function gather<Params, Row>(
  shards: ShardSet,
  asked: Operation<never, Params, Row>,
  params: Params,
  signal?: AbortSignal,
): Promise<Row[]> {
  return (await Promise.all(shards.members.map((part) => collect(part.ask(asked, params, signal))))).flat();
}

function atLeastOne<Row>([first, ...others]: Row[]): [Row, ...Row[]] {
  if (first === undefined) throw new ThreadtapError('NETWORK', 'no archive can be reached');
  return [first, ...others];
}

/** Null while the archives are empty. */
export async function askPeriod(shards: ShardSet, signal?: AbortSignal): Promise<result.Period | null> {
  return merge.mergePeriod(await gather(shards, operation.period, {}, signal));
}

function ranked<Row>(
  asked: Operation<never, Given<'rankingParams'>, Row>,
  join: (rows: Row[], limit: number) => Row[],
): Ask<Ranking, Row[]> {
  return async (shards, given, signal) => {
    const period = given.at === undefined ? await askPeriod(shards, signal) : null;
    const at =
      given.at ?? (given.host === undefined ? period : period?.hosts.find(({ host }) => host === given.host))?.to;
    if (at === undefined) return [];
    const params = schemas.rankingParams.parse({ ...given, at });
    return join(await gather(shards, asked, params, signal), params.limit);
  };
}

export const askHot = ranked(operation.hot, merge.mergeHot);
export const askWords = ranked(operation.words, merge.mergeWords);

export const askActivity: Ask<Given<'activityParams'>, result.Activity> = async (shards, params, signal) =>
  merge.mergeActivity(...atLeastOne(await gather(shards, operation.activity, params, signal)));

export const askSpread: Ask<Given<'spreadParams'>, result.Spread> = async (shards, params, signal) =>
  merge.mergeSpread(...atLeastOne(await gather(shards, operation.spread, params, signal)));

export const askAlerts: Ask<Given<'alertsParams'>, result.Alert[]> = async (shards, params, signal) =>
  merge.mergeAlerts(await gather(shards, operation.alerts, params, signal), schemas.alertsParams.parse(params).limit);

/** Newest first. */
export const askEvents: Ask<Given<'eventsParams'>, result.FeedEvent[]> = async (shards, params, signal) =>
  merge.mergeEvents(await gather(shards, operation.events, params, signal), schemas.eventsParams.parse(params).limit);

export const askTree: Ask<Given<'treeParams'>, result.EventTree | null> = async (shards, params, signal) =>
  (await gather(shards, operation.tree, params, signal))[0] ?? null;

export const askWatches: Ask<Given<'watchesParams'>, result.Watch[]> = async (shards, params, signal) =>
  merge.mergeWatches(await gather(shards, operation.watches, params, signal));

export const askTopics: Ask<Given<'topicsParams'>, result.Topic[]> = async (shards, params, signal) => {
  const { limit, host: _host, ...period } = schemas.topicsParams.parse(params);
  const topics = groupTopics(await gather(shards, operation.candidates, params, signal)).slice(0, limit);
  return Promise.all(
    topics.map(async (topic) => {
      const threads = topic.threads.map(({ host, thread }) => ({ host, thread }));
      const timelines = await gather(shards, operation.timeline, { threads, ...period }, signal);
      return { ...topic, timeline: merge.mergeActivity(...atLeastOne(timelines)) };
    }),
  );
};

/** Every part's live feed as one. It ends with `signal`, or as soon as one part's does, so that its reader can ask anew. */
export async function* followFeed(
  shards: ShardSet,
  params: Given<'feedParams'>,
  signal: AbortSignal,
): AsyncGenerator<result.FeedItem> {
  if (signal.aborted || shards.members.length === 0) return;
  const ended = new AbortController();
  const joined = new PassThrough({ objectMode: true });
  const end = (): void => {
    ended.abort();
    joined.end();
  };
  const pour = async (part: Shard): Promise<void> => {
    for await (const item of part.ask(operation.feed, params, ended.signal)) {
      if (ended.signal.aborted) return;
      if (!joined.write(item)) await once(joined, 'drain', { signal: ended.signal });
    }
  };
  signal.addEventListener('abort', end);
  for (const part of shards.members) {
    pour(part).then(end, (error: Error) => ended.signal.aborted || joined.destroy(error));
  }
  try {
    yield* joined;
  } finally {
    signal.removeEventListener('abort', end);
    ended.abort();
  }
}
