/** An endpoint is four words of IPv6 address (IPv4 is mapped into it) and a port. */
export const ENDPOINT_WORDS = 5;
export const PORT = 4;
export const SOURCE = 0;
export const DESTINATION = ENDPOINT_WORDS;
export const IPV4_MAPPED = 0xffff;

/** The two endpoints of a packet or a connection, one after the other. */
export type Endpoints = Int32Array | number[];

export function hashEndpoint(words: Endpoints, at: number): number {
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

/** IPv4 in dotted form; IPv6 as eight groups. */
export function addressText(words: Endpoints, at: number): string {
  const last = words[at + 3]!;
  if (words[at] === 0 && words[at + 1] === 0 && words[at + 2] === IPV4_MAPPED) {
    return `${last >>> 24}.${(last >>> 16) & 255}.${(last >>> 8) & 255}.${last & 255}`;
  }
  const groups = (word: number): string => `${(word >>> 16).toString(16)}:${(word & 0xffff).toString(16)}`;
  return [0, 1, 2, 3].map((i) => groups(words[at + i]!)).join(':');
}
