import { existsSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { StreamConsumer, type ConsumerContext } from '../stream-consumer.js';
import { partitionName } from '../partitions.js';
import type { ArchiveService } from '../../service/archive-service.js';
import { storageError } from '../../kv/level.js';
import type { ArchiveManager } from '../../service/archive-manager.js';

/** One partition's place in a node's folder. */
export class PartitionFolder {
  readonly name: string;
  readonly path: string;
  /** Where a copy from another node lies until the partition is ours. */
  readonly incoming: string;

  constructor(dir: string, partition: number) {
    this.name = partitionName(partition);
    this.path = join(dir, this.name);
    this.incoming = join(dir, `incoming-${partition}`);
  }

  get exists(): boolean {
    return existsSync(this.path);
  }

  promoteIncoming(): void {
    if (!existsSync(this.incoming)) return;
    this.change(() => renameSync(this.incoming, this.path));
  }

  removeIncoming(): void {
    this.change(() => rmSync(this.incoming, { recursive: true, force: true }));
  }

  remove(): void {
    this.change(() => rmSync(this.path, { recursive: true, force: true }));
  }

  private change(work: () => void): void {
    try {
      work();
    } catch (error) {
      throw storageError(error, 'write to', this.path);
    }
  }
}

/** A partition that this node is storing. */
export class RunningPartition {
  readonly consumer: StreamConsumer;
  /** Settles when the consumer ends: told to, drained, or failed. */
  readonly done: Promise<void>;
  private readonly stopping = new AbortController();

  static async start(
    partition: number,
    archiveManager: ArchiveManager,
    context: ConsumerContext,
  ): Promise<RunningPartition> {
    const folder = new PartitionFolder(archiveManager.dir, partition);
    return new RunningPartition(
      partition,
      archiveManager,
      context,
      folder.exists ? await archiveManager.open(folder.name, true) : null,
    );
  }

  private constructor(
    partition: number,
    private readonly archiveManager: ArchiveManager,
    context: ConsumerContext,
    public service: ArchiveService | null,
  ) {
    const create = async (): Promise<ArchiveService> =>
      (this.service ??= await archiveManager.open(partitionName(partition), true));
    this.consumer = new StreamConsumer(partition, { service: () => this.service, create }, context);
    this.done = this.consumer.run(this.stopping.signal);
  }

  async stop(): Promise<void> {
    this.stopping.abort();
    await this.done.catch(() => undefined);
    if (this.service !== null) await this.archiveManager.close(this.service);
  }
}
