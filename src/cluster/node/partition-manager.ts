import { isDeepStrictEqual } from 'node:util';
import pLimit from 'p-limit';
import { messageOf, ThreadtapError } from '../../core/errors.js';
import type { Log } from '../../core/log.js';
import { type Broker, isBrokerFull } from '../broker.js';
import { type NodeRecord, writeNodeRecord } from '../folder.js';
import type { ConsumerContext } from '../stream-consumer.js';
import type { Owners, Ownership } from '../owners.js';
import { partitionList } from '../partitions.js';
import type { ArchiveManager } from '../../service/archive-manager.js';
import type { Identity } from './identity.js';
import { PartitionFolder, RunningPartition } from './partition.js';

const RECONCILE_MS = 1000;

export interface PartitionManagerOptions extends Identity {
  readonly broker: Broker;
  readonly owners: Owners;
  readonly archiveManager: ArchiveManager;
  readonly consumer: ConsumerContext;
  readonly log: Log;
}

/**
 * The partitions that a node stores. The table of owners decides, and this class keeps following it.
 * It starts on a partition only after writing the claim anew, which voids any offer that the node made before.
 */
export class PartitionManager {
  /** Rejects when the node cannot go on. */
  readonly failed: Promise<never>;
  readonly running = new Map<number, RunningPartition>();
  /** Partitions that are being copied out or in, and until when they are left alone. */
  readonly moving = new Map<number, number>();
  /** The revision at which each incoming copy was claimed. A claim that timed out may yet land, so the copy stays until the table has moved on. */
  readonly claimedAt = new Map<number, number>();
  table: Ownership[] = [];
  private brokerProblem: string | null = null;
  private record: NodeRecord;
  private fail!: (error: unknown) => void;
  private readonly lock = pLimit(1);
  /** Running partitions whose claim a full broker has refused to renew. */
  private readonly unrenewed = new Set<number>();
  private timer: NodeJS.Timeout | undefined;
  private started = false;
  private closed = false;

  constructor(private readonly options: PartitionManagerOptions) {
    this.record = options.record;
    this.failed = new Promise((_resolve, reject) => (this.fail = reject));
    this.failed.catch(() => undefined);
  }

  get name(): string {
    return this.record.name;
  }

  get owners(): Owners {
    return this.options.owners;
  }

  /** Whether the table could not be read or written at the last try. */
  get cutOff(): boolean {
    return this.brokerProblem !== null;
  }

  /** Why the broker cannot be used; null if it can. */
  get problem(): string | null {
    return (
      this.brokerProblem ??
      [...this.running.values()].find(({ consumer }) => consumer.problem)?.consumer.problem ??
      null
    );
  }

  async start(): Promise<void> {
    await this.inTurn(() => this.reconcile());
    if (this.cutOff) throw new ThreadtapError('NETWORK', `cannot claim partitions: ${this.brokerProblem}`);
    this.started = true;
    this.keepReconciling();
  }

  folderOf(partition: number): PartitionFolder {
    if (partition >= this.record.partitions)
      throw new ThreadtapError('USAGE', `the partitions are 0 to ${this.record.partitions - 1}`);
    return new PartitionFolder(this.options.archiveManager.dir, partition);
  }

  /** `running` and `moving` change only under this lock, so that nothing acts on a table that was read earlier. */
  inTurn(work: () => void | Promise<void>): Promise<void> {
    return this.lock(() => {
      if (this.closed) throw new ThreadtapError('NETWORK', `node ${this.name} is stopping`);
      return work();
    });
  }

  /** Call it only through `inTurn`. */
  async reconcile(): Promise<void> {
    const { broker, log } = this.options;
    try {
      if (this.cutOff) {
        // The broker may have come back without its data.
        await broker.findStream();
        await this.owners.reopen();
      }
      this.table = await this.owners.all();
      const settled = [...this.table.keys()].filter((partition) => this.moving.get(partition) !== Infinity);
      const outcomes = await Promise.allSettled(settled.map((partition) => this.follow(partition)));
      for (const outcome of outcomes) if (outcome.status === 'rejected') throw outcome.reason;
      if (this.cutOff) log.info({}, 'the broker is back');
      this.brokerProblem = null;
      this.noteOwned();
    } catch (error) {
      if (error instanceof ThreadtapError) throw error;
      if (!this.cutOff) log.warn({ cause: messageOf(error) }, 'the broker is away');
      this.brokerProblem = messageOf(error);
    }
    this.setLevels();
  }

