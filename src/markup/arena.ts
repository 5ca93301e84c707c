// Memory for the tables of documents. A new table for every page costs page faults and collections, so the documents of
// one exchange share a block that the next exchange uses again.

const ARENA_WORDS = 2 ** 18;
/** The turn of a table that has memory of its own, which is never over. */
const FOR_EVER = 0;

let arena: Int32Array | undefined;
let used = 0;
let turn = FOR_EVER;
let turns = 0;

/** Runs `read` with the arena. A `Region` that outlives the call builds its tree again, but a `Tree` must not be kept. */
export function withArena<Result>(read: () => Result): Result {
  if (turn !== FOR_EVER) return read();
  turn = ++turns;
  used = 0;
  try {
    return read();
  } finally {
    turn = FOR_EVER;
  }
}

export const arenaTurn = (): number => turn;

/** Whether the tables of this turn may have been overwritten. */
export const isOver = (earlier: number): boolean => earlier !== turn && earlier !== FOR_EVER;

/** A table with any values in it. */
export function allocateTable(words: number): Int32Array {
  if (turn !== FOR_EVER && used + words <= ARENA_WORDS)
    return (arena ??= new Int32Array(ARENA_WORDS)).subarray(used, (used += words));
  const { buffer, byteOffset } = Buffer.allocUnsafe(4 * words);
  return new Int32Array(buffer, byteOffset, words);
}
