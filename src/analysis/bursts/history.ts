/** Runs the detector over counts from a file. */
import { floorTo, MINUTE } from '../../core/time.js';
import { SLOT } from '../clock.js';
import { type Burst, newWhole, observe } from './detector.js';
import type { Sample } from './samples.js';
import { WARM_UP_SLOTS } from './series.js';
import type { Criteria } from './tuning.js';

/** Rows that lie closer than the daemon's slots are summed into them. Rows further apart are a slot each. */
function slotOf(samples: Sample[]): number {
  const first = [...new Set(samples.map(({ time }) => time))].slice(0, WARM_UP_SLOTS + 1);
  const closest = Math.min(...first.slice(1).map((time, at) => time - first[at]!));
  return closest < Infinity ? Math.max(SLOT, Math.round(closest / MINUTE) * MINUTE) : SLOT;
}

/** Each is decided from its own row and earlier ones. */
export function* burstsIn(samples: Sample[], needed: Criteria): Generator<Burst & { time: number; minutes: number }> {
  const slotMs = slotOf(samples);
  const first = samples[0]?.time ?? 0;
  const whole = newWhole(first, slotMs);
  const spacing = Math.min(slotMs, (samples[1]?.time ?? first) - first);
  for (const { time, count } of samples) {
    // Half a row's leeway keeps a stamp that comes a little early in its own slot.
    const burst = observe(whole, first + floorTo(time - first + spacing / 2, slotMs), count, needed);
    if (burst) yield { time, ...burst, minutes: (burst.slots * slotMs) / MINUTE };
  }
}
