// Hosts and ports as people write them. Each parser gives null for what it cannot read.
import { domainToASCII } from 'node:url';

export interface ListenAddress {
  /** An IPv6 address has no brackets. */
  readonly host: string;
  /** 0 takes any free port. */
  readonly port: number;
}

export const HOST_FORM = 'a host name such as forum.example or *.example, with no scheme or path';
export const LISTEN_FORM = 'ADDRESS:PORT, such as 127.0.0.1:9464';

/** As it appears on the wire: lower case, in punycode, and without a port. */
export function parseHost(text: string): string | null {
  const [, wildcard = '', name] = /^(\*\.)?(\[[\d.:a-f]+\]|[^\s*/:?#@]+?)\.?(?::\d+)?$/i.exec(text.trim()) ?? [];
  const ascii = name === undefined ? '' : domainToASCII(name);
  return ascii === '' ? null : wildcard + ascii;
}

/** A port alone is on loopback. */
export function parseListen(text: string): ListenAddress | null {
  const [, ipv6, name, port] = /^(?:(?:\[([\d.:a-f]+)\]|([\w.-]+)):)?(\d{1,5})$/i.exec(text.trim()) ?? [];
  return port === undefined || Number(port) > 65_535 ? null : { host: ipv6 ?? name ?? '127.0.0.1', port: Number(port) };
}

export const BROKER_FORM = 'a NATS address, such as nats://127.0.0.1:4222 or tls://user:password@broker.example';

/** As a URL. The scheme may be left out. */
export function parseBroker(text: string): string | null {
  const address = text.includes('://') ? text.trim() : `nats://${text.trim()}`;
  return /^(nats|tls):\/\/(?:(?:[^%]|%[\da-f]{2})*@)?[^@/]+\/?$/i.test(address) && URL.canParse(address)
    ? address
    : null;
}

export const HEADER_FORM = 'the name of a header, such as CF-Connecting-IP';

/** In lower case. */
export function parseHeaderName(text: string): string | null {
  return /^[\w-]{1,100}$/.test(text.trim()) ? text.trim().toLowerCase() : null;
}
