import { createRequire } from 'node:module';
import type * as Koffi from 'koffi';

export type Wrapping = 'gzip' | 'zlib' | 'deflate';

/** Gives the bytes written, `full` if `output` is too small, or `failed` for anything but one sound stream. */
export type Inflate = (wrapping: Wrapping, input: Buffer, output: Buffer) => number | 'full' | 'failed';

const INSUFFICIENT_SPACE = 3;

let inflate: Inflate | null | undefined;

/** libdeflate, which is about twice as fast as zlib; null if it is not installed or THREADTAP_NO_LIBDEFLATE is set. */
export function libdeflate(): Inflate | null {
  if (inflate === undefined) {
    try {
      inflate = process.env.THREADTAP_NO_LIBDEFLATE ? null : load();
    } catch {
      inflate = null;
    }
  }
  return inflate;
}

function load(): Inflate {
  const koffi = createRequire(import.meta.url)('koffi') as typeof Koffi;
  const library = koffi.load('libdeflate.so.0');
  const decompressor: unknown = library.func('libdeflate_alloc_decompressor', 'void *', [])();
  const parameters = ['void *', 'void *', 'size_t', 'void *', 'size_t', 'void *', 'void *'];
  const bind = (wrapping: Wrapping): ((...values: unknown[]) => unknown) =>
    library.func(`libdeflate_${wrapping}_decompress_ex`, 'int', parameters);
  const functions = { gzip: bind('gzip'), zlib: bind('zlib'), deflate: bind('deflate') };
  const read = new BigUint64Array(new ArrayBuffer(8));
  const written = new BigUint64Array(new ArrayBuffer(8));
  return (wrapping, input, output) => {
    const result = functions[wrapping](decompressor, input, input.length, output, output.length, read, written);
    if (result === INSUFFICIENT_SPACE) return 'full';
    return result === 0 && Number(read[0]) === input.length ? Number(written[0]) : 'failed';
  };
}
