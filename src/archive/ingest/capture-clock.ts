import { LRUCache } from 'lru-cache';
import { DAY, MINUTE } from '../../core/time.js';
import type { Audience, Observation } from '../../forum/observation.js';
import type { Rewind } from '../evidence/clock-steps.js';
import { type Sight, SKEW_MS } from '../evidence/order.js';
import type { ExchangeTime, ObservationSource } from '../format/records.js';
import type { SiteState } from '../write/writer.js';

/** What one source has delivered since this process first met it. */
interface Run {
  start: number;
  last: number;
  highest: number;
  watchedSince: number;
  hasMissed: boolean;
}

const MAX_SOURCES = 1000;
/** This many dates in a row that run further ahead than usual mean that the server's clock was set. */
const DATES_TO_BELIEVE = 3;

const newRun = (): Run => ({
  start: Infinity,
  last: NaN,
  highest: -Infinity,
  watchedSince: Infinity,
  hasMissed: false,
});

/** Follows the clock of the source in hand, so that its order of capture can outrank its timestamps. */
export class CaptureClock implements Rewind {
  ceiling = 0;
  private readonly runs = new LRUCache<string, Run>({ max: MAX_SOURCES });
  private run = newRun();
  private source: ObservationSource = { id: '' };
  private now = 0;
  /** Stored stamps from `now` up to here were captured earlier. */
  private steppedFrom = -Infinity;
  /** No capture time can be later, whichever source it came from. */
  private future = 0;

  get start(): number {
    return this.run.start;
  }

  /** Call before each delivery. */
  begin(source: ObservationSource): void {
    if (!this.runs.has(source.id)) this.runs.set(source.id, newRun());
    this.run = this.runs.get(source.id)!;
    this.source = source;
    this.future = Date.now() + DAY;
    if (source.missed) Object.assign(this.run, { watchedSince: Infinity, hasMissed: true });
  }

  /** Gives the observation with a time that can be believed. `next` is the one after it in the delivery. */
  advance(given: Observation, next: Observation | undefined): Observation {
    const { run } = this;
    const { inOrder, missed } = this.source;
    const time = inOrder ? this.believableTime(given, next) : given.time;
    const isWild = time !== given.time;
    const seen = isWild ? { ...given, time, requested: time } : given;
    this.now = time;
    this.ceiling = seen.requested - SKEW_MS - 1;
    this.steppedFrom = inOrder && run.highest > time + SKEW_MS ? run.highest : -Infinity;
    if (inOrder) {
      // What was captured before a gap will be moved to the same time as what came after it.
      if (time < run.last - SKEW_MS && run.watchedSince > this.ceiling - MINUTE)
        run.watchedSince = run.hasMissed ? Infinity : this.ceiling - MINUTE;
      run.last = time;
      run.highest = Math.max(run.highest, time);
    }
    run.start = Math.min(run.start, seen.requested);
    if (!missed && run.watchedSince === Infinity) run.watchedSince = time;
    return seen;
  }

  /** One stamp that is days away from both its neighbours gets their time. */
  private believableTime({ time }: Observation, next: Observation | undefined): number {
    const { last } = this.run;
    const isFar = (a: number, b: number): boolean => Math.abs(a - b) > DAY;
    if (!isFar(time, last)) return time;
    if (!next) return time > this.future ? last + 1 : time;
    if (!isFar(time, next.time) || isFar(next.time, last)) return time;
    return next.requested < last ? next.requested : (last + next.requested) / 2;
  }

  /** The observation in hand was applied before, so going back in time was a second replay and no step of the clock. */
  repeated(): void {
    if (this.steppedFrom === -Infinity) return;
    this.run.highest = this.now;
    this.steppedFrom = -Infinity;
  }

  isAhead(time: number): boolean {
    return time > this.now && (time <= this.steppedFrom || (time > this.future && this.now < this.future));
  }

  sight({ time, requested, rendered }: ExchangeTime, audience: Audience | undefined, reader: number): Sight {
    return {
      time,
      requested,
      rendered,
      audience,
      reader,
      inOrder: this.source.inOrder ?? false,
      watchedSince: this.run.watchedSince,
    };
  }

  /** Drops a server date that is suddenly far ahead. It would make every later page look older. */
  withBelievableDate<Seen extends Observation>(seen: Seen, site: SiteState): Seen {
    if (this.isAhead(site.to)) site.to = seen.time;
    if (seen.rendered === null) return seen;
    const lead = seen.rendered - seen.time;
    const isAhead = site.dateLead !== undefined && lead > site.dateLead + MINUTE;
    site.datesAhead = isAhead ? (site.datesAhead ?? 0) + 1 : 0;
    if (isAhead && site.datesAhead < DATES_TO_BELIEVE) return { ...seen, rendered: null };
    const mayBeCached = seen.kind === 'view' && seen.audience !== 'member';
    site.dateLead = mayBeCached ? Math.max(lead, site.dateLead ?? lead) : lead;
    return seen;
  }
}
