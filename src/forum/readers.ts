import { hash } from 'node:crypto';
import { BlockList, isIPv6 } from 'node:net';
import { isbot } from 'isbot';
import type { RequestHead } from '../http/exchange.js';
import { detach, memoize } from '../core/memoize.js';

/** Who read a page, as far as anyone may know. */
export interface Reader {
  /** 48 bits of a keyed hash of the client address, for distinct-reader sketches alone. Never stored as it is. */
  readonly hash: number;
  readonly crawler: boolean;
  /** The operator's name for the client's network. */
  readonly zone: string | null;
  /** The host of the referring page; the site's own name for a link within the forum, and null for none. */
  readonly referrer: string | null;
}

/** Networks in CIDR notation, by the operator's name for them. The first that holds an address names it. */
export type Zones = Readonly<Record<string, readonly string[]>>;

const MAX_AGENT_CHARS = 400;
const familyOf = (address: string): 'ipv4' | 'ipv6' => (isIPv6(address) ? 'ipv6' : 'ipv4');

function networks(ranges: readonly string[]): BlockList {
  const list = new BlockList();
  for (const range of ranges) {
    const [address = '', bits] = range.split('/');
    if (bits === undefined) list.addAddress(address, familyOf(address));
    else list.addSubnet(address, Number(bits), familyOf(address));
  }
  return list;
}

/** Reduces a request to what may be known of its sender. */
export class Readers {
  private readonly key: string;
  private readonly zones: readonly (readonly [string, BlockList])[];
  private readonly isCrawler = memoize(isbot);

  constructor(key: Uint8Array, zones: Zones) {
    this.key = Buffer.from(key).toString('base64');
    this.zones = Object.entries(zones).map(([name, ranges]) => [name, networks(ranges)]);
  }

  of(request: RequestHead, site: string, isOwnHost: (host: string) => boolean): Reader {
    const address = request.clientAddress();
    const from = /^[a-z-]{1,20}:\/\/([\w.-]{1,253})(?::\d+)?(?:[/?#]|$)/i.exec(request.header('referer') ?? '')?.[1];
    const host = from?.toLowerCase();
    return {
      // Only 48 bits are given out, so the key in front needs no HMAC around it.
      hash: parseInt(hash('sha256', `${this.key} ${address}`).slice(0, 12), 16),
      crawler: this.isCrawler(request.header('user-agent')?.slice(0, MAX_AGENT_CHARS) ?? ''),
      zone: this.zones.find(([, list]) => list.check(address, familyOf(address)))?.[0] ?? null,
      referrer: host === undefined ? null : isOwnHost(host) ? site : detach(host),
    };
  }
}
