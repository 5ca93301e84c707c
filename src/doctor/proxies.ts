import { Networks } from '../core/networks.js';
import type { RequestHead } from '../http/exchange.js';

const FORWARDING_HEADERS = ['x-forwarded-for', 'forwarded', 'x-real-ip'];
const CDN_HEADERS = ['cf-connecting-ip', 'true-client-ip', 'fastly-client-ip', 'cloudfront-viewer-address'];
const MAX_SENDERS = 100;
/** A sender with this many browsers behind it is no single reader. */
const SEVERAL_AGENTS = 3;

const INTERNAL = new Networks(['127.0.0.0/8', '10.0.0.0/8', '172.16.0.0/12', '192.168.0.0/16', '::1', 'fc00::/7']);

/** These names are those of `doctor --json`. */
export interface ProxyMeasures {
  /** Requests that name their reader in a header, from a proxy that is not trusted. */
  readonly forwardedRequests: number;
  /** The senders of many of those. Any other address may be a reader's, and is never shown. */
  readonly untrustedProxies: readonly string[];
  /** Requests of several browsers from one internal address, with no header that names the reader. */
  readonly unattributedRequests: number;
  /** A CDN's header that names another reader than the one a sensor would count, on most requests. */
  readonly cdnHeader: string | null;
}

/** Finds out whether a sensor could tell the readers apart. */
export class ProxySurvey {
  private requests = 0;
  private forwarded = 0;
  private readonly senders = new Map<string, { forwarded: number; bare: number; readonly agents: Set<string> }>();
  private readonly cdnHeaders = new Map<string, number>();

  note(request: RequestHead, sender: string): void {
    this.requests += 1;
    const client = request.clientAddress();
    const cdn = CDN_HEADERS.find((name) => request.header(name)?.toLowerCase().includes(client) === false);
    if (cdn !== undefined) this.cdnHeaders.set(cdn, (this.cdnHeaders.get(cdn) ?? 0) + 1);
    if (client !== sender) return;
    const named = [...FORWARDING_HEADERS, ...CDN_HEADERS].map((name) => request.header(name)).find(Boolean);
    if (named?.includes(sender)) return;
    if (named) this.forwarded += 1;
    if (!named && !INTERNAL.has(sender)) return;
    const seen = this.senders.get(sender) ?? { forwarded: 0, bare: 0, agents: new Set() };
    if (this.senders.size < MAX_SENDERS) this.senders.set(sender, seen);
    seen[named ? 'forwarded' : 'bare'] += 1;
    if (!named && seen.agents.size < SEVERAL_AGENTS) seen.agents.add(request.header('user-agent') ?? '');
  }

  get measures(): ProxyMeasures {
    const senders = [...this.senders];
    const crowds = senders.filter(([, { agents }]) => agents.size >= SEVERAL_AGENTS);
    const isProxied = this.forwarded > this.requests / 2;
    return {
      forwardedRequests: this.forwarded,
      untrustedProxies: senders.flatMap(([address, { forwarded }]) =>
        isProxied && forwarded > this.forwarded / 10 ? address : [],
      ),
      unattributedRequests: crowds.reduce((sum, [, { bare }]) => sum + bare, 0),
      cdnHeader: [...this.cdnHeaders].find(([, count]) => count > this.requests / 2)?.[0] ?? null,
    };
  }
}
