/** The detector for threads, which borrow their host's clock and rhythm, and while new its other threads' past. */
import { DAY } from '../../core/time.js';
import { SLOT } from '../clock.js';
import type { HostState, ThreadState } from '../tables.js';
import { dispersionOf, learn, levelOf, newBaseline } from './baseline.js';
import {
  add,
  type Burst,
  type Expectation,
  expectationOf,
  judge,
  newSeries,
  newWhole,
  type Series,
  type Tuning,
  WARM_UP_SLOTS,
} from './detector.js';

const YOUTH = WARM_UP_SLOTS * SLOT;
/** A post wakes a thread whose window holds no more than it, its writer and one other reader. */
const IDLE_COUNT = 3;
/** The baseline of new threads remembers about this many windows. */
const NEWBORN_MEMORY = DAY / SLOT;
/** Until new threads have been watched, one is taken to draw this share of its host's other readers. */
const NEWBORN_SHARE = 0.1;
/** A host's threads together get this much of one series' allowance for chance, each by its share of the readers. */
const THREADS_ALLOWANCE = 0.5;

export function newHost(start: number): HostState {
  return { ...newWhole(start, SLOT), newborn: newBaseline(), failingTests: [] };
}

/** The host has to have observed the event first, which moves the clock. */
export function observeThread(
  host: HostState,
  thread: ThreadState,
  amount: number,
  isPost: boolean,
  tuning: Tuning,
): Burst | null {
  const { clock } = host;
  const series = (thread.series ??= newSeries(clock, thread.created ? 'now' : 'ever'));
  if (series.slot !== clock.slots) {
    const wasNewborn = thread.created && series.born >= WARM_UP_SLOTS && series.slot - series.born < WARM_UP_SLOTS;
    if (wasNewborn && series.windowExposure > 0 && thread.bursts.length === 0)
      learn(host.newborn, series.windowCount, series.windowExposure, 1 - 1 / NEWBORN_MEMORY);
  }
  add(series, clock, amount);
  if (isPost && series.windowCount <= IDLE_COUNT) thread.woken = clock.start;
  if (series.windowCount < tuning.minCount) return null;
  const usual = usualFor(host, thread, series, tuning);
  if (!usual) return null;
  const ofHost = (expectationOf(host.series, clock)?.expected ?? 0) / usual.expected;
  return judge(series, clock, usual, tuning, Math.max(1, ofHost) / THREADS_ALLOWANCE);
}

function usualFor(host: HostState, thread: ThreadState, series: Series, tuning: Tuning): Expectation | null {
  const own = expectationOf(series, host.clock);
  if (own && host.clock.start - thread.woken > YOUTH) return own;
  const dispersion = dispersionOf(host.newborn);
  if (host.newborn.exposure > 0) {
    const expected = levelOf(host.newborn) * series.windowExposure;
    return own && own.expected > expected ? own : { expected, dispersion };
  }
  if (own || !thread.created) return own;
  const others = host.series.windowCount - series.windowCount;
  return { expected: Math.max(tuning.minCount, NEWBORN_SHARE * others), dispersion };
}