  /** Call it only through `inTurn`. */
  async stop(partition: number): Promise<void> {
    const running = this.running.get(partition);
    this.running.delete(partition);
    await running?.stop();
  }

  async close(): Promise<void> {
    this.closed = true;
    clearTimeout(this.timer);
    await this.lock(() => undefined);
    try {
      await Promise.all([...this.running.keys()].map((partition) => this.stop(partition)));
    } finally {
      if (this.record.borrows) await this.giveBack();
    }
  }

  private async giveBack(): Promise<void> {
    const outcomes = await Promise.allSettled(
      this.claimed().map((partition) => this.owners.giveUp(partition, this.table[partition]!.revision)),
    );
    if (outcomes.some(({ status }) => status === 'rejected'))
      this.options.log.warn({}, 'the partitions could not be given back: run this again, with the same folder');
  }

  private claimed(): number[] {
    return [...this.table.keys()].filter((partition) => this.table[partition]!.claim?.node === this.name);
  }

  private keepReconciling(): void {
    if (this.closed) return;
    this.timer = setTimeout(
      () => void this.inTurn(() => this.reconcile()).then(() => this.keepReconciling(), this.fail),
      RECONCILE_MS,
    );
  }

  /** If a claim vanishes under a running node, the broker has lost its data, and the partition's own node will claim it again. */
  private isDue(partition: number, { claim, revision }: Ownership): boolean {
    if (claim !== null) return claim.node === this.name;
    const isFree = !this.started || revision > 0;
    return this.record.owned.includes(partition) || (isFree && this.options.wanted.includes(partition));
  }

  private async follow(partition: number): Promise<void> {
    const ownership = this.table[partition]!;
    if (!this.isDue(partition, ownership)) return this.letGo(partition, ownership);
    const { claim, revision } = ownership;
    const isSettled = claim !== null && this.running.has(partition) && !this.unrenewed.has(partition);
    if (isSettled || performance.now() < (this.moving.get(partition) ?? 0)) return;
    const renewed = claim ?? { node: this.name, copiedFrom: null };
    const written = await this.owners.write(partition, renewed, revision).catch((error: unknown) => {
      // Only this node can drain the partition and so make room. A full broker refuses a rival's claim too.
      if (claim !== null && isBrokerFull(error)) return revision;
      throw error;
    });
    if (written === null) return;
    if (written === revision) this.unrenewed.add(partition);
    else this.unrenewed.delete(partition);
    this.table[partition] = { claim: renewed, revision: written };
    if (this.running.has(partition)) return;
    if (renewed.copiedFrom !== null) this.folderOf(partition).promoteIncoming();
    const running = await RunningPartition.start(partition, this.options.archiveManager, this.options.consumer);
    running.done.catch(this.fail);
    this.running.set(partition, running);
  }

  private async letGo(partition: number, { claim, revision }: Ownership): Promise<void> {
    const folder = this.folderOf(partition);
    await this.stop(partition);
    if (revision !== this.claimedAt.get(partition)) folder.removeIncoming();
    if (!this.record.owned.includes(partition) || !folder.exists) return;
    if (claim?.copiedFrom === this.name) return folder.remove();
    this.options.log.warn(
      { folder: folder.path, owner: claim?.node },
      'another node took this partition without its data, which stays here unused',
    );
  }

  private noteOwned(): void {
    const owned = this.claimed();
    if (isDeepStrictEqual(owned, this.record.owned)) return;
    this.record = { ...this.record, owned };
    writeNodeRecord(this.options.archiveManager.dir, this.record);
    this.options.log.info({ node: this.name, partitions: partitionList(owned) }, 'owning partitions');
  }

  private setLevels(): void {
    const { counters } = this.options.consumer;
    const backlogs = [...this.running.values()].map(({ consumer }) => consumer.backlog);
    const messages = backlogs.reduce((sum, backlog) => sum + backlog.messages, 0);
    counters.set('stream_pending_messages', messages);
    counters.set('stream_lag_seconds', Math.max(0, ...backlogs.map(({ seconds }) => seconds)));
    counters.set('owned_partitions', this.running.size);
    counters.set('unowned_partitions', this.table.filter(({ claim }) => claim === null).length);
    counters.set('broker_down', Number(this.problem !== null));
  }
}
