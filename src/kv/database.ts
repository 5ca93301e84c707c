import { setTimeout as sleep } from 'node:timers/promises';
import pLimit from 'p-limit';
import { ThreadtapError } from '../core/errors.js';
import type { Log } from '../core/log.js';
import { CommitLog } from './commit-log.js';
import {
  folderBytes,
  FORMAT,
  freeBytes,
  generationPath,
  type Marker,
  prepareFolder,
  readMarker,
  removeDiagnostics,
  removeOtherGenerations,
  roomForCopy,
  writeMarker,
} from './folder.js';
import { type BatchOperation, Generation, storageError } from './level.js';
import type { KvLimits } from './limits.js';
import { OverlayTable } from './overlay.js';
import { scratchCopy } from './scratch.js';
import { Snapshot } from './snapshot.js';
import type { Table, TableSpec, Tables } from './table.js';
import { type Upgrade, upgradeTables } from './upgrade.js';

/** An archive up to this size is compacted on closing, which takes milliseconds and drops its overwritten records. */
const SMALL_BYTES = 2 * 2 ** 20;
/** So is one up to this size if most of it was written since it was opened. */
const FRESH_BYTES = 16 * 2 ** 20;
/** A copy takes its turn with the commits after about this many entries. */
const COPY_ENTRIES = 2000;

export interface DatabaseOptions {
  /** The caller stores nothing that must last, so a full or read-only disk does not stop it. */
  readonly readOnly?: boolean;
  readonly upgrade?: Upgrade;
  /** Hears of an upgrade, and of what the archive has lost. */
  readonly log?: Log;
}

const megabytes = (bytes: number): string => `${(bytes / 1e6).toFixed(1)} MB`;

async function requireRoom({ path }: Generation, dir: string, purpose: string): Promise<void> {
  const [needed, free] = [roomForCopy(await folderBytes(path)), await freeBytes(path)];
  if (free >= needed) return;
  throw new ThreadtapError(
    'ARCHIVE_WRITE',
    `${purpose} copies the archive in ${dir}, which takes ${megabytes(needed)}, and the disk has ${megabytes(free)} free. Free some space and run again: what is stored is intact`,
  );
}

/** LevelDB under write-back tables. It knows nothing of forums. */
export class Database<Limits extends KvLimits = KvLimits> implements Tables {
  private readonly tables = new Map<string, OverlayTable<unknown>>();
  /** Writes go to LevelDB one at a time, in the order in which they were cut. */
  private readonly inTurn = pLimit(1);
  /** After one batch is lost no later one may be written, since it would rest on the lost one. */
  private failure: ThreadtapError | null = null;
  /** The copy that a rewrite is filling, which gets every batch too. */
  private successor: { generation: Generation; failure: unknown } | null = null;
  private writtenBytes = 0;
  private removeScratch: (() => void) | undefined;

  private constructor(
    readonly dir: string,
    /** Where the files are: `dir`, or a scratch folder that stands in for it. */
    private readonly folder: string,
    public current: Generation,
    private number: number,
    private commits: CommitLog,
    public limits: Limits,
  ) {}

  static async open<Limits extends KvLimits>(
    dir: string,
    create: boolean,
    limits: Limits,
    options: DatabaseOptions = {},
  ): Promise<Database<Limits>> {
    const marker = await readMarker(dir);
    if (marker === null && !create)
      throw new ThreadtapError('NOT_FOUND', `there is no archive in ${dir}: "replay" or "run" makes one`);
    const database = await Database.openIn(dir, dir, marker, limits, options).catch(async (error: ThreadtapError) => {
      if (!options.readOnly || marker === null || error.code !== 'ARCHIVE_WRITE') throw error;
      const scratch = await scratchCopy(dir, marker).catch(() => Promise.reject(error));
      const copy = await Database.openIn(dir, scratch.path, marker, limits, { upgrade: options.upgrade });
      copy.removeScratch = scratch.remove;
      return copy;
    });
    for (const loss of database.commits.losses) options.log?.warn({}, `the archive in ${dir} is damaged: ${loss}`);
    return database;
  }

  private static async openIn<Limits extends KvLimits>(
    dir: string,
    folder: string,
    marker: Marker | null,
    limits: Limits,
    { upgrade, log }: DatabaseOptions,
  ): Promise<Database<Limits>> {
    const { format, generation: number } = marker ?? { format: FORMAT, generation: 1 };
    const opened: Generation[] = [];
    const open = async (at: number, options: Parameters<typeof Generation.open>[2]): Promise<Generation> => {
      opened.push(await Generation.open(dir, generationPath(folder, at), options));
      return opened.at(-1)!;
    };
    try {
      if (marker === null) await prepareFolder(folder);
      const found = await open(number, { create: marker === null, hasChecksums: format === FORMAT });
      // An erasure in another process may have moved on between the reading of the marker and the lock.
      if (((await readMarker(folder))?.generation ?? 1) !== number)
        throw new ThreadtapError('ARCHIVE_LOCKED', `the archive in ${dir} is held by another process`);
      if (marker === null) await writeMarker(folder, { format, generation: number });
      await removeOtherGenerations(folder, number);
      if (format === FORMAT) return new Database(dir, folder, found, number, await CommitLog.load(found), limits);

      await requireRoom(found, dir, `the upgrade to format ${FORMAT}`);
      log?.warn({}, `upgrading the archive in ${dir} from format ${format} to format ${FORMAT}`);
      const copy = await open(number + 1, { create: true });
      const database = new Database(dir, folder, copy, number + 1, await CommitLog.load(copy), limits);
      await upgradeTables(found, copy, database, upgrade);
      await copy.flush();
      database.commits = await CommitLog.load(copy);
      await writeMarker(folder, { format: FORMAT, generation: number + 1 });
      await found.db.close();
      await removeOtherGenerations(folder, number + 1);
      return database;
    } catch (error) {
      await Promise.all(opened.map(({ db }) => db.close()));
      // The half-made copy of a failed upgrade may be what filled the disk.
      if (opened.length > 1) await removeOtherGenerations(folder, (await readMarker(folder))!.generation);
      throw storageError(error, 'open', dir);
    }
  }

