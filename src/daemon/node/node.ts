import { isDeepStrictEqual } from 'node:util';
import { messageOf, ThreadtapError } from '../../core/errors.js';
import { localPart, type Part, type Reach } from '../../core/operation.js';
import type { EventListener } from '../../pipeline/archive-sink.js';
import { Broker } from '../../pipeline/cluster/broker.js';
import { answerCalls } from '../../pipeline/cluster/calls.js';
import { type NodeRecord, writeNodeRecord } from '../../pipeline/cluster/folder.js';
import { Sensors } from '../../pipeline/cluster/heartbeat.js';
import type { IntakeContext } from '../../pipeline/cluster/intake.js';
import { Owners, type Ownership } from '../../pipeline/cluster/owners.js';
import { partitionList } from '../../pipeline/cluster/partitions.js';
import type { Ledger } from '../../pipeline/ledger.js';
import { ARCHIVE_OPERATIONS } from '../../pipeline/operations.js';
import { answerer } from '../../pipeline/remote.js';
import type { CopyRow } from '../../store/rows.js';
import type { Lifetime } from '../lifetime.js';
import type { Shelf } from '../shelf.js';
import type { Identity } from './identity.js';
import { copyOut, copyIn } from './move.js';
import { NODE_OPERATIONS, type NodeContext, type Offer, type Served } from './operations.js';
import { PartitionFolder, RunningPartition } from './partition.js';
import { type Peer, reachOf, remoteNode, remotePeer, survey } from './survey.js';

const RECONCILE_MS = 1000;
/** How long a node stays away from a partition that it has sent in full, for the other to claim it. */
const OFFER_MS = 60_000;

export interface NodeOptions extends Identity {
  readonly shelf: Shelf;
  readonly ledger: Ledger;
  readonly tell: EventListener;
  readonly untilIdle: boolean;
}

/**
 * An archive node. The table of owners is the only truth, and the node keeps bringing itself in line with it.
 * It starts on a partition only after writing the claim anew, which voids any offer that it made before.
 */
export class ArchiveNode implements NodeContext {
  readonly self: Part;
  /** Rejects when the node cannot go on. */
  readonly failed: Promise<never>;
  private fail!: (error: unknown) => void;
  private record: NodeRecord;
  private table: Ownership[] = [];
  private brokerProblem: string | null = null;
  private readonly running = new Map<number, RunningPartition>();
  /** Partitions that are being copied out or in, and until when they are left alone. */
  private readonly moving = new Map<number, number>();
  private readonly context: IntakeContext;
  private turn: Promise<unknown> = Promise.resolve();
  private timer: NodeJS.Timeout | undefined;
  private closed = false;

  static async start(life: Lifetime, options: NodeOptions): Promise<ArchiveNode> {
    const broker = await Broker.connect(life.settings.nats);
    life.onClose(() => broker.close());
    const { name } = options.record;
    if (await remotePeer(broker, name).served())
      throw new ThreadtapError('USAGE', `a node called ${name} is running already`);
    writeNodeRecord(options.shelf.dir, options.record);
    const node = new ArchiveNode(life, broker, await Owners.open(broker), options);
    life.onClose(() => node.close());
    const reach = (): Promise<Reach> => Promise.resolve({ parts: node.localParts(), missing: [] });
    const service = { reach, partOperations: ARCHIVE_OPERATIONS, self: node.self, selfOperations: NODE_OPERATIONS };
    life.onClose(answerCalls(broker, name, answerer(service)));
    await node.inTurn(() => node.reconcile());
    if (node.brokerProblem !== null)
      throw new ThreadtapError('NETWORK', `cannot claim partitions: ${node.brokerProblem}`);
    if (node.running.size === 0)
      life.log.warn({ node: name }, 'this node has no partition: give it one with "threadtap partitions move"');
    node.keepReconciling();
    return node;
  }

