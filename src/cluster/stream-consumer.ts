import { setTimeout as sleep } from 'node:timers/promises';
import { AckPolicy, type Consumer, type JsMsg } from '@nats-io/jetstream';
import { nanos } from '@nats-io/transport-node';
import { LRUCache } from 'lru-cache';
import { messageOf, ThreadtapError } from '../core/errors.js';
import type { Observation } from '../forum/observation.js';
import type { ForumEvent } from '../archive/format/records.js';
import type { EventListener } from '../service/archive-sink.js';
import type { ArchiveService } from '../service/archive-service.js';
import type { ClusterCounters } from './counts.js';
import type { ClusterLimits } from './limits.js';
import { Sequencer } from '../sensor/sequencer.js';
import type { Broker } from './broker.js';
import type { Sensors } from './heartbeat.js';
import { type ObservationBatch, decodeBatch, inflatedBytes } from './message.js';
import { type FromSensor, keepSensorOrder } from './order.js';
import { partitionName, partitionOf } from './partitions.js';

const ROUND_MS = 400;
const FETCH_MESSAGES = 32;
/** Far longer than a message is ever held, so that the broker never sends one again by itself, out of order. */
const ACK_WAIT_MS = 86_400_000;
/** Observations applied before the thread is given back to queries and to the connection. */
const SLICE = 2000;
/** Of one fetch, no more than about this is inflated before room is made for it. */
const INFLATE_BYTES = 8 * 2 ** 20;

/** A message that is not acknowledged yet. */
interface Held {
  message: JsMsg;
  readonly batch: Omit<ObservationBatch, 'observations'>;
  readonly arrived: number;
  readonly latest: number;
  /** Its observations that are not applied yet. */
  left: number;
  /** Its writes that the archive holds only in memory, until a page tells their board. */
  withheld: Observation[];
}

interface Waiting extends FromSensor {
  readonly observation: Observation;
  readonly held: Held;
}

export interface ConsumerContext {
  readonly broker: Broker;
  readonly sensors: Sensors;
  readonly counters: ClusterCounters;
  readonly tell: EventListener;
  readonly limits: () => ClusterLimits;
  /** Asks the table of owners. */
  readonly owns: (partition: number) => Promise<boolean>;
  /** How many partitions hold observations now, and so share the limits. */
  readonly sharers: () => number;
  /** Ends once the stream has nothing more, and waits for no sensor. */
  readonly untilIdle: boolean;
}

export interface PartitionArchive {
  /** Null until the partition has had something to store. */
  service(): ArchiveService | null;
  create(): Promise<ArchiveService>;
}

/** Takes one partition from the stream into its archive, in capture-time order, and acknowledges only what is on disk. */
export class StreamConsumer {
  /** Why the stream cannot be read now; null if it can. */
  problem: string | null = null;
  private pending = 0;
  /** Observations have come since each sensor's were last put in its own order. */
  private hasArrivals = false;
  /** The last sequence number applied, by source. */
  private readonly reached = new LRUCache<string, number>({ max: 1000 });
  private consumer: Consumer | null = null;
  /** When the consumer was made, which tells it from another node's of the same name. */
  private created: string | null = null;
  private deliveries = 0;
  /** Oldest first, by place and time in the stream: one that is made again counts its places anew. */
  private readonly held = new Map<string, Held>();
  private readonly sequencer = new Sequencer<Waiting>();

  constructor(
    private readonly partition: number,
    private readonly archive: PartitionArchive,
    private readonly context: ConsumerContext,
  ) {}

  get waiting(): number {
    return this.sequencer.items.length;
  }

  get backlog(): { messages: number; seconds: number } {
    const unapplied = [...this.held.values()].filter(({ left }) => left > 0);
    const [oldest] = unapplied;
    const seconds = oldest === undefined ? 0 : Math.max(0, Date.now() - oldest.message.time.getTime()) / 1000;
    return { messages: this.pending + unapplied.length, seconds };
  }

  /** What is held when it ends stays in the stream. */
  async run(signal: AbortSignal): Promise<void> {
    const { sensors, untilIdle, limits } = this.context;
    for (let reachedAt = performance.now(); !signal.aborted;) {
      // Read before the stream is, so that all it promises is in what is fetched next.
      const watermark = untilIdle ? Infinity : sensors.watermark();
      const { messages, caughtUp } = await this.fetch();
      await this.admit(messages);
      if (this.problem === null) reachedAt = performance.now();
      else if (untilIdle && performance.now() - reachedAt > limits().brokerWaitSeconds * 1000) {
        throw new ThreadtapError('NETWORK', `the broker has gone away: ${this.problem}`);
      }
      await this.store(caughtUp ? Math.max(watermark, this.overdue()) : -Infinity);
      if (caughtUp && untilIdle) return;
      if (caughtUp || this.problem !== null) await sleep(ROUND_MS, undefined, { signal }).catch(() => undefined);
    }
  }

  /** `caughtUp` if the partition has nothing more. */
  private async fetch(): Promise<{ messages: JsMsg[]; caughtUp: boolean }> {
    const messages: JsMsg[] = [];
    let caughtUp = false;
    try {
      const consumer = (this.consumer ??= await this.subscribe());
      const { num_pending, delivered, created } = await consumer.info();
      if (created !== (this.created ??= created)) throw new Error('the consumer was replaced');
      if (delivered.consumer_seq !== this.deliveries) throw new Error('messages were lost on their way');
      if (num_pending > 0) {
        const fetched = await consumer.fetch({ max_messages: Math.min(num_pending, FETCH_MESSAGES), expires: 1000 });
        for await (const message of fetched) messages.push(message);
      }
      this.deliveries += messages.length;
      this.pending = num_pending - messages.length;
      caughtUp = this.pending <= 0;
      this.problem = null;
    } catch (error) {
      this.consumer = null;
      this.problem = messageOf(error);
      this.context.sensors.listenAnew();
    }
    return { messages, caughtUp };
  }

