export interface Ranked {
  /** Lower ranks take effect first, and equal ones in the order in which they were added. */
  rank: number;
  /** About what it takes in memory. */
  readonly bytes: number;
}

/** Puts what several workers or sensors saw in the order in which it takes effect, behind a watermark. */
export class Sequencer<Item extends Ranked> {
  bytes = 0;
  private waiting: Item[] = [];

  /** A rank may be changed while its item waits. */
  get items(): readonly Item[] {
    return this.waiting;
  }

  add(item: Item): void {
    this.waiting.push(item);
    this.bytes += item.bytes;
  }

  /** All that rank below the watermark, and as many more as do not fit, so a watermark that stands still cannot fill the memory. */
  take(watermark: number, maxBytes: number, maxItems = Infinity): Item[] {
    const { waiting } = this;
    if (watermark === -Infinity && this.bytes <= maxBytes && waiting.length <= maxItems) return [];
    waiting.sort((a, b) => a.rank - b.rank);
    let count = 0;
    for (const { rank, bytes } of waiting) {
      if (rank >= watermark && this.bytes <= maxBytes && waiting.length - count <= maxItems) break;
      this.bytes -= bytes;
      count++;
    }
    return waiting.splice(0, count);
  }
}
