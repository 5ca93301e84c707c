import { BATCH_BYTES, FrameBatch } from '../capture/batch.js';
import { captureCounts } from '../capture/counts.js';
import { CaptureSet } from '../capture/set.js';
import { SharedCounters } from '../core/counters.js';
import { netCounts } from '../net/counts.js';
import { netLimits } from '../net/limits.js';
import { httpCounts } from './counts.js';
import type { ExchangeReader } from './exchange.js';
import { httpLimits } from './limits.js';
import { HttpTap, type TapOptions } from './tap.js';

export const WIRE_COUNTS = [captureCounts, netCounts, httpCounts] as const;
export type WireCounters = SharedCounters<(typeof WIRE_COUNTS)[number]>;

/** The whole way from files to exchanges on one thread, with the default limits, for commands that only look. */
export class DiagnosticTap<Plan> extends HttpTap<Plan> {
  private captures: CaptureSet | undefined;

  constructor(
    reader: ExchangeReader<Plan>,
    trustedProxies: readonly string[] = [],
    more: Pick<TapOptions<Plan>, 'clientAddressHeader' | 'everyLeg'> = {},
    readonly counters: WireCounters = new SharedCounters(WIRE_COUNTS),
  ) {
    const limits = { ...netLimits, ...httpLimits };
    super({ share: 0, shares: 1, limits, trustedProxies, counters, reader, ...more });
  }

  /** What a person should know of the files that have been played. */
  get warnings(): readonly string[] {
    return this.captures?.warnings ?? [];
  }

  /** Feeds the files and folders as one capture, and gives each batch once it has been fed. The caller calls `finish`. */
  async *play(paths: readonly string[]): AsyncGenerator<FrameBatch> {
    const batch = FrameBatch.allocate(BATCH_BYTES);
    const captures = (this.captures = await CaptureSet.open(paths, this.counters));
    try {
      while (await captures.fill(batch)) {
        this.feed(batch);
        yield batch;
      }
    } finally {
      await captures.close();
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
