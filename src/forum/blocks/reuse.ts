// Marks the blocks that stand for a post from view to view, so that later stages can tell them by identity.
import type { Block } from '../block.js';

/** From each such block to its copies with another `first`. */
const reused = new WeakMap<Block, Block[]>();

export function markReused(block: Block): void {
  if (!reused.has(block)) reused.set(block, []);
}

/** Whether this very object may come again. */
export const isReused = (block: Block): boolean => reused.has(block);

/** The block with `first` as its page tells it. For a block that is reused, so is the copy. */
export function withFirst(block: Block, first: boolean | null): Block {
  if (block.first === first) return block;
  const copies = reused.get(block);
  const known = copies?.find((copy) => copy.first === first);
  if (known) return known;
  const copy = { ...block, first };
  if (copies) {
    copies.push(copy);
    markReused(copy);
  }
  return copy;
}
