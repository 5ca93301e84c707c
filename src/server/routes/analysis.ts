import {
  askActivity,
  askCrawling,
  askEvents,
  askHot,
  askSpread,
  askTopicPage,
  askTree,
  askWatches,
  askWords,
} from '../../analysis/ask.js';
import type * as Analysis from '../../analysis/results.js';
import { notFound } from '../../export/thread.js';
import { BEHAVIORS } from '../../forum/observation.js';
import { buildReport } from '../../report/report.js';
import type { Gap, SourceSeries, TimeSpan } from '../answers.js';
import { activityWithGaps, gapMask } from '../gaps.js';
import { askGaps, scope, spanOf } from './period.js';
import {
  get,
  host,
  limit,
  name,
  oneOf,
  ordinal,
  pageOf,
  type RequestContext,
  type Route,
  someOf,
  time,
} from './route.js';

const STEPS = { minute: 60, '5minutes': 300, hour: 3600, day: 86_400 } as const;

const curves = { ...scope, step: oneOf(['minute', '5minutes', 'hour', 'day']).optional() };
const ranking = { at: time.optional(), limit: limit(20, 100) };

interface CurveParams extends Partial<TimeSpan> {
  host?: string;
  step?: keyof typeof STEPS;
}

/** What the analysis is asked for, and the gaps in that period. */
async function curveParams<Params extends CurveParams>(
  given: Params,
  request: RequestContext,
): Promise<[Params & TimeSpan & { stepSeconds?: (typeof STEPS)[keyof typeof STEPS] }, Gap[]]> {
  const within = await spanOf(given, request);
  const params = { ...given, ...within, stepSeconds: given.step && STEPS[given.step] };
  return [params, await askGaps(within, given.host, request)];
}

export const analysisRoutes: readonly Route[] = [
  get('/activity', { ...curves, thread: name.optional() }, async (given, request) => {
    const [params, gaps] = await curveParams(given, request);
    return { data: activityWithGaps(await askActivity(request.shards, params, request.signal), gaps) };
  }),

  get('/spread', { ...curves, thread: name.optional() }, async (given, request) => {
    const [params, gaps] = await curveParams(given, request);
    const spread = await askSpread(request.shards, params, request.signal);
    const mask = gapMask(
      spread,
      [...spread.referrers, ...spread.zones].map(({ series }) => series),
      gaps,
    );
    const masked = (source: Analysis.TrafficSource): SourceSeries => ({ ...source, series: mask(source.series) });
    return { data: { ...spread, referrers: spread.referrers.map(masked), zones: spread.zones.map(masked), gaps } };
  }),

  get('/crawling', { ...curves, limit: limit(20, 100) }, async (given, request) => {
    const [params, gaps] = await curveParams(given, request);
    const crawling = await askCrawling(request.shards, params, request.signal);
    const mask = gapMask(crawling, [crawling.series], gaps);
    const crawlers = crawling.crawlers.map((crawler) => ({ ...crawler, series: mask(crawler.series) }));
    return { data: { ...crawling, series: mask(crawling.series), crawlers, gaps } };
  }),

  get(
    '/topics',
    { ...curves, thread: name.optional(), cursor: ordinal.default(0), limit: limit(20, 50) },
    async ({ cursor: offset, ...given }, request) => {
      const [params, gaps] = await curveParams(given, request);
      const { topics, total } = await askTopicPage(request.shards, { ...params, offset }, request.signal);
      const data = topics.map((topic) => ({ ...topic, timeline: activityWithGaps(topic.timeline, gaps) }));
      return { data, total, next: offset + given.limit < total ? String(offset + given.limit) : null };
    },
  ),

  get('/watches', curves, async (given, request) => {
    const [params, gaps] = await curveParams(given, request);
    const watches = await askWatches(request.shards, params, request.signal);
    return { data: watches.map((watch) => ({ ...watch, series: gapMask(watch, [watch.series], gaps)(watch.series) })) };
  }),

  get('/hot', { ...scope, ...ranking }, async (params, request) => {
    const threads = await askHot(request.shards, params, request.signal);
    const gaps = threads[0] ? await askGaps({ from: threads[0].from, to: threads[0].to }, params.host, request) : [];
    return {
      data: threads.map(({ sparkline, ...thread }) => ({
        ...thread,
        sparkline: { ...sparkline, values: gapMask(sparkline, [sparkline.values], gaps)(sparkline.values) },
      })),
    };
  }),

  get(
    '/words',
    { host: scope.host, board: scope.board, to: scope.to, ...ranking },
    async (params, { shards, signal }) => ({
      data: await askWords(shards, params, signal),
    }),
  ),

  get(
    '/events',
    {
      ...scope,
      thread: name.optional(),
      behavior: someOf(BEHAVIORS).optional(),
      cursor: name.optional(),
      limit: limit(50, 100),
    },
    async ({ behavior: behaviors, cursor: before, limit: size, ...filter }, { shards, signal }) =>
      pageOf(await askEvents(shards, { ...filter, behaviors, before, limit: size + 1 }, signal), size, ({ id }) => id),
  ),

  get(
    '/tree',
    { host, thread: name, around: ordinal.optional(), cursor: ordinal.optional(), limit: limit(100, 500) },
    async ({ cursor: offset, around, ...params }, { shards, signal }) => {
      const tree = await askTree(shards, { ...params, ...(offset === undefined ? { around } : { offset }) }, signal);
      if (!tree) throw notFound(`thread ${params.thread} of ${params.host}`, shards);
      const end = tree.offset + params.limit;
      return { data: tree, next: end < tree.posts ? String(end) : null };
    },
  ),

  get('/report', { ...scope, limit: limit(10, 100) }, async (params, { shards, signal }) => ({
    data: await buildReport(shards, params, signal),
  })),
];
