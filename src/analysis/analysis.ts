import { messageOf, ThreadtapError } from '../core/errors.js';
import type { Log } from '../core/log.js';
import type { Behavior, Observation, Write } from '../forum/observation.js';
import type { Archive } from '../archive/archive.js';
import type { ChangeListener } from '../archive/change-listener.js';
import type { Reads } from '../archive/read/reads.js';
import type { ForumEvent, Post, Thread } from '../archive/format/records.js';
import { numberKey } from '../kv/table.js';
import { Announcer } from './alerts/announcer.js';
import { AlertBook } from './alerts/book.js';
import type { Burst } from './bursts/detector.js';
import { HourlyCounter, pageOf } from './counting/hourly-counter.js';
import { Recorder } from './counting/recorder.js';
import { PLACE_OF } from './counting/sheet.js';
import type { AnalysisCounters } from './counts.js';
import { Feed } from './feed.js';
import { type AnalysisLimits, analysisLimits } from './limits.js';
import { dropLink, keepLink } from './links.js';
import { type AnalysisSettings, defaultSettings } from './settings.js';
import {
  ALL,
  type AnalysisTables,
  deleteBefore,
  FORMAT_VERSION,
  openTables,
  type RecentEvent,
  spanKey,
  type StoredAlert,
  watchScope,
} from './tables.js';
import { DAY, floorTo, HOUR, isAhead, MINUTE } from './time.js';
import { countWords, forgetWords, ownWords } from './words/counter.js';
import { searchable, Watcher } from './words/watch.js';

/** A part that is given replaces the one in force, with defaults for what it leaves out. */
export interface Configuration {
  readonly settings?: Partial<AnalysisSettings> | undefined;
  readonly limits?: Partial<AnalysisLimits> | undefined;
}

export interface AttachOptions extends Configuration {
  readonly counters?: AnalysisCounters;
  readonly log?: Log;
}

const nothing = (): void => undefined;

/** The analysis of one archive. It follows the archive's events, and keeps all that it learns in the same batches. */
export class Analysis implements ChangeListener {
  settings = defaultSettings;
  limits = analysisLimits;
  readonly tables: AnalysisTables;
  readonly alerts: AlertBook;
  readonly feed: Feed = new Feed(this);
  private readonly recorder: Recorder;
  private readonly announcer: Announcer;
  private watchers: Watcher[] = [];
  /** The latest capture time. */
  private now: number;
  private recorded = false;
  private sweptHour = 0;
  private sweeping: Promise<void> | null = null;

  private constructor(
    archive: Archive,
    readonly reads: Reads,
    readonly counters: AnalysisCounters,
    readonly log: Log,
  ) {
    this.tables = openTables(archive);
    const { version, now } = this.tables.meta.get('') ?? { version: FORMAT_VERSION, now: 0 };
    if (version > FORMAT_VERSION)
      throw new ThreadtapError('ARCHIVE_FORMAT', `the analysis in ${archive.dir} was made by a newer threadtap`);
    this.now = now;
    this.alerts = new AlertBook(this.tables, reads);
    this.recorder = new Recorder(this.tables, this);
    this.announcer = new Announcer(this.tables.outbox, this.alerts, this);
  }

  /** Attach it also where analysis is switched off, or nothing is captured: it has to follow erasure and retention. */
  static async attach(archive: Archive, options: AttachOptions = {}): Promise<Analysis> {
    const { counters = { add: nothing, set: nothing }, log = { info: nothing, warn: nothing, error: nothing } } =
      options;
    const topics = new Analysis(archive, archive.reads, counters, log);
    await topics.configure(options);
    archive.follow(topics);
    return topics;
  }

  async configure({ settings, limits }: Configuration): Promise<void> {
    if (limits) this.limits = { ...analysisLimits, ...limits };
    if (!settings) return;
    this.settings = { ...defaultSettings, ...settings };
    this.watchers = this.settings.watches.map((watch) => new Watcher(watch));
    await this.announcer.configure(this.settings.webhooks);
  }

  /** Capture time has reached `time`, with or without events. */
  advance(time: number): void {
    if (time <= this.now && !isAhead(this.now, time)) return;
    this.now = time;
    if (floorTo(time, HOUR) !== this.sweptHour) this.startSweep();
  }

  private startSweep(): void {
    this.sweptHour = floorTo(this.now, HOUR);
    this.sweeping ??= this.sweep()
      .catch((error: unknown) => this.log.error({ cause: messageOf(error) }, 'could not delete old reader sketches'))
      .finally(() => (this.sweeping = null));
  }

  /** Call it before closing the archive. */
  async close(): Promise<void> {
    this.feed.close();
    await Promise.all([this.announcer.configure([]), this.sweeping]);
    if (this.recorded) await this.sweep();
  }

