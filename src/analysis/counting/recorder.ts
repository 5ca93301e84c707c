import { floorTo, HOUR, MINUTE } from '../../core/time.js';
import type { Reads } from '../../archive/read/reads.js';
import type { Behavior, Board, Reader, View } from '../../forum/observation.js';
import { numberKey } from '../../kv/table.js';
import { type Burst, observe } from '../bursts/detector.js';
import { newHost, observeThread, shareOf } from '../bursts/threads.js';
import type { Criteria } from '../bursts/tuning.js';
import { isAhead, SLOT } from '../clock.js';
import type { AnalysisCounters } from '../counts.js';
import { Crowds, DISGUISED, hasMisfit } from '../crawlers/classifier.js';
import { ALL, boardScope, threadScope } from '../scopes.js';
import type { AnalysisSettings } from '../settings.js';
import { type AnalysisTables, forChange, type HostState, type ThreadState } from '../tables.js';
import type { Calendar } from './calendar.js';
import { EventLog, type LoggedEvent } from './event-log.js';
import type { Hierarchy } from './hierarchy.js';
import { type CountedHour, HourlyCounter, hourOf } from './hourly-counter.js';
import { Ranker } from './leaders.js';
import { CRAWLER, CRAWLER_VIEWS, DELETIONS, PLACE_OF, REPLIES, THREADS, VIEWS } from './sheet.js';
import type { Salt } from './sketch.js';

/** The events that one post may have waiting for its thread. */
const MAX_UNPLACED = 100;

export interface RecorderOwner {
  readonly tables: AnalysisTables;
  readonly reads: Reads;
  readonly calendar: Calendar;
  readonly hierarchy: Hierarchy;
  readonly settings: AnalysisSettings;
  readonly criteria: Criteria;
  readonly limits: { maxReferrers: number };
  readonly counters: AnalysisCounters;
  readonly newSalt: () => Salt;
  /** Gives the alert's id. */
  burst(time: number, host: string, thread: string | null, burst: Burst): string;
  /** Told of each deletion, with a null `crawler`, and of each crawler's view. `slots` is the host's clock. */
  wave(time: number, host: string, slots: number, crawler: string | null): void;
}

interface OpenThread {
  readonly number: number;
  readonly hourly: HourlyCounter;
  readonly state: ThreadState;
  /** Its board, and then that board's parents. */
  readonly boards: readonly HourlyCounter[];
}

interface OpenHost {
  readonly hourly: HourlyCounter;
  readonly state: HostState;
  readonly log: EventLog;
  readonly threads: Map<string, OpenThread>;
  readonly boards: Map<string, HourlyCounter>;
}

interface OpenHour {
  readonly hour: CountedHour;
  readonly all: HourlyCounter;
  readonly hosts: Map<string, OpenHost>;
}

/** Counts events and feeds the detector. What a batch has touched stays at hand, which spares most look-ups. */
export class Recorder {
  private open: OpenHour | null = null;
  private readonly crowds = new Crowds();

  constructor(private readonly owner: RecorderOwner) {}

  /** `post` is a post's number, or 0. */
  record(
    time: number,
    behavior: Behavior,
    site: string,
    id: string | null,
    post: number,
    view: View | null,
  ): LoggedEvent {
    const { owner } = this;
    if (view?.boards) this.learnParents(site, view.boards);
    const host = this.openHost(time, site);
    const thread = id === null ? null : this.openThread(host, id, time);
    const reader = view?.reader ?? null;
    const crawler = view && reader && this.crawlerOf(time, view, reader, host, thread);
    const place = crawler === null ? PLACE_OF[behavior] : CRAWLER_VIEWS;
    const person = place === VIEWS ? reader : null;
    const isPost = place === THREADS || place === REPLIES;

    const ofHost = this.count(host.hourly, time, place, site, person, crawler) + Number(isPost);
    const ofThread = thread ? this.countThread(thread, time, place, site, person, crawler) + Number(isPost) : 0;
    const isUniform = person !== null && this.joinCrowds(time, person, ofHost > 0 && host, ofThread > 0 && thread);
    const isScattered =
      person !== null && thread !== null && ofThread > 0 && this.isScattered(time, person, host, thread);
    const isDoubtful = isUniform || isScattered;
    if (!thread && post > 0) {
      const waiting = forChange(owner.tables.unplaced, numberKey(post), () => []);
      if (waiting.length < MAX_UNPLACED) waiting.push([time, place]);
    }
    if (crawler !== null) owner.counters.add('crawler_views');
    if (crawler === DISGUISED) owner.counters.add('disguised_crawler_views');

    const { clock } = host.state;
    if (time >= clock.start || isAhead(clock.start, time)) {
      const hostBurst = observe(host.state, floorTo(time, SLOT), isDoubtful ? 0 : ofHost, owner.criteria);
      if (hostBurst) owner.burst(time, site, null, hostBurst);
      if (thread && ofThread > 0 && !isDoubtful) {
        const burst = observeThread(host.state, thread.state, time, ofThread, isPost, owner.criteria);
        if (burst) thread.state.bursts.push(owner.burst(time, site, id, burst));
      }
      if (crawler !== null || place === DELETIONS) owner.wave(time, site, clock.slots, crawler);
    } else owner.counters.add('late_events');
    const number = thread?.number ?? 0;
    return { time, host: site, ordinal: host.log.append(time, place, number, post), place, thread: number, post };
  }

  /** A post's thread has become known, so the thread and its board get the events that only the host had. */
  place(site: string, id: string, post: number): void {
    const { unplaced } = this.owner.tables;
    const waiting = unplaced.get(numberKey(post));
    if (!waiting) return;
    unplaced.delete(numberKey(post));
    for (const [time, place] of waiting)
      this.countThread(this.openThread(this.openHost(time, site), id, time), time, place, site, null, null);
  }

