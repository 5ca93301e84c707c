/** The detector for threads, which borrow their host's clock and rhythm, and while new its other threads' past. */
import type { HostState, ThreadState } from '../tables.js';
import { DAY, SLOT } from '../time.js';
import { dispersionOf, learn, levelOf, newBaseline } from './baseline.js';
import {
  add,
  type Burst,
  type Expectation,
  expectationOf,
  judge,
  newSeries,
  newWhole,
  observe,
  type Series,
  type Tuning,
  WARM_UP_SLOTS,
} from './detector.js';

const YOUTH = WARM_UP_SLOTS * SLOT;
/** The baseline of new threads remembers about this many windows. */
const NEWBORN_MEMORY = DAY / SLOT;
/** Until new threads have been watched, one is taken to draw this share of its host's other readers. */
const NEWBORN_SHARE = 0.1;

export function newHost(start: number): HostState {
  return { ...newWhole(start, SLOT), newborn: newBaseline(), peers: 0, peersBefore: 0 };
}

/** Every event of a host comes here first, whatever its `amount`, and moves the clock to the slot at `start`. */
export function observeHost(host: HostState, start: number, amount: number, tuning: Tuning): Burst | null {
  if (start !== host.clock.start) [host.peersBefore, host.peers] = [host.peers, 0];
  return observe(host, start, amount, tuning);
}

export function observeThread(host: HostState, thread: ThreadState, amount: number, tuning: Tuning): Burst | null {
  const { clock } = host;
  const series = (thread.series ??= newSeries(clock, thread.created ? 'now' : 'ever'));
  if (series.slot !== clock.slots) {
    host.peers += 1;
    const wasNewborn = thread.created && series.born >= WARM_UP_SLOTS && series.slot - series.born < WARM_UP_SLOTS;
    if (wasNewborn && series.windowExposure > 0 && thread.bursts.length === 0)
      learn(host.newborn, series.windowCount, series.windowExposure, 1 - 1 / NEWBORN_MEMORY);
  }
  add(series, clock, amount);
  if (series.windowCount < tuning.minCount) return null;
  const usual = usualFor(host, thread, series, tuning);
  return usual && judge(series, clock, usual, tuning, Math.max(host.peers, host.peersBefore));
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
