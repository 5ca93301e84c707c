/**
 * The burst detector. A window is a burst if its count is unlikely under the series' baseline, and also beats its earlier
 * episodes, since real tails are heavier than any fitted one. Counts only rise while a slot is open, so an alert needs no
 * wait for its end.
 */
import { DAY, HOUR } from '../../core/time.js';
import { surprise } from './baseline.js';
import {
  add,
  type SlotClock,
  type Episode,
  type Expectation,
  expectationOf,
  newClock,
  newSeries,
  type Series,
  tick,
  WINDOW_SLOTS,
} from './series.js';
import { closeSlot, judgeRise, newRise, type Rise } from './sustained.js';
import type { Criteria } from './tuning.js';

/** Unlikely windows that lie closer together are one episode, with one alert at most. */
export const EPISODE_GAP = 2 * HOUR;
const MOST_EPISODES = 20;
/** The hours after a burst are high as a matter of course, and no second alert. */
const AFTERMATH = 12 * HOUR;

/** What was counted in the latest `slots`, the open one included. */
export interface Burst {
  count: number;
  expected: number;
  slots: number;
}

export type Window = Burst & Expectation;

export const surpriseOf = ({ count, expected, dispersion }: Window): number => surprise(count, expected, dispersion);

/** The burst that a window starts, if it does. */
export function judge(series: Series, clock: SlotClock, window: Window, needed: Criteria): Burst | null {
  const { count, expected, slots } = window;
  if (count < needed.minCount || count < needed.ratio * expected || surpriseOf(window) < needed.surprise) return null;

  const now = clock.start;
  const faded = ({ peak, end }: Episode): number => peak * 2 ** ((end - now) / (needed.halfLifeDays * DAY));
  let episode = series.episodes.at(-1);
  if (!episode || now - episode.end > Math.max(EPISODE_GAP, clock.slotMs)) {
    episode = { end: now, peak: 0, alerted: false };
    series.episodes = [...series.episodes.sort((a, b) => faded(b) - faded(a)).slice(0, MOST_EPISODES), episode];
  }
  episode.end = now;
  episode.peak = Math.max(episode.peak, count);
  const unbeaten = series.episodes.slice(0, -1).filter((earlier) => faded(earlier) * needed.margin >= count).length;
  if (episode.alerted || unbeaten >= needed.rank) return null;
  episode.alerted = true;
  return { count, expected, slots };
}

/** One series with a rhythm of its own: a host, or the rows of a file. */
export interface Whole {
  clock: SlotClock;
  series: Series;
  rise: Rise;
  /** The start of the slot of its latest alert. */
  alerted: number;
}

export function newWhole(start: number, slotMs: number): Whole {
  const clock = newClock(start, slotMs);
  return { clock, series: newSeries(clock, 'now'), rise: newRise(), alerted: -DAY };
}

/** Counts `amount` in the slot that begins at `start`, and opens that slot if it is not the open one. */
export function observe(whole: Whole, start: number, amount: number, needed: Criteria): Burst | null {
  const { clock, series, rise } = whole;
  if (start !== clock.start) {
    closeSlot(rise, series, clock, start, needed);
    tick(clock, series, start);
  }
  add(series, clock, amount);
  const usual = amount > 0 ? expectationOf(series, clock) : null;
  if (!usual) return null;
  const { expected, dispersion } = usual;
  const sudden = judge(series, clock, { count: series.windowCount, expected, dispersion, slots: WINDOW_SLOTS }, needed);
  const sustained = judgeRise(rise, series, clock, needed);
  const burst = sudden ?? sustained;
  if (!burst || Math.abs(start - whole.alerted) <= (sudden ? EPISODE_GAP : AFTERMATH)) return null;
  whole.alerted = start;
  return burst;
}
