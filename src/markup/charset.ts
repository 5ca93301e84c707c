import { createRequire } from 'node:module';
import type * as Encoding from '@exodus/bytes/encoding.js';

/** Turns a range of bytes into text. One charset always gives the same function. */
export type TextReader = (bytes: Buffer, start: number, end: number) => string;

type Sniffer = (
  bytes: Uint8Array,
  options: { transportLayerEncodingLabel?: string; defaultEncoding: string },
) => string;

export const UTF8: TextReader = (bytes, start, end) => bytes.toString('utf8', start, end);

// The libraries are loaded on first use, which keeps them out of every command's start-up.
const require = createRequire(import.meta.url);
let encoding: typeof Encoding | undefined;
let sniffer: Sniffer | undefined;

const decoders = new Map([['utf-8', UTF8]]);

/** The decoder for a label of the WHATWG Encoding Standard, or undefined if it has no such label. */
export function decoderFor(label: string): TextReader | undefined {
  const known = decoders.get(label.toLowerCase());
  if (known) return known;
  encoding ??= require('@exodus/bytes/encoding.js') as typeof Encoding;
  const name = encoding.normalizeEncoding(label);
  if (name === null || name === 'replacement') return undefined;
  if (!decoders.has(name)) {
    const decoder = new encoding.TextDecoder(name);
    decoders.set(name, (bytes, start, end) => decoder.decode(bytes.subarray(start, end)));
  }
  return decoders.get(name);
}

/**
 * The name of a page's charset, as a browser finds it: from a byte order mark, else from `label` (the charset in
 * `Content-Type`), else from a `meta` element. Undefined if the page does not say.
 */
export function sniff(bytes: Uint8Array, label: string | undefined): string | undefined {
  sniffer ??= require('html-encoding-sniffer') as Sniffer;
  try {
    return sniffer(bytes, { transportLayerEncodingLabel: label, defaultEncoding: '' }) || undefined;
  } catch {
    // The library throws on a `meta` element whose content ends with "charset=", which names no charset.
    return undefined;
  }
}
