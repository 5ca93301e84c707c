import { existsSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { Intake, type IntakeContext } from '../stream-consumer.js';
import { partitionName } from '../partitions.js';
import type { Holder } from '../../service/archive-service.js';
import { storageError } from '../../kv/level.js';
import type { Shelf } from '../../service/archive-manager.js';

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
  readonly intake: Intake;
  /** Settles when the intake ends: told to, drained, or failed. */
  readonly done: Promise<void>;
  private readonly stopping = new AbortController();

  static async start(partition: number, shelf: Shelf, context: IntakeContext): Promise<RunningPartition> {
    const folder = new PartitionFolder(shelf.dir, partition);
    return new RunningPartition(partition, shelf, context, folder.exists ? await shelf.open(folder.name, true) : null);
  }

  private constructor(
    partition: number,
    private readonly shelf: Shelf,
    context: IntakeContext,
    public holder: Holder | null,
  ) {
    const create = async (): Promise<Holder> => (this.holder ??= await shelf.open(partitionName(partition), true));
    this.intake = new Intake(partition, { holder: () => this.holder, create }, context);
    this.done = this.intake.run(this.stopping.signal);
  }

  async stop(): Promise<void> {
    this.stopping.abort();
    await this.done.catch(() => undefined);
    if (this.holder !== null) await this.shelf.close(this.holder);
  }
}
