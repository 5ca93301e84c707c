// The main thread's half of a sensor: from the workers' answers to deliveries, in the order of capture.
import type { Counters } from '../core/counters.js';
import type { Log } from '../core/log.js';
import type { Observation } from '../forum/observation.js';
import type { FactBook } from '../forum/site-facts.js';
import type { TrialReport } from '../ruletools/auto/report.js';
import { EngineSelector } from '../ruletools/auto/selector.js';
import type { WorkerCount } from './layers.js';
import { PrivateThreadFilter } from './private-threads.js';
import { type Ranked, Sequencer } from './sequencer.js';
import type { Delivery, Sink } from './sink.js';
import type { WorkerResult } from './worker-handle.js';

/** A gap in a flow is waited for under a second, and this is more than a second's observations. */
const MAX_WAITING_BYTES = 32 * 2 ** 20;

export type Origin = Pick<Delivery, 'source' | 'watched' | 'clock' | 'missed'>;

interface Waiting extends Ranked {
  readonly item: Observation | TrialReport;
}

export class Merger {
  private readonly sequencer = new Sequencer<Waiting>();
  private readonly selector: EngineSelector;
  private readonly privateThreads: PrivateThreadFilter;
  /** Observations that wait behind a loss are delivered after it was reported. */
  private missedEarlier = false;

  constructor(
    private readonly book: FactBook,
    sink: Sink,
    counters: Counters<WorkerCount>,
    log: Log,
  ) {
    this.selector = new EngineSelector({
      choiceOf: (site) => book.of(site)?.choice,
      choose: (site, choice) => book.learn(site, { choice }),
      log,
    });
    this.privateThreads = new PrivateThreadFilter({
      isStored: (...ids) => sink.isStored?.(...ids) ?? false,
      gaveUp: (count) => counters.add('never_shown_public', count),
    });
  }

  /** Takes every worker's answer to one job. After the last job, nothing stays behind. */
  merge(outcomes: readonly WorkerResult[], origin: Origin, isLast: boolean): Delivery[] {
    const { sequencer } = this;
    for (const { observations, orders, trials, facts, bytes: total } of outcomes) {
      const bytes = Math.ceil(total / (observations.length + trials.length));
      for (const [at, item] of observations.entries()) sequencer.add({ rank: orders[at]!, bytes, item });
      for (const item of trials) sequencer.add({ rank: item.order ?? 0, bytes, item });
      for (const [site, learnt] of facts) this.book.learn(site, learnt);
    }
    const held = outcomes.flatMap(({ heldSince }) => heldSince ?? []);
    const clock = origin.clock === null ? null : Math.min(origin.clock, ...held.map(({ time }) => time));
    const before = sequencer.bytes;
    const due = sequencer.take(Math.min(...held.map(({ order }) => order)), MAX_WAITING_BYTES).map(({ item }) => item);
    const missed = this.missedEarlier || origin.missed || outcomes.some((outcome) => outcome.missed);
    this.missedEarlier = missed && sequencer.items.length > 0 && due.length === 0;

    const chosen = this.selector.accept(due, clock);
    const passed: Observation[] = [];
    for (const observation of isLast ? chosen.concat(this.selector.finish()) : chosen)
      this.privateThreads.pass(observation, passed);
    if (isLast) this.privateThreads.finish();

    const { source, watched } = origin;
    const runs = runsOf(passed, due);
    // The last one moves the clock, once all that came before that time has been delivered.
    return runs.map((run, at) =>
      at < runs.length - 1
        ? { ...run, source, missed, watched, clock: null }
        : { ...run, source, missed, watched, clock, bytes: before - sequencer.bytes },
    );
  }
}

/** Splits the observations into runs of those in capture order and those that are late. There is always at least one run. */
function runsOf(
  passed: Observation[],
  due: readonly Waiting['item'][],
): { observations: Observation[]; late?: boolean }[] {
  if (passed.length === due.length && passed.every((observation, at) => observation === due[at]))
    return [{ observations: passed }];
  // An observation's id starts with that of its exchange, which is also a trial's.
  const places = new Map(due.map(({ id }, at) => [id.split('.')[0]!, at]));
  const runs: { observations: Observation[]; late: boolean }[] = [];
  let reached = 0;
  for (const observation of passed) {
    const place = places.get(observation.id.split('.')[0]!) ?? -1;
    const late = place < reached;
    reached = Math.max(reached, place);
    if (runs.at(-1)?.late !== late) runs.push({ observations: [], late });
    runs.at(-1)!.observations.push(observation);
  }
  return runs.length > 0 ? runs : [{ observations: [] }];
}
