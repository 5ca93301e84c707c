import type { z } from 'zod';
import type { Operation } from '../core/operation.js';
import { idFrom } from './alerts/book.js';
import { sum } from './counting/sheet.js';
import { LATEST_MATCHES } from './merge.js';
import * as schemas from './params.js';
import { activityOf, spreadOf } from './reading/activity.js';
import { axisOf, stepsOf } from './reading/axis.js';
import { candidatesOf } from './reading/candidates.js';
import { hotThreads } from './reading/hot.js';
import { feedEventOf } from './reading/names.js';
import { risingWords } from './reading/rising.js';
import { eventTree } from './reading/trees.js';
import type { Alert, EventTree, FeedItem, HostPeriod, Watch } from './results.js';
import { ALL, scopeOf, watchScope } from './tables.js';
import { iso } from './time.js';
import type { Analysis } from './analysis.js';

export interface AnalysisContext {
  readonly analysis: Analysis;
}

/** Callers may leave out what has a default. */
function define<Schema extends z.ZodType, Row>(
  name: string,
  params: Schema,
  run: (topics: Analysis, params: z.output<Schema>, signal: AbortSignal) => AsyncIterable<Row> | Iterable<Row>,
): Operation<AnalysisContext, z.input<Schema>, Row> {
  return {
    name: `analysis.${name}`,
    // What these schemas give is also what they take.
    params: params as z.ZodType<z.input<Schema>>,
    run({ analysis: topics }, given, signal) {
      topics.settle();
      return run(topics, params.parse(given), signal);
    },
  };
}

export const period = define('period', schemas.periodParams, async function* ({ reads }): AsyncGenerator<HostPeriod> {
  for (const { site, from, to } of await reads.sites()) yield { host: site, from: iso(from), to: iso(to) };
});

export const activity = define('activity', schemas.activityParams, ({ tables }, params) => [
  activityOf(tables, [scopeOf(params)], stepsOf(params)),
]);

export const timeline = define('timeline', schemas.timelineParams, ({ tables }, params) => {
  const scopes = params.threads.map(scopeOf).filter((scope) => tables.threads.get(scope));
  return [activityOf(tables, scopes, stepsOf(params))];
});

export const spread = define('spread', schemas.spreadParams, ({ tables }, params) => [
  spreadOf(tables, scopeOf(params), stepsOf(params)),
]);

export const hot = define('hot', schemas.rankingParams, (topics, { host, at, limit }) =>
  hotThreads(topics, host ?? ALL, Date.parse(at), limit),
);

export const words = define('words', schemas.rankingParams, (topics, { host, at, limit }) =>
  risingWords(topics, host ?? ALL, Date.parse(at), limit),
);

export const alerts = define('alerts', schemas.alertsParams, async function* (topics, params): AsyncGenerator<Alert> {
  const { from, to, before = '~' } = params;
  const end = to === undefined ? '~' : idFrom(Date.parse(to) + 1);
  yield* await topics.alerts.list({
    ...params,
    gte: from ? idFrom(Date.parse(from)) : '',
    lt: before < end ? before : end,
  });
});

export const events = define('events', schemas.eventsParams, ({ tables, reads }, { host, limit }) =>
  (tables.recent.get(host ?? ALL) ?? [])
    .slice(-limit)
    .reverse()
    .map((event) => feedEventOf(reads, event)),
);

/** Endless: it gives what happens from its first read on, until its signal is aborted. */
export const feed = define(
  'feed',
  schemas.feedParams,
  async function* (topics, { host }, signal): AsyncGenerator<FeedItem> {
    for await (const news of topics.feed.follow(host, signal)) {
      if (typeof news !== 'string') yield { type: 'event', ...feedEventOf(topics.reads, news) };
      else {
        const alert = topics.alerts.get(news);
        if (alert) yield { type: 'alert', ...alert };
      }
    }
  },
);

/** No row if this part does not hold the thread. */
export const tree = define('tree', schemas.treeParams, async function* (topics, params): AsyncGenerator<EventTree> {
  const thread = topics.reads.thread(params.host, params.thread);
  if (thread) yield await eventTree(topics, thread, params.offset, params.limit);
});

export const candidates = define('candidates', schemas.topicsParams, (topics, params) =>
  candidatesOf(topics, params.host ?? ALL, stepsOf(params)),
);

/** Those that are configured, and any others that matched in the period. */
export const watches = define(
  'watches',
  schemas.watchesParams,
  async function* (topics, params): AsyncGenerator<Watch> {
    const steps = stepsOf(params);
    const configured = new Map(topics.settings.watches.map(({ name, keywords }) => [name, keywords]));
    const known = new Map(configured);
    for await (const [name, keywords] of topics.tables.watches.range()) if (!known.has(name)) known.set(name, keywords);
    for (const [name, keywords] of known) {
      const { threads, replies, edits } = activityOf(
        topics.tables,
        [watchScope(name, params.host ?? ALL)],
        steps,
      ).series;
      const series = threads.map((count, point) => count + replies[point]! + edits[point]!);
      const matches = sum(series);
      if (matches === 0 && !configured.has(name)) continue;
      const filter = { host: params.host, watch: name, gte: idFrom(steps.start), lt: idFrom(steps.end) };
      const latest = await topics.alerts.list({ ...filter, kind: 'watch', limit: LATEST_MATCHES });
      yield {
        name,
        keywords,
        ...axisOf(steps),
        matches,
        series,
        latest: latest.filter((alert) => alert.kind === 'watch'),
      };
    }
  },
);

export const operations = [
  period,
  activity,
  timeline,
  spread,
  hot,
  words,
  alerts,
  events,
  feed,
  tree,
  candidates,
  watches,
];
