interface Timed {
  readonly id: string;
  readonly time: number;
}

/** Ties are broken by id, so the order does not depend on who saw what. */
function byCaptureTime(a: Timed, b: Timed): number {
  return a.time - b.time || (a.id < b.id ? -1 : Number(a.id > b.id));
}

/** Puts observations from several workers or sensors in the order in which they take effect, behind a watermark. */
export class Sequencer<Item extends Timed> {
  private waiting: Item[] = [];
  private sorted = true;

  get size(): number {
    return this.waiting.length;
  }

  add(items: readonly Item[]): void {
    for (const item of items) this.waiting.push(item);
    this.sorted &&= items.length === 0;
  }

  /** All that are older than the watermark. Past `capacity` the oldest go too, so that a clock that stands still cannot fill the memory. */
  take(watermark: number, capacity: number): Item[] {
    const all = this.waiting;
    if (watermark === -Infinity && all.length <= capacity) return [];
    if (!this.sorted) all.sort(byCaptureTime);
    this.sorted = true;
    const firstLater = all.findIndex(({ time }) => time >= watermark);
    return all.splice(0, Math.max(firstLater < 0 ? all.length : firstLater, all.length - capacity));
  }
}
