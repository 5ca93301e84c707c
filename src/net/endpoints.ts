import { isIPv4, isIPv6 } from 'node:net';

/** An endpoint is four words of IPv6 address (IPv4 is mapped into it) and a port. */
export const ENDPOINT_WORDS = 5;
export const PORT = 4;
export const SOURCE = 0;
export const DESTINATION = ENDPOINT_WORDS;
export const IPV4_MAPPED = 0xffff;

/** The two endpoints of a packet or a connection, one after the other. */
export type Endpoints = Int32Array | number[];

/** The sender: the first endpoint of a flow, or the second. */
export type Side = 0 | 1;
export const otherSide = (side: Side): Side => (side === 0 ? 1 : 0);

/** Slots are also the unit in which flows are shared out, so collisions are the same for any number of workers. */
export const SLOTS = 1 << 17;

/** Where a pair of endpoints belongs in the tables of connections. Only `side` depends on the direction. */
export class FlowKey {
  slot = 0;
  /** A second hash, which tells the connections of one slot apart. */
  check = 0;
  side: Side = 0;

  get id(): number {
    return this.slot * 2 ** 32 + (this.check >>> 0);
  }

  set(endpoints: Endpoints): this {
    const from = hashEndpoint(endpoints, SOURCE);
    const to = hashEndpoint(endpoints, DESTINATION);
    this.slot = (from + to) & (SLOTS - 1);
    this.check = from ^ to;
    this.side = from < to ? 0 : from > to ? 1 : tieBreak(endpoints);
    return this;
  }
}

function tieBreak(endpoints: Endpoints): Side {
  for (let i = 0; i < ENDPOINT_WORDS; i++) {
    if (endpoints[SOURCE + i] !== endpoints[DESTINATION + i]) {
      return endpoints[SOURCE + i]! < endpoints[DESTINATION + i]! ? 0 : 1;
    }
  }
  return 0;
}

function hashEndpoint(words: Endpoints, at: number): number {
  let hash = 0x2545f491;
  for (let i = at; i < at + ENDPOINT_WORDS; i++) {
    hash = Math.imul(hash ^ words[i]!, 0x9e3779b1);
    hash ^= hash >>> 15;
  }
  return hash;
}

export function sameEndpoint(a: Endpoints, atA: number, b: Endpoints, atB: number): boolean {
  for (let i = PORT; i >= 0; i--) if (a[atA + i] !== b[atB + i]) return false;
  return true;
}

export function sameAddress(a: Endpoints, atA: number, b: Endpoints, atB: number): boolean {
  for (let i = PORT - 1; i >= 0; i--) if (a[atA + i] !== b[atB + i]) return false;
  return true;
}

/** The words of an endpoint that is given as text. What is no address counts as `::`. */
export function endpointOf(address: string, port: number): number[] {
  const bytes = Buffer.alloc(16);
  if (isIPv4(address)) bytes.set([0xff, 0xff, ...address.split('.').map(Number)], 10);
  else if (isIPv6(address)) {
    const [front = [], back = []] = address.split('::').map((half) => half.split(':').filter(Boolean));
    const groups = [...front, ...Array<string>(8 - front.length - back.length).fill('0'), ...back];
    groups.forEach((group, at) => bytes.writeUInt16BE(parseInt(group, 16), 2 * at));
  }
  return [...[0, 4, 8, 12].map((at) => bytes.readInt32BE(at)), port];
}

/** IPv4 in dotted form; IPv6 as eight groups. */
export function addressText(words: Endpoints, at: number): string {
  const last = words[at + 3]!;
  if (words[at] === 0 && words[at + 1] === 0 && words[at + 2] === IPV4_MAPPED) {
    return `${last >>> 24}.${(last >>> 16) & 255}.${(last >>> 8) & 255}.${last & 255}`;
  }
  const groups = (word: number): string => `${(word >>> 16).toString(16)}:${(word & 0xffff).toString(16)}`;
  return [0, 1, 2, 3].map((i) => groups(words[at + i]!)).join(':');
}