  private constructor(
    private readonly life: Lifetime,
    private readonly broker: Broker,
    private readonly owners: Owners,
    private readonly options: NodeOptions,
  ) {
    this.record = options.record;
    this.self = localPart(`node ${this.record.name}`, this);
    this.failed = new Promise((_resolve, reject) => (this.fail = reject));
    this.failed.catch(() => undefined);
    const limits = (): Lifetime['current']['limits'] => life.current.limits;
    this.context = {
      broker,
      limits,
      sensors: new Sensors(broker, () => limits().sensorSilenceSeconds * 1000),
      capacity: () => {
        const holding = [...this.running.values()].filter(({ intake }) => intake.waiting > 0);
        return Math.floor(limits().maxOrderedObservations / Math.max(1, holding.length));
      },
      tally: options.ledger.own,
      tell: options.tell,
      untilIdle: options.untilIdle,
    };
  }

  /** Why `/healthz` fails; null if it does not. */
  get problem(): string | null {
    const problem =
      this.brokerProblem ?? [...this.running.values()].find(({ intake }) => intake.problem)?.intake.problem;
    return problem ? `the broker is away: ${problem}` : null;
  }

  /** For a node that runs until it is idle. */
  async drained(): Promise<void> {
    await Promise.all([...this.running.values()].map(({ done }) => done));
  }

  /** The whole cluster, as far as it answers. */
  async reach(): Promise<Reach> {
    const local: Peer = {
      served: () => Promise.resolve(this.served()),
      part: (name) => this.localParts().find((part) => part.name === name),
    };
    const cutOff: Peer = { served: () => Promise.resolve(null), part: () => undefined };
    const peerOf = (node: string): Peer =>
      node === this.record.name ? local : this.brokerProblem === null ? remotePeer(this.broker, node) : cutOff;
    const states = await survey(this.table, peerOf);
    const mayBeStale =
      this.brokerProblem === null && states.some(({ state }) => state === 'moving' || state === 'unowned');
    return reachOf(mayBeStale ? await survey(await this.owners.all().catch(() => this.table), peerOf) : states);
  }

  served(): Served[] {
    return [...this.running].map(([partition, { holder }]) => ({ partition, stored: holder !== null }));
  }

  async *handOver(partition: number, signal: AbortSignal): AsyncGenerator<Offer | CopyRow> {
    const folder = this.folderOf(partition);
    await this.inTurn(async () => {
      if (!this.running.has(partition))
        throw new ThreadtapError('NETWORK', `${this.self.name} cannot hand over ${folder.name} now`);
      this.moving.set(partition, Infinity);
      await this.stop(partition);
    });
    let pause = 0;
    try {
      yield { revision: (await this.owners.of(partition)).revision, stored: folder.exists };
      if (folder.exists) yield* copyOut(folder, signal);
      pause = OFFER_MS;
    } finally {
      this.moving.set(partition, performance.now() + pause);
    }
  }

  async take(partition: number, withoutData: boolean, signal: AbortSignal): Promise<void> {
    const folder = this.folderOf(partition);
    const { claim, revision } = await this.owners.of(partition);
    if (claim?.node === this.record.name) return;
    if (this.moving.get(partition) === Infinity)
      throw new ThreadtapError('NETWORK', `${folder.name} is being moved already`);
    const copiedFrom = claim === null || withoutData ? null : claim.node;
    this.moving.set(partition, Infinity);
    try {
      const offered =
        copiedFrom === null ? revision : await copyIn(remoteNode(this.broker, copiedFrom), partition, folder, signal);
      if ((await this.owners.write(partition, { node: this.record.name, copiedFrom }, offered)) === null) {
        throw new ThreadtapError('NETWORK', `${folder.name} changed hands during the move; try again`);
      }
    } finally {
      // This puts the copy in place or throws it away, as the table says.
      this.moving.delete(partition);
      await this.inTurn(() => this.reconcile());
    }
  }

  private localParts(): Part[] {
    return [...this.running.values()].flatMap(({ holder }) => holder?.part ?? []);
  }

  private folderOf(partition: number): PartitionFolder {
    if (partition >= this.record.partitions)
      throw new ThreadtapError('USAGE', `the partitions are 0 to ${this.record.partitions - 1}`);
    return new PartitionFolder(this.options.shelf.dir, partition);
  }