  table<Value>(spec: TableSpec<Value>): Table<Value> {
    let table = this.tables.get(spec.prefix);
    if (!table)
      this.tables.set(spec.prefix, (table = new OverlayTable<unknown>(spec, this, this.limits.tableCacheBytes)));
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

  /** Cuts a batch now. Resolves, with whether it held anything, when it and all before it are synced to disk. */
  commit(): Promise<boolean> {
    const batch: BatchOperation[] = [];
    const settles = Array.from(this.tables.values(), (table) => table.cut(batch));
    return this.inTurn(async () => {
      if (this.failure) throw this.failure;
      if (batch.length === 0) return false;
      this.commits.mark(batch);
      try {
        await this.current.write(batch, true);
        await this.commits.saveCount(this.current);
      } catch (error) {
        throw (this.failure = storageError(error, 'write to', this.dir));
      }
      for (const change of batch)
        this.writtenBytes += change.key.length + (change.type === 'put' ? change.value.length : 0);
      const { successor } = this;
      await successor?.generation.write(batch).catch((error: unknown) => (successor.failure ??= error));
      for (const settle of settles) settle();
      return true;
    });
  }

  /** Holds all the batches cut so far, and no later one. */
  snapshot(): Promise<Snapshot> {
    return this.inTurn(() => new Snapshot(this.current, this.commits.losses));
  }

  /** Refuses if the disk lacks room for `rewrite`. */
  requireRoomToRewrite(): Promise<void> {
    return requireRoom(this.current, this.dir, 'an erasure');
  }

  /**
   * Moves the live entries to a new LevelDB and removes the old one, while commits go on. Compaction would not do:
   * it leaves files of the deepest level alone, and keys stay in MANIFEST and LOG as the bounds of files.
   */
  async rewrite(): Promise<void> {
    await this.requireRoomToRewrite();
    const number = this.number + 1;
    const before = this.current;
    let generation: Generation | undefined;
    try {
      const copy = (generation = await Generation.open(this.dir, generationPath(this.folder, number), {
        create: true,
      }));
      const successor = (this.successor = { generation, failure: null });
      for (let after: string | null = ''; after !== null;) {
        const gt: string = after;
        after = await this.inTurn(() => copyEntries(before, gt, copy));
      }
      await this.inTurn(async () => {
        if (successor.failure !== null) throw storageError(successor.failure, 'write to', this.dir);
        await copy.flush();
        await this.commits.saveCount(copy);
        await writeMarker(this.folder, { format: FORMAT, generation: number });
        [this.current, this.number, this.successor] = [copy, number, null];
      });
      const deadline = Date.now() + this.limits.eraseWaitSeconds * 1000;
      while (before.readers > 0 && Date.now() < deadline) await sleep(20);
    } catch (error) {
      throw storageError(error, 'write to', this.dir);
    } finally {
      this.successor = null;
      await (this.current === before ? generation : before)?.db.close();
      await removeOtherGenerations(this.folder, this.number);
    }
  }

  size(): Promise<number> {
    return folderBytes(this.current.path);
  }

  async close(): Promise<void> {
    await this.inTurn(() => undefined);
    const worthCompacting = Math.min(Math.max(SMALL_BYTES, this.writtenBytes * 2), FRESH_BYTES);
    if (this.writtenBytes > 0 && !this.failure && (await this.size()) < worthCompacting) {
      // LevelDB rewrites a file only when a newer one overlaps it, so the log becomes a file first and is then spanned.
      await this.current.flush();
      const ends: BatchOperation[] = ['', '~'].map((key) => ({ type: 'del', key }));
      await this.current.write(ends).then(
        () => this.current.db.compactRange('', '~'),
        () => undefined,
      );
    }
    if (!this.failure && this.commits.losses.length === 0) await removeDiagnostics(this.current.path);
    await this.current.db.close();
    this.removeScratch?.();
  }
}

/** Copies the next entries with their checksums, so damage stays visible. Gives the last key, or null if none was left. */
async function copyEntries(from: Generation, after: string, to: Generation): Promise<string | null> {
  let last = null;
  for await (const batch of from.scanStored('', { gt: after, limit: COPY_ENTRIES })) {
    await to.write(batch.map(([key, value]) => ({ type: 'put', key, value })));
    last = batch.at(-1)![0];
  }
  return last;
}
