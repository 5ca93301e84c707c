// What the layers that run in a worker count and limit.
import { captureCounts } from '../capture/counts.js';
import { type CountName, SharedCounters } from '../core/counters.js';
import { forumCounts } from '../forum/counts.js';
import type { ForumLimits } from '../forum/limits.js';
import { httpCounts } from '../http/counts.js';
import type { HttpLimits } from '../http/limits.js';
import { netCounts } from '../net/counts.js';
import type { NetLimits } from '../net/limits.js';
import { sensorCounts } from './counts.js';

export const WORKER_COUNTS = [sensorCounts, captureCounts, netCounts, httpCounts, forumCounts] as const;
export type WorkerCounts = (typeof WORKER_COUNTS)[number];
export type WorkerCount = CountName<WorkerCounts>;

export function workerCounters(buffer?: SharedArrayBuffer): SharedCounters<WorkerCounts> {
  return new SharedCounters(WORKER_COUNTS, buffer);
}

export type WorkerLimits = Readonly<NetLimits & HttpLimits & ForumLimits>;