  event({ behavior, host, thread }: ForumEvent, seen: Observation, post: Post | null): void {
    if (!this.settings.enabled) return;
    const time = Math.max(0, Math.floor(seen.time));
    const event: RecentEvent = [time, behavior, host, thread, post?.number ?? null];
    this.advance(time);
    this.recorded = true;
    this.feed.publish(host, event);
    this.recorder.record(event, seen.kind === 'view' ? seen.reader : null);
    if (seen.kind === 'write' && post) this.read(time, seen, post);
  }

  private read(time: number, seen: Write, post: Post): void {
    const { behavior, site: host } = seen;
    if (!post.latest) return;
    // A reply's subject only repeats the thread's.
    const title =
      behavior === 'PNTB' || (behavior === 'ETB' && this.reads.threadOf(post)?.opener === post.number)
        ? seen.title
        : null;
    if (behavior !== 'ETB' && !post.deleted)
      countWords(this.tables, host, post.number, time, ownWords(title, post.latest.content, this.limits.maxWordChars));
    if (this.watchers.length > 0) this.watch(time, behavior, post, title);
  }

  postChanged(before: Post | null, after: Post | null): void {
    if (before) dropLink(this.tables, before);
    if (after && this.settings.enabled) keepLink(this.tables, this.reads, after);
    if (!before) return;
    if (after?.latest && !after.deleted) {
      // An edit that only a page revealed has no event with its post.
      const isUnseenEdit = before.latest !== null && after.versions > before.versions && !after.latest.written;
      if (isUnseenEdit && this.settings.enabled && this.watchers.length > 0)
        this.watch(Math.floor(after.latest.time), 'ETB', after, null);
      return;
    }
    forgetWords(this.tables, before.site, before.number);
    const ids = after?.latest ? undefined : this.tables.postAlerts.get(numberKey(before.number));
    if (!ids) return;
    for (const id of ids) this.alerts.remove(id);
    this.tables.postAlerts.delete(numberKey(before.number));
  }

  threadChanged(before: Thread | null, after: Thread | null): void {
    if (before && !after) for (const id of this.recorder.forget(before.site, before.thread)) this.alerts.remove(id);
  }

  async expired(cutoff: number): Promise<void> {
    const { tables } = this;
    this.settle();
    // Whole days go, so that a day's sheet never outlives its hours.
    const day = floorTo(cutoff, DAY);
    for (const table of [tables.hours, tables.hourLeaders, tables.hourWords, tables.hourPosts])
      await deleteBefore(table, spanKey(day, HOUR));
    for (const table of [tables.days, tables.dayLeaders, tables.sketches]) await deleteBefore(table, spanKey(day, DAY));
    await this.alerts.expire(cutoff);
    for await (const [scope, events] of tables.recent.range()) {
      if (events.every(([time]) => time >= cutoff)) continue;
      tables.recent.put(
        scope,
        tables.recent.get(scope)!.filter(([time]) => time >= cutoff),
      );
    }
  }

  beforeCommit(): void {
    this.settle();
  }

  /** Call it before reading `tables`. */
  settle(): void {
    if (this.recorder.settle()) this.tables.meta.put('', { version: FORMAT_VERSION, now: this.now });
  }

  burst(time: number, host: string, thread: string | null, { count, expected }: Burst): string {
    return this.raise({ kind: 'burst', time, host, thread, count, expected });
  }

  /** A post alerts each watch once, however often it is edited. */
  private watch(time: number, behavior: Behavior, post: Post, title: string | null): void {
    const { tables } = this;
    const { site: host, thread } = post;
    const text = searchable(`${title ?? ''} \u00b6 ${post.latest?.content.text ?? ''}`);
    for (const watcher of this.watchers) {
      const keyword = watcher.covers(host) ? watcher.find(text) : undefined;
      if (keyword === undefined) continue;
      const { name, keywords } = watcher.settings;
      const earlier = tables.postAlerts.get(numberKey(post.number)) ?? [];
      if (earlier.map((id) => tables.alerts.get(id)).some((alert) => alert?.kind === 'watch' && alert.watch === name))
        continue;
      const id = this.raise({ kind: 'watch', time, host, thread, watch: name, keyword, post: post.number });
      tables.postAlerts.put(numberKey(post.number), [...earlier, id]);
      tables.watches.put(name, keywords);
      const page = pageOf(tables, time, 0);
      for (const hourly of [ALL, host].map((scope) => new HourlyCounter(page, watchScope(name, scope)))) {
        hourly.count(Math.floor(time / MINUTE), PLACE_OF[behavior]);
        hourly.settle();
      }
    }
  }

  private raise(alert: StoredAlert): string {
    const id = this.alerts.add(alert);
    if (this.announcer.announce(id, alert, this.now)) this.feed.publish(alert.host, id);
    return id;
  }

  /** Sketches outlive their day by an hour, for events that come late. */
  private async sweep(): Promise<void> {
    await deleteBefore(this.tables.sketches, spanKey(this.now - HOUR, DAY));
    await this.announcer.sweep();
  }
}
