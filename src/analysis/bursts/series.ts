/** A series of counts in slots, with the baseline that it has learnt. Its window is the open slot and the one before. */
import { DAY, HOUR } from '../../core/time.js';
import { type Baseline, clipped, dispersionOf, learn, levelOf, type Prior } from './baseline.js';
import { learnRhythm, newRhythm, type Rhythm, usualCount } from './rhythm.js';

export const WINDOW_SLOTS = 2;
/** Nothing is judged before this many slots have been watched. */
export const WARM_UP_SLOTS = 6;
/** Threads change fastest when young, so a baseline remembers this share of the series' age, up to a week. */
const MEMORY_SHARE = 1 / 4;
const LONGEST_MEMORY = 7 * DAY;
const PACE_MEMORY = 2 * HOUR;
/** A host's pace is taken to be the usual one until about this much has been counted. */
const PACE_PRIOR = 50;
/** A host that is quieter than this is more likely half down, and its threads must not burst when it comes back. */
const LOWEST_PACE = 0.75;

/** The time that one host was watched. It stands still in a slot with no event at all, which may be downtime. */
export interface SlotClock {
  slotMs: number;
  /** The start of the open slot. */
  start: number;
  /** The slots before it, and the sum of their usual counts. */
  slots: number;
  elapsed: number;
  /** The usual count of the open slot, and of the one before: 0 if that was not watched. */
  usual: number;
  usualBefore: number;
  rhythm: Rhythm;
  /** Fading sums of the host's latest counts, clipped, and of those that were expected. */
  recent: { count: number; expected: number };
}

export interface Episode {
  end: number;
  peak: number;
  alerted: boolean;
}

export interface Series extends Baseline {
  /** The clock's `slots` when the series began, and at its open slot. */
  born: number;
  slot: number;
  /** The clock's `elapsed` at the end of that slot. */
  elapsed: number;
  /** The count of the open slot, and the count and exposure of its window. */
  open: number;
  windowCount: number;
  windowExposure: number;
  /** The count of the slot before the window. */
  earlier: number;
  /** Windows before this slot belong to a burst, and are not learnt. */
  learnsFrom: number;
  /** The largest few, and then the latest. */
  episodes: Episode[];
}

export interface Expectation {
  expected: number;
  dispersion: number;
}

export function newClock(start: number, slotMs: number): SlotClock {
  return {
    slotMs,
    start,
    slots: 0,
    elapsed: 0,
    usual: 1,
    usualBefore: 0,
    rhythm: newRhythm(),
    recent: { count: 0, expected: 0 },
  };
}

/** How many times as busy as expected the host has been in the last few hours. */
export function paceOf({ recent }: SlotClock): number {
  return Math.max(LOWEST_PACE, (recent.count + PACE_PRIOR) / (recent.expected + PACE_PRIOR));
}

/** A series that begins now, or one that has been silent for as long as the clock has run. */
export function newSeries(clock: SlotClock, since: 'now' | 'ever'): Series {
  const born = since === 'now' ? clock.slots : 0;
  return {
    count: 0,
    exposure: 0,
    excess: 0,
    weight: 0,
    born,
    slot: born - 1,
    elapsed: since === 'now' ? clock.elapsed : 0,
    open: 0,
    windowCount: 0,
    windowExposure: 0,
    earlier: 0,
    learnsFrom: 0,
    episodes: [],
  };
}

/** Opens another slot. `whole` is the series that the rhythm is learnt from. */
export function tick(clock: SlotClock, whole: Series, start: number): void {
  const { open, windowCount, windowExposure } = whole;
  const count = whole.slot === clock.slots ? open : 0;
  const share = count > 0 ? clipped(whole, windowCount, windowExposure) / windowCount : 0;
  learnRhythm(clock.rhythm, clock.start + clock.slotMs / 2, clock.slotMs, count * share);
  if (whole.exposure > 0) {
    const { recent } = clock;
    const kept = Math.exp(-Math.abs(start - clock.start) / PACE_MEMORY);
    recent.count = (recent.count + count * share) * kept;
    recent.expected = (recent.expected + levelOf(whole) * clock.usual) * kept;
  }
  // The first slot had no rhythm to go by, and is the measure of itself.
  if (clock.slots > 0) clock.elapsed += clock.usual;
  clock.usualBefore = clock.slots > 0 && start === clock.start + clock.slotMs ? clock.usual : 0;
  clock.usual = usualCount(clock.rhythm, start + clock.slotMs / 2);
  clock.start = start;
  clock.slots += 1;
}

/** Learns `windows` windows alike, the last of them at the age of `age` slots. */
function learnAt(series: Series, slotMs: number, age: number, count: number, exposure: number, windows = 1): void {
  const memory = Math.min((age + WARM_UP_SLOTS) * MEMORY_SHARE, LONGEST_MEMORY / Math.min(slotMs, HOUR));
  const kept = Math.exp(-windows / memory);
  learn(series, clipped(series, count, exposure), exposure, kept, memory * (1 - kept));
}

/** Learns the series' last window and the silence since, and opens the clock's slot. */
function catchUp(series: Series, clock: SlotClock): void {
  const age = series.slot - series.born;
  if (series.slot > 0 && series.slot >= series.learnsFrom && series.windowExposure > 0)
    learnAt(series, clock.slotMs, age, series.windowCount, series.windowExposure);
  const silent = clock.slots - series.slot - 1;
  const exposure = clock.elapsed - series.elapsed;
  if (silent > 0 && exposure > 0) {
    const perWindow = (WINDOW_SLOTS * exposure) / silent;
    // The last slot also lies in the window after its own.
    learnAt(series, clock.slotMs, age + 1, series.open, perWindow);
    if (silent > 1) learnAt(series, clock.slotMs, age + silent, 0, perWindow, silent - 1);
  }
  const follows = clock.usualBefore > 0 && clock.slots > series.born;
  series.earlier = !follows || silent > 1 ? 0 : silent === 1 ? series.open : series.windowCount - series.open;
  series.windowCount = follows && silent === 0 ? series.open : 0;
  series.windowExposure = clock.usual + (follows ? clock.usualBefore : 0);
  series.open = 0;
  series.slot = clock.slots;
  series.elapsed = clock.slots > 0 ? clock.elapsed + clock.usual : 0;
}

export function add(series: Series, clock: SlotClock, amount: number): void {
  if (series.slot !== clock.slots) catchUp(series, clock);
  series.open += amount;
  series.windowCount += amount;
}

/** What the series' own past says of its open window; null while it has too little. */
export function expectationOf(series: Series, clock: SlotClock, prior?: Prior): Expectation | null {
  if (clock.slots - series.born < WARM_UP_SLOTS || series.exposure === 0) return null;
  return { expected: levelOf(series) * series.windowExposure, dispersion: dispersionOf(series, prior) };
}
