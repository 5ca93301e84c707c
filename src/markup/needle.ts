/** `indexOf` looks for a needle this short with `memchr`, about ten times as fast as for a longer one. */
const MAX_NEEDLE_BYTES = 6;
/** What a stop at a whole needle costs, beside one at its first byte. */
const HIT_COST = 40;
/** Only a needle that is used this often is worth choosing with care. */
const TUNE_AT_USE = 20;
const SAMPLE_BYTES = 64 * 1024;

function count(sample: Buffer, what: Buffer): number {
  let found = 0;
  for (let at = -1; (at = sample.indexOf(what, at + 1)) >= 0;) found++;
  return found;
}

const samples = new WeakMap<Buffer, Uint32Array>();

function byteCounts(page: Buffer, sample: Buffer): Uint32Array {
  let counts = samples.get(page);
  if (!counts) {
    samples.set(page, (counts = new Uint32Array(256)));
    for (let at = 0; at < sample.length; at++) counts[sample[at]!]!++;
  }
  return counts;
}

/**
 * Finds places where all of some texts may stand together, by searching for a short piece of one of them: the piece that
 * is cheapest to search for in the forum's own pages. The choice changes the speed, and never what a caller finds.
 */
export class Needle {
  private readonly literals: readonly Buffer[];
  private literal: Buffer;
  private piece: Buffer;
  private offset = 0;
  private uses = 0;

  constructor(literals: readonly string[]) {
    this.literals = literals.map((text) => Buffer.from(text)).sort((a, b) => b.length - a.length);
    this.literal = this.piece = this.literals[0]!;
  }

  private tune(page: Buffer): void {
    const sample = page.subarray(0, SAMPLE_BYTES);
    const counts = byteCounts(page, sample);
    let least = Infinity;
    for (const literal of this.literals) {
      const offsets = Array.from(literal.keys()).sort((a, b) => counts[literal[a]!]! - counts[literal[b]!]!);
      for (const offset of offsets.slice(0, 4)) {
        const piece = literal.subarray(offset, offset + MAX_NEEDLE_BYTES);
        const cost = counts[literal[offset]!]! + HIT_COST * (count(sample, piece) + 4 * count(sample, literal));
        if (cost < least) [least, this.literal, this.piece, this.offset] = [cost, literal, piece, offset];
      }
    }
  }

  /** Where one of the texts next starts in `bytes`, or -1. `page` is the document that they are part of. */
  find(bytes: Buffer, from: number, page: Buffer): number {
    if (++this.uses === TUNE_AT_USE) this.tune(page);
    const { literal, piece, offset } = this;
    for (let hit = from + offset - 1; (hit = bytes.indexOf(piece, hit + 1)) >= 0;) {
      const start = hit - offset;
      let same = 0;
      while (same < literal.length && bytes[start + same] === literal[same]) same++;
      if (same === literal.length) return start;
    }
    return -1;
  }
}
