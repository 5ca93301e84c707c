import { hash } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import pRetry from 'p-retry';
import { codeOf } from '../../core/errors.js';
import type { Log } from '../../core/log.js';
import type { Table } from '../../kv/table.js';
import type { AnalysisCounters } from '../counts.js';
import type { AnalysisLimits } from '../limits.js';
import type { WebhookSettings } from '../settings.js';
import type { AlertBook } from './book.js';
import { payloadOf } from './payloads.js';

const LONGEST_PAUSE_FACTOR = 300;
/** Answers below 500 that ask for another try. */
const TRY_AGAIN = new Set([408, 425, 429]);

export interface WebhookOwner {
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

  constructor(
    public settings: WebhookSettings,
    private readonly outbox: Table<number>,
    private readonly book: AlertBook,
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
    await this.sending;
    clearTimeout(timer);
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
      await sleep(0);
      while (this.queue.length > 0) await pRetry(() => this.attempt(), backOff);
    } catch (error) {
      if (!signal.aborted) this.owner.log.error({ webhook: this.name, code: codeOf(error) }, 'webhook stopped');
    }
    this.sending = null;
  }

  /** Offers the oldest alert once, and throws if it is worth another try. */
  private async attempt(): Promise<void> {
    const id = this.queue[0];
    if (id === undefined) return;
    const { limits, counters, log } = this.owner;
    const alert = this.book.get(id);
    const waited = Date.now() - (this.outbox.get(this.prefix + id) ?? 0);
    if (!alert) return this.settle(id, 'it was erased');
    if (waited > limits.webhookGiveUpSeconds * 1000) return this.settle(id, 'it waited too long');

    const { cause, retry, retryAfter } = await this.post(JSON.stringify(payloadOf(alert, this.settings)));
    if (cause !== null) counters.add('webhook_failures');
    if (retry && !this.failing) log.warn({ webhook: this.name, cause }, 'webhook failed, and its alerts are waiting');
    this.failing = retry;
    if (!retry) return this.settle(id, cause);
    if (this.closing) this.stopped.abort();
    const longest = limits.webhookRetrySeconds * LONGEST_PAUSE_FACTOR;
    if (retryAfter > 0) await sleep(Math.min(retryAfter, longest) * 1000, null, { signal: this.stopped.signal });
    throw new Error('webhook failed');
  }

  private async post(body: string): Promise<{ cause: string | null; retry: boolean; retryAfter: number }> {
    const request = new AbortController();
    const abort = (): void => request.abort();
    const timer = setTimeout(abort, this.owner.limits.webhookTimeoutSeconds * 1000);
    this.stopped.signal.addEventListener('abort', abort);
    try {
      const headers = new Headers(this.settings.headers);
      headers.set('content-type', 'application/json');
      // A redirect would take the headers to an address that the operator did not name.
      const response = await fetch(this.settings.url, {
        method: 'POST',
        headers,
        body,
        redirect: 'manual',
        signal: request.signal,
      });
      await response.body?.cancel();
      const { ok, status } = response;
      const retryAfter = Number(response.headers.get('retry-after'));
      return { cause: ok ? null : `HTTP ${status}`, retry: status >= 500 || TRY_AGAIN.has(status), retryAfter };
    } catch (error) {
      const code = error instanceof Error ? codeOf(error.cause) : undefined;
      return { cause: code ?? 'no answer', retry: true, retryAfter: 0 };
    } finally {
      clearTimeout(timer);
      this.stopped.signal.removeEventListener('abort', abort);
    }
  }

  /** Ends an alert's wait: delivered, or given up for a `cause`. */
  private settle(id: string, cause: string | null): void {
    if (this.queue[0] !== id) return;
    this.queue.shift();
    this.outbox.delete(this.prefix + id);
    const { counters, log } = this.owner;
    counters.add('webhook_queued_alerts', -1);
    counters.add(cause === null ? 'webhook_deliveries' : 'webhook_dropped_alerts');
    if (cause !== null) log.warn({ webhook: this.name, alert: id, cause }, 'alert not delivered');
  }

  /** The rest of the address may be a secret. */
  private get name(): string {
    return new URL(this.settings.url).host;
  }
}
