import type { Behavior, Reader } from '../../forum/observation.js';
import { type Burst, observe, type Tuning } from '../bursts/detector.js';
import { newHost, observeThread } from '../bursts/threads.js';
import type { TopicsTally } from '../counts.js';
import {
  ALL,
  type AnalysisTables,
  forChange,
  type HostState,
  type RecentEvent,
  spanKey,
  threadScope,
  type ThreadState,
} from '../tables.js';
import { DAY, floorTo, HOUR, isAhead, SLOT } from '../time.js';
import { Ledger } from './ledger.js';
import { CRAWLER_VIEWS, PLACE_OF } from './sheet.js';
import { GRAINS } from './sketch.js';

export const RECENT_EVENTS = 100;
const SLOT_GRAIN = GRAINS.indexOf(SLOT);
const DAY_GRAIN = GRAINS.indexOf(DAY);

export interface RecorderOwner {
  readonly settings: Tuning;
  readonly limits: { maxReferrers: number };
  readonly tally: TopicsTally;
  /** Gives the alert's id. */
  burst(time: number, host: string, thread: string | null, burst: Burst): string;
}

interface OpenHost {
  ledger: Ledger;
  state: HostState;
  recent: RecentEvent[];
  threads: Map<string, { ledger: Ledger; state: ThreadState }>;
}

/** Counts events and feeds the detector. What a batch has touched stays at hand, which spares most look-ups. */
export class Recorder {
  private open: { ledger: Ledger; recent: RecentEvent[]; hosts: Map<string, OpenHost> } | null = null;
  private readonly gains = GRAINS.map(() => 0);

  constructor(
    private readonly tables: AnalysisTables,
    private readonly owner: RecorderOwner,
  ) {}

  record(event: RecentEvent, reader: Reader | null): void {
    const time = event[0];
    const hour = floorTo(time, HOUR);
    if (this.open?.ledger.start !== hour) this.release();
    const all = (this.open ??= { ...this.openScope(ALL, hour), hosts: new Map<string, OpenHost>() });
    const [, behavior, site, id] = event;
    let host = all.hosts.get(site);
    if (!host) {
      const state = forChange(this.tables.hosts, site, () => newHost(floorTo(time, SLOT)));
      all.hosts.set(site, (host = { ...this.openScope(site, hour), state, threads: new Map() }));
    }
    all.recent.push(event);
    host.recent.push(event);

    const person = reader?.crawler === false ? reader : null;
    const place = reader?.crawler ? CRAWLER_VIEWS : PLACE_OF[behavior];
    const posts = isPost(behavior) ? 1 : 0;
    const { gains, owner } = this;
    if (place === CRAWLER_VIEWS) owner.tally.add('crawler_views');

    this.enter(host.ledger, time, site, place, person);
    all.ledger.count(time, place, gains);
    if (person) all.ledger.arrive(time, site, person, gains, owner.limits.maxReferrers);
    const onTime = time >= host.state.clock.start || isAhead(host.state.clock.start, time);
    if (onTime) {
      const burst = observe(host.state, floorTo(time, SLOT), gains[SLOT_GRAIN]! + posts, owner.settings);
      if (burst) owner.burst(time, site, null, burst);
    } else owner.tally.add('late_events');
    if (id === null) return;

    let thread = host.threads.get(id);
    if (!thread) host.threads.set(id, (thread = this.openThread(threadScope(site, id), time)));
    const { ledger, state } = thread;
    state.first = Math.min(state.first, time);
    state.last = Math.max(state.last, time);
    state.created ||= behavior === 'PNTB';
    this.enter(ledger, time, site, place, person);
    if (gains[DAY_GRAIN]! > 0 || posts > 0 || behavior === 'ETB') {
      host.ledger.rank(ledger);
      all.ledger.rank(ledger);
    }
    const amount = gains[SLOT_GRAIN]! + posts;
    if (!onTime || amount === 0) return;
    const burst = observeThread(host.state, state, amount, posts > 0, owner.settings);
    if (burst) state.bursts.push(owner.burst(time, site, id, burst));
  }

  /** Call before each commit: what was put before it has to be put again after it. Tells whether anything was. */
  release(): boolean {
    if (!this.open) return false;
    for (const { recent } of [this.open, ...this.open.hosts.values()])
      recent.sort((a, b) => a[0] - b[0]).splice(0, recent.length - RECENT_EVENTS);
    this.open = null;
    return true;
  }

  /** Removes a thread's own counts, and gives the ids of its burst alerts. Its host's totals stay. */
  forget(site: string, id: string): string[] {
    const { tables } = this;
    const scope = threadScope(site, id);
    const state = tables.threads.get(scope);
    if (!state) return [];
    this.release();
    tables.threads.delete(scope);
    const unrank = (table: AnalysisTables['hourLeaders'], time: number, span: number): void => {
      for (const key of [spanKey(time, span, ALL), spanKey(time, span, site)]) {
        const leaders = table.get(key);
        if (leaders?.delete(scope)) table.put(key, leaders);
      }
    };
    for (let day = floorTo(state.first, DAY); day <= state.last; day += DAY) {
      const key = spanKey(day, DAY, scope);
      const sheet = tables.days.get(key);
      if (!sheet) continue;
      for (const hour of Object.keys(sheet.cells).map((index) => day + Number(index) * HOUR)) {
        tables.hours.delete(spanKey(hour, HOUR, scope));
        unrank(tables.hourLeaders, hour, HOUR);
      }
      unrank(tables.dayLeaders, day, DAY);
      tables.days.delete(key);
      tables.sketches.delete(key);
    }
    for (const key of [ALL, site]) {
      const kept = tables.recent.get(key)?.filter((event) => event[2] !== site || event[3] !== id);
      if (kept) tables.recent.put(key, kept);
    }
    return state.bursts;
  }

  /** Counts one event, and leaves the readers that it adds in `gains`. */
  private enter(ledger: Ledger, time: number, site: string, place: number, person: Reader | null): void {
    if (person) {
      ledger.meet(time, person, this.gains);
      ledger.arrive(time, site, person, this.gains, this.owner.limits.maxReferrers);
    } else this.gains.fill(0);
    ledger.count(time, place, this.gains);
  }

  private openScope(scope: string, hour: number): { ledger: Ledger; recent: RecentEvent[] } {
    return { ledger: new Ledger(this.tables, scope, hour), recent: forChange(this.tables.recent, scope, () => []) };
  }

  private openThread(scope: string, time: number): { ledger: Ledger; state: ThreadState } {
    const make = (): ThreadState => ({
      first: time,
      last: time,
      created: false,
      woken: time,
      series: null,
      bursts: [],
    });
    return {
      ledger: new Ledger(this.tables, scope, floorTo(time, HOUR)),
      state: forChange(this.tables.threads, scope, make),
    };
  }
}

export const isPost = (behavior: Behavior): boolean => behavior === 'PNTB' || behavior === 'RTB';
