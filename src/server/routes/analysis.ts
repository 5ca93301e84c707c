import { ThreadtapError } from '../../core/errors.js';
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
import type { Gap, SourceSeries, Span } from '../answers.js';
import { activityWithGaps, gapMask } from '../gaps.js';
import { askGaps, span, spanOf } from './period.js';
import { type Asking, get, host, limit, name, notFound, oneOf, pageOf, type Route, time, whole } from './route.js';

const STEPS = { minute: 60, '5minutes': 300, hour: 3600, day: 86_400 } as const;

const curves = { host: host.optional(), ...span, step: oneOf(['minute', '5minutes', 'hour', 'day']).optional() };
const ranking = { host: host.optional(), at: time.optional(), limit: limit(20, 100) };

interface CurveParams extends Partial<Span> {
  host?: string;
  thread?: string;
  step?: keyof typeof STEPS;
}

function needsHost({ host: site, thread }: CurveParams): void {
  if (thread !== undefined && site === undefined) throw new ThreadtapError('BAD_INPUT', 'thread needs a host');
}

/** What the analysis is asked for, and the gaps in that period. */
async function curveParams<Params extends CurveParams>(
  given: Params,
  asking: Asking,
): Promise<[Params & Span & { stepSeconds?: (typeof STEPS)[keyof typeof STEPS] }, Gap[]]> {
  needsHost(given);
  const within = await spanOf(given, asking);
  const params = { ...given, ...within, stepSeconds: given.step && STEPS[given.step] };
  return [params, await askGaps(within, given.host, asking)];
}

export const analysisRoutes: readonly Route[] = [
  get('/activity', { ...curves, thread: name.optional() }, async (given, asking) => {
    const [params, gaps] = await curveParams(given, asking);
    return { data: activityWithGaps(await askActivity(asking.shards, params, asking.signal), gaps) };
  }),

  get('/spread', { ...curves, thread: name.optional() }, async (given, asking) => {
    const [params, gaps] = await curveParams(given, asking);
    const spread = await askSpread(asking.shards, params, asking.signal);
    const mask = gapMask(
      spread,
      [...spread.referrers, ...spread.zones].map(({ series }) => series),
      gaps,
    );
    const masked = (source: Analysis.TrafficSource): SourceSeries => ({ ...source, series: mask(source.series) });
    return { data: { ...spread, referrers: spread.referrers.map(masked), zones: spread.zones.map(masked), gaps } };
  }),

  get('/topics', { ...curves, limit: limit(20, 50) }, async (given, asking) => {
    const [params, gaps] = await curveParams(given, asking);
    const topics = await askTopics(asking.shards, params, asking.signal);
    return { data: topics.map((topic) => ({ ...topic, timeline: activityWithGaps(topic.timeline, gaps) })) };
  }),

  get('/watches', curves, async (given, asking) => {
    const [params, gaps] = await curveParams(given, asking);
    const watches = await askWatches(asking.shards, params, asking.signal);
    return { data: watches.map((watch) => ({ ...watch, series: gapMask(watch, [watch.series], gaps)(watch.series) })) };
  }),

  get('/hot', ranking, async (params, asking) => {
    const { to } = await spanOf({ to: params.at }, asking);
    const [threads, gaps] = await Promise.all([
      askHot(asking.shards, { ...params, at: to }, asking.signal),
      askGaps({ from: iso(Date.parse(to) - DAY), to }, params.host, asking),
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
      needsHost(filter);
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
