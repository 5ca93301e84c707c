import { hash } from 'node:crypto';
import { setImmediate, setTimeout as sleep } from 'node:timers/promises';
import pRetry from 'p-retry';
import { codeOf } from '../../core/errors.js';
import type { Log } from '../../core/log.js';
import type { Table } from '../../kv/table.js';
import type { AnalysisCounters } from '../counts.js';
import type { AnalysisLimits } from '../limits.js';
import type { AnalysisSettings, WebhookSettings } from '../settings.js';
import type { Alert } from '../results.js';
import { payloadOf } from './payloads.js';
import { postJson, type PostOutcome, webhookName } from './post.js';
import type { AlertStore } from './store.js';

const LONGEST_PAUSE_FACTOR = 300;

export interface WebhookOwner {
  readonly settings: Pick<AnalysisSettings, 'dashboardUrl'>;
  readonly limits: AnalysisLimits;
  readonly counters: AnalysisCounters;
  readonly log: Log;
}

/** Delivers alerts to one address, in order and at least once. What waits is in the archive, and outlives a restart. */
export class Webhook {
  private readonly prefix: string;
  private readonly stopped = new AbortController();
  private readonly queue: string[] = [];
  private sending: Promise<void> | null = null;
  private failing = false;
  private closing = false;
  /** The alerts that Alertmanager has accepted, each with when it ends by the wall clock. */
  private readonly firing = new Map<string, number>();
  private resendTimer: NodeJS.Timeout | undefined;

  constructor(
    public settings: WebhookSettings,
    private readonly outbox: Table<number>,
    private readonly alerts: AlertStore,
    private readonly owner: WebhookOwner,
  ) {
    this.prefix = hash('sha256', settings.url).slice(0, 16);
  }

  /** Takes up what an earlier run left waiting. */
  async resume(): Promise<void> {
    for await (const [key] of this.outbox.range({ prefix: this.prefix })) this.enqueue(key.slice(this.prefix.length));
  }

  send(id: string): void {
    this.outbox.put(this.prefix + id, Date.now());
    this.enqueue(id);
  }

  /** Gives a webhook that is answering a moment to take what waits. The rest stays in the archive. */
  async close(): Promise<void> {
    const timer = setTimeout(
      () => this.stopped.abort(),
      this.failing ? 0 : this.owner.limits.webhookTimeoutSeconds * 1000,
    );
    this.closing = true;
    clearTimeout(this.resendTimer);
    await this.sending;
    clearTimeout(timer);
    this.stopped.abort();
    this.owner.counters.add('webhook_queued_alerts', -this.queue.length);
  }

  private enqueue(id: string): void {
    this.queue.push(id);
    this.owner.counters.add('webhook_queued_alerts');
    if (this.queue.length > this.owner.limits.maxQueuedAlerts) this.settle(this.queue[0]!, 'too many are waiting');
    this.sending ??= this.drain();
  }

  private async drain(): Promise<void> {
    const { signal } = this.stopped;
    const pause = this.owner.limits.webhookRetrySeconds * 1000;
    const backOff = { retries: Infinity, minTimeout: pause, maxTimeout: pause * LONGEST_PAUSE_FACTOR, signal };
    try {
      // Lets the batch that raised the alert finish, which may bring the thread's title.
      await setImmediate();
      while (this.queue.length > 0) await pRetry(() => this.attempt(), backOff);
    } catch (error) {
      if (!signal.aborted)
        this.owner.log.error({ webhook: webhookName(this.settings), code: codeOf(error) }, 'webhook stopped');
    }
    this.sending = null;
  }

  /** Offers the oldest alert once, and throws if it is worth another try. */
  private async attempt(): Promise<void> {
    const id = this.queue[0];
    if (id === undefined) return;
    const { limits, counters, log } = this.owner;
    const alert = this.alerts.get(id);
    const waited = Date.now() - (this.outbox.get(this.prefix + id) ?? 0);
    if (!alert) return this.settle(id, 'it was erased');
    if (waited > limits.webhookGiveUpSeconds * 1000) return this.settle(id, 'it waited too long');

    const activeUntil = Date.now() + limits.alertmanagerFiringSeconds * 1000;
    const { cause, retry, retryAfter } = await this.post(this.payloadOf(alert, activeUntil));
    if (cause === null && this.settings.format === 'alertmanager') this.keepFiring(id, activeUntil);
    if (cause !== null) counters.add('webhook_failures');
    if (retry && !this.failing)
      log.warn({ webhook: webhookName(this.settings), cause }, 'webhook failed, and its alerts are waiting');
    this.failing = retry;
    if (!retry) return this.settle(id, cause);
    if (this.closing) this.stopped.abort();
    const longest = limits.webhookRetrySeconds * LONGEST_PAUSE_FACTOR;
    if (retryAfter > 0) await sleep(Math.min(retryAfter, longest) * 1000, null, { signal: this.stopped.signal });
    throw new Error('webhook failed');
  }

  private payloadOf(alert: Alert, activeUntil: number): unknown {
    const { dashboardUrl } = this.owner.settings;
    return payloadOf(alert, this.settings, { dashboardUrl, now: Date.now(), activeUntil });
  }

  private post(payload: unknown): Promise<PostOutcome> {
    return postJson(this.settings, payload, this.owner.limits.webhookTimeoutSeconds, this.stopped.signal);
  }

  /** Alertmanager holds alerts in memory only, and expects its clients to send them again for as long as they fire. */
  private keepFiring(id: string, activeUntil: number): void {
    this.firing.set(id, activeUntil);
    if (this.firing.size > this.owner.limits.maxQueuedAlerts) this.firing.delete(this.firing.keys().next().value!);
    this.scheduleResend();
  }

  private scheduleResend(): void {
    if (this.closing || this.firing.size === 0) return;
    const resend = (): void => {
      this.resendTimer = undefined;
      this.resend()
        .catch((error: unknown) => this.owner.log.error({ code: codeOf(error) }, 'could not send alerts again'))
        .finally(() => this.scheduleResend());
    };
    this.resendTimer ??= setTimeout(resend, this.owner.limits.alertmanagerResendSeconds * 1000).unref();
  }

  private async resend(): Promise<void> {
    const payloads = [];
    for (const [id, activeUntil] of this.firing) {
      const alert = activeUntil > Date.now() && this.settings.format === 'alertmanager' && this.alerts.get(id);
      if (alert) payloads.push(this.payloadOf(alert, activeUntil));
      else this.firing.delete(id);
    }
    if (payloads.length === 0) return;
    const { cause } = await this.post(payloads.flat());
    if (cause !== null && !this.closing) this.owner.counters.add('webhook_failures');
  }

  /** Ends an alert's wait: delivered, or given up for a `cause`. */
  private settle(id: string, cause: string | null): void {
    if (this.queue[0] !== id) return;
    this.queue.shift();
    this.outbox.delete(this.prefix + id);
    const { counters, log } = this.owner;
    counters.add('webhook_queued_alerts', -1);
    counters.add(cause === null ? 'webhook_deliveries' : 'webhook_dropped_alerts');
    if (cause !== null) log.warn({ webhook: webhookName(this.settings), alert: id, cause }, 'alert not delivered');
  }
}
