import { Level } from 'level';
import { codeOf, messageOf, ThreadtapError } from '../core/errors.js';
import type { Entry, Range, TableSpec } from './table.js';

export type Change = { type: 'put'; key: string; value: Buffer } | { type: 'del'; key: string };
export type LevelSnapshot = ReturnType<Level['snapshot']>;

/** `level` types only what browsers have too. */
type NodeLevel = Level<string, Buffer> & { compactRange(start: string, end: string): Promise<void> };

const BATCH_ENTRIES = 500;
const BATCH_BYTES = 256 * 2 ** 10;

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
  ) {}

  static async open(dir: string, path: string, createIfMissing: boolean): Promise<Generation> {
    const db = new Level<string, Buffer>(path, { createIfMissing, valueEncoding: 'buffer' }) as NodeLevel;
    await db.open();
    return new Generation(db, dir);
  }

  get(key: string, snapshot?: LevelSnapshot): Buffer | undefined {
    try {
      return snapshot ? this.db.getSync(key, { snapshot }) : this.db.getSync(key);
    } catch (error) {
      throw storageError(error, 'read', this.dir);
    }
  }

  decode<Value>({ prefix, codec }: TableSpec<Value>, bytes: Buffer): Value {
    try {
      return codec.decode(bytes);
    } catch {
      // The parser's own message would quote the record.
      throw storageError(new Error(`an entry of table ${prefix} is damaged`), 'read', this.dir);
    }
  }

  async write(changes: readonly Change[], sync: boolean): Promise<void> {
    const batch = this.db.batch();
    for (const change of changes) {
      if (change.type === 'put') batch.put(change.key, change.value);
      else batch.del(change.key);
    }
    await batch.write({ sync });
  }

  /** The entries of the table under `table`, as they are when the first batch is asked for. */
  async *scan(table: string, range: Range, snapshot?: LevelSnapshot): AsyncGenerator<Entry<Buffer>[]> {
    this.readers += 1;
    let iterator;
    try {
      const options = { ...bounds(table, range), snapshot, highWaterMarkBytes: BATCH_BYTES };
      iterator = this.db.iterator(options);
      // Many scans stop after a page of rows, so batches start small.
      for (let size = 64; ; size = Math.min(size * 2, BATCH_ENTRIES)) {
        const entries = await iterator.nextv(size);
        if (entries.length === 0) return;
        for (const entry of entries) entry[0] = entry[0].slice(table.length);
        yield entries;
      }
    } catch (error) {
      throw storageError(error, 'read', this.dir);
    } finally {
      this.readers -= 1;
      await iterator?.close();
    }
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
