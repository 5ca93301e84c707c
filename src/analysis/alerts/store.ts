import { hash } from 'node:crypto';
import type { Period } from '../../core/time.js';
import type { Reads } from '../../archive/read/reads.js';
import { numberKey } from '../../kv/table.js';
import { idFrom } from '../clock.js';
import type { Alert, AlertKind } from '../results.js';
import { ALL, threadScope, watchScope } from '../scopes.js';
import type { AnalysisTables, StoredAlert } from '../tables.js';
import { describeAlert } from './describe.js';
import { ALERT_KINDS } from './kinds.js';

const indexPrefix = (kind: AlertKind, scope: string): string => `${kind}${scope}\x02`;

function indexPrefixesOf(alert: StoredAlert): string[] {
  const scopes = [ALL, alert.host];
  if (alert.thread !== null) scopes.push(threadScope(alert.host, alert.thread));
  if (alert.kind === 'watch') scopes.push(watchScope(alert.watch, ALL), watchScope(alert.watch, alert.host));
  return scopes.map((scope) => indexPrefix(alert.kind, scope));
}

const postsOf = (alert: StoredAlert): number[] =>
  alert.kind === 'blanking' ? alert.posts : 'post' in alert ? [alert.post] : [];

export interface AlertFilter {
  readonly host?: string | undefined;
  readonly thread?: string | undefined;
  readonly kinds?: readonly AlertKind[] | undefined;
  readonly watch?: string | undefined;
  /** An alert's id. */
  readonly before?: string | undefined;
  /** Tests an alert's host and thread, for what no index covers. */
  readonly includes?: ((host: string, thread: string | null) => boolean) | undefined;
}

/** The alerts that have been raised. */
export class AlertStore {
  constructor(
    private readonly tables: AnalysisTables,
    private readonly reads: Reads,
  ) {}

  add(alert: StoredAlert): string {
    const about = [alert.kind, alert.host, alert.thread, postsOf(alert), 'watch' in alert && alert.watch];
    const id = `${idFrom(alert.time)}-${hash('md5', JSON.stringify(about)).slice(0, 12)}`;
    this.put(id, alert);
    return id;
  }

  /** Stores an alert, or its new state. */
  put(id: string, alert: StoredAlert): void {
    const { alerts, alertIndex, postAlerts } = this.tables;
    const known = alerts.get(id);
    alerts.put(id, alert);
    if (known?.thread !== alert.thread) {
      for (const prefix of known ? indexPrefixesOf(known) : []) alertIndex.delete(prefix + id);
      for (const prefix of indexPrefixesOf(alert)) alertIndex.put(prefix + id, true);
    }
    for (const key of postsOf(alert).map(numberKey)) {
      const ids = postAlerts.get(key) ?? [];
      if (!ids.includes(id)) postAlerts.put(key, [...ids, id]);
    }
  }

  stored(id: string): StoredAlert | undefined {
    return this.tables.alerts.get(id);
  }

  ofPost(post: number): [id: string, alert: StoredAlert][] {
    return (this.tables.postAlerts.get(numberKey(post)) ?? []).flatMap((id) => {
      const alert = this.stored(id);
      return alert ? [[id, alert]] : [];
    });
  }

  remove(id: string): void {
    const alert = this.stored(id);
    if (!alert) return;
    this.tables.alerts.delete(id);
    for (const prefix of indexPrefixesOf(alert)) this.tables.alertIndex.delete(prefix + id);
    for (const post of postsOf(alert)) this.unlink(post, id);
  }

  /** Removes a post's alerts, or those that `which` picks. An alert about several posts stays while it has others. */
  removeOfPost(post: number, which: (alert: StoredAlert) => boolean = () => true): void {
    for (const [id, alert] of this.ofPost(post)) {
      if (!which(alert)) continue;
      if (alert.kind !== 'blanking' || alert.posts.length === 1) this.remove(id);
      else {
        const posts = alert.posts.filter((other) => other !== post);
        this.put(id, { ...alert, posts, thread: this.reads.post(posts[0]!)?.thread ?? null });
        this.unlink(post, id);
      }
    }
  }

  /** Lists a post's alerts under the thread that it has moved to. */
  followPost(post: number, thread: string | null): void {
    for (const [id, alert] of this.ofPost(post)) if (postsOf(alert)[0] === post) this.put(id, { ...alert, thread });
  }

  async expire(cutoff: number): Promise<void> {
    for await (const [id] of this.tables.alerts.range({ lt: idFrom(cutoff) })) this.remove(id);
  }

  /** With what the archive knows now. Undefined once its thread or post has been erased. */
  get(id: string): Alert | undefined {
    const alert = this.stored(id);
    return alert && describeAlert(this.reads, id, alert);
  }

  /** The ids of one kind of alert in a period, newest first. */
  async *idsOf(kind: AlertKind, { start, end }: Period, filter: AlertFilter): AsyncGenerator<string> {
    const { host = ALL, thread, watch, before = '~', includes } = filter;
    if (watch !== undefined && kind !== 'watch') return;
    const scope =
      thread === undefined ? (watch === undefined ? host : watchScope(watch, host)) : threadScope(host, thread);
    const prefix = indexPrefix(kind, scope);
    const range = { gte: prefix + idFrom(start), lt: prefix + [before, idFrom(end)].sort()[0], reverse: true };
    for await (const [key] of this.tables.alertIndex.range(range)) {
      const id = key.slice(prefix.length);
      const alert = this.stored(id);
      if (!alert || includes?.(alert.host, alert.thread) === false) continue;
      if (watch === undefined || (alert.kind === 'watch' && alert.watch === watch)) yield id;
    }
  }

  /** Newest first. */
  async list(period: Period, filter: AlertFilter, limit: number): Promise<Alert[]> {
    const ids = [];
    for (const kind of new Set(filter.kinds ?? ALERT_KINDS)) {
      let left = limit;
      for await (const id of this.idsOf(kind, period, filter)) {
        ids.push(id);
        if ((left -= 1) === 0) break;
      }
    }
    return ids
      .sort()
      .reverse()
      .slice(0, limit)
      .flatMap((id) => this.get(id) ?? []);
  }

  private unlink(post: number, id: string): void {
    const { postAlerts } = this.tables;
    const ids = postAlerts.get(numberKey(post))?.filter((other) => other !== id) ?? [];
    if (ids.length > 0) postAlerts.put(numberKey(post), ids);
    else postAlerts.delete(numberKey(post));
  }
}