  /** Brings the tables up to date, as a commit or a read needs them. */
  settle(): void {
    if (!this.open) return;
    const { hour, all, hosts } = this.open;
    this.open = null;
    const ranker = new Ranker(hour.tables, hour.start);
    for (const [site, { hourly, threads, boards }] of hosts) {
      for (const thread of threads.values()) {
        thread.hourly.settle();
        const scopes = thread.boards[0] ? [ALL, site, thread.boards[0].scope] : [ALL, site];
        ranker.rank(thread.hourly.scope, thread.hourly.daySheet, scopes);
      }
      for (const board of boards.values()) board.settle();
      hourly.settle();
    }
    all.settle();
  }

  /** The crawler's name, or null for a person. */
  private crawlerOf(
    time: number,
    view: View,
    reader: Reader,
    host: OpenHost,
    thread: OpenThread | null,
  ): string | null {
    if (reader.crawler) return reader.crawlerName ?? '';
    if (!this.owner.settings.disguisedCrawlers) return null;
    if (hasMisfit(view, reader, host.state.failingTests)) return DISGUISED;
    const { profile } = reader;
    if (profile === undefined || view.audience === 'member') return null;
    const crowds = [host, thread ?? host].map(({ hourly }) => this.crowds.of(hourly.scope));
    if (!crowds.some((crowd) => crowd.isWave(profile, time))) return null;
    for (const crowd of crowds) crowd.add(profile, time);
    return DISGUISED;
  }

  /** Adds a person to the crowds that they are new to, and tells whether either has suspiciously many like them. */
  private joinCrowds(time: number, { profile }: Reader, ...newTo: (OpenHost | OpenThread | null | false)[]): boolean {
    if (profile === undefined || !this.owner.settings.disguisedCrawlers) return false;
    return newTo.filter((open) => open && this.crowds.of(open.hourly.scope).add(profile, time)).length > 0;
  }

  /** Adds a person who is new to the thread's slot, and tells whether they are one of a flood that is all over the site. */
  private isScattered(time: number, { profile, referrer }: Reader, host: OpenHost, thread: OpenThread): boolean {
    if (!this.owner.settings.disguisedCrawlers) return false;
    const crowd = this.crowds.of(host.hourly.scope);
    if (profile !== undefined && referrer === null)
      return crowd.addDirect(this.crowds.of(thread.hourly.scope), shareOf(host.state, thread.state), time);
    crowd.addOther(time);
    return false;
  }

  /** Gives how many readers the event adds to the open slot. */
  private count(
    hourly: HourlyCounter,
    time: number,
    place: number,
    site: string,
    person: Reader | null,
    crawler: string | null,
  ): number {
    hourly.count(Math.floor(time / MINUTE), place);
    if (crawler) hourly.credit(CRAWLER + crawler, 1);
    return person ? hourly.addReader(site, person) : 0;
  }

  private countThread(
    { hourly, state, boards }: OpenThread,
    time: number,
    place: number,
    site: string,
    person: Reader | null,
    crawler: string | null,
  ): number {
    state.first = Math.min(state.first, time);
    state.last = Math.max(state.last, time);
    state.created ||= place === THREADS;
    for (const board of boards) this.count(board, time, place, site, person, crawler);
    return this.count(hourly, time, place, site, person, crawler);
  }

  /** `boards` is outermost first. */
  private learnParents(site: string, boards: readonly Board[]): void {
    const { hierarchy } = this.owner;
    for (let at = 1; at < boards.length; at += 1) {
      if (!hierarchy.isMove(site, boards[at]!.id, boards[at - 1]!.id)) continue;
      this.settle();
      hierarchy.moveBoard(site, boards[at]!.id, boards[at - 1]!.id);
    }
  }

  private openHost(time: number, site: string): OpenHost {
    const { tables, calendar, limits, newSalt } = this.owner;
    if (!this.open || time < this.open.hour.start || time >= this.open.hour.start + HOUR) {
      this.settle();
      calendar.add(time);
      const hour = hourOf(tables, time, limits.maxReferrers, newSalt);
      this.open = { hour, all: new HourlyCounter(hour, ALL), hosts: new Map() };
    }
    const { hour, all, hosts } = this.open;
    let host = hosts.get(site);
    if (host) return host;
    host = {
      hourly: new HourlyCounter(hour, site, all),
      state: forChange(tables.hosts, site, () => newHost(floorTo(time, SLOT))),
      log: new EventLog(tables.events, site),
      threads: new Map(),
      boards: new Map(),
    };
    hosts.set(site, host);
    return host;
  }

  private openThread(host: OpenHost, id: string, time: number): OpenThread {
    const open = host.threads.get(id);
    if (open) return open;
    const { tables, reads, hierarchy } = this.owner;
    const { hour } = this.open!;
    const site = host.hourly.scope;
    const scope = threadScope(site, id);
    const { number = 0, board = null } = reads.thread(site, id) ?? {};
    const known = tables.threads.get(scope);
    const state = known ?? {
      first: time,
      last: time,
      created: false,
      woken: time,
      series: null,
      bursts: [],
      board,
      moves: 0,
    };
    tables.threads.put(scope, state);
    const boards = hierarchy.chainOf(site, state.board).map((each) => {
      let hourly = host.boards.get(each);
      if (!hourly) {
        hierarchy.addBoard(site, each);
        host.boards.set(each, (hourly = new HourlyCounter(hour, boardScope(site, each))));
      }
      return hourly;
    });
    const thread = { number, hourly: new HourlyCounter(hour, scope, null, known?.last ?? -1), state, boards };
    host.threads.set(id, thread);
    return thread;
  }
}
