import { BlockList, isIP } from 'node:net';
import { ThreadtapError } from '../core/errors.js';

/** The addresses whose word on a request's client and host is taken. */
export class TrustedProxies {
  private readonly list: BlockList | null = null;

  /** Each is an address, or a network such as `10.0.0.0/8`. */
  constructor(networks: readonly string[]) {
    for (const network of networks) {
      const [, address = '', bits] = /^([^/]+)(?:\/(\d+))?$/.exec(network) ?? [];
      const version = isIP(address);
      const width = version === 4 ? 32 : 128;
      if (version === 0 || Number(bits ?? 0) > width) {
        throw new ThreadtapError('BAD_CONFIG', `trusted proxy "${network}" is not an address or a CIDR network`);
      }
      this.list ??= new BlockList();
      this.list.addSubnet(address, Number(bits ?? width), version === 4 ? 'ipv4' : 'ipv6');
    }
  }

  get isEmpty(): boolean {
    return this.list === null;
  }

  has(address: string): boolean {
    return this.list?.check(address, address.includes(':') ? 'ipv6' : 'ipv4') ?? false;
  }

  /** Each proxy appends the address that it heard from, so the list is believed from its end, while proxies are trusted. */
  clientIn(forwardedFor: readonly string[], nearest: string): string {
    let client = nearest;
    for (const hop of forwardedFor.slice(-MAX_HOPS).reverse()) {
      const address = withoutPort(hop);
      if (isIP(address) === 0) break;
      client = address;
      if (!this.has(client)) break;
    }
    return client;
  }
}

const MAX_HOPS = 16;

/** `host:80`, `[::1]:80` and `::1` give `host`, `::1` and `::1`. */
function withoutPort(hop: string): string {
  const match = /^\[(.*)\](?::\d*)?$|^([^:]*):\d*$/.exec(hop);
  return match?.[1] ?? match?.[2] ?? hop;
}
