import { createRequire } from 'node:module';
import type Iconv from 'iconv-lite';

/** Turns a range of bytes into text. One charset always gives the same function. */
export type Decoder = (bytes: Buffer, start: number, end: number) => string;

export const UTF8: Decoder = (bytes, start, end) => bytes.toString('utf8', start, end);

/** Browsers read these labels as the larger charset, and so send and show its characters. */
const READ_AS: Readonly<Record<string, string>> = {
  gb2312: 'gb18030',
  gbk: 'gb18030',
  iso88591: 'windows1252',
  latin1: 'windows1252',
  usascii: 'windows1252',
};

const decoders = new Map([['utf8', UTF8]]);

/** Undefined for a charset that is not known. */
export function decoderFor(label: string): Decoder | undefined {
  const key = label.toLowerCase().replace(/[^a-z\d]/g, '');
  const known = decoders.get(key);
  if (known) return known;
  // Loaded late: most forums are in UTF-8.
  const iconv = createRequire(import.meta.url)('iconv-lite') as typeof Iconv;
  const name = Object.hasOwn(READ_AS, key) ? READ_AS[key]! : key;
  if (!iconv.encodingExists(name)) return undefined;
  const decoder: Decoder = (bytes, start, end) => iconv.decode(bytes.subarray(start, end), name);
  decoders.set(key, decoder);
  return decoder;
}
