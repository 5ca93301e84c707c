import { createHash } from 'node:crypto';
import { codeOf, messageOf, ThreadtapError } from '../core/errors.js';
import { BATCH_FRAMES, type FrameBatch } from './batch.js';
import { CompressionError } from './compression.js';
import type { CaptureCounters } from './counts.js';
import type { Format, FrameSink } from './format.js';
import { Pcap } from './pcap.js';
import { Pcapng } from './pcapng.js';
import { openSource, type ByteSource } from './source.js';

const FINGERPRINT_FRAMES = 100;
const FINGERPRINT_BYTES = 1 << 18;
const SHORTEST_FILE_BYTES = 24;

const viewOf = (bytes: Buffer): DataView => new DataView(bytes.buffer, bytes.byteOffset, bytes.length);

function recognise(start: Buffer): Format | null {
  if (start.length < SHORTEST_FILE_BYTES) return null;
  return Pcap.recognise(viewOf(start)) ?? Pcapng.recognise(viewOf(start));
}

interface Fingerprint {
  /** Of the first frames. */
  readonly hash: string;
  /** The time of the first frame; 0 if there is none. */
  readonly start: number;
  /** More bytes could not change it. */
  readonly final: boolean;
}

export class NotACapture extends ThreadtapError {
  constructor(
    name: string,
    readonly isEmpty: boolean,
  ) {
    super('BAD_CAPTURE', `${name} is not a capture file: it is ${isEmpty ? 'empty' : 'neither pcap nor pcapng'}`);
  }
}

function fingerprintOf(start: Buffer): Fingerprint {
  const format = recognise(start);
  if (!format) return { hash: '', start: 0, final: start.length >= SHORTEST_FILE_BYTES };
  const view = viewOf(start);
  const hash = createHash('sha256');
  let frames = 0;
  let first = 0;
  const sink: FrameSink = {
    add(time, offset, length) {
      hash.update(`${time} ${length} `).update(start.subarray(offset, offset + length));
      // The second frame corrects a first one whose timestamp lies far in the future.
      if (frames < 2) first = frames === 0 ? time : Math.min(first, time);
      frames += 1;
    },
  };
  for (let at = 0; frames < FINGERPRINT_FRAMES && at + format.prefixBytes <= start.length;) {
    const size = format.measure(view, at);
    if (size < 0 || at + size > start.length || !format.read(view, at, size, sink)) break;
    at += size;
  }
  // Frames too large for the first bytes must still tell two files apart.
  if (frames === 0) hash.update(start);
  return { hash: hash.digest('hex').slice(0, 32), start: first, final: frames === FINGERPRINT_FRAMES };
}

function explain(name: string, error: unknown): ThreadtapError {
  if (error instanceof ThreadtapError) return error;
  const code = codeOf(error);
  const fault = (text: string): ThreadtapError => new ThreadtapError('NO_FILE', `${name}: ${text}`, { cause: error });
  if (code === 'ENOENT') return fault('no such file');
  if (code === 'EACCES') return fault('no permission to read it');
  const what = error instanceof CompressionError ? error.message : `cannot be read (${messageOf(error)})`;
  return new ThreadtapError('BAD_CAPTURE', `${name}: ${what}`, { cause: error });
}

/** Reads a pcap or pcapng file, compressed or not, batch by batch. */
export class CaptureFile {
  /** The file ended in the middle of a packet. Known once `fill` has given false. */
  cutShort = false;
  /** Bytes that were read but belong to the next batch: the first `carried` of `carry`. */
  private carried: number;
  /** What is left of a record that no batch can hold. */
  private skipping = 0;
  private frames = 0;
  private ended = false;
  private failure: ThreadtapError | null = null;

  /** `-` is standard input. */
  static async open(path: string, counters: CaptureCounters): Promise<CaptureFile> {
    const name = path === '-' ? 'standard input' : path;
    let source: ByteSource | undefined;
    try {
      source = await openSource(path);
      const room = Buffer.allocUnsafe(FINGERPRINT_BYTES);
      let start = room.subarray(0, 0);
      let fingerprint = fingerprintOf(start);
      while (!fingerprint.final && start.length < room.length) {
        const read = await source.read(room, start.length);
        if (read === 0) break;
        start = room.subarray(0, start.length + read);
        fingerprint = fingerprintOf(start);
      }
      const format = recognise(start);
      if (format) return new CaptureFile(name, fingerprint.hash, fingerprint.start, source, format, start, counters);
      throw new NotACapture(name, start.length === 0);
    } catch (error) {
      await source?.close();
      throw explain(name, error);
    }
  }

  private constructor(
    /** The path, or "standard input". */
    readonly name: string,
    /** A hash of the first 100 packets: the same after the file has grown or been compressed. */
    readonly fingerprint: string,
    /** The time of the first packet. */
    readonly start: number,
    private readonly source: ByteSource,
    private readonly format: Format,
    private carry: Buffer,
    private readonly counters: CaptureCounters,
  ) {
    this.carried = carry.length;
  }

  /** Bytes on disk; null for a pipe. */
  get size(): number | null {
    return this.source.size;
  }

  /** How many of the bytes on disk have been read. */
  get position(): number {
    return this.source.position;
  }

  /**
   * Clears the batch and fills it; false at the end. Every batch must hold 256 KiB or more, and all the same.
   * In a damaged file the frames before the damage are given first, and the next call throws.
   */
  async fill(batch: FrameBatch): Promise<boolean> {
    batch.clear();
    while (batch.count === 0) {
      if (this.failure) throw this.failure;
      if (this.ended) return false;
      try {
        await this.load(batch);
      } catch (error) {
        this.failure = explain(this.name, error);
      }
    }
    this.frames += batch.count;
    return true;
  }

  close(): Promise<void> {
    return this.source.close();
  }

  private async load(batch: FrameBatch): Promise<void> {
    const { bytes } = batch;
    let end = this.carry.copy(bytes, 0, 0, this.carried);
    let at = this.index(batch, 0, end);
    while (end < bytes.length && batch.count < BATCH_FRAMES) {
      if (batch.count > 0 && (await this.source.stalled())) break;
      const read = await this.source.read(bytes, end);
      if (read === 0) return this.end(at < end || this.skipping > 0);
      end += read;
      at = this.index(batch, at, end);
    }
    if (end - at > this.carry.length) this.carry = Buffer.allocUnsafe(bytes.length);
    this.carried = bytes.copy(this.carry, 0, at, end);
  }

  /** Adds the frames that lie whole between `at` and `end`, and gives the place where it stopped. */
  private index(batch: FrameBatch, at: number, end: number): number {
    const { format } = this;
    const view = viewOf(batch.bytes);
    for (;;) {
      const skipped = Math.min(this.skipping, end - at);
      this.skipping -= skipped;
      at += skipped;
      if (at + format.prefixBytes > end || batch.count === BATCH_FRAMES) return at;
      const size = format.measure(view, at);
      if (size > batch.bytes.length) {
        this.counters.add('frame_too_large');
        this.skipping = size;
      } else if (at + size > end) return at;
      else if (size > 0 && format.read(view, at, size, batch)) at += size;
      else throw new ThreadtapError('BAD_CAPTURE', `${this.name} is damaged after packet ${this.frames + batch.count}`);
    }
  }

  private end(cutShort: boolean): void {
    this.ended = true;
    this.cutShort = cutShort;
    if (cutShort) this.counters.add('file_cut_short');
  }
}
