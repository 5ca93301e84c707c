import { mkdirSync, readdirSync, readFileSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { codeOf, messageOf, ThreadtapError } from '../core/errors.js';
import type { ClusterCounters } from './counts.js';
import { type ObservationBatch, decodeBatch, encodeBatch } from './message.js';

/** Its number, the time of its first observation, how many it has, and whether they are views. */
const FILE_NAME = /^(\d{12})-(\d+)-(\d+)\.(views|writes)$/;
/** A file takes a whole block of the disk, however small it is. */
const BLOCK_BYTES = 4096;

export interface Spooled {
  readonly name: string;
  readonly from: number;
  readonly count: number;
  readonly views: boolean;
  readonly bytes: number;
}

function entryOf(name: string, size: number): Spooled {
  const [, , from, count, kind] = FILE_NAME.exec(name)!;
  return {
    name,
    from: Number(from),
    count: Number(count),
    views: kind === 'views',
    bytes: Math.ceil(size / BLOCK_BYTES) * BLOCK_BYTES,
  };
}

/** Batches that wait on disk for the broker, oldest first. Views lie in files of their own, so that they can go first. */
export class Spool {
  private readonly files = new Set<Spooled>();
  private readonly viewFiles = new Set<Spooled>();
  private bytes = 0;
  private next = 0;

  constructor(
    private readonly dir: string,
    private readonly maxBytes: () => number,
    private readonly counters: ClusterCounters,
  ) {
    try {
      mkdirSync(dir, { recursive: true, mode: 0o700 });
      this.write('probe', Buffer.alloc(0));
      rmSync(join(dir, 'probe'));
      for (const name of readdirSync(dir)
        .filter((one) => FILE_NAME.test(one))
        .sort()) {
        this.note(entryOf(name, statSync(join(dir, name)).size));
        this.next = parseInt(name) + 1;
      }
    } catch (error) {
      throw new ThreadtapError(
        'NO_FILE',
        `cannot spool in ${dir}; name another folder with --spool: ${messageOf(error)}`,
      );
    }
  }

  get oldest(): Spooled | undefined {
    return this.files.values().next().value;
  }

  /** What no sensor's clock may pass: the first time in the oldest batch, whose views and writes are two files. */
  get since(): number {
    const [first, second] = this.files;
    return Math.min(first?.from ?? Infinity, second?.from ?? Infinity);
  }

  /** False if a write had to be shed. */
  add(batch: ObservationBatch): boolean {
    let keptWrites = true;
    for (const views of [false, true]) {
      const observations = batch.observations.filter(({ kind }) => (kind === 'view') === views);
      if (observations.length === 0) continue;
      const messages = encodeBatch({ ...batch, observations }, Infinity, () =>
        this.counters.add('observation_too_large'),
      );
      for (const [at, message] of messages.entries()) {
        const count = Math.floor((observations.length + at) / messages.length);
        const name = `${String(this.next++).padStart(12, '0')}-${Math.floor(observations[0]!.time)}-${count}.${views ? 'views' : 'writes'}`;
        if (!this.keep(entryOf(name, message.length), message) && !views) keptWrites = false;
      }
    }
    return keptWrites;
  }

  /** Null if the file is damaged or gone. One that only cannot be read, such as another user's, must not be dropped. */
  read({ name }: Spooled): ObservationBatch | null {
    try {
      return decodeBatch(readFileSync(join(this.dir, name)));
    } catch (error) {
      if (error instanceof ThreadtapError) throw error;
      if (codeOf(error) === 'ENOENT') return null;
      throw new ThreadtapError('NO_FILE', `cannot read ${join(this.dir, name)}: ${messageOf(error)}`);
    }
  }

  remove(file: Spooled): void {
    if (!this.files.delete(file)) return;
    this.viewFiles.delete(file);
    rmSync(join(this.dir, file.name), { force: true });
    this.resize(-file.bytes);
  }

  /** A full disk is met like the limit: a write pushes out the oldest views, and a view is dropped. */
  private keep(file: Spooled, message: Buffer): boolean {
    while (!(this.bytes + file.bytes <= this.maxBytes() && this.tryWrite(file.name, message))) {
      const [oldestViews] = file.views ? [] : this.viewFiles;
      const shed = oldestViews ?? file;
      this.counters.add(shed.views ? 'spool_shed_views' : 'spool_shed_writes', shed.count);
      if (shed === file) return false;
      this.remove(shed);
    }
    this.note(file);
    return true;
  }

  private tryWrite(name: string, message: Buffer): boolean {
    try {
      this.write(name, message);
      return true;
    } catch {
      return false;
    }
  }

  private write(name: string, message: Buffer): void {
    writeFileSync(join(this.dir, 'draft'), message, { mode: 0o600, flush: true });
    renameSync(join(this.dir, 'draft'), join(this.dir, name));
  }

  private note(file: Spooled): void {
    this.files.add(file);
    if (file.views) this.viewFiles.add(file);
    this.resize(file.bytes);
  }

  private resize(by: number): void {
    this.bytes += by;
    this.counters.set('spool_bytes', this.bytes);
    this.counters.set('spool_fill_ratio', this.bytes / this.maxBytes());
  }
}
