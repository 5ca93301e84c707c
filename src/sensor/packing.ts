import type { Block, Observation, View } from '../forum/observation.js';

/** A block in full takes the next number; a number names a block that was sent before. */
type PackedObservation = Exclude<Observation, View> | (Omit<View, 'blocks'> & { blocks: (Block | number)[] });

export interface Packet {
  /** Both ends forget their blocks before this packet. */
  readonly fresh: boolean;
  readonly observations: readonly PackedObservation[];
}

/** About what a block weighs beside its text. */
const BLOCK_OVERHEAD_CHARS = 300;

/**
 * Sends each block once and by number after that. The other end keeps the same table, so what it unpacks is always whole:
 * no result depends on what is remembered.
 */
export class Packer {
  private numbers = new WeakMap<Block, number>();
  private count = 0;
  private chars = 0;

  constructor(private readonly maxChars: number) {}

  pack(observations: readonly Observation[]): Packet {
    const fresh = this.count === 0 || this.chars > this.maxChars;
    if (fresh) {
      this.numbers = new WeakMap();
      this.count = this.chars = 0;
    }
    return {
      fresh,
      observations: observations.map((observation) =>
        observation.kind === 'view'
          ? { ...observation, blocks: observation.blocks.map((block) => this.packBlock(block)) }
          : observation,
      ),
    };
  }

  private packBlock(block: Block): Block | number {
    const number = this.numbers.get(block);
    if (number !== undefined) return number;
    this.numbers.set(block, this.count++);
    this.chars += BLOCK_OVERHEAD_CHARS + (block.content?.text.length ?? 0);
    return block;
  }
}

export class Unpacker {
  private blocks: Block[] = [];

  /** Works in place, on a packet that was just parsed. */
  unpack({ fresh, observations }: Packet): Observation[] {
    if (fresh) this.blocks = [];
    for (const observation of observations) {
      if (observation.kind !== 'view') continue;
      const { blocks } = observation;
      for (let at = 0; at < blocks.length; at++) blocks[at] = this.unpackBlock(blocks[at]!);
    }
    return observations as Observation[];
  }

  private unpackBlock(block: Block | number): Block {
    const whole = typeof block === 'number' ? this.blocks[block] : block;
    if (whole === undefined) throw new RangeError('a packet names a block that was never sent');
    if (whole === block) this.blocks.push(whole);
    return whole;
  }
}
