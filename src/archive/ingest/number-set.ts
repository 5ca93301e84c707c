/** A set of well-mixed whole numbers above 0, at about 16 bytes each where a `Set` takes 50. */
export class NumberSet {
  private slots = new Float64Array(64);
  private size = 0;

  has(value: number): boolean {
    return this.slots[this.slotOf(value)] === value;
  }

  /** `value` must be new. */
  add(value: number): void {
    this.slots[this.slotOf(value)] = value;
    this.size += 1;
    if (this.size * 4 < this.slots.length * 3) return;
    const old = this.slots;
    this.slots = new Float64Array(old.length * 2);
    for (const kept of old) if (kept !== 0) this.slots[this.slotOf(kept)] = kept;
  }

  private slotOf(value: number): number {
    const mask = this.slots.length - 1;
    let slot = value & mask;
    while (this.slots[slot] !== 0 && this.slots[slot] !== value) slot = (slot + 1) & mask;
    return slot;
  }
}
