import type { z } from 'zod';
import type { Operation } from '../core/operation.js';
import { iso, periodOf } from '../core/time.js';
import type { AlertFilter } from './alerts/store.js';
import type { Analysis } from './analysis.js';
import { countedTime } from './clock.js';
import { mergeActivity } from './merge.js';
import * as schemas from './params.js';
import { activityOf, spreadOf } from './reading/activity.js';
import { stepsOf } from './reading/axis.js';
import { candidatesOf } from './reading/candidates.js';
import { eventsIn, feedEventOf } from './reading/events.js';
import { hotThreads } from './reading/hot.js';
import { burstThreads as threadsOfBurst, crawlingOf, topThreads } from './reading/rankings.js';
import { risingWords } from './reading/rising.js';
import { alone, type Filter, filterTest, select } from './reading/selection.js';
import { eventTree } from './reading/trees.js';
import { previewWatch, watchesIn } from './reading/watches.js';
import type { FeedItem } from './results.js';
import { threadScope } from './scopes.js';

export interface AnalysisContext {
  readonly analysis: Analysis;
}

type Rows<Row> = AsyncIterable<Row> | Iterable<Row>;

/** Callers may leave out what has a default. */
function define<Schema extends z.ZodType, Row>(
  name: string,
  params: Schema,
  run: (analysis: Analysis, params: z.output<Schema>, signal: AbortSignal) => Rows<Row> | Promise<Rows<Row>>,
): Operation<AnalysisContext, z.input<Schema>, Row> {
  return {
    name: `analysis.${name}`,
    // What these schemas give is also what they take.
    params: params as z.ZodType<z.input<Schema>>,
    async *run({ analysis }, given, signal) {
      analysis.settle();
      yield* await run(analysis, params.parse(given), signal);
    },
  };
}

/** An alert about a whole host belongs to none of its boards. */
function alertFilter(analysis: Analysis, filter: Filter): AlertFilter {
  const includes = filterTest(analysis, filter);
  const inBoard: AlertFilter['includes'] = (host, thread) =>
    thread !== null && includes(host, analysis.reads.thread(host, thread));
  return { ...filter, includes: filter.board === undefined ? undefined : inBoard };
}

export const period = define('period', schemas.periodParams, async ({ reads }) =>
  (await reads.sites()).map(({ site, from, to }) => ({
    host: site,
    from: iso(countedTime(from)),
    to: iso(countedTime(to)),
  })),
);

export const activity = define('activity', schemas.activityParams, async (analysis, params) => [
  activityOf(analysis, await select(analysis, params), stepsOf(params)),
]);

/** Every archive gives a row, since the asker needs the axis. */
export const timeline = define('timeline', schemas.timelineParams, (analysis, params) => {
  const steps = stepsOf(params);
  const none = activityOf(analysis, alone(threadScope('', '')), steps);
  const scopes = params.threads.map(({ host, thread }) => threadScope(host, thread));
  const held = scopes.filter((scope) => analysis.tables.threads.get(scope));
  return [mergeActivity(none, ...held.map((scope) => activityOf(analysis, alone(scope), steps)))];
});

export const spread = define('spread', schemas.activityParams, async (analysis, params) => [
  spreadOf(analysis, await select(analysis, params), stepsOf(params)),
]);

export const hot = define('hot', schemas.hotParams, async (analysis, params) =>
  hotThreads(analysis, await select(analysis, params), periodOf(params), params.limit),
);

export const top = define('top', schemas.topParams, async (analysis, params) =>
  topThreads(analysis, await select(analysis, params), periodOf(params), params),
);

export const crawling = define('crawling', schemas.crawlingParams, async (analysis, params) => [
  crawlingOf(analysis, await select(analysis, params), stepsOf(params), params.limit),
]);

export const words = define('words', schemas.wordsParams, (analysis, params) =>
  risingWords(analysis, params, periodOf(params).end - 1, params.limit),
);

export const alerts = define('alerts', schemas.alertsParams, async (analysis, params) => {
  await analysis.edits.idle();
  const kinds = params.kind === undefined ? params.kinds : [params.kind];
  return analysis.alerts.list(periodOf(params), { ...alertFilter(analysis, params), kinds }, params.limit);
});

/** No row if this archive does not hold it, here and for a burst's threads and a tree. */
export const alert = define('alert', schemas.alertParams, (analysis, { id }) => [analysis.alerts.get(id) ?? []].flat());

export const burstThreads = define('burstThreads', schemas.burstThreadsParams, async (analysis, { id, limit }) => {
  const found = analysis.alerts.get(id);
  return found?.kind === 'burst' ? [{ alert: found, threads: await threadsOfBurst(analysis, found, limit) }] : [];
});

export const events = define('events', schemas.eventsParams, async (analysis, params) => {
  const found = [];
  for await (const event of eventsIn(analysis, await select(analysis, params), periodOf(params), params))
    if (found.push(event) === params.limit) break;
  return found;
});

/** Endless: it gives what happens from its first read on, until its signal is aborted. */
export const feed = define(
  'feed',
  schemas.feedParams,
  async function* (analysis, params, signal): AsyncGenerator<FeedItem> {
    const includes = filterTest(analysis, params);
    const inBoard = alertFilter(analysis, params).includes;
    for await (const news of analysis.feed.follow(params.host, signal)) {
      const event = typeof news === 'string' ? undefined : feedEventOf(analysis.reads, news, includes);
      const raised = typeof news === 'string' ? analysis.alerts.get(news) : undefined;
      if (event) yield { type: 'event', ...event };
      if (raised && inBoard?.(raised.host, raised.thread) !== false) yield { type: 'alert', ...raised };
    }
  },
);

export const tree = define('tree', schemas.treeParams, async (analysis, params) => {
  const thread = analysis.reads.thread(params.host, params.thread);
  return thread ? [await eventTree(analysis, thread, params)] : [];
});

export const candidates = define('candidates', schemas.candidatesParams, async (analysis, params) =>
  candidatesOf(analysis, await select(analysis, params), periodOf(params)),
);

export const watches = define('watches', schemas.watchesParams, (analysis, params) =>
  watchesIn(analysis, alertFilter(analysis, params), stepsOf(params)),
);

export const preview = define('preview', schemas.previewParams, async (analysis, params) => [
  await previewWatch(analysis, await select(analysis, params), periodOf(params), params),
]);

export const operations = [
  period,
  activity,
  timeline,
  spread,
  hot,
  top,
  crawling,
  words,
  alerts,
  alert,
  burstThreads,
  events,
  feed,
  tree,
  candidates,
  watches,
  preview,
];
