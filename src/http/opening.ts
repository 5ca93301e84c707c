import { isIP } from 'node:net';
import { addressText, IPV4_MAPPED } from '../net/endpoints.js';

export const HTTP2_PREFACE = 'PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n';
const PROXY_1 = 'PROXY ';
const PROXY_1_MAX_BYTES = 107;
const PROXY_2 = '\r\n\r\n\0\r\nQUIT\n';
const PROXY_2_HEADER_BYTES = 16;
const FRAME_HEADER_BYTES = 9;

/** What the first bytes of one direction show. `short` needs more of them, and `plain` is tried as FastCGI and HTTP/1.x. */
export type Opening =
  | { readonly kind: 'short' | 'plain' | 'tls' | 'http2Client' | 'http2Server' }
  | { readonly kind: 'proxy'; readonly size: number; readonly client: string | null };

/** Whether `recognise` could give anything but `plain`. */
export function mayBeSpecial(first: number, second: number | undefined): boolean {
  return first <= 0x17 || (first === 0x50 && (second ?? 0x52) === 0x52);
}

export function recognise(bytes: Buffer): Opening {
  const text = bytes.toString('latin1', 0, PROXY_1_MAX_BYTES);
  if (text.startsWith(HTTP2_PREFACE)) return { kind: 'http2Client' };
  if (text.startsWith(PROXY_1)) return proxy1(text);
  if (text.startsWith(PROXY_2)) return proxy2(bytes);
  if ([HTTP2_PREFACE, PROXY_1, PROXY_2].some((start) => start.startsWith(text))) return { kind: 'short' };
  if (bytes.length < FRAME_HEADER_BYTES) return { kind: bytes[0]! <= 1 || bytes[0]! >= 0x14 ? 'short' : 'plain' };
  if (isTlsRecord(bytes, 0)) return { kind: 'tls' };
  // A server opens with a SETTINGS frame on stream 0, and need not wait for the client's preface.
  const isSettings = bytes.readUInt16BE(3) === 0x0400 && bytes.readUInt32BE(5) === 0;
  return { kind: isSettings && bytes.readUIntBE(0, 3) % 6 === 0 ? 'http2Server' : 'plain' };
}

/** Five bytes must be there. */
export function isTlsRecord(bytes: Buffer, at: number): boolean {
  const type = bytes[at]!;
  return type >= 0x14 && type <= 0x17 && bytes[at + 1] === 3 && bytes[at + 2]! <= 4 && bytes[at + 3]! <= 0x48;
}

function proxy1(text: string): Opening {
  const size = text.indexOf('\n') + 1;
  if (size === 0) return { kind: text.length < PROXY_1_MAX_BYTES ? 'short' : 'plain' };
  const [, family = '', source = ''] = text.slice(0, size).split(' ');
  return { kind: 'proxy', size, client: family.startsWith('TCP') && isIP(source) ? source : null };
}

function proxy2(bytes: Buffer): Opening {
  const RELAYED = 0x21;
  if (bytes.length < PROXY_2_HEADER_BYTES) return { kind: 'short' };
  const size = PROXY_2_HEADER_BYTES + bytes.readUInt16BE(14);
  const family = bytes[12] === RELAYED ? bytes[13]! >> 4 : 0;
  const words = family === 1 ? 1 : family === 2 ? 4 : 0;
  const addressEnd = PROXY_2_HEADER_BYTES + 4 * words;
  if (words === 0 || size < addressEnd) return { kind: 'proxy', size, client: null };
  if (bytes.length < addressEnd) return { kind: 'short' };
  const source = Array.from({ length: words }, (_, i) => bytes.readInt32BE(PROXY_2_HEADER_BYTES + 4 * i));
  return { kind: 'proxy', size, client: addressText([0, 0, IPV4_MAPPED, ...source].slice(-4), 0) };
}
