// Compressed capture files, as tcpdump's -z, Arkime and Suricata write them. A cut-off file gives all that it holds.
import { pipeline, Readable } from 'node:stream';
import { constants, createGunzip } from 'node:zlib';
import type * as Koffi from 'koffi';
import { codeOf, messageOf } from '../core/errors.js';

const OUTPUT_BYTES = 1 << 18;
export const MAGIC_BYTES = 4;

type Compression = 'gzip' | 'Zstandard' | 'LZ4' | 'xz' | 'bzip2';

/** Its message follows the file's name. */
export class CompressionError extends Error {}

export function compressionOf(start: Buffer): Compression | null {
  if (start[0] === 0x1f && start[1] === 0x8b) return 'gzip';
  if (start.length < MAGIC_BYTES) return null;
  const magic = start.readUInt32LE(0);
  const isSkippableFrame = magic >>> 4 === 0x184d2a5;
  if (magic === 0xfd2fb528 || isSkippableFrame) return 'Zstandard';
  if (magic === 0x184d2204) return 'LZ4';
  return magic === 0x587a37fd ? 'xz' : (magic & 0xffffff) === 0x685a42 ? 'bzip2' : null;
}

/** A streaming decoder in a system library. `step` gives how many bytes it has read and written. */
interface NativeDecoder {
  step(input: Buffer, output: Buffer): [read: number, written: number];
  free(): void;
}

const damaged = (compression: Compression, cause: unknown): CompressionError =>
  new CompressionError(`its ${compression} compression is damaged (${String(cause)})`);

async function systemLibrary(name: 'zstd' | 'lz4'): Promise<ReturnType<typeof Koffi.load>> {
  const { default: koffi } = await import('koffi');
  try {
    return koffi.load(process.platform === 'darwin' ? `lib${name}.1.dylib` : `lib${name}.so.1`);
  } catch {
    throw new CompressionError(`reading it needs lib${name}; install that, or pipe "${name} -dc FILE" into "-"`);
  }
}

async function zstdDecoder(): Promise<NativeDecoder> {
  const { default: koffi } = await import('koffi');
  const library = await systemLibrary('zstd');
  const context: unknown = library.func('void *ZSTD_createDCtx()')();
  const decompress = library.func('size_t ZSTD_decompressStream(void *, void *, void *)');
  const isError = library.func('unsigned int ZSTD_isError(size_t)');
  /** A ZSTD_inBuffer or ZSTD_outBuffer: address, size and position. */
  const describe = (bytes: Buffer): BigUint64Array =>
    BigUint64Array.of(bytes.length === 0 ? 0n : koffi.address(bytes), BigInt(bytes.length), 0n);
  return {
    step(input, output) {
      const [from, to] = [describe(input), describe(output)];
      const result: unknown = decompress(context, to, from);
      if (isError(result)) throw damaged('Zstandard', library.func('const char *ZSTD_getErrorName(size_t)')(result));
      return [Number(from[2]), Number(to[2])];
    },
    free: () => void library.func('size_t ZSTD_freeDCtx(void *)')(context),
  };
}

async function lz4Decoder(): Promise<NativeDecoder> {
  const LZ4F_VERSION = 100;
  const library = await systemLibrary('lz4');
  const created: unknown[] = [null];
  library.func('size_t LZ4F_createDecompressionContext(_Out_ void **, unsigned int)')(created, LZ4F_VERSION);
  const [context] = created;
  const decompress = library.func(
    'size_t LZ4F_decompress(void *, void *, _Inout_ size_t *, void *, _Inout_ size_t *, void *)',
  );
  const isError = library.func('unsigned int LZ4F_isError(size_t)');
  return {
    step(input, output) {
      const [read, written] = [[input.length], [output.length]];
      const result: unknown = decompress(context, output, written, input, read, null);
      if (isError(result)) throw damaged('LZ4', library.func('const char *LZ4F_getErrorName(size_t)')(result));
      return [read[0]!, written[0]!];
    },
    free: () => void library.func('size_t LZ4F_freeDecompressionContext(void *)')(context),
  };
}

async function* decode(decoder: NativeDecoder, chunks: AsyncIterable<Buffer>): AsyncGenerator<Buffer, void> {
  const output = Buffer.allocUnsafeSlow(OUTPUT_BYTES);
  try {
    for await (let input of chunks) {
      // A full output means that the decoder may hold more.
      for (let isFull = false; input.length > 0 || isFull;) {
        const [read, written] = decoder.step(input, output);
        input = input.subarray(read);
        isFull = written === output.length;
        if (written > 0) yield output.subarray(0, written);
      }
    }
  } finally {
    decoder.free();
  }
}

async function* gunzip(chunks: AsyncIterable<Buffer>): AsyncGenerator<Buffer, void> {
  const stream = createGunzip({ chunkSize: OUTPUT_BYTES, finishFlush: constants.Z_SYNC_FLUSH });
  try {
    yield* pipeline(Readable.from(chunks), stream, () => {}) as AsyncIterable<Buffer>;
  } catch (error) {
    throw codeOf(error)?.startsWith('Z_') ? damaged('gzip', messageOf(error)) : error;
  }
}

/** Each piece that it gives holds until the next is asked for. */
export async function* decompress(
  compression: Compression,
  chunks: AsyncIterable<Buffer>,
): AsyncGenerator<Buffer, void> {
  if (compression === 'gzip') yield* gunzip(chunks);
  else if (compression === 'Zstandard') yield* decode(await zstdDecoder(), chunks);
  else if (compression === 'LZ4') yield* decode(await lz4Decoder(), chunks);
  else throw new CompressionError(`${compression} is not read; pipe "${compression} -dc FILE" into "-"`);
}
