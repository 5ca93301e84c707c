/** Asks every archive that can be reached, and joins their answers. */
import { once } from 'node:events';
import { PassThrough } from 'node:stream';
import type { z } from 'zod';
import { ThreadtapError } from '../core/errors.js';
import { collect, type Operation, type Shard, type ShardSet } from '../core/operation.js';
import { boundsOf, DAY, endOfMinute, MINUTE, periodOf } from '../core/time.js';
import { groupTopics } from './grouping.js';
import * as merge from './merge.js';
import * as operation from './operations.js';
import * as schemas from './params.js';
import type * as result from './results.js';

interface OpenBounds {
  from?: string | undefined;
  to?: string | undefined;
}

type Given<Name extends keyof typeof schemas> = z.input<(typeof schemas)[Name]>;
/** A bound that is left out is that of the data: of the host's, or of all. */
type Open<Name extends keyof typeof schemas> = Omit<Given<Name>, 'from' | 'to'> & OpenBounds;
/** `at` stands for a `to` that takes in its own minute. */
type AsOf = { at?: string | undefined };
type Ask<Params, Result> = (shards: ShardSet, params: Params, signal?: AbortSignal) => Promise<Result>;

async function gather<Params, Row>(
  shards: ShardSet,
  asked: Operation<never, Params, Row>,
  params: Params,
  signal?: AbortSignal,
): Promise<Row[]> {
  return (await Promise.all(shards.members.map((shard) => collect(shard.ask(asked, params, signal))))).flat();
}

function atLeastOne<Row>([first, ...others]: Row[]): [Row, ...Row[]] {
  if (first === undefined) throw new ThreadtapError('NETWORK', 'no archive can be reached');
  return [first, ...others];
}

/** Null while the archives are empty. */
export async function askPeriod(shards: ShardSet, signal?: AbortSignal): Promise<result.DataPeriod | null> {
  return merge.mergePeriod(await gather(shards, operation.period, {}, signal));
}

/** Fills in the bounds, so that every archive counts the same period. Without `from`, it is no longer than `longest`. */
async function bounded<Params extends OpenBounds & AsOf & { host?: string | undefined }>(
  shards: ShardSet,
  params: Params,
  signal: AbortSignal | undefined,
  longest?: number,
): Promise<Params & result.Bounds> {
  const { from, at, host } = params;
  const to = at === undefined ? params.to : periodOf({ from: at, to: at }).end;
  const given = periodOf({ from, to });
  const needsData = to === undefined || (from === undefined && longest === undefined);
  const all = needsData ? await askPeriod(shards, signal) : null;
  const data = all?.hosts.find((each) => each.host === host) ?? all;
  const [first, last] = data ? [Date.parse(data.from), Date.parse(data.to)] : [Date.now(), Date.now()];
  const end = to === undefined ? Math.max(endOfMinute(last), given.start + MINUTE) : given.end;
  const start = from === undefined ? Math.min(longest ? end - longest : first, end - MINUTE) : given.start;
  return { ...params, ...boundsOf(periodOf({ from: start, to: end })) };
}

/** Without `from`, of the 24 hours up to its end. */
export const askHot: Ask<Open<'hotParams'> & AsOf, result.HotThread[]> = async (shards, given, signal) => {
  const params = schemas.hotParams.parse(await bounded(shards, given, signal, DAY));
  return merge.mergeHot(await gather(shards, operation.hot, params, signal), params.limit);
};

/** The most read first. */
export const askTopThreads: Ask<Open<'topParams'>, result.TopThread[]> = async (shards, given, signal) => {
  const params = schemas.topParams.parse(await bounded(shards, given, signal));
  return merge.mergeTop(await gather(shards, operation.top, params, signal), params.limit, params.perBoard);
};

export const askWords: Ask<Open<'wordsParams'> & AsOf, result.RisingWord[]> = async (shards, given, signal) => {
  const params = schemas.wordsParams.parse(await bounded(shards, given, signal, DAY));
  return merge.mergeWords(await gather(shards, operation.words, params, signal), params.limit);
};

