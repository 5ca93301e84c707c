import {
  askActivity,
  askAlerts,
  askEvents,
  askHot,
  askSpread,
  askTopics,
  askTree,
  askWatches,
  askWords,
} from '../../analysis/ask.js';
import type * as Analysis from '../../analysis/results.js';
import { DAY, iso } from '../../core/time.js';
import { notFound } from '../../export/thread.js';
import type { Gap, SourceSeries, Span } from '../answers.js';
import { activityWithGaps, gapMask } from '../gaps.js';
import { askGaps, span, spanOf } from './period.js';
import { type RequestContext, get, host, limit, name, oneOf, pageOf, type Route, time, whole } from './route.js';

const STEPS = { minute: 60, '5minutes': 300, hour: 3600, day: 86_400 } as const;

const curves = { host: host.optional(), ...span, step: oneOf(['minute', '5minutes', 'hour', 'day']).optional() };
const ranking = { host: host.optional(), at: time.optional(), limit: limit(20, 100) };

interface CurveParams extends Partial<Span> {
  host?: string;
  thread?: string;
  step?: keyof typeof STEPS;
}

/** What the analysis is asked for, and the gaps in that period. */
async function curveParams<Params extends CurveParams>(
  given: Params,
  request: RequestContext,
): Promise<[Params & Span & { stepSeconds?: (typeof STEPS)[keyof typeof STEPS] }, Gap[]]> {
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

  get('/topics', { ...curves, limit: limit(20, 50) }, async (given, request) => {
    const [params, gaps] = await curveParams(given, request);
    const topics = await askTopics(request.shards, params, request.signal);
    return { data: topics.map((topic) => ({ ...topic, timeline: activityWithGaps(topic.timeline, gaps) })) };
  }),

  get('/watches', curves, async (given, request) => {
    const [params, gaps] = await curveParams(given, request);
    const watches = await askWatches(request.shards, params, request.signal);
    return { data: watches.map((watch) => ({ ...watch, series: gapMask(watch, [watch.series], gaps)(watch.series) })) };
  }),

  get('/hot', ranking, async (params, request) => {
    const { to } = await spanOf({ to: params.at }, request);
    const [threads, gaps] = await Promise.all([
      askHot(request.shards, { ...params, at: to }, request.signal),
      askGaps({ from: iso(Date.parse(to) - DAY), to }, params.host, request),
    ]);
    return {
      data: threads.map(({ sparkline, ...thread }) => ({
        ...thread,
        sparkline: { ...sparkline, values: gapMask(sparkline, [sparkline.values], gaps)(sparkline.values) },
      })),
    };
  }),

  get('/words', ranking, async (params, { shards, signal }) => ({ data: await askWords(shards, params, signal) })),

  get(
    '/alerts',
    {
      host: host.optional(),
      thread: name.optional(),
      kind: oneOf(['burst', 'watch']).optional(),
      watch: name.optional(),
      ...span,
      cursor: name.optional(),
      limit: limit(20, 100),
    },
    async ({ cursor, limit: size, ...filter }, { shards, signal }) => {
      const alerts = await askAlerts(shards, { ...filter, before: cursor, limit: size + 1 }, signal);
      return pageOf(alerts, size, ({ id }) => id);
    },
  ),

  get('/events', { host: host.optional(), limit: limit(50, 100) }, async (params, { shards, signal }) => ({
    data: await askEvents(shards, params, signal),
  })),

  get(
    '/tree',
    { host, thread: name, cursor: whole(0, Number.MAX_SAFE_INTEGER).default(0), limit: limit(100, 500) },
    async ({ cursor: offset, ...params }, { shards, signal }) => {
      const tree = await askTree(shards, { ...params, offset }, signal);
      if (!tree) throw notFound(`thread ${params.thread} of ${params.host}`, shards);
      const end = offset + params.limit;
      return { data: tree, next: end < tree.posts ? String(end) : null };
    },
  ),
];
