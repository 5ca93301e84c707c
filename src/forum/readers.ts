import { hash } from 'node:crypto';
import { isbot } from 'isbot';
import { detach, memoize } from '../core/memoize.js';
import { Networks } from '../core/networks.js';
import type { RequestHead } from '../http/exchange.js';
import { type Browser, browserOf, misfitsOf } from './readers-fit.js';

/** Who read a page, as far as anyone may know. */
export interface Reader {
  /** 48 bits of a keyed hash of the client address, for distinct-reader sketches alone. Never stored as it is. */
  readonly hash: number;
  /** It says that it is a crawler, and gives this name. */
  readonly crawler: boolean;
  readonly crawlerName?: string;
  /** The bits of the tests by which its headers contradict the browser that it names. */
  readonly misfits?: number;
  /**
   * 12 bits of a keyed hash of its browser and language, by which a crowd's uniformity is judged. Never stored. A visitor
   * with a cookie, or from a link on a site other than a search engine, has none.
   */
  readonly profile?: number;
  /** The operator's name for the client's network. */
  readonly zone: string | null;
  /** The host of the referring page; the site's own name for a link within the forum, and null for none. */
  readonly referrer: string | null;
}

/** Networks in CIDR notation, by the operator's name for them. The first that holds an address names it. */
export type Zones = Readonly<Record<string, readonly string[]>>;

const MAX_AGENT_CHARS = 400;
const MAX_LANGUAGE_CHARS = 60;
const REFERRER_HOST = /^[a-z-]{1,20}:\/\/([\w.-]{1,253})(?::\d+)?(?:[/?#]|$)/i;
/** Scrapers forge these referrers, to pass for visitors. */
const SEARCH_ENGINE = /^(?:www\.|search\.)?(?:google|bing|baidu|yandex|duckduckgo|yahoo)\./;
/** The words of a `User-Agent` that every browser has. */
const BROWSER_WORD =
  /^(?:mozilla|compatible|applewebkit|khtml|like|gecko|chrome|safari|mobile|version|firefox|windows|win64|x64|x11|linux|x86_64|android|macintosh|intel|mac|iphone|cpu|nexus|build|mmb29p|\w{1,2})$/i;

/** The product that a crawler's `User-Agent` names, such as "Googlebot" or "python-requests". */
function crawlerNameOf(agent: string): string {
  const words = agent.replace(/\S+(?::\/\/|@)\S+/g, ' ').match(/\b[a-z][\w-]{0,39}/gi) ?? [];
  const name = words.find((word) => /bot|spider|crawl/i.test(word)) ?? words.find((word) => !BROWSER_WORD.test(word));
  return name ?? 'other';
}

/** Reduces a request to what may be known of its sender. */
export class Readers {
  private readonly key: string;
  private readonly zones: readonly (readonly [string, Networks])[];
  /** A crawler's name, or what a browser claims. */
  private readonly agentOf = memoize((agent): string | Browser =>
    isbot(agent) ? crawlerNameOf(agent) : browserOf(agent),
  );
  private readonly profileOf = memoize((headers) => this.keyedHash(headers, 3));

  constructor(key: Uint8Array, zones: Zones) {
    this.key = Buffer.from(key).toString('base64');
    this.zones = Object.entries(zones).map(([name, ranges]) => [name, new Networks(ranges)]);
  }

  of(request: RequestHead, site: string, isOwnHost: (host: string) => boolean): Reader {
    const userAgent = request.header('user-agent')?.slice(0, MAX_AGENT_CHARS) ?? '';
    const agent = this.agentOf(userAgent);
    // Crawlers are only counted, so nothing of their address or referrer is needed.
    if (typeof agent === 'string') return { hash: 0, crawler: true, crawlerName: agent, zone: null, referrer: null };

    const address = request.clientAddress();
    const host = REFERRER_HOST.exec(request.header('referer') ?? '')?.[1]?.toLowerCase();
    const referrer = host === undefined ? null : isOwnHost(host) ? site : detach(host);
    const hasCookie = request.header('cookie') !== undefined;
    const misfits = misfitsOf(request, agent, hasCookie || referrer === site);
    const isAnonymous = !hasCookie && (referrer === null || referrer === site || SEARCH_ENGINE.test(referrer));
    const language = isAnonymous ? request.header('accept-language')?.slice(0, MAX_LANGUAGE_CHARS) : undefined;
    return {
      hash: this.keyedHash(address, 12),
      crawler: false,
      ...(misfits !== 0 && { misfits }),
      ...(isAnonymous && { profile: this.profileOf(`${userAgent}\n${language}`) }),
      zone: this.zones.find(([, networks]) => networks.has(address))?.[0] ?? null,
      referrer,
    };
  }

  /** Only a few hex digits are given out, so the key in front needs no HMAC around it. */
  private keyedHash(text: string, digits: number): number {
    return parseInt(hash('sha256', `${this.key} ${text}`).slice(0, digits), 16);
  }
}
