import { floorTo, HOUR } from '../../core/time.js';
import type { Table } from '../../kv/table.js';
import type { WebhookSettings } from '../settings.js';
import type { StoredAlert } from '../tables.js';
import type { AlertStore } from './store.js';
import type { Webhook, WebhookOwner } from './webhook.js';

/** An alert this far behind the latest capture time comes from an old file, and is no news. */
const STALE = HOUR;
/** The log gets nothing that the forum's users wrote. It keeps the field `time` for its own clock. */
const LOGGED = new Set('id kind host thread post watch keyword count expected minutes answers crawler'.split(' '));

/** Tells the log, the metrics and the webhooks of alerts. */
export class Announcer {
  private webhooks: Webhook[] = [];
  private hour = 0;
  private readonly announced = new Map<string, number>();

  constructor(
    private readonly outbox: Table<number>,
    private readonly alerts: AlertStore,
    private readonly owner: WebhookOwner,
  ) {}

  /** A webhook whose address stays keeps its place in its queue. */
  async configure(wanted: WebhookSettings[]): Promise<void> {
    const next = [];
    for (const settings of wanted) {
      let webhook = this.webhooks.find((known) => known.settings.url === settings.url);
      if (!webhook) {
        const { Webhook } = await import('./webhook.js');
        await (webhook = new Webhook(settings, this.outbox, this.alerts, this.owner)).resume();
      }
      webhook.settings = settings;
      next.push(webhook);
    }
    const before = this.webhooks;
    this.webhooks = next;
    await Promise.all(before.filter((webhook) => !this.webhooks.includes(webhook)).map((webhook) => webhook.close()));
  }

  /** Whether it was announced, and not muted. */
  announce(id: string, alert: StoredAlert, now: number): boolean {
    const { counters, log, limits } = this.owner;
    if (floorTo(now, HOUR) !== this.hour) this.announced.clear();
    this.hour = floorTo(now, HOUR);
    const source = alert.kind === 'watch' ? `watch ${alert.watch}` : alert.kind;
    const earlier = this.announced.get(source) ?? 0;
    counters.add(`${alert.kind}_alerts`);
    if (now - alert.time > STALE || earlier >= limits.maxAlertsPerHour) {
      counters.add('muted_alerts');
      return false;
    }
    this.announced.set(source, earlier + 1);
    const described = this.alerts.get(id)!;
    const fields = Object.entries(described).filter(([name]) => LOGGED.has(name));
    log.warn({ ...Object.fromEntries(fields), at: described.time }, described.summary);
    for (const webhook of this.webhooks) if (webhook.settings.kinds.includes(alert.kind)) webhook.send(id);
    return true;
  }

  /** Drops what was left waiting for webhooks that are configured no more. */
  async sweep(): Promise<void> {
    const oldest = Date.now() - this.owner.limits.webhookGiveUpSeconds * 1000;
    for await (const [key, queued] of this.outbox.range()) if (queued < oldest) this.outbox.delete(key);
  }
}
