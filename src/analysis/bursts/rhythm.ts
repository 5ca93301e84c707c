import { DAY, HOUR } from '../../core/time.js';

const HOURS = DAY / HOUR;
const MEMORY = 7 * DAY;
/** An hour's own mean outweighs that of the whole day once this much has been counted in it. */
const PRIOR_COUNT = 30;

/** For each hour of the UTC day, a decaying sum of counts and of the slots that they came in. */
export interface Rhythm {
  counts: number[];
  slots: number[];
}

export const newRhythm = (): Rhythm => ({ counts: [], slots: [] });

export function learnRhythm({ counts, slots }: Rhythm, time: number, slotMs: number, count: number): void {
  while (slots.length < HOURS) {
    counts.push(0);
    slots.push(0);
  }
  const hour = Math.floor(time / HOUR) % HOURS;
  const kept = Math.exp(-Math.min(slotMs * HOURS, DAY) / MEMORY);
  counts[hour] = counts[hour]! * kept + count;
  slots[hour] = slots[hour]! * kept + 1;
}

/** The usual count of a slot at this time of day, always above zero. An hour not yet seen is like the one before. */
export function usualCount({ counts, slots }: Rhythm, time: number): number {
  if (slots.length === 0) return 1;
  const sum = (values: number[]): number => values.reduce((total, value) => total + value);
  const overall = (sum(counts) + 1) / sum(slots);
  const mean = (hour: number): number => {
    let seen = (hour + HOURS) % HOURS;
    while (slots[seen] === 0) seen = (seen + HOURS - 1) % HOURS;
    return (counts[seen]! + PRIOR_COUNT) / (slots[seen]! + PRIOR_COUNT / overall);
  };
  const position = (time % DAY) / HOUR - 0.5;
  const before = Math.floor(position);
  return mean(before) * (before + 1 - position) + mean(before + 1) * (position - before);
}
