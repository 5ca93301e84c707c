import { randomBytes } from 'node:crypto';
import { messageOf, ThreadtapError } from '../core/errors.js';
import type { Log } from '../core/log.js';
import { DAY, floorTo, HOUR, MINUTE } from '../core/time.js';
import type { Archive } from '../archive/archive.js';
import type { Change, ChangeListener } from '../archive/change-listener.js';
import type { ForumEvent, Post, Thread, Version } from '../archive/format/records.js';
import type { Reads } from '../archive/read/reads.js';
import type { Observation } from '../forum/observation.js';
import { numberKey } from '../kv/table.js';
import { Announcer } from './alerts/announcer.js';
import { EditAlerts } from './alerts/edits.js';
import { forgetDomains, learnDomains } from './alerts/link-edits.js';
import { AlertStore } from './alerts/store.js';
import { titleOf, Watches } from './alerts/watches.js';
import { countInWave } from './alerts/waves.js';
import type { Burst } from './bursts/detector.js';
import { criteriaOf } from './bursts/tuning.js';
import { countedTime, isAhead } from './clock.js';
import { Calendar } from './counting/calendar.js';
import { Hierarchy } from './counting/hierarchy.js';
import { Recorder } from './counting/recorder.js';
import type { Salt } from './counting/sketch.js';
import type { AnalysisCounters } from './counts.js';
import { Feed } from './feed.js';
import { type AnalysisLimits, analysisLimits } from './limits.js';
import { dropLink, keepLink } from './links.js';
import { spanKey, threadScope } from './scopes.js';
import { type AnalysisSettings, defaultSettings } from './settings.js';
import { type AnalysisTables, deleteBefore, FORMAT_VERSION, openTables, type StoredAlert } from './tables.js';
import { countWords, forgetWords, ownWords } from './words/counter.js';

/** A part that is given replaces the one in force, with defaults for what it leaves out. */
export interface Configuration {
  readonly settings?: Partial<AnalysisSettings> | undefined;
  readonly limits?: Partial<AnalysisLimits> | undefined;
}

export interface AttachOptions extends Configuration {
  readonly counters?: AnalysisCounters;
  readonly log?: Log;
  /** Gives each day's salt. A fixed one makes estimates of readers repeatable. */
  readonly newSalt?: () => Salt;
}

/** A page may show a new version's links and media for this long after it was written, and have it checked again. */
const RECHECK_SPAN = DAY;

const nothing = (): void => undefined;

function randomSalt(): Salt {
  const bytes = randomBytes(8);
  return [bytes.readInt32LE(0), bytes.readInt32LE(4)];
}

/** The analysis of one archive. It follows the archive's events, and keeps all that it learns in the same batches. */
export class Analysis implements ChangeListener {
  settings = defaultSettings;
  criteria = criteriaOf(defaultSettings);
  limits = analysisLimits;
  readonly reads: Reads;
  readonly tables: AnalysisTables;
  readonly calendar: Calendar;
  readonly hierarchy: Hierarchy;
  readonly alerts: AlertStore;
  readonly edits: EditAlerts = new EditAlerts(this);
  readonly feed: Feed = new Feed(this);
  private readonly recorder: Recorder = new Recorder(this);
  private readonly announcer: Announcer;
  private watches: Watches | null = null;
  /** The latest capture time. */
  private now: number;
  /** Whether there have been events: since the last commit, and at all. */
  private isDirty = false;
  private hasRecorded = false;
  private sweptHour = 0;
  private sweeping: Promise<void> | null = null;

  private constructor(
    archive: Archive,
    readonly counters: AnalysisCounters,
    readonly log: Log,
    readonly newSalt: () => Salt,
  ) {
    this.reads = archive.reads;
    this.tables = openTables(archive);
    this.now = this.tables.meta.get('')?.now ?? 0;
    this.calendar = new Calendar(this.tables.calendar);
    this.hierarchy = new Hierarchy(this.tables, this.calendar, this);
    this.alerts = new AlertStore(this.tables, this.reads);
    this.announcer = new Announcer(this.tables.outbox, this.alerts, this);
  }

  /** Attach it also where analysis is switched off, or nothing is captured: it has to follow erasure and retention. */
  static async attach(archive: Archive, options: AttachOptions = {}): Promise<Analysis> {
    const { counters = { add: nothing, set: nothing }, log = { info: nothing, warn: nothing, error: nothing } } =
      options;
    const analysis = new Analysis(archive, counters, log, options.newSalt ?? randomSalt);
    const version = analysis.tables.meta.get('')?.version ?? FORMAT_VERSION;
    if (version > FORMAT_VERSION)
      throw new ThreadtapError('ARCHIVE_FORMAT', `the analysis in ${archive.dir} was made by a newer threadtap`);
    await analysis.calendar.load();
    if (version < FORMAT_VERSION) await (await import('./migrate.js')).migrateAnalysis(archive, analysis);
    await analysis.configure(options);
    archive.follow(analysis);
    return analysis;
  }

  async configure({ settings, limits }: Configuration): Promise<void> {
    if (limits) this.limits = { ...analysisLimits, ...limits };
    if (!settings) return;
    this.settings = { ...defaultSettings, ...settings };
    this.criteria = criteriaOf(this.settings);
    const { enabled, watches, webhooks } = this.settings;
    this.watches = enabled && watches.length > 0 ? new Watches(this, watches) : null;
    await this.announcer.configure(webhooks);
  }

  /** Capture time has reached `time`, with or without events. */
  advance(time: number): void {
    if (time <= this.now && !isAhead(this.now, time)) return;
    this.now = time;
    if (floorTo(time, HOUR) === this.sweptHour) return;
    this.sweptHour = floorTo(time, HOUR);
    this.sweeping ??= this.sweep()
      .catch((error: unknown) => this.log.error({ cause: messageOf(error) }, 'could not delete old reader sketches'))
      .finally(() => (this.sweeping = null));
  }

