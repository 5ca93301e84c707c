import { setTimeout as sleep } from 'node:timers/promises';
import { messageOf, ThreadtapError } from '../core/errors.js';
import type { SamplerLimits } from './limits.js';
import type { SearchResult, FormQuery } from './search.js';

export interface ClientOptions {
  /** The forum's folder. */
  readonly url: URL;
  /** Requests a second, at most. */
  readonly rate: number;
  readonly userAgent: string;
  readonly limits: SamplerLimits;
  readonly signal: AbortSignal;
  readonly onWait: (reason: string, seconds: number) => void;
}

/** The end of a request's redirects. */
export interface FetchedPage {
  readonly url: URL;
  readonly headers: Headers;
  readonly bytes: Buffer;
}

/** The forum's own notice that it is asked too often. */
export interface Flood {
  readonly flood: true;
  readonly seconds: number | null;
}

/** How queries become requests, and pages results. */
export interface Protocol {
  request(query: FormQuery, folder: URL): { readonly url: URL; readonly form: URLSearchParams | null };
  read(page: FetchedPage, query: FormQuery): SearchResult | Flood;
  /** What a refusal, or a redirect to another host such as a login's, stands for. Without it they are errors. */
  readonly refused?: SearchResult;
}

/** A reason to send the same query again later, and the wait that the forum named. */
interface Setback {
  readonly reason: string;
  readonly seconds: number | null;
}

const REDIRECTS = [301, 302, 303, 307, 308];
/** Some forums list a guest's read threads in a cookie, which grows until the web server answers 502. */
const MAX_COOKIE_CHARS = 1000;
const BUSY = [429, 502, 503, 504];
const REFUSALS = [401, 403, 404, 410];
/** Each setback widens the gap between requests, and each answer narrows it a little, never past the given rate. */
const GAP = { widen: 1.5, narrow: 0.99, maxMs: 120_000 };

/** The only code in the product that sends to a forum: one request at a time, to one host. */
export class ForumClient {
  /** In memory only. Without them a forum would open a new session for each query. */
  private readonly cookies = new Map<string, string>();
  private gapMs: number;
  private lastSent = -Infinity;
  private reached = false;

  constructor(
    private readonly protocol: Protocol,
    private readonly options: ClientOptions,
  ) {
    this.gapMs = 1000 / options.rate;
  }

  async ask(query: FormQuery): Promise<SearchResult> {
    const { limits, rate, signal, url, onWait } = this.options;
    for (let retries = 0; ; retries++) {
      const outcome = await this.attempt(query);
      if ('hits' in outcome) {
        this.gapMs = Math.max(1000 / rate, this.gapMs * GAP.narrow);
        return outcome;
      }
      const seconds = Math.max(outcome.seconds ?? 0, retries > 0 || !outcome.seconds ? this.backOff(retries) : 0);
      if (retries === limits.maxRetries)
        throw new ThreadtapError('NETWORK', `gave up on ${url.host} after ${retries + 1} tries: ${outcome.reason}`);
      if (seconds > limits.maxWaitSeconds)
        throw new ThreadtapError('NETWORK', `${url.host} asks for a wait of ${seconds} seconds: ${outcome.reason}`);
      this.gapMs = Math.max(this.gapMs, Math.min(this.gapMs * GAP.widen, GAP.maxMs));
      onWait(outcome.reason, seconds);
      await sleep(seconds * 1000, undefined, { signal });
    }
  }

  private backOff(retries: number): number {
    return this.options.limits.backOffSeconds * 2 ** retries;
  }

