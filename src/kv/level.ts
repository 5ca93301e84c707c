import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { Level } from 'level';
import { codeOf, messageOf, ThreadtapError } from '../core/errors.js';
import { addChecksum, checkedValue } from './checksum.js';
import type { Entry, Range, TableSpec } from './table.js';

export type BatchOperation = { type: 'put'; key: string; value: Buffer } | { type: 'del'; key: string };
export type LevelSnapshot = ReturnType<Level['snapshot']>;

/** `level` types only what browsers have too. */
type NodeLevel = Level<string, Buffer> & {
  compactRange(start: string, end: string): Promise<void>;
  getProperty(name: string): string;
};

/** `level` copies a batch's enumerable options into each of its changes, which makes a write five times as slow. */
const SYNC = Object.defineProperty({}, 'sync', { value: true });
/** Each file that the buffer becomes spans all tables, so merging it rewrites a whole level. Fewer files halve that work. */
const WRITE_BUFFER_BYTES = 16 * 2 ** 20;
const BATCH_ENTRIES = 500;
const BATCH_BYTES = 256 * 2 ** 10;

export function put(key: string, value: Buffer | string): BatchOperation {
  return { type: 'put', key, value: addChecksum(key, value) };
}

export function compareKeys(a: string, b: string): number {
  return Buffer.compare(Buffer.from(a), Buffer.from(b));
}

/** The operator's version of an error from LevelDB or the file system. */
export function storageError(error: unknown, doing: 'open' | 'read' | 'write to', dir: string): ThreadtapError {
  if (error instanceof ThreadtapError) return error;
  const cause = error instanceof Error && error.cause !== undefined ? error.cause : error;
  const code = codeOf(cause) ?? '';
  if (code === 'LEVEL_LOCKED')
    return new ThreadtapError('ARCHIVE_LOCKED', `the archive in ${dir} is held by another process`, { cause });
  if (code.endsWith('_NOT_OPEN')) {
    const message = `the archive in ${dir} was closed, or rewritten by an erasure, while in use: try again`;
    return new ThreadtapError('LIMIT', message, { cause });
  }
  const message = messageOf(cause);
  const damaged = doing === 'read' || /Corruption|does not exist|No such file/.test(message);
  const advice = /space|quota|too large/i.test(message)
    ? '. Free some space and run again: what is stored is intact'
    : '';
  return new ThreadtapError(
    damaged ? 'ARCHIVE_DAMAGED' : 'ARCHIVE_WRITE',
    `cannot ${doing} the archive in ${dir}: ${message}${advice}`,
    { cause },
  );
}

/** One LevelDB folder, with a count of the reads that are under way in it. */
export class Generation {
  readers = 0;

  private constructor(
    readonly db: NodeLevel,
    private readonly dir: string,
    readonly path: string,
    /** Format 1 has none. */
    private readonly hasChecksums: boolean,
  ) {}

  /** `dir` is the archive's name in errors. */
  static async open(dir: string, path: string, { create = false, hasChecksums = true } = {}): Promise<Generation> {
    const db = new Level<string, Buffer>(path, {
      createIfMissing: create,
      valueEncoding: 'buffer',
      writeBufferSize: WRITE_BUFFER_BYTES,
    }) as NodeLevel;
    await db.open();
    return new Generation(db, dir, path, hasChecksums);
  }

  get(key: string, snapshot?: LevelSnapshot): Buffer | undefined {
    let stored;
    try {
      stored = snapshot ? this.db.getSync(key, { snapshot }) : this.db.getSync(key);
    } catch (error) {
      throw storageError(error, 'read', this.dir);
    }
    return stored && this.checked(key, stored);
  }

  decode<Value>({ prefix, codec }: TableSpec<Value>, bytes: Buffer): Value {
    try {
      return codec.decode(bytes);
    } catch {
      // The parser's own message would quote the record.
      throw this.damaged(prefix);
    }
  }

