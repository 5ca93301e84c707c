import { setTimeout as sleep } from 'node:timers/promises';
import { ThreadtapError } from '../core/errors.js';
import {
  folderBytes,
  generationPath,
  prepareFolder,
  readMarker,
  removeDiagnostics,
  removeOtherGenerations,
  writeMarker,
} from './folder.js';
import { type Change, Generation, storageError } from './level.js';
import type { KvLimits } from './limits.js';
import { OverlayTable } from './overlay.js';
import { Snapshot } from './snapshot.js';
import type { Entry, Table, TableSpec, Tables } from './table.js';

/** An archive up to this size is compacted on closing, which takes milliseconds and drops its overwritten records. */
const SMALL_BYTES = 2 * 2 ** 20;
/** So is one up to this size if most of it was written since it was opened. */
const FRESH_BYTES = 16 * 2 ** 20;
/** A copy takes its turn with the commits after about this many entries. */
const COPY_ENTRIES = 2000;

/** LevelDB under write-back tables. It knows nothing of forums. */
export class Database<Limits extends KvLimits = KvLimits> implements Tables {
  private readonly tables = new Map<string, OverlayTable<unknown>>();
  /** Writes go to LevelDB one at a time, in the order in which they were cut. */
  private queue: Promise<unknown> = Promise.resolve();
  /** After one batch is lost no later one may be written, since it would rest on the lost one. */
  private failure: ThreadtapError | null = null;
  /** The copy that a rewrite is filling, which gets every batch too. */
  private successor: { generation: Generation; failure: unknown } | null = null;
  private writtenBytes = 0;

  private constructor(
    readonly dir: string,
    public current: Generation,
    private number: number,
    public limits: Limits,
  ) {}

  static async open<Limits extends KvLimits>(dir: string, create: boolean, limits: Limits): Promise<Database<Limits>> {
    let opened: Generation | undefined;
    try {
      const marked = await readMarker(dir);
      if (marked === null && !create)
        throw new ThreadtapError('NOT_FOUND', `there is no archive in ${dir}: "replay" or "run" makes one`);
      if (marked === null) await prepareFolder(dir);
      const number = marked ?? 1;
      opened = await Generation.open(dir, generationPath(dir, number), marked === null);
      // An erasure in another process may have moved on between the reading of the marker and the lock.
      if (((await readMarker(dir)) ?? 1) !== number)
        throw new ThreadtapError('ARCHIVE_LOCKED', `the archive in ${dir} is held by another process`);
      if (marked === null) await writeMarker(dir, number);
      await removeOtherGenerations(dir, number);
      return new Database(dir, opened, number, limits);
    } catch (error) {
      await opened?.db.close();
      throw storageError(error, 'open', dir);
    }
  }

  table<Value>(spec: TableSpec<Value>): Table<Value> {
    let table = this.tables.get(spec.prefix);
    if (!table) this.tables.set(spec.prefix, (table = new OverlayTable<unknown>(spec, this)));
    // A prefix belongs to one spec.
    return table as Table<Value>;
  }

  get changes(): number {
    let sum = 0;
    for (const table of this.tables.values()) sum += table.changes;
    return sum;
  }

  /** Whether anything has changed since it was opened. */
  get touched(): boolean {
    return this.writtenBytes > 0 || this.changes > 0;
  }

  /** Cuts a batch now. Resolves, with whether it held anything, when it and all before it are written. */
  commit(sync: boolean): Promise<boolean> {
    const batch: Change[] = [];
    const settles = Array.from(this.tables.values(), (table) => table.cut(batch));
    // An empty batch never reaches LevelDB, so it would leave earlier ones unsynced.
    if (sync && batch.length === 0) batch.push({ type: 'del', key: '' });
    return this.inTurn(async () => {
      if (this.failure) throw this.failure;
      if (batch.length === 0) return false;
      try {
        await this.current.write(batch, sync);
      } catch (error) {
        throw (this.failure = storageError(error, 'write to', this.dir));
      }
      for (const change of batch)
        this.writtenBytes += change.key.length + (change.type === 'put' ? change.value.length : 0);
      const { successor } = this;
      await successor?.generation.write(batch, false).catch((error: unknown) => (successor.failure ??= error));
      for (const settle of settles) settle();
      return true;
    });
  }

  /** Holds all the batches cut so far, and no later one. */
  snapshot(): Promise<Snapshot> {
    return this.inTurn(() => Promise.resolve(new Snapshot(this.current)));
  }

  /**
   * Moves the live entries to a new LevelDB and removes the old one, while commits go on. Compaction would not do:
   * it leaves files of the deepest level alone, and keys stay in MANIFEST and LOG as the bounds of files.
   */
  async rewrite(): Promise<void> {
    const number = this.number + 1;
    const before = this.current;
    let generation: Generation | undefined;
    try {
      const copy = (generation = await Generation.open(this.dir, generationPath(this.dir, number), true));
      const successor = (this.successor = { generation, failure: null });
      for (let after: string | null = ''; after !== null;) {
        const gt: string = after;
        after = await this.inTurn(() => copyEntries(before.scan('', { gt, limit: COPY_ENTRIES }), copy));
      }
      await this.inTurn(async () => {
        if (successor.failure !== null) throw storageError(successor.failure, 'write to', this.dir);
        await flush(copy);
        await writeMarker(this.dir, number);
        [this.current, this.number, this.successor] = [copy, number, null];
      });
      const deadline = Date.now() + this.limits.eraseWaitSeconds * 1000;
      while (before.readers > 0 && Date.now() < deadline) await sleep(20);
    } catch (error) {
      throw storageError(error, 'write to', this.dir);
    } finally {
      this.successor = null;
      await (this.current === before ? generation : before)?.db.close();
      await removeOtherGenerations(this.dir, this.number);
    }
  }

  size(): Promise<number> {
    return folderBytes(generationPath(this.dir, this.number));
  }

  async close(): Promise<void> {
    await this.queue;
    const worthCompacting = Math.min(Math.max(SMALL_BYTES, this.writtenBytes * 2), FRESH_BYTES);
    if (this.writtenBytes > 0 && !this.failure && (await this.size()) < worthCompacting) {
      // LevelDB rewrites a file only when a newer one overlaps it, so the log becomes a file first and is then spanned.
      await flush(this.current);
      const ends: Change[] = ['', '~'].map((key) => ({ type: 'del', key }));
      await this.current.write(ends, false).then(
        () => this.current.db.compactRange('', '~'),
        () => undefined,
      );
    }
    if (!this.failure) await removeDiagnostics(generationPath(this.dir, this.number));
    await this.current.db.close();
  }

  private inTurn<Result>(work: () => Promise<Result>): Promise<Result> {
    const result = this.queue.then(work);
    this.queue = result.catch(() => undefined);
    return result;
  }
}

/** Returns the last key copied, or null when there was none. */
export async function copyEntries(batches: AsyncIterable<Entry<Buffer>[]>, to: Generation): Promise<string | null> {
  let last = null;
  for await (const batch of batches) {
    await to.write(
      batch.map(([key, value]) => ({ type: 'put', key, value })),
      false,
    );
    last = batch.at(-1)![0];
  }
  return last;
}

/** Turns LevelDB's log into a synced table file, which it does before compacting any range, even one with no keys. */
export function flush(generation: Generation): Promise<void> {
  return generation.db.compactRange('~', '~');
}
