import { messageOf, ThreadtapError } from '../../core/errors.js';
import { localShard, type Shard, type ShardSet } from '../../core/operation.js';
import type { EventListener } from '../../service/archive-sink.js';
import { Broker, brokerFailure } from '../broker.js';
import { answerCalls } from '../calls.js';
import { writeNodeRecord } from '../folder.js';
import { Sensors } from '../heartbeat.js';
import type { ConsumerContext } from '../stream-consumer.js';
import { Owners } from '../owners.js';
import { partitionName } from '../partitions.js';
import type { ClusterCounters } from '../counts.js';
import type { ClusterLimits } from '../limits.js';
import type { ClusterSettings } from '../settings.js';
import { ARCHIVE_OPERATIONS } from '../../service/operations.js';
import { rpcHandler } from '../../service/rpc.js';
import type { BackupRow } from '../../archive/maintenance/backup.js';
import type { Lifecycle } from '../../core/lifecycle.js';
import type { ArchiveManager } from '../../service/archive-manager.js';
import { PartitionManager } from './partition-manager.js';
import { type Identity, refuseStandIn } from './identity.js';
import { moveIn, moveOut } from './move.js';
import { NODE_OPERATIONS, type NodeContext, type Offer, type Served } from './operations.js';
import { type PeerNode, shardSetOf, remotePeer, survey } from './survey.js';

const CUT_OFF: PeerNode = { served: () => Promise.resolve(null), shard: () => undefined };

type NodeLifecycle = Lifecycle<{ readonly nats: ClusterSettings; readonly limits: ClusterLimits }>;

export interface NodeOptions extends Identity {
  readonly archiveManager: ArchiveManager;
  readonly metrics: { readonly own: ClusterCounters };
  readonly tell: EventListener;
  readonly untilIdle: boolean;
}

/** An archive node, as the other nodes and its own dashboard see it. */
export class ArchiveNode implements NodeContext {
  readonly sensors: Sensors;
  private readonly partitionManager: PartitionManager;

  static async start(life: NodeLifecycle, options: NodeOptions): Promise<ArchiveNode> {
    const { archiveManager, record } = options;
    const broker = await Broker.connect(life.settings.nats);
    life.onClose(() => broker.close());
    if (await remotePeer(broker, record.name).served())
      throw new ThreadtapError('USAGE', `a node called ${record.name} is running already`);
    await broker
      .limitStream()
      .catch((error: unknown) => life.log.warn({ cause: messageOf(error) }, 'cannot give the stream a limit of size'));
    const owners = await Owners.open(broker).catch(brokerFailure);
    refuseStandIn(archiveManager.dir, record.name, await owners.all().catch(brokerFailure));
    writeNodeRecord(archiveManager.dir, record);

    const node = new ArchiveNode(life, broker, owners, options);
    life.onClose(() => node.partitionManager.close());
    const answer = rpcHandler({
      shards: () => Promise.resolve({ members: node.localShards(), missing: [] }),
      shardOperations: ARCHIVE_OPERATIONS,
      self: localShard(`node ${record.name}`, node),
      selfOperations: NODE_OPERATIONS,
    });
    life.onClose(answerCalls(broker, record.name, answer));
    await node.partitionManager.start();
    if (node.partitionManager.running.size === 0)
      life.log.warn({ node: record.name }, 'this node has no partition: give it one with "threadtap partitions move"');
    return node;
  }

  private constructor(
    life: NodeLifecycle,
    private readonly broker: Broker,
    owners: Owners,
    options: NodeOptions,
  ) {
    const limits = (): ClusterLimits => life.current.limits;
    this.sensors = new Sensors(broker, () => limits().sensorSilenceSeconds * 1000);
    const consumer: ConsumerContext = {
      broker,
      limits,
      sensors: this.sensors,
      owns: async (partition) => (await owners.of(partition)).claim?.node === options.record.name,
      sharers: () =>
        [...this.partitionManager.running.values()].filter((running) => running.consumer.waiting > 0).length,
      counters: options.metrics.own,
      tell: options.tell,
      untilIdle: options.untilIdle,
    };
    this.partitionManager = new PartitionManager({ ...options, broker, owners, consumer, log: life.log });
  }

  /** Rejects when the node cannot go on. */
  get failed(): Promise<never> {
    return this.partitionManager.failed;
  }

  /** Why `/healthz` fails; null if it does not. */
  get problem(): string | null {
    const { problem } = this.partitionManager;
    return problem && `the broker is away: ${problem}`;
  }

  /** For a node that runs until it is idle. */
  async drained(): Promise<void> {
    await Promise.all([...this.partitionManager.running.values()].map(({ done }) => done));
  }

  /** The whole cluster, as far as it answers. */
  async shards(): Promise<ShardSet> {
    const { partitionManager } = this;
    const peerOf = (node: string): PeerNode => this.peer(node);
    const states = await survey(partitionManager.table, peerOf);
    const mayBeStale =
      !partitionManager.cutOff && states.some(({ state }) => state === 'moving' || state === 'unowned');
    return shardSetOf(
      mayBeStale
        ? await survey(await partitionManager.owners.all().catch(() => partitionManager.table), peerOf)
        : states,
    );
  }

  /** One shard of an earlier `shards`, found without waiting again for every node that is silent. */
  async shard(name: string): Promise<Shard | undefined> {
    const { table, owners, cutOff } = this.partitionManager;
    const partition = table.findIndex((_, at) => partitionName(at) === name);
    const local = this.localShard(name);
    if (local !== undefined || partition < 0 || cutOff) return local;
    const { claim } = await owners.of(partition).catch(() => table[partition]!);
    return claim === null ? undefined : this.peer(claim.node).shard(name);
  }

  served(): Served[] {
    return [...this.partitionManager.running].map(([partition, { service }]) => ({
      partition,
      stored: service !== null,
    }));
  }

  handOver(partition: number, signal: AbortSignal): AsyncIterable<Offer | BackupRow> {
    return moveOut(this.partitionManager, partition, signal);
  }

  take(partition: number, withoutData: boolean, signal: AbortSignal): Promise<void> {
    return moveIn(this.partitionManager, this.broker, { partition, withoutData }, signal);
  }

  private peer(node: string): PeerNode {
    if (node === this.partitionManager.name)
      return { served: () => Promise.resolve(this.served()), shard: (name) => this.localShard(name) };
    return this.partitionManager.cutOff ? CUT_OFF : remotePeer(this.broker, node);
  }

  private localShard(name: string): Shard | undefined {
    return this.localShards().find((shard) => shard.name === name);
  }

  private localShards(): Shard[] {
    return [...this.partitionManager.running.values()].flatMap(({ service }) => service?.shard ?? []);
  }
}
