import { createRequire } from 'node:module';
import { setFlagsFromString } from 'node:v8';
import type * as Koffi from 'koffi';

const GROWTH_PERCENT = 25;
/** glibc's name for the size from which a block gets pages of its own, and its own starting value. */
const M_MMAP_THRESHOLD = -3;
const MMAP_THRESHOLD_BYTES = 128 * 2 ** 10;

let isLimited = false;

/**
 * Keeps memory near what is in use. With a large heap limit, V8 lets garbage grow to three times the live data before it
 * collects. Call this once the threads have started, since a changed flag makes V8 refuse its code caches.
 */
export function limitHeapGrowth(): void {
  if (isLimited) return;
  isLimited = true;
  setFlagsFromString(`--heap-growing-percent=${GROWTH_PERCENT}`);
  pinMmapThreshold();
}

/** Left alone, glibc raises the threshold to the largest block freed, and then keeps twice that much for each thread. */
function pinMmapThreshold(): void {
  try {
    const libc = (createRequire(import.meta.url)('koffi') as typeof Koffi).load('libc.so.6');
    libc.func('mallopt', 'int', ['int', 'int'])(M_MMAP_THRESHOLD, MMAP_THRESHOLD_BYTES);
  } catch {
    // Other C libraries have no such threshold.
  }
}
