// Marks the blocks that stand for a post from view to view, so that later stages can tell them by identity.
import type { Block } from '../block.js';

/** From each such block to its copies with another `first`. */
const cached = new WeakMap<Block, Block[]>();

export function markCached(block: Block): void {
  if (!cached.has(block)) cached.set(block, []);
}

/** Whether this very object may come again. */
export const isCached = (block: Block): boolean => cached.has(block);

/** The block with `first` as its page tells it. For a block that is reused, so is the copy. */
export function withFirst(block: Block, first: boolean | null): Block {
  if (block.first === first) return block;
  const copies = cached.get(block);
  const known = copies?.find((copy) => copy.first === first);
  if (known) return known;
  const copy = { ...block, first };
  if (copies) {
    copies.push(copy);
    markCached(copy);
  }
  return copy;
}
