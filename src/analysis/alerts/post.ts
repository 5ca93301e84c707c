import { codeOf } from '../../core/errors.js';
import type { WebhookSettings } from '../settings.js';

/** Answers below 500 that ask for another try. */
const TRY_AGAIN = new Set([408, 425, 429]);

export interface PostOutcome {
  /** Null if the webhook accepted it. */
  readonly cause: string | null;
  readonly retry: boolean;
  /** In seconds, or 0. */
  readonly retryAfter: number;
}

/** The rest of a webhook's address may be a secret. */
export const webhookName = ({ url }: WebhookSettings): string => new URL(url).host;

/** Posts once, and never throws. */
export async function postJson(
  { url, headers: given }: WebhookSettings,
  payload: unknown,
  timeoutSeconds: number,
  stopped?: AbortSignal,
): Promise<PostOutcome> {
  const request = new AbortController();
  const abort = (): void => request.abort();
  const timer = setTimeout(abort, timeoutSeconds * 1000);
  stopped?.addEventListener('abort', abort);
  try {
    const headers = new Headers(given);
    headers.set('content-type', 'application/json');
    const body = JSON.stringify(payload);
    // A redirect would take the headers to an address that the operator did not name.
    const response = await fetch(url, { method: 'POST', headers, body, redirect: 'manual', signal: request.signal });
    await response.body?.cancel();
    const { ok, status } = response;
    const retryAfter = Number(response.headers.get('retry-after')) || 0;
    return { cause: ok ? null : `HTTP ${status}`, retry: status >= 500 || TRY_AGAIN.has(status), retryAfter };
  } catch (error) {
    const code = error instanceof Error ? codeOf(error.cause) : undefined;
    return { cause: code ?? 'no answer', retry: true, retryAfter: 0 };
  } finally {
    clearTimeout(timer);
    stopped?.removeEventListener('abort', abort);
  }
}
