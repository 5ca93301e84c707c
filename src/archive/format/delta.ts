import { applyDelta, createDelta } from 'fossil-delta';

/** Below this, the search for common runs cannot pay for its own framing. */
const MIN_SEARCH_BYTES = 64;
/** The search follows every block of the base that equals the target's, so a repetitive base multiplies its cost. */
const BLOCK_BYTES = 16;
const MAX_STEPS = 2_000_000;
const HEAD = /^(\w+),(\w+)([=*])/;
const MAX_HEAD_BYTES = 24;

/**
 * Bytes that turn `base` into `target`: the lengths of their common start and end, then the middle, either as it is
 * (`=`) or as a Fossil delta (`*`). The search is bounded by `maxSearchBytes`, whatever the texts.
 */
export function makeDelta(base: Buffer, target: Buffer, maxSearchBytes: number): Buffer {
  const shorter = Math.min(base.length, target.length);
  let start = 0;
  while (start < shorter && base[start] === target[start]) start += 1;
  let end = 0;
  while (end < shorter - start && base[base.length - 1 - end] === target[target.length - 1 - end]) end += 1;
  const from = base.subarray(start, base.length - end);
  const to = target.subarray(start, target.length - end);
  const worthSearch =
    Math.min(from.length, to.length) >= MIN_SEARCH_BYTES && Math.max(from.length, to.length) <= maxSearchBytes;
  const searched = worthSearch && mostRepeats(from) * to.length <= MAX_STEPS ? createDelta(from, to) : to;
  const middle = searched.length < to.length ? searched : to;
  return Buffer.concat([Buffer.from(`${start.toString(36)},${end.toString(36)}${middle === to ? '=' : '*'}`), middle]);
}

function mostRepeats(bytes: Buffer): number {
  const counts = new Map<string, number>();
  let most = 0;
  for (let at = 0; at < bytes.length; at += BLOCK_BYTES) {
    const block = bytes.toString('latin1', at, at + BLOCK_BYTES);
    counts.set(block, (counts.get(block) ?? 0) + 1);
    most = Math.max(most, counts.get(block)!);
  }
  return most;
}

export function undoDelta(base: Buffer, delta: Buffer): Buffer {
  const head = HEAD.exec(delta.toString('latin1', 0, MAX_HEAD_BYTES));
  if (!head) throw new Error('a delta has no head');
  const start = parseInt(head[1]!, 36);
  const end = base.length - parseInt(head[2]!, 36);
  const rest = delta.subarray(head[0].length);
  const middle = head[3] === '=' ? rest : applyDelta(base.subarray(start, end), rest);
  return Buffer.concat([base.subarray(0, start), middle, base.subarray(end)]);
}
