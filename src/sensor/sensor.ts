import { BATCH_FRAMES, type FrameBatch } from '../capture/batch.js';
import { messageOf } from '../core/errors.js';
import type { Log } from '../core/log.js';
import type { Observation } from '../forum/observation.js';
import type { Counters } from '../core/counters.js';
import type { WorkerCount } from './layers.js';
import type { WorkerMetrics } from './metrics.js';
import type { Job, SensorSettings } from './protocol.js';
import { Sequencer } from './sequencer.js';
import { type Outcome, WorkerHandle } from './worker-handle.js';
import type { Delivery, Sink } from './sink.js';

/** Past this, the one thread that stores is the bottleneck. */
export const MOST_WORKERS_BY_DEFAULT = 4;

/** Shedding starts when the queue is this full, and stops at the lower mark. */
const SHED_FROM = 0.75;
const SHED_UNTIL = 0.5;
/** Bytes are held for under a second, and this is more than a second brings. */
const MOST_WAITING_OBSERVATIONS = 50_000;

type Origin = Omit<Delivery, 'observations'>;

export interface SensorOptions {
  readonly workers: number;
  readonly workerHeapBytes: number;
  readonly metrics: WorkerMetrics & { readonly own: Counters<WorkerCount> };
  readonly log: Log;
  /** On a live link, the most batches that can wait. A sensor without it never sheds. */
  readonly queueBatches?: number;
}

/**
 * Shows every batch to all workers, and hands what they find to the sink. Nothing from a batch is delivered until every
 * worker has done with it, nor while one still holds older bytes, so the order is the same for any number of workers.
 */
export class Sensor {
  readonly shares: readonly WorkerHandle[];
  private readonly shedding = new Uint8Array(new SharedArrayBuffer(1));
  private readonly faultsLogged = new Set<string>();
  private readonly sequencer = new Sequencer<Observation>();
  private sink: Sink | undefined;
  private delivered = Promise.resolve();
  /** Waiting frames, in full batches. */
  private backlog = 0;

  /** The threads start at once, and load while the owner gets ready. */
  constructor(private readonly options: SensorOptions) {
    const { workers, workerHeapBytes, metrics, log } = options;
    const events = {
      died: (error: unknown): void => {
        metrics.own.add('worker_restarts');
        log.error({ cause: messageOf(error) }, 'a worker died and was replaced; its unfinished exchanges are lost');
      },
      faulted: (place: string): void => {
        if (!this.faultsLogged.has(place)) log.error({ place }, 'an exchange set off a fault; please report it');
        this.faultsLogged.add(place);
      },
    };
    this.shares = Array.from({ length: workers }, () => new WorkerHandle(workerHeapBytes, events));
  }

  /** Comes before the first `push`. Called again, it holds for the batches that follow, and no connection is lost. */
  configure({ sites, limits, trustedProxies, clientAddressHeader, zones }: SensorSettings, sink: Sink): void {
    const { metrics } = this.options;
    this.sink = sink;
    metrics.setSites(sites);
    for (const [at, share] of this.shares.entries()) {
      share.configure({
        kind: 'settings',
        sites,
        limits,
        trustedProxies,
        clientAddressHeader,
        zones,
        share: at,
        shares: this.shares.length,
        readerKey: sink.readerKey,
        counters: metrics.workerBuffer(at),
        siteCounters: sites.map((site) => metrics.siteBuffer(site, at)),
        shedding: this.shedding.buffer,
      });
    }
  }

  /** Resolves once the sink has what the batch gave, and the batch may be filled again. After a failure, all later ones fail. */
  async push(batch: FrameBatch, origin: Origin): Promise<void> {
    const { own } = this.options.metrics;
    const { count, length } = batch;
    let bytes = 0;
    for (let at = 0; at < count; at++) bytes += length[at]!;
    own.add('capture_packets', count);
    own.add('capture_bytes', bytes);

    const fullness = Math.max(bytes / batch.bytes.length, count / BATCH_FRAMES);
    this.queue(1, fullness);
    try {
      await this.run({ kind: 'batch', buffer: batch.buffer, clock: origin.clock }, origin);
    } finally {
      this.queue(-1, -fullness);
    }
  }

  /** Ends the open connections and makes everything safe. Gives the requests seen for each host that is not listed. */
  async finish(source: string): Promise<Map<string, number>> {
    const outcomes = await this.run({ kind: 'finish' }, { source, watched: null, clock: null });
    await this.sink!.flush();
    const otherHosts = new Map<string, number>();
    for (const [host, requests] of outcomes.flatMap((outcome) => outcome.otherHosts ?? [])) {
      otherHosts.set(host, (otherHosts.get(host) ?? 0) + requests);
    }
    return otherHosts;
  }

  async close(): Promise<void> {
    await Promise.all(this.shares.map((share) => share.close()));
  }

  private run(job: Job, origin: Origin): Promise<Outcome[]> {
    const outcomes = Promise.all(this.shares.map((share) => share.run(job)));
    this.delivered = Promise.all([outcomes, this.delivered]).then(([all]) => {
      const watermark = Math.min(...all.map(({ heldSince }) => heldSince ?? Infinity));
      for (const { observations } of all) this.sequencer.add(observations);
      const clock = origin.clock === null ? null : Math.min(origin.clock, watermark);
      return this.sink!.accept({
        ...origin,
        clock,
        observations: this.sequencer.take(watermark, MOST_WAITING_OBSERVATIONS),
      });
    });
    return this.delivered.then(() => outcomes);
  }

  private queue(batches: number, fullness: number): void {
    const { metrics, log, queueBatches = Infinity } = this.options;
    metrics.own.add('queued_batches', batches);
    this.backlog += fullness;
    const was = this.shedding[0] === 1;
    const now = this.backlog >= queueBatches * (was ? SHED_UNTIL : SHED_FROM);
    if (now === was) return;
    Atomics.store(this.shedding, 0, Number(now));
    metrics.own.set('shedding', Number(now));
    if (now) log.warn({}, 'the sensor is behind, and sheds views so as to keep every write');
    else log.info({}, 'the sensor has caught up');
  }
}
