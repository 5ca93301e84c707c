import { readSync } from 'node:fs';
import { open, type FileHandle } from 'node:fs/promises';
import type { Readable } from 'node:stream';
import { copyBytes } from './batch.js';
import { compressionOf, decompress, MAGIC_BYTES } from './compression.js';

const CHUNK_BYTES = 1 << 18;

/** The bytes of a capture, in order. */
export interface ByteSource {
  /** Bytes on disk; null for a pipe. */
  readonly size: number | null;
  /** How many of those have been read. */
  readonly position: number;
  /** Fills `into` from `at` on, as far as it can in one step. Gives 0 at the end. */
  read(into: Buffer, at: number): Promise<number>;
  /** Whether `read` would have to wait for a writer that has paused. */
  stalled(): Promise<boolean>;
  close(): Promise<void>;
}

class FileSource implements ByteSource {
  position = 0;

  constructor(
    private readonly handle: FileHandle,
    readonly size: number,
  ) {}

  /** In pieces, and on this thread, so that the bytes are still in its cache when their frames are indexed. */
  async read(into: Buffer, at: number): Promise<number> {
    const bytesRead = readSync(this.handle.fd, into, at, Math.min(CHUNK_BYTES, into.length - at), this.position);
    this.position += bytesRead;
    return bytesRead;
  }

  async stalled(): Promise<boolean> {
    return false;
  }

  close(): Promise<void> {
    return this.handle.close();
  }
}

/** A pipe, or a compressed file. */
class StreamSource implements ByteSource {
  private static readonly TIMEOUT_MILLIS = 100;
  position = 0;
  private readonly chunks = this.unpacked();
  private upcoming: Promise<IteratorResult<Buffer, void>> | null = null;
  private chunk: Buffer = Buffer.alloc(0);

  constructor(
    private readonly stream: Readable,
    readonly size: number | null,
  ) {}

  async read(into: Buffer, at: number): Promise<number> {
    while (this.chunk.length === 0) {
      const step = await (this.upcoming ?? this.chunks.next());
      this.upcoming = null;
      if (step.done) return 0;
      this.chunk = step.value;
    }
    const copied = Math.min(this.chunk.length, into.length - at);
    copyBytes(this.chunk, 0, copied, into, at);
    this.chunk = this.chunk.subarray(copied);
    return copied;
  }

  stalled(): Promise<boolean> {
    if (this.size !== null || this.chunk.length > 0) return Promise.resolve(false);
    const upcoming = (this.upcoming ??= this.chunks.next());
    return new Promise((resolve) => {
      const timer = setTimeout(resolve, StreamSource.TIMEOUT_MILLIS, true);
      const arrived = (): void => {
        clearTimeout(timer);
        resolve(false);
      };
      upcoming.then(arrived, arrived);
    });
  }

  async close(): Promise<void> {
    this.stream.destroy();
    // This frees a decoder's memory. It is not waited for, since a pipe may be in the middle of a read.
    void this.chunks.return();
  }

  private async *counted(): AsyncGenerator<Buffer, void> {
    for await (const chunk of this.stream as AsyncIterable<Buffer>) {
      this.position += chunk.length;
      yield chunk;
    }
  }

  private async *unpacked(): AsyncGenerator<Buffer, void> {
    const rest = this.counted();
    let start: Buffer = Buffer.alloc(0);
    while (start.length < MAGIC_BYTES) {
      const step = await rest.next();
      if (step.done) break;
      start = Buffer.concat([start, step.value]);
    }
    const whole = (async function* (): AsyncGenerator<Buffer, void> {
      yield start;
      yield* rest;
    })();
    const compression = compressionOf(start);
    yield* compression === null ? whole : decompress(compression, whole);
  }
}

/** `-` is standard input. */
export async function openSource(path: string): Promise<ByteSource> {
  if (path === '-') return new StreamSource(process.stdin, null);
  const handle = await open(path);
  try {
    const stats = await handle.stat();
    const size = stats.isFile() ? stats.size : null;
    if (
      size !== null &&
      compressionOf((await handle.read(Buffer.alloc(MAGIC_BYTES), 0, MAGIC_BYTES, 0)).buffer) === null
    ) {
      return new FileSource(handle, size);
    }
    return new StreamSource(handle.createReadStream({ highWaterMark: CHUNK_BYTES }), size);
  } catch (error) {
    await handle.close();
    throw error;
  }
}
