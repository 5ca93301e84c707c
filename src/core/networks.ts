import { BlockList, isIP } from 'node:net';

export const NETWORK_FORM = 'an address or a network, such as 127.0.0.1 or 10.0.0.0/8';

const familyOf = (address: string): 'ipv4' | 'ipv6' => (address.includes(':') ? 'ipv6' : 'ipv4');

/** An address or a network in CIDR form; null if the text is neither. */
export function parseNetwork(text: string): string | null {
  const [, address = '', prefix] = /^([^/]+)(?:\/(\d+))?$/.exec(text.trim()) ?? [];
  const bits = { 4: 32, 6: 128 }[isIP(address)];
  return bits === undefined || Number(prefix ?? bits) > bits ? null : `${address}/${prefix ?? bits}`;
}

/** A set of IPv4 and IPv6 networks. */
export class Networks {
  private readonly list = new BlockList();

  /** Each is an address or a network. The config has checked them. */
  constructor(networks: readonly string[]) {
    for (const network of networks) {
      const [address, bits] = parseNetwork(network)?.split('/') ?? [];
      if (address === undefined) throw new RangeError(`"${network}" is not ${NETWORK_FORM}`);
      this.list.addSubnet(address, Number(bits), familyOf(address));
    }
  }

  has(address: string): boolean {
    return this.list.check(address, familyOf(address));
  }
}

export const LOOPBACK = new Networks(['127.0.0.0/8', '::1']);
