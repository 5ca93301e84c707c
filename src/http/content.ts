import { brotliDecompressSync, gunzipSync, inflateRawSync, inflateSync } from 'node:zlib';
import { codeOf } from '../core/errors.js';
import type { HttpCounters } from './counts.js';
import { libdeflate, type Wrapping } from './libdeflate.js';
import type { HttpLimits } from './limits.js';
import { unzstd } from './zstd.js';

const FREE_OF_RATIO_BYTES = 1 << 20;
/** The buffer that is reused. A larger body gets one of its own. */
const OUTPUT_BYTES = 1 << 20;
const MAX_CODINGS = 3;
const ZLIB = { gzip: gunzipSync, zlib: inflateSync, deflate: inflateRawSync };

/** As in browsers, a name that is not listed, such as `utf-8` or `none`, means no coding. */
const CODINGS = new Map<string, 'gzip' | 'deflate' | 'br' | 'zstd' | 'unsupported'>([
  ['gzip', 'gzip'],
  ['x-gzip', 'gzip'],
  ['deflate', 'deflate'],
  ['x-deflate', 'deflate'],
  ['br', 'br'],
  ['zstd', 'zstd'],
  ['aes128gcm', 'unsupported'],
  ['compress', 'unsupported'],
  ['x-compress', 'unsupported'],
  ['dcb', 'unsupported'],
  ['dcz', 'unsupported'],
  ['sdch', 'unsupported'],
]);

/** Undoes content codings. What it gives holds until its next call. */
export class ContentDecoder {
  private output: Buffer | null = null;

  constructor(private readonly counters: HttpCounters) {}

  /** `codings` are in the order in which they were applied. */
  decode(sent: Buffer, codings: readonly string[], limits: HttpLimits): Buffer | 'inflation_limit' | 'bad_encoding' {
    const byRatio = Math.max(FREE_OF_RATIO_BYTES, Math.floor(sent.length * limits.maxInflationRatio));
    const maxBytes = Math.min(limits.maxDecodedBytes, byRatio);
    let content = sent;
    for (let i = codings.length - 1, done = 0; i >= 0; i--) {
      const coding = CODINGS.get(codings[i]!);
      if (coding === undefined) continue;
      if (coding === 'unsupported' || ++done > MAX_CODINGS) return 'bad_encoding';
      try {
        // The reused buffer cannot be both input and output.
        const decoded = this.undo(coding, done > 1 ? Buffer.from(content) : content, maxBytes);
        if (!decoded || decoded.length > maxBytes) return 'inflation_limit';
        content = decoded;
      } catch (error) {
        return codeOf(error) === 'ERR_BUFFER_TOO_LARGE' ? 'inflation_limit' : 'bad_encoding';
      }
    }
    if (content !== sent) this.counters.add('decoded_bytes', content.length);
    return content;
  }

  private undo(coding: 'gzip' | 'deflate' | 'br' | 'zstd', input: Buffer, maxBytes: number): Buffer | null {
    if (coding === 'br') return brotliDecompressSync(input, { maxOutputLength: maxBytes });
    if (coding === 'zstd') return unzstd(input, maxBytes);
    const wrapping = coding === 'gzip' ? 'gzip' : wrappingOf(input);
    const inflate = libdeflate();
    if (inflate) {
      const length = inflate(wrapping, input, (this.output ??= Buffer.allocUnsafeSlow(OUTPUT_BYTES)));
      if (typeof length === 'number') return this.output.subarray(0, length);
    }
    // zlib also takes what is large or odd, so that the result is the same with libdeflate and without.
    const declared = wrapping === 'gzip' ? input.readUInt32LE(input.length - 4) : 0;
    const chunkSize = declared > 0 && declared < OUTPUT_BYTES ? declared + 64 : 1 << 16;
    return ZLIB[wrapping](input, { maxOutputLength: maxBytes, chunkSize });
  }
}

/** "deflate" should have a zlib header, but servers also send it bare. */
function wrappingOf(input: Buffer): Wrapping {
  const header = input.readUInt16BE(0);
  return header === 0x1f8b ? 'gzip' : (header & 0x8f00) === 0x0800 && header % 31 === 0 ? 'zlib' : 'deflate';
}
