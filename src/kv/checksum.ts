// LevelDB checks its own checksums only when asked to, and `level` cannot ask. So each value ends with one of ours.
import { crc32 } from 'node:zlib';

const CHECKSUM_BYTES = 4;

/** The value, followed by the CRC-32 of the key and the value. */
export function addChecksum(key: string, value: Buffer | string): Buffer {
  const length = Buffer.byteLength(value);
  const stored = Buffer.allocUnsafe(length + CHECKSUM_BYTES);
  if (typeof value === 'string') stored.write(value);
  else stored.set(value);
  // Not over `value` itself: an empty Buffer may have no memory, and zlib then answers 0.
  stored.writeUInt32LE(crc32(stored.subarray(0, length), crc32(key)), length);
  return stored;
}

/** The value without its checksum, or null if the key or the value is damaged. */
export function checkedValue(key: string, stored: Buffer): Buffer | null {
  const length = stored.length - CHECKSUM_BYTES;
  if (length < 0) return null;
  const value = stored.subarray(0, length);
  return crc32(value, crc32(key)) === stored.readUInt32LE(length) ? value : null;
}
