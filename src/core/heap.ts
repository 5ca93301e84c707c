import { setFlagsFromString } from 'node:v8';

const GROWTH_PERCENT = 25;
let isLimited = false;

/**
 * Keeps memory near what is in use. With a large heap limit, V8 lets garbage grow to three times the live data before it
 * collects. Call this once the threads have started, since a changed flag makes V8 refuse its code caches.
 */
export function limitHeapGrowth(): void {
  if (!isLimited) setFlagsFromString(`--heap-growing-percent=${GROWTH_PERCENT}`);
  isLimited = true;
}
