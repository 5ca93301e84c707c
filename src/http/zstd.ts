import { createRequire } from 'node:module';
import type * as Fzstd from 'fzstd';

const MAGIC = 0xfd2fb528;
/** The largest window that HTTP allows (RFC 9659). */
const MAX_WINDOW_BYTES = 8 << 20;
/** The library moves its whole window after each block. This bounds that work to about a second. */
const MAX_MOVED_BYTES = 2 ** 32;

/** Null if it would decode to more than `maxBytes`, or cost too much. Throws if it is malformed. */
export function unzstd(input: Buffer, maxBytes: number): Buffer | null {
  const { Decompress } = createRequire(import.meta.url)('fzstd') as typeof Fzstd;
  const frames = framesOf(input);
  if (!frames) return null;
  const blocks: Uint8Array[] = [];
  let length = 0;
  const gather = (block: Uint8Array): void => {
    length += block.length;
    if (length > maxBytes) throw new RangeError('too large');
    blocks.push(block);
  };
  try {
    for (const frame of frames) new Decompress(gather).push(frame, true);
  } catch (error) {
    if (length > maxBytes) return null;
    throw error;
  }
  return Buffer.concat(blocks);
}

/** Walks the headers (RFC 8878, section 3.1), since the library takes whatever window a frame asks for. */
function framesOf(input: Buffer): Buffer[] | null {
  const frames: Buffer[] = [];
  let moved = 0;
  for (let at = 0; at < input.length;) {
    const start = at;
    const magic = input.readUInt32LE(at);
    if (magic >>> 4 === 0x184d2a5) {
      at += 8 + input.readUInt32LE(at + 4);
      continue;
    }
    if (magic !== MAGIC) throw new Error('not Zstandard');
    const flags = input.readUInt8(at + 4);
    const isSingleSegment = (flags & 0x20) !== 0;
    const sizeBytes = flags >> 6 ? 1 << (flags >> 6) : Number(isSingleSegment);
    const descriptor = input.readUInt8(at + 5);
    at += (isSingleSegment ? 5 : 6) + [0, 1, 2, 4][flags & 3]!;
    const window = isSingleSegment
      ? input.readUIntLE(at, Math.min(sizeBytes, 6))
      : 2 ** (10 + (descriptor >> 3)) * (1 + (descriptor & 7) / 8);
    at += sizeBytes;
    for (let isLast = false; !isLast;) {
      const header = input.readUIntLE(at, 3);
      const isRepeatedByte = (header & 6) === 2;
      isLast = (header & 1) === 1;
      at += 3 + (isRepeatedByte ? 1 : header >> 3);
      moved += Math.max(window, 1 << 17);
    }
    if (window > MAX_WINDOW_BYTES || moved > MAX_MOVED_BYTES) return null;
    at += flags & 4;
    frames.push(input.subarray(start, at));
  }
  return frames;
}
