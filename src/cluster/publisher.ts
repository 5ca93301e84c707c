import { createHmac, hash, randomBytes } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Exclusion } from '../archive/exclusions.js';
import { ThreadtapError } from '../core/errors.js';
import type { Log } from '../core/log.js';
import { readSmallText } from '../core/text-file.js';
import type { Observation } from '../forum/observation.js';
import type { ClusterCounters } from './counts.js';
import type { ClusterLimits } from './limits.js';
import type { Problem } from '../sensor/health/verdict.js';
import type { Delivery, Sink } from '../sensor/sink.js';
import { connectionOptions } from './broker.js';
import { HEARTBEAT_MS } from './heartbeat.js';
import { ExclusionFilter } from './exclusion-filter.js';
import type { Sequenced } from './message-schema.js';
import type { ObservationBatch } from './message.js';
import { reportOf } from './sensor-reports.js';
import type { ClusterSettings } from './settings.js';
import { Spool } from './spool.js';
import { Uplink } from './uplink.js';

/** A batch closes at each heartbeat, or at this size. Larger ones take fewer bytes, as a post goes once in each. */
const BATCH_OBSERVATIONS = 2000;
const BATCH_BYTES = 8 * 2 ** 20;
const RETRY_MS = 500;
/** Batches that may wait in memory. Then a live sensor spools, and a replay waits. */
const QUEUED_BATCHES = 4;
/** How long a live sensor that is told to stop still tries the broker, before it leaves the rest in the spool. */
const LAST_TRY_MS = 3000;
const DAY_MS = 86_400_000;

export interface PublisherOptions {
  readonly cluster: ClusterSettings;
  /** The same after a restart, so that the nodes do not wait for a sensor that has been replaced. */
  readonly sensor: string;
  /** Null for a replay, which can wait. */
  readonly spool: string | null;
  readonly limits: () => ClusterLimits;
  readonly exclusions?: () => readonly Exclusion[];
  /** Of a live sensor. */
  readonly problems?: () => readonly Problem[];
  readonly counters: ClusterCounters;
  readonly log: Log;
}

/** Sends a sensor's observations to the cluster. */
export class Publisher implements Sink {
  readonly readerKey: Uint8Array;
  readonly folder: string | undefined;
  private readonly filter = new ExclusionFilter();
  private readonly name: string;
  private readonly uplink: Uplink;
  private readonly spool: Spool | null;
  private readonly queue: ObservationBatch[] = [];
  private open: (ObservationBatch & { observations: Sequenced[] }) | null = null;
  private openBytes = 0;
  private sequence = 0;
  /** Traffic was lost since the last batch was closed. */
  private missed = false;
  private watched: [number, number] | null = null;
  private clock = 0;
  private progressAt = performance.now();
  private ending = false;
  private failure: Error | undefined;
  private wake = (): void => undefined;
  private readonly heart = setInterval(() => this.seal(), HEARTBEAT_MS).unref();

  constructor(private readonly options: PublisherOptions) {
    const { cluster, spool, limits, counters, log } = options;
    connectionOptions(cluster); // refuses a file that cannot be read now, and not at each try
    this.name = hash('md5', options.sensor);
    const { readerKeyFile } = cluster;
    this.readerKey =
      readerKeyFile === null
        ? randomBytes(16)
        : hash('sha256', readSmallText(readerKeyFile, 'reader key file').trim(), 'buffer');
    this.spool = spool === null ? null : new Spool(spool, () => limits().maxSpoolBytes, counters);
    this.folder = spool ?? undefined;
    this.uplink = new Uplink(cluster, counters, log);
  }

  /** A replay fails here if there is no broker. A live sensor starts without one. */
  async start(): Promise<void> {
    if (this.spool === null) await this.uplink.connect();
    this.beat();
    this.pump().catch((error: Error) => (this.failure = error));
  }

