import { isIP } from 'node:net';
import { LOOPBACK, Networks } from '../core/networks.js';
import { memoize } from '../core/memoize.js';

const MAX_HOPS = 16;
const FORWARDED_PAIR = /(?:^|;)\s*(\w+)=(?:"([^"]*)"|([^;\s]*))/g;

/** What a sender is believed about: nothing, the reader's address and scheme, or the host as well. */
export type Trust = 'none' | 'reader' | 'all';

export interface ProxySettings {
  /** Addresses and CIDR networks whose PROXY protocol and forwarding headers are believed. */
  readonly trustedProxies: readonly string[];
  /** A lower-case header, such as a CDN's own, that stands over the usual ones for the reader's address. */
  readonly clientAddressHeader?: string | null;
}

/** The headers of a request: the comma-separated members of all of one name, in lower case. */
interface HeaderLists {
  list(name: string): readonly string[];
}

/**
 * Decides whose word on a request's reader and host is taken. A proxy on loopback is believed about the reader unlisted.
 * It is not believed about the host, since most pass on an `X-Forwarded-Host` that a stranger has made up.
 */
export class TrustedProxies {
  readonly hasListed: boolean;
  readonly trustIn: (address: string) => Trust;
  private readonly ownHeader: string | null;

  constructor({ trustedProxies, clientAddressHeader = null }: ProxySettings) {
    const listed = new Networks(trustedProxies);
    this.hasListed = trustedProxies.length > 0;
    this.ownHeader = clientAddressHeader;
    const judge = memoize((address: string): Trust =>
      listed.has(address) ? 'all' : LOOPBACK.has(address) ? 'reader' : 'none',
    );
    // Most senders are plainly not on loopback, and a look-up for each new one would cost more than reading its request.
    this.trustIn = this.hasListed ? judge : (address) => (/^(?:127\.|0?:)/.test(address) ? judge(address) : 'none');
  }

  /** Each proxy appends the address that it heard from, so the list is believed from its end, while proxies are trusted. */
  clientOf(request: HeaderLists, sender: string): string {
    const named = this.namedByOwnHeader(request);
    if (named !== null) return named;
    let client = sender;
    for (const hop of hopsOf(request).slice(-MAX_HOPS).reverse()) {
      const address = plainAddress(hop);
      if (isIP(address) === 0) break;
      client = address;
      if (this.trustIn(client) === 'none') break;
    }
    return client;
  }

  /** The address in `clientAddressHeader`, if that is set and holds one. */
  namedByOwnHeader(request: HeaderLists): string | null {
    const value = this.ownHeader === null ? undefined : request.list(this.ownHeader).at(-1);
    if (value === undefined) return null;
    // CloudFront appends the port even to an IPv6 address without brackets.
    return [plainAddress(value), value.replace(/:\d+$/, '')].find((address) => isIP(address) !== 0) ?? null;
  }
}

function hopsOf(request: HeaderLists): readonly string[] {
  let hops = request.list('x-forwarded-for');
  if (hops.length === 0) hops = forwarded(request, 'for');
  return hops.length === 0 ? request.list('x-real-ip') : hops;
}

/** One parameter of `Forwarded` (RFC 7239), from each proxy that gave it. */
export function forwarded(request: HeaderLists, parameter: 'for' | 'host' | 'proto'): string[] {
  return request.list('forwarded').flatMap((element) => {
    const pair = [...element.matchAll(FORWARDED_PAIR)].find(([, name]) => name === parameter);
    return pair ? (pair[2] ?? pair[3]!) : [];
  });
}

/** `192.0.2.1:80` and `::ffff:192.0.2.1` give `192.0.2.1`, and `[::1]:80` gives `::1`. */
export function plainAddress(hop: string): string {
  const match = /^\[(.*)\](?::\d*)?$|^([^:]*):\d*$/.exec(hop);
  return (match?.[1] ?? match?.[2] ?? hop).replace(/^::ffff:(?=\d+\.)/, '');
}
