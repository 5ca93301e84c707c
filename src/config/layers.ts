// What each layer counts and limits, gathered into the product's two closed lists.
import { type CountName, SharedTally } from '../core/counters.js';
import { forumLimits } from '../forum/limits.js';
import { httpLimits } from '../http/limits.js';
import { netLimits } from '../net/limits.js';
import { queryCounts } from '../query/counts.js';
import { queryLimits } from '../query/limits.js';
import { serverLimits } from './server-limits.js';
import { storeCounts } from '../archive/counts.js';
import { storeLimits } from '../archive/limits.js';
import { topicsCounts } from '../analysis/counts.js';
import { topicsLimits } from '../analysis/limits.js';
import { clusterCounts } from '../cluster/counts.js';
import { clusterLimits } from '../cluster/limits.js';
import { pipelineLimits } from '../sensor/limits.js';
import { WORKER_COUNTS } from '../sensor/layers.js';

export const LAYER_COUNTS = [...WORKER_COUNTS, storeCounts, topicsCounts, queryCounts, clusterCounts] as const;
export type LayerCounts = (typeof LAYER_COUNTS)[number];
export type Count = CountName<LayerCounts>;
export type ThreadTally = SharedTally<LayerCounts>;

export function threadTally(): ThreadTally {
  return new SharedTally(LAYER_COUNTS);
}

/** In the order of the way through. The config file has their names in one flat list. */
export const LAYER_LIMITS = [
  pipelineLimits,
  netLimits,
  httpLimits,
  forumLimits,
  storeLimits,
  topicsLimits,
  queryLimits,
  serverLimits,
  clusterLimits,
] as const;

type AllOf<List> = List extends readonly [infer First, ...infer Rest] ? First & AllOf<Rest> : unknown;
export type Limits = Readonly<AllOf<typeof LAYER_LIMITS>>;
export const DEFAULT_LIMITS = Object.assign({}, ...LAYER_LIMITS) as Limits;
