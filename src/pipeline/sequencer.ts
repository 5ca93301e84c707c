import type { Observation } from '../forum/observation.js';

/** Ties are broken by id, so the order does not depend on who saw what. */
function byCaptureTime(a: Observation, b: Observation): number {
  return a.time - b.time || (a.id < b.id ? -1 : Number(a.id > b.id));
}

/** Puts observations from several workers in the order in which they take effect, behind a watermark. */
export class Sequencer {
  private waiting: Observation[] = [];

  /** Past `capacity` the oldest go on without waiting, so that a clock that stands still cannot fill the memory. */
  constructor(private readonly capacity: number) {}

  /** Takes new observations, and gives all that are older than the watermark. */
  advance(observations: readonly Observation[], watermark: number): Observation[] {
    const all = this.waiting.concat(observations).sort(byCaptureTime);
    const ready = all.findLastIndex(({ time }) => time < watermark) + 1;
    this.waiting = all.splice(Math.max(ready, all.length - this.capacity));
    return all;
  }
}
