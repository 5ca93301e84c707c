// What each layer counts and limits, gathered into the product's two closed lists.
import { type CountName, SharedCounters } from '../core/counters.js';
import { forumLimits } from '../forum/limits.js';
import { httpLimits } from '../http/limits.js';
import { netLimits } from '../net/limits.js';
import { queryCounts } from '../query/counts.js';
import { queryLimits } from '../query/limits.js';
import { serverLimits } from './server-limits.js';
import { archiveCounts } from '../archive/counts.js';
import { archiveLimits } from '../archive/limits.js';
import { analysisCounts } from '../analysis/counts.js';
import { analysisLimits } from '../analysis/limits.js';
import { clusterCounts } from '../cluster/counts.js';
import { clusterLimits } from '../cluster/limits.js';
import { sensorLimits } from '../sensor/limits.js';
import { WORKER_COUNTS } from '../sensor/layers.js';

export const LAYER_COUNTS = [...WORKER_COUNTS, archiveCounts, analysisCounts, queryCounts, clusterCounts] as const;
export type LayerCounts = (typeof LAYER_COUNTS)[number];
export type Count = CountName<LayerCounts>;
export type ProcessCounters = SharedCounters<LayerCounts>;

export function processCounters(): ProcessCounters {
  return new SharedCounters(LAYER_COUNTS);
}

/** In the order of the layers. The config file has their names in one flat list. */
export const LAYER_LIMITS = [
  sensorLimits,
  netLimits,
  httpLimits,
  forumLimits,
  archiveLimits,
  analysisLimits,
  queryLimits,
  serverLimits,
  clusterLimits,
] as const;

type AllOf<List> = List extends readonly [infer First, ...infer Rest] ? First & AllOf<Rest> : unknown;
export type Limits = Readonly<AllOf<typeof LAYER_LIMITS>>;
export const DEFAULT_LIMITS = Object.assign({}, ...LAYER_LIMITS) as Limits;
