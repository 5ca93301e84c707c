/** Finds rises that last for hours without any window being a burst: a record of the count that fades over six hours. */
import { DAY, HOUR } from '../../core/time.js';
import { levelOf } from './baseline.js';
import { type SlotClock, expectationOf, type Series } from './series.js';
import type { Criteria } from './tuning.js';

const MEMORY = 6 * HOUR;
/** A record means little until the days' own peaks have been seen. */
const WARM_UP = 2 * DAY;
/** A rise is over once it has stayed under the ratio for this long. */
const GAP = 2 * HOUR;
/** A rise exceeds the expected count by `minCount` and this many square roots of it, which matters on quiet hosts. */
const DEVIATIONS = 3;
const DRIFT_MEMORY = 14 * DAY;
/** A slot's drift is cut off here, so that a burst teaches little. */
const MOST_DRIFT = 1;

/** Without it, a daily event would beat its own faded record each time. */
const MARGIN = 1.05;

export interface Rise {
  /** Fading sums over the slots before the open one. */
  count: number;
  expected: number;
  /** The largest sum before the rise that is under way, fading, and the largest of that rise. */
  record: number;
  peak: number;
  /** The start of the latest slot that was above the ratio, and whether its rise has set a record. */
  end: number;
  alerted: boolean;
  /** Fading sums of how far `count` was from `expected`, as the size of their ratio's logarithm, and of the slots. */
  drift: { sum: number; slots: number };
  /** The plain sums of the latest slots that together are above the ratio, which is what an alert tells of. */
  run: { count: number; expected: number; slots: number };
}

const noRun = (): Rise['run'] => ({ count: 0, expected: 0, slots: 0 });

export const newRise = (): Rise => ({
  count: 0,
  expected: 0,
  record: 0,
  peak: 0,
  end: 0,
  alerted: false,
  drift: { sum: 0, slots: 0 },
  run: noRun(),
});

const expectedInSlot = (series: Series, clock: SlotClock): number => levelOf(series) * clock.usual;

function learnDrift({ count, expected, drift }: Rise, slotMs: number): void {
  const kept = Math.exp(-slotMs / DRIFT_MEMORY);
  drift.sum = drift.sum * kept + Math.min(MOST_DRIFT, Math.abs(Math.log((count + 1) / (expected + 1))));
  drift.slots = drift.slots * kept + 1;
}

/** Call it before the clock moves on to the slot at `next`. */
export function closeSlot(rise: Rise, series: Series, clock: SlotClock, next: number, needed: Criteria): void {
  if (!expectationOf(series, clock)) return;
  const expected = expectedInSlot(series, clock);
  const kept = Math.exp(-clock.slotMs / MEMORY);
  if (Math.abs(clock.start - rise.end) > GAP) {
    rise.record = Math.max(rise.record, rise.peak, rise.count + series.open);
    [rise.peak, rise.alerted] = [0, false];
  }
  rise.record *= 2 ** (-Math.abs(next - clock.start) / (needed.halfLifeDays * DAY));
  rise.count = (rise.count + series.open) * kept;
  rise.expected = (rise.expected + expected) * kept;
  learnDrift(rise, clock.slotMs);
  const run = {
    count: rise.run.count + series.open,
    expected: rise.run.expected + expected,
    slots: rise.run.slots + 1,
  };
  // One huge spike would keep the plain sums above the ratio for weeks, so after a day the fading ones decide.
  const judged = run.slots * clock.slotMs > DAY ? rise : run;
  const goesOn = judged.count > needed.sustainedRatio * judged.expected;
  rise.run = next === clock.start + clock.slotMs && goesOn ? run : noRun();
}

export function judgeRise(rise: Rise, series: Series, clock: SlotClock, needed: Criteria): Rise['run'] | null {
  const inSlot = expectedInSlot(series, clock);
  const count = rise.count + series.open;
  const expected = rise.expected + inSlot;
  if (count < needed.sustainedRatio * expected || count - expected < needed.minCount + DEVIATIONS * Math.sqrt(expected))
    return null;
  // A quarter more is news on a steady host, and an ordinary day on an erratic one.
  if (Math.log(count / expected) * rise.drift.slots < needed.drifts * rise.drift.sum) return null;
  rise.end = clock.start;
  rise.peak = Math.max(rise.peak, count);
  if (rise.alerted || count <= rise.record * MARGIN || clock.slots * clock.slotMs < WARM_UP) return null;
  rise.alerted = true;
  return { count: rise.run.count + series.open, expected: rise.run.expected + inSlot, slots: rise.run.slots + 1 };
}