  private inTurn(work: () => Promise<void>): Promise<void> {
    const done = this.turn.then(() => (this.closed ? undefined : work()));
    this.turn = done.catch(() => undefined);
    return done;
  }

  private keepReconciling(): void {
    if (this.closed) return;
    this.timer = setTimeout(
      () => void this.inTurn(() => this.reconcile()).then(() => this.keepReconciling(), this.fail),
      RECONCILE_MS,
    );
  }

  private async reconcile(): Promise<void> {
    const { log } = this.life;
    try {
      // What was moving when the table was read may have changed hands since.
      const copying = [...this.moving].filter(([, until]) => until === Infinity).map(([partition]) => partition);
      this.table = await this.owners.all();
      const settled = [...this.table.keys()].filter(
        (partition) => !copying.includes(partition) && this.moving.get(partition) !== Infinity,
      );
      const outcomes = await Promise.allSettled(settled.map((partition) => this.follow(partition)));
      for (const outcome of outcomes) if (outcome.status === 'rejected') throw outcome.reason;
      if (this.brokerProblem !== null) log.info({}, 'the broker is back');
      this.brokerProblem = null;
    } catch (error) {
      if (error instanceof ThreadtapError) throw error;
      if (this.brokerProblem === null) log.warn({ cause: messageOf(error) }, 'the broker is away');
      this.brokerProblem = messageOf(error);
    }
    this.takeStock();
  }

  private async follow(partition: number): Promise<void> {
    const { name, owned } = this.record;
    const { claim, revision } = this.table[partition]!;
    const folder = this.folderOf(partition);
    if (claim === null ? !this.options.wanted.includes(partition) && !owned.includes(partition) : claim.node !== name) {
      await this.stop(partition);
      folder.removeIncoming();
      if (!owned.includes(partition) || !folder.exists) return;
      if (claim?.copiedFrom === name) folder.remove();
      else
        this.life.log.warn(
          { folder: folder.path, owner: claim?.node },
          'another node took this partition without its data, which stays here unused',
        );
      return;
    }
    if ((claim !== null && this.running.has(partition)) || performance.now() < (this.moving.get(partition) ?? 0))
      return;
    const renewed = claim ?? { node: name, copiedFrom: null };
    const written = await this.owners.write(partition, renewed, revision);
    if (written === null) return;
    this.table[partition] = { claim: renewed, revision: written };
    if (this.running.has(partition)) return;
    folder.promoteIncoming();
    const running = await RunningPartition.start(partition, this.options.shelf, this.context);
    running.done.catch(this.fail);
    this.running.set(partition, running);
  }

  private takeStock(): void {
    const { own } = this.options.ledger;
    const { name } = this.record;
    const backlogs = [...this.running.values()].map(({ intake }) => intake.backlog);
    own.set(
      'stream_pending_messages',
      backlogs.reduce((sum, { messages }) => sum + messages, 0),
    );
    own.set('stream_lag_seconds', Math.max(0, ...backlogs.map(({ seconds }) => seconds)));
    own.set('owned_partitions', this.running.size);
    own.set('unowned_partitions', this.table.filter(({ claim }) => claim === null).length);
    own.set('broker_down', Number(this.problem !== null));
    if (this.brokerProblem !== null) return;
    const owned = [...this.table.keys()].filter((partition) => this.table[partition]!.claim?.node === name);
    if (isDeepStrictEqual(owned, this.record.owned)) return;
    this.record = { ...this.record, owned };
    writeNodeRecord(this.options.shelf.dir, this.record);
    this.life.log.info({ node: name, partitions: partitionList(owned) }, 'owning partitions');
  }

  private async stop(partition: number): Promise<void> {
    const running = this.running.get(partition);
    this.running.delete(partition);
    await running?.stop();
  }

  private async close(): Promise<void> {
    this.closed = true;
    clearTimeout(this.timer);
    await this.turn;
    await Promise.all([...this.running.keys()].map((partition) => this.stop(partition)));
    if (this.record.borrows)
      await Promise.allSettled(this.record.owned.map((partition) => this.owners.giveUp(partition)));
  }
}
