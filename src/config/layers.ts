// What each layer counts and limits, gathered into the product's two closed lists.
import { captureCounts } from '../capture/counts.js';
import { type CountName, SharedTally } from '../core/counters.js';
import { forumCounts } from '../forum/counts.js';
import { forumLimits } from '../forum/limits.js';
import { httpCounts } from '../http/counts.js';
import { httpLimits } from '../http/limits.js';
import { netCounts } from '../net/counts.js';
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
import { pipelineCounts } from '../sensor/counts.js';
import { pipelineLimits } from '../sensor/limits.js';

export const LAYER_COUNTS = [
  pipelineCounts,
  captureCounts,
  netCounts,
  httpCounts,
  forumCounts,
  storeCounts,
  topicsCounts,
  queryCounts,
  clusterCounts,
] as const;
export type LayerCounts = (typeof LAYER_COUNTS)[number];
export type Count = CountName<LayerCounts>;
export type ThreadTally = SharedTally<LayerCounts>;

export function threadTally(buffer?: SharedArrayBuffer): ThreadTally {
  return new SharedTally(LAYER_COUNTS, buffer);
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