  /** In the array form, because the memory of a chained batch is freed only by the garbage collector. */
  write(changes: BatchOperation[], sync = false): Promise<void> {
    return this.db.batch(changes, sync ? SYNC : {});
  }

  /** The entries of the table under `table`, as they are when the first batch is asked for. */
  async *scan(table: string, range: Range, snapshot?: LevelSnapshot): AsyncGenerator<Entry<Buffer>[]> {
    for await (const entries of this.scanStored(table, range, snapshot)) {
      for (const entry of entries) {
        entry[1] = this.checked(entry[0], entry[1]);
        entry[0] = entry[0].slice(table.length);
      }
      yield entries;
    }
  }

  /** The same with whole keys, and values that end with their checksums, unchecked. */
  async *scanStored(table: string, range: Range, snapshot?: LevelSnapshot): AsyncGenerator<Entry<Buffer>[]> {
    this.readers += 1;
    let iterator;
    try {
      const options = { ...bounds(table, range), snapshot, highWaterMarkBytes: BATCH_BYTES };
      iterator = this.db.iterator(options);
      // Many scans stop after a page of rows, so batches start small.
      for (let size = 64; ; size = Math.min(size * 2, BATCH_ENTRIES)) {
        const entries = await iterator.nextv(size);
        if (entries.length === 0) return;
        yield entries;
      }
    } catch (error) {
      throw storageError(error, 'read', this.dir);
    } finally {
      this.readers -= 1;
      await iterator?.close();
    }
  }

  /** Names each table file in use that fails its own checksums. */
  async *damagedFiles(): AsyncGenerator<string> {
    const { isSoundTable } = await import('./table-file.js');
    for (const [, number] of this.db.getProperty('leveldb.sstables').matchAll(/^ (\d+):\d+\[/gm)) {
      const name = `${number!.padStart(6, '0')}.ldb`;
      try {
        if (!isSoundTable(await readFile(join(this.path, name)))) yield `the file ${name} was found damaged`;
      } catch (error) {
        // A compaction may have replaced it since it was listed.
        if (codeOf(error) !== 'ENOENT') yield `the file ${name} cannot be read: ${messageOf(error)}`;
      }
    }
  }

  /** Turns the log into a synced table file, which LevelDB does before compacting any range, even one with no keys. */
  flush(): Promise<void> {
    return this.db.compactRange('~', '~');
  }

  private checked(key: string, stored: Buffer): Buffer {
    const value = this.hasChecksums ? checkedValue(key, stored) : stored;
    if (value === null) throw this.damaged(key);
    return value;
  }

  private damaged(key: string): ThreadtapError {
    const cause = `an entry of table ${JSON.stringify(key.slice(0, 2))} is damaged. "threadtap verify" tells more`;
    return storageError(new Error(cause), 'read', this.dir);
  }
}

type Bounds = { gt?: string; gte?: string; lt?: string; lte?: string; reverse: boolean; limit: number };

/** One lower and one upper bound: given two, LevelDB's binding ignores one. */
function bounds(table: string, { prefix = '', gt, gte, lt, lte, reverse = false, limit = Infinity }: Range): Bounds {
  const result: Bounds = { reverse, limit };
  const start = gte !== undefined && compareKeys(gte, prefix) > 0 ? gte : prefix;
  if (gt !== undefined && compareKeys(gt, start) >= 0) result.gt = table + gt;
  else result.gte = table + start;
  const beyond = successor(table + prefix);
  const end = lt !== undefined && compareKeys(table + lt, beyond) < 0 ? table + lt : beyond;
  if (lte !== undefined && compareKeys(table + lte, end) < 0) result.lte = table + lte;
  else result.lt = end;
  return result;
}

/** The first key after all that start with `prefix`. */
function successor(prefix: string): string {
  const points = Array.from(prefix, (char) => char.codePointAt(0)!);
  while (points.at(-1) === 0x10ffff) points.pop();
  const last = points.pop() ?? 0x10fffe;
  return String.fromCodePoint(...points, last === 0xd7ff ? 0xe000 : last + 1);
}
