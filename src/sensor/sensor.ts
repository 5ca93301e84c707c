import { BATCH_FRAMES, type FrameBatch } from '../capture/batch.js';
import { messageOf } from '../core/errors.js';
import type { Log } from '../core/log.js';
import type { Counters } from '../core/counters.js';
import type { FactList } from '../forum/site-facts.js';
import { FactsFile } from './facts-file.js';
import type { WorkerCount } from './layers.js';
import { Merger, type Origin } from './merger.js';
import type { WorkerMetrics } from './metrics.js';
import type { Job, SensorSettings } from './protocol.js';
import { WorkerHandle } from './worker-handle.js';
import type { Sink } from './sink.js';

/** Past this, the one thread that stores is the bottleneck. */
export const MOST_WORKERS_BY_DEFAULT = 4;

/** Shedding starts when the queue is this full, and stops at the lower mark. */
const SHED_FROM = 0.75;
const SHED_UNTIL = 0.5;

/** What a sensor has found out about the traffic so far. */
export interface Survey {
  /** The requests for each host that is not listed. */
  readonly otherHosts: Map<string, number>;
  /** The engine that `auto` has chosen, by the site's name. */
  readonly chosen: Map<string, string>;
  /** For a site whose named rules found no post at first, a bundled engine that did, by the site's label. */
  readonly fits: Map<string, string>;
}

export interface SensorOptions {
  readonly workers: number;
  readonly workerHeapBytes: number;
  readonly metrics: WorkerMetrics & { readonly own: Counters<WorkerCount>; get(name: WorkerCount): number };
  readonly log: Log;
  /** On a live link, the most batches that can wait. A sensor without it never sheds. */
  readonly queueBatches?: number;
}

/**
 * Shows every batch to all workers, and hands what they find to the sink. Nothing from a batch is delivered until every
 * worker has done with it, nor while one still holds older bytes, so the order is the same for any number of workers.
 */
export class Sensor {
  readonly workers: readonly WorkerHandle[];
  private readonly shedding = new Uint8Array(new SharedArrayBuffer(1));
  private readonly faultsLogged = new Set<string>();
  /** Set by the first `configure`. */
  private output: { readonly sink: Sink; readonly facts: FactsFile; readonly merger: Merger } | undefined;
  /** By worker. */
  private readonly otherHosts: (readonly (readonly [string, number])[])[] = [];
  private readonly fits = new Map<string, string>();
  private jobs = 0;
  private droppedPackets = 0;
  private delivered = Promise.resolve(false);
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
      facts: (): FactList => this.output?.facts.book.all ?? [],
    };
    this.workers = Array.from({ length: workers }, () => new WorkerHandle(workerHeapBytes, events));
  }

  /** Comes before the first `push`. Called again, it holds for the batches that follow, and no connection is lost. */
  configure({ sites, limits, trustedProxies, clientAddressHeader, zones }: SensorSettings, sink: Sink): void {
    const { metrics, log } = this.options;
    if (!this.output) {
      const facts = new FactsFile(sink.folder, log);
      this.output = { sink, facts, merger: new Merger(facts.book, sink, metrics.own, log) };
    }
    metrics.setSites(sites);
    this.fits.clear();
    for (const [at, worker] of this.workers.entries()) {
      worker.configure({
        kind: 'settings',
        sites,
        limits,
        trustedProxies,
        clientAddressHeader,
        zones,
        share: at,
        shares: this.workers.length,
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
      await this.run({ kind: 'batch', number: ++this.jobs, buffer: batch.buffer, clock: origin.clock }, origin);
    } finally {
      this.queue(-1, -fullness);
    }
  }

  /** Ends the open connections and makes everything safe. */
  async finish(source: string): Promise<void> {
    const origin = { source, watched: null, clock: null };
    // Exchanges that were put off are read once the facts of all workers have been shared.
    while (await this.run({ kind: 'finish', number: ++this.jobs }, origin));
    this.output!.facts.save();
    await this.output!.sink.flush();
  }

  survey(): Survey {
    const otherHosts = new Map<string, number>();
    for (const [host, requests] of this.otherHosts.flat()) otherHosts.set(host, (otherHosts.get(host) ?? 0) + requests);
    const facts = this.output?.facts.book.all ?? [];
    return {
      otherHosts,
      fits: new Map(this.fits),
      chosen: new Map(facts.flatMap(([site, { choice }]) => (choice ? [[site, choice.engine]] : []))),
    };
  }

  async close(): Promise<void> {
    await Promise.all(this.workers.map((worker) => worker.close()));
  }

  /** Resolves, once the job's observations are delivered, with whether an exchange still waits for facts. */
  private run(job: Job, origin: Origin): Promise<boolean> {
    const answers = Promise.all(this.workers.map((worker) => worker.run(job)));
    this.delivered = Promise.all([answers, this.delivered]).then(async ([all]) => {
      const { sink, facts, merger } = this.output!;
      const outcomes = all.map((unpack) => unpack());
      for (const [at, { otherHosts }] of outcomes.entries()) if (otherHosts) this.otherHosts[at] = otherHosts;
      for (const [label, engine] of outcomes.flatMap(({ fits = [] }) => fits)) this.fits.set(label, engine);
      const needsFacts = outcomes.some((outcome) => outcome.needsFacts);
      const dropped = this.options.metrics.get('capture_dropped_packets');
      const missed = dropped > this.droppedPackets;
      this.droppedPackets = dropped;
      const deliveries = merger.merge(outcomes, { ...origin, missed }, job.kind === 'finish' && !needsFacts);
      const news = facts.takeNews();
      if (needsFacts || news.length > 0) for (const worker of this.workers) worker.tell(news, job.number);
      for (const delivery of deliveries) await sink.accept(delivery);
      return needsFacts;
    });
    return this.delivered;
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
