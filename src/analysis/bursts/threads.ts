/** The detector for threads, which borrow their host's clock and rhythm, and while new its other threads' past. */
import { DAY } from '../../core/time.js';
import { SLOT } from '../clock.js';
import type { HostState, ThreadState } from '../tables.js';
import { dispersionOf, learn, levelOf, newBaseline } from './baseline.js';
import { type Burst, judge, newWhole, surpriseOf, type Window } from './detector.js';
import { add, type Expectation, expectationOf, newSeries, paceOf, type Series, WARM_UP_SLOTS } from './series.js';
import type { Criteria } from './tuning.js';

const YOUTH = WARM_UP_SLOTS * SLOT;
/** A post wakes a thread whose window holds no more than it, its writer and one other reader. */
const IDLE_COUNT = 3;
/** The baselines of new and of bumped threads remember about 300 windows. */
const PEERS_KEPT = 1 - SLOT / DAY;
/** Until new threads have been watched, one is taken to draw this share of its host's other readers. */
const NEWBORN_SHARE = 0.1;
/** A host's threads together get this much of one series' allowance for chance, each by its share of the readers. */
const THREADS_ALLOWANCE = 1 / 2;
/** New threads differ more from each other than any fitted tail allows, so they need this much more evidence. */
const NEWBORN_SURPRISE = 7;
/** A thread that expects more than this in a window has readers to spare, and leaves its allowance to the quiet ones. */
const BUSY_COUNT = 6;
/** The dispersion of a host's threads together weighs as much as this many of one thread's windows. */
const POOLED_WINDOWS = 200;
const POOLED_KEPT = 1 - 1 / 5000;
/** A thread's readers come and go faster than a host's, so its peaks are soon forgotten. */
const PEAK_HALF_LIFE_DAYS = 1;
/** The slots after an alert would make the thread look erratic, and hide its next burst. */
const UNLEARNT_SLOTS = 8;

export function newHost(start: number): HostState {
  return {
    ...newWhole(start, SLOT),
    newborn: newBaseline(),
    bumped: newBaseline(),
    threadSpread: { excess: 0, weight: 0 },
    failingTests: [],
  };
}

/** The share of its host's readers that a thread usually has, or 0 while that is unknown. */
export function shareOf(host: HostState, { series }: ThreadState): number {
  return series && series.exposure > 0 ? levelOf(series) / levelOf(host.series) : 0;
}

/** The host has to have observed the event first, which moves the clock. */
export function observeThread(
  host: HostState,
  thread: ThreadState,
  time: number,
  amount: number,
  isPost: boolean,
  needed: Criteria,
): Burst | null {
  // Many threads are viewed once and never again, so a series begins only with the second view.
  if (!thread.series && !isPost && time === thread.first) return null;
  const { clock } = host;
  const series = (thread.series ??= newSeries(clock, thread.created ? 'now' : 'ever'));
  if (series.slot !== clock.slots) learnFromThread(host, thread, series);
  add(series, clock, amount);
  if (isPost && series.windowCount <= IDLE_COUNT) thread.woken = clock.start;
  if (series.windowCount + series.earlier < needed.minCount) return null;
  const usual = usualFor(host, thread, series, needed);
  if (!usual) return null;

  // Among many threads one is that much more likely to look odd by chance, so each needs more evidence.
  const ofHost = (expectationOf(host.series, clock)?.expected ?? 0) / usual.expected;
  const chance = Math.log((Math.max(1, ofHost) * Math.max(1, usual.expected / BUSY_COUNT)) / THREADS_ALLOWANCE);
  const burst = judge(series, clock, likeliestWindow(host, series, usual, time, needed), {
    ...needed,
    surprise: needed.surprise + chance + (thread.created && time - thread.first < YOUTH ? NEWBORN_SURPRISE : 0),
    rank: needed.rank + 1 + chance,
    margin: 1,
    halfLifeDays: PEAK_HALF_LIFE_DAYS,
  });
  if (burst) series.learnsFrom = clock.slots + UNLEARNT_SLOTS;
  return burst;
}

const isBumped = ({ clock }: HostState, { first, woken }: ThreadState): boolean =>
  woken - first > YOUTH && clock.start - woken <= YOUTH;

/** Called when the thread's last window has closed. Its peers learn it unclipped, since threads do differ that much. */
function learnFromThread(host: HostState, thread: ThreadState, series: Series): void {
  const wasNewborn = thread.created && series.born >= WARM_UP_SLOTS && series.slot - series.born < WARM_UP_SLOTS;
  const peers = wasNewborn ? host.newborn : isBumped(host, thread) ? host.bumped : null;
  if (peers && series.windowExposure > 0 && series.slot >= series.learnsFrom)
    learn(peers, series.windowCount, series.windowExposure, PEERS_KEPT);
  const { threadSpread: pooled } = host;
  const share = 1 / (series.weight + POOLED_WINDOWS);
  pooled.excess = pooled.excess * POOLED_KEPT + series.excess * share;
  pooled.weight = pooled.weight * POOLED_KEPT + series.weight * share;
}

/**
 * A small surge has few readers to spare, and starts anywhere in a slot. So the window is tried with the slot before it
 * too, and is expected to hold only as much of the open slot as has passed. Slots are taken to vary independently.
 */
function likeliestWindow(
  { clock }: HostState,
  series: Series,
  usual: Expectation,
  time: number,
  { minCount }: Criteria,
): Window {
  const { windowCount, windowExposure, earlier } = series;
  if (windowExposure === clock.usual) return { count: windowCount, ...usual, slots: 1 };
  const perSlot = (usual.expected * clock.usual) / windowExposure;
  const passed = (time - clock.start) / SLOT;
  const [short, long] = [1, 2].map((whole) => ({
    count: windowCount + (whole - 1) * earlier,
    expected: usual.expected + perSlot * (whole - 2 + passed),
    dispersion: (2 * usual.dispersion * (whole + passed ** 2)) / (whole + passed) ** 2,
    slots: whole + 1,
  }));
  return windowCount >= minCount && surpriseOf(short!) >= surpriseOf(long!) ? short! : long!;
}

function usualFor(host: HostState, thread: ThreadState, series: Series, { minCount }: Criteria): Expectation | null {
  const own = expectationOf(series, host.clock, {
    dispersion: dispersionOf(host.threadSpread),
    windows: POOLED_WINDOWS,
  });
  if (own) own.expected *= paceOf(host.clock);
  if (own && host.clock.start - thread.woken > YOUTH) return own;
  const peers = isBumped(host, thread) && host.bumped.exposure > 0 ? host.bumped : host.newborn;
  const dispersion = dispersionOf(peers);
  if (peers.exposure > 0) {
    const expected = levelOf(peers) * series.windowExposure;
    return own && own.expected > expected ? own : { expected, dispersion };
  }
  if (own || !thread.created) return own;
  const others = host.series.windowCount - series.windowCount;
  return { expected: Math.max(minCount, NEWBORN_SHARE * others), dispersion };
}
