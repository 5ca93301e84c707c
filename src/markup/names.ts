import { memoize } from '../core/memoize.js';

/** The tokenizer's hash of a tag, attribute or class name, which ignores letter case. */
export const hashOf = memoize((name) => {
  const bytes = Buffer.from(name).map((byte) => byte | 0x20);
  const padded = Buffer.concat([bytes, Buffer.alloc(7)]);
  let hash = 0n;
  for (let at = 0; at < bytes.length; at += 8) {
    const rotated = (hash << 32n) | (hash >> 32n);
    hash = BigInt.asUintN(64, (rotated ^ padded.readBigUInt64LE(at)) * 0x9e3779b97f4a7c15n);
  }
  return Number(hash >> 32n) | 0;
});

/** The bits of these names in `CLASS_BITS` or `ATTRIBUTE_BITS`. */
export const bitsOf = (hashes: readonly number[]): number =>
  hashes.reduce((bits, hash) => bits | (1 << (hash >>> 27)), 0);
