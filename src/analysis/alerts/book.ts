import { hash } from 'node:crypto';
import { counted } from '../../core/numbers.js';
import { boundsOf, endOfMinute, floorTo, periodOf } from '../../core/time.js';
import type { Reads } from '../../archive/read/reads.js';
import { WINDOW_SLOTS } from '../bursts/detector.js';
import { rounded } from '../phrases.js';
import type { Alert } from '../results.js';
import { ALL, type AnalysisTables, scopeOf, type StoredAlert, threadScope, watchScope } from '../tables.js';
import { iso, MINUTE, SLOT } from '../time.js';

const TIME_DIGITS = 14;
const WINDOW_MINUTES = (WINDOW_SLOTS * SLOT) / MINUTE;

/** What the ids of alerts at this time begin with. */
export const idFrom = (time: number): string => String(Math.max(0, Math.floor(time))).padStart(TIME_DIGITS, '0');
export const timeOfId = (id: string): number => Number(id.slice(0, TIME_DIGITS));

const archiveManager = (kind: Alert['kind'], scope: string): string => `${kind}${scope}\x02`;

function shelvesOf(alert: StoredAlert): string[] {
  const scopes = [ALL, alert.host];
  if (alert.thread !== null) scopes.push(threadScope(alert.host, alert.thread));
  if (alert.kind === 'watch') scopes.push(watchScope(alert.watch, ALL), watchScope(alert.watch, alert.host));
  return scopes.map((scope) => archiveManager(alert.kind, scope));
}

export interface AlertFilter {
  host?: string | undefined;
  thread?: string | undefined;
  kind?: Alert['kind'] | undefined;
  watch?: string | undefined;
  /** Bounds on ids. */
  gte: string;
  lt: string;
  limit: number;
}

/** The alerts that have been raised. */
export class AlertBook {
  constructor(
    private readonly tables: AnalysisTables,
    private readonly reads: Reads,
  ) {}

  add(alert: StoredAlert): string {
    const about = [alert.host, alert.thread, ...(alert.kind === 'watch' ? [alert.watch, alert.post] : [])];
    const id = `${idFrom(alert.time)}-${hash('md5', JSON.stringify(about)).slice(0, 12)}`;
    this.tables.alerts.put(id, alert);
    for (const prefix of shelvesOf(alert)) this.tables.alertIndex.put(prefix + id, true);
    return id;
  }

  remove(id: string): void {
    const alert = this.tables.alerts.get(id);
    if (!alert) return;
    this.tables.alerts.delete(id);
    for (const prefix of shelvesOf(alert)) this.tables.alertIndex.delete(prefix + id);
  }

  async expire(cutoff: number): Promise<void> {
    for await (const [id] of this.tables.alerts.range({ lt: idFrom(cutoff) })) this.remove(id);
  }

  /** With what the archive knows now. Undefined once its thread or post has been erased. */
  get(id: string): Alert | undefined {
    const alert = this.tables.alerts.get(id);
    if (!alert) return undefined;
    const { host } = alert;
    const post = alert.kind === 'watch' ? this.reads.post(alert.post) : undefined;
    const thread = post?.thread ?? alert.thread;
    const stored = thread === null ? undefined : this.reads.thread(host, thread);
    const about = post ?? (stored && stored.opener !== null ? this.reads.post(stored.opener) : undefined);
    const deleted = post?.deleted || stored?.deleted;
    const common = {
      id,
      time: iso(alert.time),
      host,
      thread,
      title: stored?.title ?? null,
      board: stored?.board ?? null,
      author: about?.author ?? null,
      excerpt: about?.latest?.content.text.slice(0, 200) ?? null,
      state: deleted ? ('deleted' as const) : thread === null ? null : ('visible' as const),
      url: post?.url ?? stored?.url ?? null,
    };
    const where = thread === null ? host : `thread ${thread} on ${host}`;
    if (alert.kind === 'watch') {
      const { kind, watch, keyword } = alert;
      const summary = `Watch "${watch}": a post in ${where} mentions "${keyword}".`;
      return {
        ...common,
        kind,
        summary,
        watch,
        keyword,
        field: 'text',
        post: post?.post ?? null,
        number: alert.post,
        version: null,
      };
    }
    const { kind, count } = alert;
    const expected = rounded(alert.expected);
    const usual = expected < 1 ? 'under 1' : `about ${Math.round(expected)}`;
    const summary = `Burst in ${where}: ${counted(count, 'reader or post', 'readers and posts')} in ${WINDOW_MINUTES} minutes, against ${usual} as a rule.`;
    return {
      ...common,
      kind,
      summary,
      count,
      expected,
      minutes: WINDOW_MINUTES,
      ...boundsOf(periodOf({ from: floorTo(alert.time, SLOT) - SLOT, to: endOfMinute(alert.time) })),
    };
  }

  /** Newest first. */
  async list(filter: AlertFilter): Promise<Alert[]> {
    const { host, thread, watch, limit } = filter;
    const scope = watch === undefined || thread !== undefined ? scopeOf(filter) : watchScope(watch, host ?? ALL);
    const alerts: Alert[] = [];
    for (const kind of filter.kind ? [filter.kind] : (['burst', 'watch'] as const)) {
      const prefix = archiveManager(kind, scope);
      const enough = alerts.length + limit;
      const range = { gte: prefix + filter.gte, lt: prefix + filter.lt, reverse: true };
      for await (const [key] of this.tables.alertIndex.range(range)) {
        const alert = this.get(key.slice(prefix.length));
        if (alert && (watch === undefined || (alert.kind === 'watch' && alert.watch === watch))) alerts.push(alert);
        if (alerts.length === enough) break;
      }
    }
    return alerts.sort((a, b) => (a.id < b.id ? 1 : -1)).slice(0, limit);
  }
}
