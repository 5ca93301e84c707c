/** A forum's readers with surges planted among them, put through an archive and its analysis. */
import type { Observation } from '#src/forum/observation.js';
import type { Alert } from '#src/analysis/results.js';
import { DAY, HOUR, MINUTE, periodOf } from '#src/core/time.js';
import { SLOT } from '#src/analysis/clock.js';
import { Random } from '../captures/generator/random.js';
import { analysed, MONDAY, view, write } from '../test/support/analysis.js';

export interface Plan {
  seed: number;
  threads: number;
  /** The quietest thread's views in an average hour. */
  leastRate: number;
  days: number;
  surges: number;
}

export interface Surge {
  thread: string;
  start: number;
  factor: number;
  /** In its first ten minutes. */
  views: number;
  /** From its start to its thread's alert. */
  delay: number | null;
}

interface Thread {
  id: string;
  /** Views in an average hour. */
  rate: number;
  dispersion: number;
  /** When it is posted, if that is during the run. */
  born: number | null;
  surges: Surge[];
}

const SURGE_LENGTH = 30 * MINUTE;
const FACTORS = [3, 5, 10, 10, 10];
const RELOAD_SHARE = 0.15;
const REPLY_SHARE = 0.01;

function normal(random: Random): number {
  return Math.sqrt(2 * random.exponential(1)) * Math.cos(2 * Math.PI * random.next());
}

/** With mean 1 and this variance, which is at most 1, by Marsaglia and Tsang's method. */
function gamma(random: Random, variance: number): number {
  const d = 1 / variance - 1 / 3;
  for (;;) {
    const x = normal(random);
    const v = (1 + x / Math.sqrt(9 * d)) ** 3;
    if (v > 0 && Math.log(random.next()) < (x * x) / 2 + d - d * v + d * Math.log(v)) return d * v * variance;
  }
}

function threadsOf(random: Random, plan: Plan): Thread[] {
  const threads = Array.from({ length: plan.threads }, (_, at): Thread => {
    // Each draws from its own quantile of the Pareto distribution, so that a small run has a tail too.
    const rate = Math.min(600, plan.leastRate * ((at + random.next()) / plan.threads) ** (-1 / 1.2));
    const born = random.chance(0.3) ? MONDAY + Math.floor(random.next() * plan.days * DAY) : null;
    return { id: String(at + 1), rate, dispersion: 0.05 + 0.45 * random.next(), born, surges: [] };
  });
  for (let planted = 0; planted < plan.surges;) {
    const thread = random.weighted(threads, ({ rate }) => Math.min(rate, 60));
    const start = MONDAY + HOUR + random.next() * (plan.days * DAY - 2 * HOUR);
    if (start < (thread.born ?? 0) || thread.surges.some((other) => Math.abs(other.start - start) < 6 * HOUR)) continue;
    thread.surges.push({ thread: thread.id, start, factor: random.pick(FACTORS), views: 0, delay: null });
    planted += 1;
  }
  return threads;
}

function slotOf(random: Random, thread: Thread, start: number, mood: number): Observation[] {
  const { id, born, surges } = thread;
  const end = start + SLOT;
  if (born !== null && born >= end) return [];
  const seen: Observation[] = born !== null && born >= start ? [write('PNTB', born, id, `${id}-0`, 'A question')] : [];
  const rhythm = 1 + 0.75 * Math.sin((2 * Math.PI * (start % DAY)) / DAY - 2);
  const novelty = born === null ? 1 : 1 + 2 * Math.exp((born - end) / (3 * HOUR));
  const rate = (thread.rate / HOUR) * rhythm * novelty * mood * gamma(random, thread.dispersion);
  const surge = surges.find((other) => other.start < end && start < other.start + SURGE_LENGTH);
  const most = surge?.factor ?? 1;
  let reader = random.int(0, 2e6);
  for (let time = Math.max(start, born ?? 0); (time += random.exponential(1 / (rate * most))) < end;) {
    const since = surge ? time - surge.start : -1;
    if (!(since >= 0 && since < SURGE_LENGTH) && !random.chance(1 / most)) continue;
    if (surge && since >= 0 && since < 10 * MINUTE) surge.views += 1;
    if (!random.chance(RELOAD_SHARE)) reader = random.int(0, 2e6);
    seen.push(view(time, id, reader));
    if (random.chance(REPLY_SHARE)) seen.push(write('RTB', time, id, `${id}-${time}`, 'An answer'));
  }
  return seen;
}

/** The surges' `views` are known once all the hours have been taken. */
function trafficOf(plan: Plan): { surges: Surge[]; hours: Iterable<Observation[]> } {
  const random = new Random(plan.seed);
  const threads = threadsOf(random, plan);
  function* hours(): Generator<Observation[]> {
    let mood = 1;
    for (let hour = MONDAY; hour < MONDAY + plan.days * DAY; hour += HOUR) {
      if (hour % DAY === 0) mood = Math.exp(0.15 * normal(random));
      const seen: Observation[] = [];
      for (let start = hour; start < hour + HOUR; start += SLOT)
        for (const thread of threads) seen.push(...slotOf(random, thread, start, mood));
      yield seen;
    }
  }
  return { surges: threads.flatMap((thread) => thread.surges), hours: hours() };
}

/** An alert is false unless a surge was under way in its window: on its thread, or for a host's alert on any. */
export async function simulate(
  plan: Plan,
  dir: string,
): Promise<{ surges: Surge[]; falseAlerts: Alert[]; events: number }> {
  const { surges, hours } = trafficOf(plan);
  const forum = await analysed(dir);
  let events = 0;
  for (const seen of hours) {
    events += seen.length;
    await forum.apply(seen);
  }
  const alerts = await forum.analysis.alerts.list(periodOf({}), { kinds: ['burst'] }, Infinity);
  await forum.close();

  const falseAlerts = alerts.filter(({ thread, time }) => {
    const delayOf = ({ start }: Surge): number => Date.parse(time) - start;
    const cause = surges.find(
      (surge) =>
        (thread ?? surge.thread) === surge.thread && delayOf(surge) >= 0 && delayOf(surge) < SURGE_LENGTH + 2 * SLOT,
    );
    if (cause && thread !== null) cause.delay = delayOf(cause);
    return !cause;
  });
  return { surges, falseAlerts, events };
}

export const isPrompt = ({ delay }: Surge): boolean => delay !== null && delay <= 10 * MINUTE;
