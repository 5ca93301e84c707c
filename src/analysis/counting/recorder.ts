import type { Reader } from '../../forum/observation.js';
import { type Burst, observe, type Tuning } from '../bursts/detector.js';
import { newHost, observeThread } from '../bursts/threads.js';
import type { AnalysisCounters } from '../counts.js';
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
import { DAY, floorTo, HOUR, isAhead, MINUTE, SLOT } from '../time.js';
import { HourlyCounter, type HourPage, pageOf } from './hourly-counter.js';
import { CRAWLER_VIEWS, PLACE_OF, REPLIES, THREADS, VIEWS } from './sheet.js';

const RECENT_EVENTS = 100;

export interface RecorderOwner {
  readonly settings: Tuning;
  readonly limits: { maxReferrers: number };
  readonly counters: AnalysisCounters;
  /** Gives the alert's id. */
  burst(time: number, host: string, thread: string | null, burst: Burst): string;
}

interface OpenThread {
  readonly hourly: HourlyCounter;
  readonly state: ThreadState;
}

interface OpenHost {
  readonly hourly: HourlyCounter;
  readonly state: HostState;
  readonly threads: Map<string, OpenThread>;
  events: RecentEvent[];
}

interface OpenHour {
  readonly page: HourPage;
  readonly all: HourlyCounter;
  readonly hosts: Map<string, OpenHost>;
}

/** Counts events and feeds the detector. What a batch has touched stays at hand, which spares most look-ups. */
export class Recorder {
  private open: OpenHour | null = null;

  constructor(
    private readonly tables: AnalysisTables,
    private readonly owner: RecorderOwner,
  ) {}

  record(event: RecentEvent, reader: Reader | null): void {
    // Indexing is several times cheaper than destructuring until the code is optimised.
    const time = event[0];
    const behavior = event[1];
    const site = event[2];
    const id = event[3];
    let { open } = this;
    if (!open || time < open.page.start || time >= open.page.start + HOUR) open = this.openHour(time);
    const host = open.hosts.get(site) ?? this.openHost(open, site, time);
    const thread = id === null ? null : (host.threads.get(id) ?? this.openThread(open, host, id, time));
    if (host.events.push(event) > 2 * RECENT_EVENTS) host.events = host.events.slice(RECENT_EVENTS);

    const minute = Math.floor(time / MINUTE) | 0;
    const place = reader?.crawler ? CRAWLER_VIEWS : PLACE_OF[behavior];
    const person = place === VIEWS ? reader : null;
    const posts = place === THREADS || place === REPLIES ? 1 : 0;
    const { owner } = this;
    if (place === CRAWLER_VIEWS) owner.counters.add('crawler_views');

    host.hourly.count(minute, place);
    const ofHost = person ? host.hourly.meet(site, person) : posts;
    const onTime = time >= host.state.clock.start || isAhead(host.state.clock.start, time);
    const hostBurst = onTime ? observe(host.state, floorTo(time, SLOT), ofHost, owner.settings) : null;
    if (hostBurst) owner.burst(time, site, null, hostBurst);
    if (!onTime) owner.counters.add('late_events');
    if (!thread) return;

    const { hourly, state } = thread;
    state.first = Math.min(state.first, time);
    state.last = Math.max(state.last, time);
    state.created ||= place === THREADS;
    hourly.count(minute, place);
    const amount = person ? hourly.meet(site, person) : posts;
    const burst = onTime && amount > 0 ? observeThread(host.state, state, amount, posts > 0, owner.settings) : null;
    if (burst) state.bursts.push(owner.burst(time, site, id, burst));
  }

  /** Brings the tables up to date, as a commit or a read needs them. Tells whether there was anything to bring. */
  settle(): boolean {
    if (!this.open) return false;
    const { all, hosts } = this.open;
    this.open = null;
    for (const { hourly, threads, events } of hosts.values()) {
      const ledgers = Array.from(threads.values(), (thread) => thread.hourly);
      for (const thread of ledgers) thread.settle();
      hourly.settle();
      hourly.rank(ledgers);
      all.rank(ledgers);
      this.remember(hourly.scope, events);
    }
    all.settle();
    this.remember(ALL, Array.from(hosts.values(), ({ events }) => events).flat());
    return true;
  }

  /** Removes a thread's own counts, and gives the ids of its burst alerts. Its host's totals stay. */
  forget(site: string, id: string): string[] {
    const { tables } = this;
    const scope = threadScope(site, id);
    const state = tables.threads.get(scope);
    if (!state) return [];
    this.settle();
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

  private remember(scope: string, events: RecentEvent[]): void {
    const known = this.tables.recent.get(scope) ?? [];
    this.tables.recent.put(
      scope,
      known
        .concat(events)
        .sort((a, b) => a[0] - b[0])
        .slice(-RECENT_EVENTS),
    );
  }

  private openHour(time: number): OpenHour {
    this.settle();
    const page = pageOf(this.tables, time, this.owner.limits.maxReferrers);
    return (this.open = { page, all: new HourlyCounter(page, ALL), hosts: new Map() });
  }

  private openHost({ page, all, hosts }: OpenHour, site: string, time: number): OpenHost {
    const state = forChange(this.tables.hosts, site, () => newHost(floorTo(time, SLOT)));
    const host: OpenHost = { hourly: new HourlyCounter(page, site, all), state, threads: new Map(), events: [] };
    hosts.set(site, host);
    return host;
  }

  private openThread({ page }: OpenHour, host: OpenHost, id: string, time: number): OpenThread {
    const scope = threadScope(host.hourly.scope, id);
    const fresh = (): ThreadState => ({
      first: time,
      last: time,
      created: false,
      woken: time,
      series: null,
      bursts: [],
    });
    const thread = { hourly: new HourlyCounter(page, scope), state: forChange(this.tables.threads, scope, fresh) };
    host.threads.set(id, thread);
    return thread;
  }
}
