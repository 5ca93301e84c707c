import { ThreadtapError } from '../../core/errors.js';
import { localPart, type Part, type Reach } from '../../core/operation.js';
import type { EventListener } from '../../service/archive-sink.js';
import { Broker, brokerFailure } from '../broker.js';
import { answerCalls } from '../calls.js';
import { writeNodeRecord } from '../folder.js';
import { Sensors } from '../heartbeat.js';
import type { IntakeContext } from '../stream-consumer.js';
import { Owners } from '../owners.js';
import { partitionName } from '../partitions.js';
import type { ClusterCounters } from '../counts.js';
import type { ClusterLimits } from '../limits.js';
import type { ClusterSettings } from '../settings.js';
import { ARCHIVE_OPERATIONS } from '../../service/operations.js';
import { answerer } from '../../service/rpc.js';
import type { CopyRow } from '../../archive/read/rows.js';
import type { Lifecycle } from '../../core/lifecycle.js';
import type { Shelf } from '../../service/archive-manager.js';
import { Custody } from './partition-manager.js';
import { type Identity, refuseStandIn } from './identity.js';
import { moveIn, moveOut } from './move.js';
import { NODE_OPERATIONS, type NodeContext, type Offer, type Served } from './operations.js';
import { type Peer, reachOf, remotePeer, survey } from './survey.js';

const CUT_OFF: Peer = { served: () => Promise.resolve(null), part: () => undefined };

type NodeLifecycle = Lifecycle<{ readonly nats: ClusterSettings; readonly limits: ClusterLimits }>;

export interface NodeOptions extends Identity {
  readonly shelf: Shelf;
  readonly ledger: { readonly own: ClusterCounters };
  readonly tell: EventListener;
  readonly untilIdle: boolean;
}

/** An archive node, as the other nodes and its own dashboard see it. */
export class ArchiveNode implements NodeContext {
  private readonly custody: Custody;

  static async start(life: NodeLifecycle, options: NodeOptions): Promise<ArchiveNode> {
    const { shelf, record } = options;
    const broker = await Broker.connect(life.settings.nats);
    life.onClose(() => broker.close());
    if (await remotePeer(broker, record.name).served())
      throw new ThreadtapError('USAGE', `a node called ${record.name} is running already`);
    const owners = await Owners.open(broker).catch(brokerFailure);
    refuseStandIn(shelf.dir, record.name, await owners.all().catch(brokerFailure));
    writeNodeRecord(shelf.dir, record);

    const node = new ArchiveNode(life, broker, owners, options);
    life.onClose(() => node.custody.close());
    const answer = answerer({
      reach: () => Promise.resolve({ parts: node.localParts(), missing: [] }),
      partOperations: ARCHIVE_OPERATIONS,
      self: localPart(`node ${record.name}`, node),
      selfOperations: NODE_OPERATIONS,
    });
    life.onClose(answerCalls(broker, record.name, answer));
    await node.custody.start();
    if (node.custody.running.size === 0)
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
    const intake: IntakeContext = {
      broker,
      limits,
      sensors: new Sensors(broker, () => limits().sensorSilenceSeconds * 1000),
      owns: async (partition) => (await owners.of(partition)).claim?.node === options.record.name,
      sharers: () => [...this.custody.running.values()].filter((running) => running.intake.waiting > 0).length,
      tally: options.ledger.own,
      tell: options.tell,
      untilIdle: options.untilIdle,
    };
    this.custody = new Custody({ ...options, broker, owners, intake, log: life.log });
  }

  /** Rejects when the node cannot go on. */
  get failed(): Promise<never> {
    return this.custody.failed;
  }

  /** Why `/healthz` fails; null if it does not. */
  get problem(): string | null {
    const { problem } = this.custody;
    return problem && `the broker is away: ${problem}`;
  }

  /** For a node that runs until it is idle. */
  async drained(): Promise<void> {
    await Promise.all([...this.custody.running.values()].map(({ done }) => done));
  }

  /** The whole cluster, as far as it answers. */
  async reach(): Promise<Reach> {
    const { custody } = this;
    const peerOf = (node: string): Peer => this.peer(node);
    const states = await survey(custody.table, peerOf);
    const mayBeStale = !custody.cutOff && states.some(({ state }) => state === 'moving' || state === 'unowned');
    return reachOf(mayBeStale ? await survey(await custody.owners.all().catch(() => custody.table), peerOf) : states);
  }

  /** One part of an earlier `reach`, found without waiting again for every node that is silent. */
  async part(name: string): Promise<Part | undefined> {
    const { table, owners, cutOff } = this.custody;
    const partition = table.findIndex((_, at) => partitionName(at) === name);
    const local = this.localPart(name);
    if (local !== undefined || partition < 0 || cutOff) return local;
    const { claim } = await owners.of(partition).catch(() => table[partition]!);
    return claim === null ? undefined : this.peer(claim.node).part(name);
  }

  served(): Served[] {
    return [...this.custody.running].map(([partition, { holder }]) => ({ partition, stored: holder !== null }));
  }

  handOver(partition: number, signal: AbortSignal): AsyncIterable<Offer | CopyRow> {
    return moveOut(this.custody, partition, signal);
  }

  take(partition: number, withoutData: boolean, signal: AbortSignal): Promise<void> {
    return moveIn(this.custody, this.broker, { partition, withoutData }, signal);
  }

  private peer(node: string): Peer {
    if (node === this.custody.name)
      return { served: () => Promise.resolve(this.served()), part: (name) => this.localPart(name) };
    return this.custody.cutOff ? CUT_OFF : remotePeer(this.broker, node);
  }

  private localPart(name: string): Part | undefined {
    return this.localParts().find((part) => part.name === name);
  }

  private localParts(): Part[] {
    return [...this.custody.running.values()].flatMap(({ holder }) => holder?.part ?? []);
  }
}