  /** Call it before closing the archive. */
  async close(): Promise<void> {
    await this.edits.idle();
    this.feed.close();
    await Promise.all([this.announcer.configure([]), this.sweeping]);
    if (this.hasRecorded) await this.sweep();
  }

  closing(): Promise<void> {
    return this.edits.idle();
  }

  event({ behavior, host, thread }: ForumEvent, seen: Observation, post: Post | null): void {
    if (!this.settings.enabled) return;
    const time = countedTime(seen.time);
    this.advance(time);
    // Only a process that captures takes up the edits that an earlier run left unchecked, since it has the webhooks.
    if (!this.hasRecorded) this.edits.resume();
    this.hasRecorded = this.isDirty = true;
    const view = seen.kind === 'view' && behavior === 'GTB' ? seen : null;
    const id = thread ?? post?.thread ?? null;
    this.feed.publish(host, this.recorder.record(time, behavior, host, id, post?.number ?? 0, view));
    if (!post?.latest || behavior === 'DTB') return;
    if (behavior !== 'ETB' && !post.deleted) {
      const words = ownWords(titleOf(this.reads, post), post.latest.content, this.limits.maxWordChars);
      countWords(this.tables, host, post.number, time, words);
      learnDomains(this.tables, post);
    }
    this.watches?.check(time, post);
  }

  postChanged(before: Post | null, after: Post | null): void {
    if (before) dropLink(this.tables, before);
    if (after && this.settings.enabled) keepLink(this.tables, this.reads, after);
    if (!before) return;
    const { number } = before;
    if (before.created && before.latest?.content !== after?.latest?.content) forgetDomains(this.tables, before, after);
    if (!after?.latest || after.deleted) forgetWords(this.tables, before.site, number);
    if (!after || (before.latest && !after.latest)) this.alerts.removeOfPost(number);
    if (!after) {
      if (before.thread === null) this.tables.unplaced.delete(numberKey(number));
      return;
    }
    if (after.thread !== before.thread) {
      this.alerts.followPost(number, after.thread);
      if (before.thread === null && after.thread !== null) this.recorder.place(after.site, after.thread, number);
    }
    const { latest } = after;
    if (!this.settings.enabled || !latest || !before.latest || latest.content === before.latest.content) return;
    if (latest.time === before.latest.time && this.now - latest.time > RECHECK_SPAN) return;
    // An edit that only a page revealed has no event.
    if (after.versions > 1) this.edits.check(after);
    if (after.versions > 1 || after.created) this.watches?.check(countedTime(latest.time), after);
  }

  changed({ kind, time, thread }: Change): void {
    const opener = kind === 'title' && typeof thread?.opener === 'number' ? this.reads.post(thread.opener) : undefined;
    if (opener) this.watches?.check(countedTime(time), opener);
  }

  withdrawn({ number, site, versions }: Post, { time }: Version): void {
    this.alerts.removeOfPost(number, (alert) => alert.time === countedTime(time));
    if (versions === 1) forgetWords(this.tables, site, number);
  }

  threadChanged(before: Thread | null, after: Thread | null): void {
    // A thread whose id the forum has given to another is counted no further, and its counts make way for the other's.
    const isGone = !after || after.superseded;
    if (!before || before.superseded || (!isGone && (after.board === before.board || after.board === null))) return;
    const { site, thread } = before;
    const state = this.tables.threads.get(threadScope(site, thread));
    if (!state) return;
    this.settle();
    if (!isGone) return this.hierarchy.moveThread(site, thread, after.board!);
    this.hierarchy.forgetThread(site, thread, state);
    for (const id of state.bursts) this.alerts.remove(id);
  }

  async expired(cutoff: number): Promise<void> {
    const { tables } = this;
    this.settle();
    // Whole days go, so that a day's sheet never outlives its hours.
    const day = floorTo(cutoff, DAY);
    this.calendar.deleteBefore(day);
    await deleteBefore(tables.events, spanKey(day, MINUTE));
    for (const table of [tables.hours, tables.hourLeaders, tables.hourWords, tables.hourPosts])
      await deleteBefore(table, spanKey(day, HOUR));
    for (const table of [tables.days, tables.dayLeaders, tables.sketches, tables.salts])
      await deleteBefore(table, spanKey(day, DAY));
    await this.alerts.expire(cutoff);
  }

  beforeCommit(): void {
    this.settle();
  }

  /** Call it before reading `tables`. */
  settle(): void {
    this.recorder.settle();
    if (!this.isDirty) return;
    this.isDirty = false;
    const { viewsLoggedFrom = 0 } = this.tables.meta.get('') ?? {};
    this.tables.meta.put('', { version: FORMAT_VERSION, now: this.now, viewsLoggedFrom });
  }

  burst(time: number, host: string, thread: string | null, burst: Burst): string {
    return this.raise({ kind: 'burst', time, host, thread, ...burst });
  }

  wave(time: number, host: string, slots: number, crawler: string | null): void {
    countInWave(this, time, host, slots, crawler);
  }

  raise(alert: StoredAlert): string {
    const id = this.alerts.add(alert);
    if (this.announcer.announce(id, alert, this.now)) this.feed.publish(alert.host, id);
    return id;
  }

  /** Sketches and salts outlive their day by an hour, for events that come late. A wrong clock must not end today's. */
  private async sweep(): Promise<void> {
    const today = spanKey(Math.min(this.now, Date.now()) - HOUR, DAY);
    for (const table of [this.tables.salts, this.tables.sketches]) await deleteBefore(table, today);
    await this.announcer.sweep();
  }
}
