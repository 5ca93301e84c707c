import { hash } from 'node:crypto';
import { messageOf, ThreadtapError } from '../core/errors.js';
import type { Log } from '../core/log.js';
import type { ClusterCounters } from './counts.js';
import { Broker } from './broker.js';
import type { Heartbeat } from './heartbeat.js';
import type { Sequenced } from './message-schema.js';
import { type ObservationBatch, encodeBatch } from './message.js';
import { partitionOf } from './partitions.js';
import type { ClusterSettings } from './settings.js';

const PUBLISH_TIMEOUT_MS = 3000;

/** A sensor's connection to the stream. */
export class Uplink {
  /** Why the last attempt failed; null if it did not. */
  problem: string | null = null;
  private broker: Broker | undefined;
  private closed = false;
  private readonly partitions = new Set<number>();
  /** The hashes of the messages that the stream has taken, of a batch that it has not taken whole. */
  private readonly acknowledged = new Set<string>();

  constructor(
    private readonly settings: ClusterSettings,
    private readonly counters: ClusterCounters,
    private readonly log: Log,
  ) {}

  async connect(): Promise<Broker> {
    if (this.broker === undefined || this.broker.connection.isClosed())
      this.broker = await Broker.connect(this.settings, { role: 'sensors' });
    if (this.closed) await this.broker.close();
    return this.broker;
  }

  /**
   * True once the stream has it all; with no batch, once there is a connection. A batch may be sent again whole,
   * since the archive applies nothing twice.
   */
  async send(batch?: ObservationBatch): Promise<boolean> {
    try {
      const broker = await this.connect();
      if (batch !== undefined) await this.publish(broker, batch);
      if (this.problem !== null) this.log.info({}, 'the broker is back');
      this.problem = null;
    } catch (error) {
      // Waiting cannot mend a config.
      if (error instanceof ThreadtapError && error.code !== 'NETWORK') throw error;
      if (this.problem === null && !this.closed) this.log.warn({ cause: messageOf(error) }, 'the broker is away');
      this.problem = messageOf(error);
    }
    this.counters.set('broker_down', Number(this.problem !== null));
    return this.problem === null;
  }

  beat(heartbeat: Omit<Heartbeat, 'partitions'>): void {
    if (this.broker === undefined || this.broker.connection.isClosed()) return;
    const message: Heartbeat = { ...heartbeat, partitions: [...this.partitions] };
    this.broker.connection.publish(this.broker.heartbeatSubject, JSON.stringify(message));
  }

  async close(): Promise<void> {
    this.closed = true;
    await this.broker?.close();
  }

  private async publish(broker: Broker, batch: ObservationBatch): Promise<void> {
    const byPartition = new Map<number, Sequenced[]>();
    for (const observation of batch.observations) {
      const partition = partitionOf(observation.site, this.settings.partitions);
      if (!byPartition.has(partition)) byPartition.set(partition, []);
      byPartition.get(partition)!.push(observation);
    }
    let [tooLarge, bytes] = [0, 0];
    const sent = [...byPartition].flatMap(([partition, observations]) =>
      encodeBatch({ ...batch, observations }, broker.payloadBytes, () => tooLarge++).map(async (message) => {
        this.partitions.add(partition);
        bytes += message.length;
        const digest = hash('sha256', message);
        if (this.acknowledged.has(digest)) return;
        // With no Nats-Msg-Id, as the server answers "duplicate" also for a message that it no longer has, or refused.
        await broker.jetStream.publish(broker.observationSubject(partition), message, { timeout: PUBLISH_TIMEOUT_MS });
        this.acknowledged.add(digest);
      }),
    );
    for (const outcome of await Promise.allSettled(sent)) if (outcome.status === 'rejected') throw outcome.reason;
    this.acknowledged.clear();
    this.counters.add('observation_too_large', tooLarge);
    this.counters.add('published_observations', batch.observations.length);
    this.counters.add('published_bytes', bytes);
  }
}
