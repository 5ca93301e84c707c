// Notices lost commits. When LevelDB opens, it drops the damaged parts of its log without an error.
import { constants } from 'node:fs';
import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { crc32 } from 'node:zlib';
import { codeOf } from '../core/errors.js';
import { type BatchOperation, type Generation, put } from './level.js';
import { defineTable, numberAt, numberKey } from './table.js';

/**
 * Each commit adds a mark under its number and deletes the mark before, so a lost commit leaves an old mark behind for
 * good. The first commit also adds mark 0, which stays. The value is the commit's time.
 */
const MARKS = defineTable<number>('kc');
/** Damage that was found before an upgrade, in words. */
export const KNOWN_DAMAGE = defineTable<true>('kd');

/** Holds the number of the last commit outside LevelDB, to show a log that has lost its tail. */
const COUNT_FILE = 'COMMITS';

/** Always of one length, so that it is overwritten in place and needs no room. */
function countLine(count: number): string {
  const digits = String(count).padStart(16, '0');
  return `${digits} ${crc32(digits).toString(16).padStart(8, '0')}\n`;
}

/** 0 where the file is missing or damaged. It is never synced, so a power cut may leave it so. */
async function readCount(path: string): Promise<number> {
  const line = await readFile(join(path, COUNT_FILE), 'latin1').catch((error: unknown) => {
    if (codeOf(error) === 'ENOENT') return '';
    throw error;
  });
  const count = parseInt(line, 10);
  return line === countLine(count) ? count : 0;
}

const lostAfter = (time: number): string =>
  `LevelDB's log was damaged, and changes made after ${new Date(time).toISOString()} were lost`;

export class CommitLog {
  private constructor(
    private last: number,
    /** What the archive is known to have lost, in words. */
    readonly losses: readonly string[],
  ) {}

  static async load(generation: Generation): Promise<CommitLog> {
    const marks = new Map<number, number>();
    for await (const batch of generation.scan(MARKS.prefix, {}))
      for (const [key, bytes] of batch) marks.set(numberAt(key), generation.decode(MARKS, bytes));
    const last = Math.max(await readCount(generation.path), ...marks.keys());
    const losses = [...marks].filter(([number]) => number !== 0 && number !== last).map(([, time]) => lostAfter(time));
    if (last > 0 && !marks.has(0)) losses.unshift("LevelDB's log was damaged, and the first changes were lost");
    for await (const batch of generation.scan(KNOWN_DAMAGE.prefix, {})) losses.push(...batch.map(([words]) => words));
    return new CommitLog(last, losses);
  }

  /** Adds the next commit's mark to its batch. */
  mark(batch: BatchOperation[]): void {
    const time = String(Date.now());
    const before = MARKS.prefix + numberKey(this.last);
    batch.push(this.last === 0 ? put(before, time) : { type: 'del', key: before });
    batch.push(put(MARKS.prefix + numberKey(++this.last), time));
  }

  /** Call it once the marked batch is synced, so that the count is never ahead of a sound log. */
  async saveCount({ path }: Generation): Promise<void> {
    const flag = constants.O_WRONLY | constants.O_CREAT;
    await writeFile(join(path, COUNT_FILE), countLine(this.last), { flag, mode: 0o600 });
  }
}

/** Whether a key belongs to one LevelDB's own bookkeeping, which a copy does not take along. */
export const isBookkeeping = (key: string): boolean =>
  key.startsWith(MARKS.prefix) || key.startsWith(KNOWN_DAMAGE.prefix);