export const askActivity: Ask<Open<'activityParams'>, result.Activity> = async (shards, given, signal) => {
  const params = await bounded(shards, given, signal);
  return merge.mergeActivity(...atLeastOne(await gather(shards, operation.activity, params, signal)));
};

export const askSpread: Ask<Open<'activityParams'>, result.Spread> = async (shards, given, signal) => {
  const params = await bounded(shards, given, signal);
  return merge.mergeSpread(...atLeastOne(await gather(shards, operation.spread, params, signal)));
};

export const askCrawling: Ask<Open<'crawlingParams'>, result.Crawling> = async (shards, given, signal) => {
  const params = schemas.crawlingParams.parse(await bounded(shards, given, signal));
  return merge.mergeCrawling(atLeastOne(await gather(shards, operation.crawling, params, signal)), params.limit);
};

export const askAlerts: Ask<Given<'alertsParams'>, result.Alert[]> = async (shards, params, signal) =>
  merge.newestFirst(await gather(shards, operation.alerts, params, signal), schemas.alertsParams.parse(params).limit);

export const askAlert: Ask<Given<'alertParams'>, result.Alert | null> = async (shards, params, signal) =>
  (await gather(shards, operation.alert, params, signal))[0] ?? null;

/** Null unless the id is a burst's. */
export const askBurstThreads: Ask<Given<'burstThreadsParams'>, result.BurstThreads | null> = async (
  shards,
  params,
  signal,
) => (await gather(shards, operation.burstThreads, params, signal))[0] ?? null;

export const askEvents: Ask<Given<'eventsParams'>, result.FeedEvent[]> = async (shards, params, signal) =>
  merge.newestFirst(await gather(shards, operation.events, params, signal), schemas.eventsParams.parse(params).limit);

export const askTree: Ask<Given<'treeParams'>, result.EventTree | null> = async (shards, params, signal) =>
  (await gather(shards, operation.tree, params, signal))[0] ?? null;

export const askWatches: Ask<Open<'watchesParams'>, result.Watch[]> = async (shards, given, signal) =>
  merge.mergeWatches(await gather(shards, operation.watches, await bounded(shards, given, signal), signal));

export const askWatchPreview: Ask<Given<'previewParams'>, result.WatchPreview> = async (shards, params, signal) =>
  merge.mergePreviews(
    await gather(shards, operation.preview, params, signal),
    schemas.previewParams.parse(params).limit,
  );

export const askTopicPage: Ask<Open<'topicsParams'>, result.Topics> = async (shards, given, signal) => {
  const { host, board, thread, offset, limit, ...period } = schemas.topicsParams.parse(
    await bounded(shards, given, signal),
  );
  const within = thread === undefined ? { host, board } : {};
  const all = groupTopics(await gather(shards, operation.candidates, { ...within, ...period }, signal)).filter(
    ({ threads }) => thread === undefined || threads.some((each) => each.host === host && each.thread === thread),
  );
  const topics = all.slice(offset, offset + limit).map(async (topic) => {
    const timelines = await gather(shards, operation.timeline, { threads: topic.threads, ...period }, signal);
    return { ...topic, timeline: merge.mergeActivity(...atLeastOne(timelines)) };
  });
  return { total: all.length, topics: await Promise.all(topics) };
};

/** Every archive's live feed as one. It ends with `signal`, or as soon as one archive's does, so that its reader can ask anew. */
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
  const forward = async (shard: Shard): Promise<void> => {
    for await (const item of shard.ask(operation.feed, params, ended.signal)) {
      if (ended.signal.aborted) return;
      if (!joined.write(item)) await once(joined, 'drain', { signal: ended.signal });
    }
  };
  signal.addEventListener('abort', end);
  for (const shard of shards.members) {
    forward(shard).then(end, (error: Error) => ended.signal.aborted || joined.destroy(error));
  }
  try {
    yield* joined;
  } finally {
    signal.removeEventListener('abort', end);
    ended.abort();
  }
}
