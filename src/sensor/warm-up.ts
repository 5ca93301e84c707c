import { setFlagsFromString } from 'node:v8';

/** Of ordinary traffic, about this much repays V8's full inlining. */
const REPAYING_BYTES = 2e9;

/**
 * Each thread compiles its own code, which is a quarter of a short replay's CPU time. With less inlining that is cheaper,
 * and the code about 6% slower. `bytes` is null for a stream of unknown length. Call it once modules are loaded:
 * a changed flag voids Node's cache of its own compiled ones.
 */
export function compileFor(bytes: number | null, workers: number): void {
  if (bytes === null || bytes / workers > REPAYING_BYTES) return;
  setFlagsFromString('--max-inlined-bytecode-size=60');
  setFlagsFromString('--max-inlined-bytecode-size-cumulative=200');
  setFlagsFromString('--no-turbo-loop-peeling');
}