  private async admit(messages: readonly JsMsg[]): Promise<void> {
    let before = this.sequencer.bytes;
    for (const message of messages) {
      this.receive(message);
      if (this.sequencer.bytes - before < INFLATE_BYTES) continue;
      await this.store(-Infinity);
      before = this.sequencer.bytes;
    }
  }

  /** A new consumer gets all that is not acknowledged at once and in order. The old one would first let its ack wait pass. */
  private async subscribe(): Promise<Consumer> {
    const { broker, owns } = this.context;
    const name = partitionName(this.partition);
    // A node that was cut off may have been replaced, and must not take its successor's messages.
    if (!(await owns(this.partition))) throw new Error(`this node has no claim to ${name}`);
    await broker.manager.consumers.delete(broker.stream, name).catch(() => undefined);
    const info = await broker.manager.consumers.add(broker.stream, {
      durable_name: name,
      filter_subject: broker.observationSubject(this.partition),
      ack_policy: AckPolicy.Explicit,
      ack_wait: nanos(ACK_WAIT_MS),
      max_ack_pending: -1,
    });
    this.deliveries = 0;
    this.created = null;
    return broker.jetStream.consumers.getConsumerFromInfo(info);
  }

  private receive(message: JsMsg): void {
    const { broker, counters } = this.context;
    const place = `${message.seq} ${message.timestampNanos}`;
    const known = this.held.get(place);
    if (known !== undefined) return void (known.message = message);
    const decoded = decodeBatch(message.data);
    const isOurs = ({ site }: Observation): boolean => partitionOf(site, broker.settings.partitions) === this.partition;
    if (!decoded?.observations.every(isOurs)) {
      counters.add('bad_stream_message');
      return message.ack();
    }
    const { observations, ...batch } = decoded;
    const latest = observations.reduce((time, observation) => Math.max(time, observation.time), 0);
    const left = observations.length;
    const bytes = Math.ceil(inflatedBytes(message.data) / Math.max(1, left));
    const held = { message, batch, arrived: performance.now(), latest, left, withheld: [] };
    this.held.set(place, held);
    for (const observation of observations) {
      const { time: rank, sequence } = observation;
      this.sequencer.add({ rank, bytes, source: batch.source, sequence, observation, held });
    }
    this.hasArrivals = true;
  }

  /** A watermark that lets through every message that has waited too long for some sensor. */
  private overdue(): number {
    const cutoff = performance.now() - this.context.limits().maxOrderWaitSeconds * 1000;
    let watermark = -Infinity;
    for (const { arrived, latest, left } of this.held.values())
      if (left > 0 && arrived < cutoff) watermark = Math.max(watermark, latest + 1);
    return watermark;
  }

  /** What is due, and what does not fit into this partition's share of the limits. */
  private takeReady(watermark: number): Waiting[] {
    const { limits, sharers } = this.context;
    const { maxOrderedObservations, maxOrderedBytes } = limits();
    const shares = Math.max(1, sharers());
    if (this.hasArrivals) keepSensorOrder(this.sequencer.items);
    this.hasArrivals = false;
    return this.sequencer.take(watermark, maxOrderedBytes / shares, maxOrderedObservations / shares);
  }

  private async store(watermark: number): Promise<void> {
    const { sensors, counters, tell } = this.context;
    const ready = this.takeReady(watermark);
    const service = ready.length > 0 ? await this.archive.create() : this.archive.service();
    if (service === null) return;
    for (const watched of sensors.watching(this.partition)) service.archive.watched(...watched);

    for (let at = 0; at < ready.length; at += SLICE) {
      const slice = ready.slice(at, at + SLICE);
      const events = this.applyInRuns(service, slice);
      await service.archive.commit();
      for (const { held, observation } of slice) {
        held.left -= 1;
        if (service.archive.isWaiting(observation)) held.withheld.push(observation);
      }
      counters.add('consumed_observations', slice.length);
      if (events.length > 0) await tell(events);
    }
    if (Number.isFinite(watermark)) service.analysis.advance(watermark);
    for (const held of this.held.values())
      held.withheld = held.withheld.filter((write) => service.archive.isWaiting(write));
    const stored = [...this.held].filter(([, { left, withheld }]) => left + withheld.length === 0);
    for (const [place] of stored) this.held.delete(place);
    const confirmed = await Promise.all(stored.map(([, { message }]) => message.ackAck().catch(() => false)));
    // A new consumer brings back those that the broker did not hear of, to no effect.
    if (confirmed.includes(false)) this.consumer = null;
  }

  /** One delivery for each run of observations that came in one message, and are all in their turn or all late. */
  private applyInRuns(service: ArchiveService, ready: readonly Waiting[]): ForumEvent[] {
    const runs: { held: Held; late: boolean; observations: Observation[] }[] = [];
    for (const { held, source, sequence = -1, observation } of ready) {
      const late = sequence < (this.reached.get(source) ?? 0);
      if (!late) this.reached.set(source, sequence);
      const run = runs.at(-1);
      if (run?.held === held && run.late === late) run.observations.push(observation);
      else runs.push({ held, late, observations: [observation] });
    }
    return runs.flatMap(({ held, ...run }) => service.apply({ ...held.batch, ...run, clock: null }));
  }
}
