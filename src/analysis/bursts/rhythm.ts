/** How a host's traffic swings over the day and the week. */
import { DAY, HOUR, WEEK } from '../../core/time.js';

const HOURS = DAY / HOUR;
const WEEK_HOURS = WEEK / HOUR;
const DAILY_MEMORY = 7 * DAY;
/** What is left of a week's counts one week later. */
const WEEKLY_KEPT = 0.75;
/** An hour's own mean outweighs that of the whole day once this much has been counted in it. */
const PRIOR_COUNT = 30;

export interface Rhythm {
  /** For each hour of the UTC day, a decaying sum of counts and of the slots that they came in. */
  counts: number[];
  slots: number[];
  /** For each hour of the week, a decaying sum of its counts and of those that the daily rhythm expected. */
  weekCounts: number[];
  weekExpected: number[];
  /** The same for the open hour, which has no say in its own expectation. */
  open: { hour: number; count: number; expected: number };
}

export function newRhythm(): Rhythm {
  const zeros = (): number[] => Array<number>(WEEK_HOURS).fill(0);
  return {
    counts: [],
    slots: [],
    weekCounts: zeros(),
    weekExpected: zeros(),
    open: { hour: 0, count: 0, expected: 0 },
  };
}

const sum = (values: number[]): number => values.reduce((total, value) => total + value, 0);

export function learnRhythm(rhythm: Rhythm, time: number, slotMs: number, count: number): void {
  const { counts, slots } = rhythm;
  const hour = Math.floor(time / HOUR);
  if (hour !== rhythm.open.hour) closeHour(rhythm, hour);
  // An hour of the day that is seen for the first time has nothing to be compared with.
  if (sum(slots) * slotMs >= DAY * 0.9) {
    rhythm.open.count += count;
    rhythm.open.expected += dailyCount(rhythm, time);
  }
  while (slots.length < HOURS) {
    counts.push(0);
    slots.push(0);
  }
  const kept = Math.exp(-Math.min(slotMs * HOURS, DAY) / DAILY_MEMORY);
  counts[hour % HOURS] = counts[hour % HOURS]! * kept + count;
  slots[hour % HOURS] = slots[hour % HOURS]! * kept + 1;
}

/** The sums are rounded, since a host's state is written with every commit. */
function closeHour(rhythm: Rhythm, next: number): void {
  const { weekCounts, weekExpected, open } = rhythm;
  const at = open.hour % WEEK_HOURS;
  weekCounts[at] = Math.round(weekCounts[at]! * WEEKLY_KEPT + open.count);
  weekExpected[at] = Math.round(weekExpected[at]! * WEEKLY_KEPT + open.expected);
  rhythm.open = { hour: next, count: 0, expected: 0 };
}

/** Between the values of the two hours whose middles lie around `time`. */
function interpolated(time: number, valueOf: (hour: number) => number): number {
  const position = time / HOUR - 0.5;
  const before = Math.floor(position);
  return valueOf(before) * (before + 1 - position) + valueOf(before + 1) * (position - before);
}

/** An hour not yet seen is like the one before. */
function dailyCount({ counts, slots }: Rhythm, time: number): number {
  const overall = (sum(counts) + 1) / sum(slots);
  return interpolated(time, (hour) => {
    let seen = (hour + HOURS) % HOURS;
    while (slots[seen] === 0) seen = (seen + HOURS - 1) % HOURS;
    return (counts[seen]! + PRIOR_COUNT) / (slots[seen]! + PRIOR_COUNT / overall);
  });
}

/**
 * How this hour of the week differs from the daily rhythm. It is drawn towards the next few hours, and those towards no
 * difference, so that few counts teach little.
 */
function weeklyFactor({ weekCounts, weekExpected }: Rhythm, hour: number): number {
  const shrunk = (hours: number[], towards: number): number => {
    const places = hours.map((each) => (each + WEEK_HOURS) % WEEK_HOURS);
    const [count, expected] = [sum(places.map((at) => weekCounts[at]!)), sum(places.map((at) => weekExpected[at]!))];
    const prior = PRIOR_COUNT + expected * (1 - WEEKLY_KEPT);
    return (count + prior * towards) / (expected + prior);
  };
  return shrunk(
    [hour],
    shrunk(
      [0, 1, 2, 3, 4, 5].map((ahead) => hour + ahead),
      1,
    ),
  );
}

/** The usual count of a slot at this time, always above zero. */
export function usualCount(rhythm: Rhythm, time: number): number {
  if (rhythm.slots.length === 0) return 1;
  return dailyCount(rhythm, time) * weeklyFactor(rhythm, Math.floor(time / HOUR));
}