  async accept({ observations, source, watched, clock, late, missed = false, bytes = 0 }: Delivery): Promise<void> {
    const continues = watched !== null && watched[0] === this.watched?.[1];
    if (this.open !== null && (source !== this.open.source || !continues)) this.seal();
    this.watched = watched && [continues ? this.watched![0] : watched[0], watched[1]];
    this.clock = clock ?? observations.at(-1)?.time ?? this.clock;
    this.missed ||= missed;
    const exclude = this.options.exclusions?.() ?? [];
    for (const observation of observations) {
      const passed = this.filter.pass(observation, exclude);
      if (passed !== observation) this.options.counters.add('unpublished_exclusions');
      if (passed === null) continue;
      // The nodes need the exclusions for the writes whose board the sensor cannot tell.
      this.open ??= { source, watched: this.watched, observations: [], ...(exclude.length > 0 && { exclude }) };
      this.open.observations.push({ ...this.unlinked(passed), sequence: late ? undefined : this.sequence++ });
    }
    this.openBytes += bytes;
    if (this.open !== null) this.open = { ...this.open, watched: this.watched };
    if ((this.open?.observations.length ?? 0) >= BATCH_OBSERVATIONS || this.openBytes >= BATCH_BYTES) this.seal();
    await this.until(() => this.queue.length <= QUEUED_BATCHES);
  }

  /** Safe means in the stream or, for a live sensor, in the spool. */
  async flush(): Promise<void> {
    this.seal();
    const deadline = performance.now() + LAST_TRY_MS;
    await this.until(() => this.queue.length === 0 || (this.spool !== null && performance.now() > deadline));
    this.spill();
  }

  async close(): Promise<void> {
    this.ending = true;
    this.wake();
    clearInterval(this.heart);
    this.seal();
    this.spill();
    if (this.spool?.oldest === undefined) this.uplink.beat({ sensor: this.name, clock: null, watched: null });
    await sleep(0); // the client writes on a later tick
    await this.uplink.close();
  }

  /** Sketches are by site and day, so nothing is lost if a reader's hash in the stream says nothing beyond those. */
  private unlinked(observation: Observation): Observation {
    if (observation.kind !== 'view' || observation.reader === null) return observation;
    const { reader, site, time } = observation;
    const digest = createHmac('sha256', this.readerKey)
      .update(`${reader.hash} ${site} ${Math.floor(time / DAY_MS)}`)
      .digest();
    return { ...observation, reader: { ...reader, hash: digest.readUIntBE(0, 6) } };
  }

  private seal(): void {
    if (this.open === null || this.queue.length > 0) this.beat();
    this.openBytes = 0;
    if (this.open === null) return;
    if (this.queue.length === 0) this.progressAt = performance.now();
    this.queue.push(this.missed ? { ...this.open, missed: true } : this.open);
    this.open = null;
    this.missed = false;
    if (this.queue.length > QUEUED_BATCHES) this.spill();
    this.wake();
  }

  /** The batch on its way goes too: if it arrives after all, the second copy changes nothing. */
  private spill(): void {
    if (this.spool !== null) for (const batch of this.queue.splice(0)) if (!this.spool.add(batch)) this.missed = true;
  }

  private async until(done: () => boolean): Promise<void> {
    for (;;) {
      if (this.failure !== undefined) throw this.failure;
      if (done()) return;
      const { brokerWaitSeconds } = this.options.limits();
      if (this.spool === null && performance.now() - this.progressAt > brokerWaitSeconds * 1000) {
        throw new ThreadtapError(
          'NETWORK',
          `the broker took nothing for ${brokerWaitSeconds} s (${this.uplink.problem}); run the same replay again`,
        );
      }
      await sleep(5);
    }
  }

  private async pump(): Promise<void> {
    while (!this.ending) {
      const file = this.spool?.oldest;
      const batch = file === undefined ? this.queue[0] : this.spool!.read(file);
      if (batch === null) this.options.counters.add('bad_stream_message');
      else if (!(await this.uplink.send(batch))) {
        this.spill();
        await sleep(RETRY_MS, undefined, { ref: false });
        continue;
      }
      this.progressAt = performance.now();
      if (file !== undefined) this.spool!.remove(file);
      else if (batch !== undefined && batch === this.queue[0]) this.queue.shift();
      this.beat();
      if (this.queue.length === 0 && this.spool?.oldest === undefined && !this.ending) {
        await new Promise<void>((resolve) => (this.wake = resolve));
      }
    }
  }

  private beat(): void {
    if (this.ending) return;
    const unsent = (this.queue[0] ?? this.open)?.observations[0]?.time ?? Infinity;
    const clock = Math.min(this.clock, unsent, this.spool?.since ?? Infinity);
    const { problems } = this.options;
    this.uplink.beat({ sensor: this.name, clock, watched: this.watched, report: problems && reportOf(problems()) });
  }
}
