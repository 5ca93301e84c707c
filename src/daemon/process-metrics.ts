import { type Count, LAYER_COUNTS, processCounters } from '../config/layers.js';
import { countNames } from '../core/counters.js';
import type { Behavior } from '../forum/observation.js';
import { WORKER_COUNTS, type WorkerCount } from '../sensor/layers.js';
import { WorkerMetrics } from '../sensor/metrics.js';

export interface UnreadableCount {
  readonly reason: string;
  readonly help: string;
  readonly count: number;
}

const workerNames = new Set(WORKER_COUNTS.flatMap(countNames));
const isWorkerCount = (name: string): name is WorkerCount => workerNames.has(name);

/** The counters of every thread in this process, added up as they are read. */
export class ProcessMetrics extends WorkerMetrics {
  /** The main thread's counters. */
  readonly own = processCounters();
  readonly events: Record<Behavior, number> = { PNTB: 0, RTB: 0, ETB: 0, DTB: 0, GTB: 0 };

  get(name: Count): number {
    return this.own.get(name) + (isWorkerCount(name) ? this.ofWorkers(name) : 0);
  }

  /** Every reason, those never met included. */
  unreadable(): UnreadableCount[] {
    return LAYER_COUNTS.flatMap((layer) => Object.entries<string>(layer.unreadable)).map(([reason, help]) => ({
      reason,
      help,
      count: this.get(reason as Count),
    }));
  }
}
