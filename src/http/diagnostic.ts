import { BATCH_BYTES, FrameBatch } from '../capture/batch.js';
import { captureCounts } from '../capture/counts.js';
import { CaptureFile } from '../capture/file.js';
import { SharedCounters } from '../core/counters.js';
import { netCounts } from '../net/counts.js';
import { netLimits } from '../net/limits.js';
import { httpCounts } from './counts.js';
import type { ExchangeReader } from './exchange.js';
import { httpLimits } from './limits.js';
import { HttpTap } from './tap.js';

export const WIRE_COUNTS = [captureCounts, netCounts, httpCounts] as const;
export type WireCounters = SharedCounters<(typeof WIRE_COUNTS)[number]>;

/** The whole way from files to exchanges on one thread, with the default limits, for commands that only look. */
export class DiagnosticTap<Plan> extends HttpTap<Plan> {
  /** The files that ended in the middle of a packet. */
  readonly cutShort: string[] = [];

  constructor(
    reader: ExchangeReader<Plan>,
    trustedProxies: readonly string[] = [],
    readonly counters: WireCounters = new SharedCounters(WIRE_COUNTS),
  ) {
    super({ share: 0, shares: 1, limits: { ...netLimits, ...httpLimits }, trustedProxies, counters, reader });
  }

  /** Feeds the files as one capture, and gives each batch once it has been fed. The caller calls `finish`. */
  async *play(paths: readonly string[]): AsyncGenerator<FrameBatch> {
    const batch = FrameBatch.allocate(BATCH_BYTES);
    for (const path of paths) {
      const file = await CaptureFile.open(path, this.counters);
      try {
        while (await file.fill(batch)) {
          this.feed(batch);
          yield batch;
        }
        if (file.cutShort) this.cutShort.push(file.name);
      } finally {
        await file.close();
      }
    }
  }

  /** The reasons for which traffic was given up, with their counts. */
  unreadable(): { reason: string; count: number; meaning: string }[] {
    return WIRE_COUNTS.flatMap(({ unreadable }) => Object.entries(unreadable))
      .map(([reason, meaning]) => ({
        reason,
        count: this.counters.get(reason as Parameters<WireCounters['get']>[0]),
        meaning,
      }))
      .filter(({ count }) => count > 0);
  }
}