  private async attempt(query: FormQuery): Promise<SearchResult | Setback> {
    const { url, form } = this.protocol.request(query, this.options.url);
    let page: FetchedPage | SearchResult | Setback;
    try {
      page = await this.download(url, form);
    } catch (error) {
      if (error instanceof ThreadtapError || this.options.signal.aborted) throw error;
      const reason = messageOf(error instanceof Error ? (error.cause ?? error) : error) || 'no connection';
      // A forum that never answered is more likely a mistyped address than a busy one.
      if (this.reached) return { reason, seconds: null };
      throw new ThreadtapError('NETWORK', `cannot reach ${url.origin}: ${reason}`);
    }
    if (!('bytes' in page)) return page;
    try {
      const read = this.protocol.read(page, query);
      return 'flood' in read ? { reason: 'it shows its flood notice', seconds: read.seconds } : read;
    } catch (error) {
      throw new ThreadtapError('BAD_INPUT', `cannot read the page at ${url.href}: ${messageOf(error)}`);
    }
  }

  private async download(first: URL, form: URLSearchParams | null): Promise<FetchedPage | SearchResult | Setback> {
    const { refused } = this.protocol;
    let [url, body] = [first, form];
    for (let redirects = 0; redirects <= this.options.limits.maxRedirects; redirects++) {
      if (!isSameHost(url, this.options.url)) {
        if (refused) return refused;
        throw new ThreadtapError(
          'NETWORK',
          `${first.href} leads to ${url.origin}, which is not the URL that was given`,
        );
      }
      const response = await this.send(url, body);
      const { status, headers } = response;
      if (status === 200) return { url, headers, bytes: await this.bodyOf(response, first) };
      await response.body?.cancel();
      if (BUSY.includes(status)) return { reason: `it answers ${status}`, seconds: retryAfter(headers) };
      if (refused && REFUSALS.includes(status)) return refused;
      const location = headers.get('location');
      if (!REDIRECTS.includes(status) || location === null || !URL.canParse(location, url.href))
        throw new ThreadtapError('NETWORK', `${first.href} answers with status ${status}`);
      [url, body] = [new URL(location, url), status >= 307 ? body : null];
    }
    throw new ThreadtapError('NETWORK', `${first.href} redirects more than ${this.options.limits.maxRedirects} times`);
  }

  private async send(url: URL, body: URLSearchParams | null): Promise<Response> {
    const { signal, userAgent, limits } = this.options;
    for (let early; (early = this.lastSent + this.gapMs - performance.now()) > 0;)
      await sleep(Math.ceil(early), undefined, { signal });
    this.lastSent = performance.now();
    const cookie = [...this.cookies.values()].join('; ');
    const response = await fetch(url, {
      ...(body && { method: 'POST', body }),
      headers: { 'user-agent': userAgent, ...(cookie && { cookie }) },
      redirect: 'manual',
      signal: AbortSignal.any([signal, AbortSignal.timeout(limits.timeoutSeconds * 1000)]),
    });
    this.reached = true;
    for (const line of response.headers.getSetCookie()) {
      const [name, pair] = [line.split('=', 1)[0]!, line.split(';', 1)[0]!];
      if (pair.length <= MAX_COOKIE_CHARS) this.cookies.set(name, pair);
      else this.cookies.delete(name);
    }
    return response;
  }

  private async bodyOf(response: Response, url: URL): Promise<Buffer> {
    const { maxPageBytes } = this.options.limits;
    const chunks: Uint8Array[] = [];
    let length = 0;
    for await (const chunk of response.body as AsyncIterable<Uint8Array>) {
      if ((length += chunk.length) > maxPageBytes)
        throw new ThreadtapError('LIMIT', `the page at ${url.href} is larger than ${maxPageBytes} bytes`);
      chunks.push(chunk);
    }
    return Buffer.concat(chunks);
  }
}

/** The same origin, or its step up from HTTP to HTTPS. */
function isSameHost(url: URL, given: URL): boolean {
  return url.origin === given.origin || (url.protocol === 'https:' && url.host === given.host);
}

/** Retry-After holds seconds, or a date by the server's own clock. */
function retryAfter(headers: Headers): number | null {
  const value = headers.get('retry-after') ?? '';
  if (/^\d+$/.test(value)) return Number(value);
  const wait = Date.parse(value) - (Date.parse(headers.get('date') ?? '') || Date.now());
  return wait > 0 ? Math.ceil(wait / 1000) : null;
}
