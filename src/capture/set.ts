import { hash } from 'node:crypto';
import { ThreadtapError } from '../core/errors.js';
import { BATCH_FRAMES, copyBytes, FrameBatch } from './batch.js';
import type { CaptureCounters } from './counts.js';
import { CaptureFile } from './file.js';
import { listCaptures, type ListedCapture } from './listing.js';

/** Each takes a file descriptor and, while it is merged, up to a batch of memory. */
const MAX_OVERLAPPING_FILES = 256;

/** An open file, and the frames of it that have been read but not yet given. */
class Cursor {
  frames: FrameBatch | null = null;
  at = 0;

  constructor(readonly file: CaptureFile) {}

  get isDrained(): boolean {
    return this.at >= (this.frames?.count ?? 0);
  }

  /** When its next frame is due. One timestamp far in the future must not hold up the frames behind it. */
  get time(): number {
    const { time, count } = this.frames!;
    return Math.min(time[this.at]!, time[Math.min(this.at + 1, count - 1)]!);
  }
}

/**
 * Reads files and folders as one capture, in the order of time, so that a connection may continue in another file.
 * Rotated files are read in turn with no copy. Only files that overlap are merged, frame by frame.
 */
export class CaptureSet {
  /** The files that ended in the middle of a packet. */
  readonly cutShort: string[] = [];
  /** Names the files that the latest batch came from. It is the same in each replay of them. */
  fingerprint = '';
  private open: Cursor[] = [];
  private readonly spare: FrameBatch[] = [];
  private opened = 0;
  private closedBytes = 0;
  private damage: unknown;

  /** `-` is standard input. */
  static async open(paths: readonly string[], counters: CaptureCounters): Promise<CaptureSet> {
    const { captures, skipped } = await listCaptures(paths, counters);
    return new CaptureSet(captures, skipped, counters);
  }

  private constructor(
    private readonly captures: readonly ListedCapture[],
    private readonly skipped: readonly string[],
    private readonly counters: CaptureCounters,
  ) {}

  /** Bytes on disk; null if one is a pipe. */
  get size(): number | null {
    return this.captures.reduce((sum, { size }) => sum + (size ?? NaN), 0) || null;
  }

  /** How many of those have been read. */
  get position(): number {
    return this.open.reduce((sum, { file }) => sum + file.position, this.closedBytes);
  }

  /** What a person should know of the files that have been read. */
  get warnings(): string[] {
    const { skipped, cutShort } = this;
    const others = skipped.length > 1 ? ` and ${skipped.length - 1} more` : '';
    return [
      ...skipped.slice(0, 1).map((path) => `skipped what is empty or no capture file: ${path}${others}`),
      ...cutShort.map((name) => `${name} ends in the middle of a packet, and was read up to there`),
    ];
  }

  /**
   * Clears the batch and fills it; false at the end. All batches must be of one size.
   * A damaged file is read up to the damage, and its error is thrown once the others have been read.
   */
  async fill(batch: FrameBatch): Promise<boolean> {
    batch.clear();
    while (batch.count === 0) {
      if (this.open.length === 0 && !(await this.openNext())) {
        if (this.damage) throw this.damage as Error;
        return false;
      }
      const [first] = this.open;
      await (this.open.length === 1 && first!.isDrained ? this.readAlone(first!, batch) : this.merge(batch));
    }
    return true;
  }

  async close(): Promise<void> {
    for (const { file } of this.open.splice(0)) await file.close();
    for (const { pipe } of this.captures.slice(this.opened)) await pipe?.close();
  }

  private get nextStart(): number {
    return this.captures[this.opened]?.start ?? Infinity;
  }

  private async openNext(): Promise<boolean> {
    const next = this.captures[this.opened];
    if (!next) return false;
    if (this.open.length === MAX_OVERLAPPING_FILES) {
      const limit = `more than ${MAX_OVERLAPPING_FILES} files overlap in time`;
      throw new ThreadtapError('LIMIT', `${next.path}: ${limit}; join them first, as with mergecap`);
    }
    this.opened += 1;
    this.open.push(new Cursor(next.pipe ?? (await CaptureFile.open(next.path, this.counters))));
    return true;
  }

  /** Leaves the batch empty if the file has ended, or reaches into the next one. */
  private async readAlone(cursor: Cursor, batch: FrameBatch): Promise<void> {
    if (!(await this.read(cursor, batch))) return;
    this.fingerprint = cursor.file.fingerprint;
    if (batch.time[batch.count - 1]! <= this.nextStart) return;
    new Uint8Array(this.ownBatch(cursor, batch).buffer).set(new Uint8Array(batch.buffer));
    batch.clear();
  }

  /** Fills the batch until it is full or a file must be read on. With an empty batch, it does that reading first. */
  private async merge(batch: FrameBatch): Promise<void> {
    for (const cursor of this.open) if (cursor.isDrained) await this.read(cursor, this.ownBatch(cursor, batch));
    const { open } = this;
    if (open.length === 0) return;
    const prints = open.map(({ file }) => file.fingerprint);
    this.fingerprint = prints.length === 1 ? prints[0]! : hash('sha256', prints.join()).slice(0, 32);
    for (let used = 0; batch.count < BATCH_FRAMES;) {
      let oldest = open[0]!;
      for (const cursor of open) if (cursor.time < oldest.time) oldest = cursor;
      if (oldest.time > this.nextStart) {
        await this.openNext();
        return;
      }
      const { time, offset, length, wireLength, linkType, bytes } = oldest.frames!;
      const { at } = oldest;
      if (used + length[at]! > batch.bytes.length) return;
      copyBytes(bytes, offset[at]!, offset[at]! + length[at]!, batch.bytes, used);
      batch.add(time[at]!, used, length[at]!, wireLength[at]!, linkType[at]!);
      used += length[at]!;
      oldest.at += 1;
      if (oldest.isDrained) return;
    }
  }

  private ownBatch(cursor: Cursor, like: FrameBatch): FrameBatch {
    cursor.at = 0;
    return (cursor.frames ??= this.spare.pop() ?? FrameBatch.allocate(like.bytes.length));
  }

  /** Closes the file at its end, and gives false. */
  private async read(cursor: Cursor, into: FrameBatch): Promise<boolean> {
    const { file } = cursor;
    try {
      if (await file.fill(into)) return true;
    } catch (error) {
      this.damage ??= error;
    }
    if (file.cutShort) this.cutShort.push(file.name);
    if (cursor.frames) this.spare.push(cursor.frames);
    this.open = this.open.filter((other) => other !== cursor);
    this.closedBytes += file.position;
    await file.close();
    return false;
  }
}
