import { createRequire } from 'node:module';
import type * as Multipart from '@remix-run/multipart-parser';
import type { Decoder } from '../markup/charset.js';
import { splitPairs } from '../rules/url-shape.js';
import { Unreadable } from './counts.js';
import { globTest } from '../core/wildcard.js';

let multipart: typeof Multipart | undefined;

function multipartPairs(body: Buffer, boundary: string, maxParts: number): string[] {
  multipart ??= createRequire(import.meta.url)('@remix-run/multipart-parser') as typeof Multipart;
  const pairs: string[] = [];
  try {
    const options = { boundary, maxParts, maxFileSize: body.length, maxTotalSize: body.length };
    for (const part of multipart.parseMultipart(body, options)) {
      if (part.name !== undefined && part.filename === undefined)
        pairs.push(part.name, Buffer.concat(part.content).toString('latin1'));
    }
  } catch (error) {
    throw new Unreadable(error instanceof multipart.MaxPartsExceededError ? 'form_parts' : 'form_malformed');
  }
  return pairs;
}

/** The names and values of a form in turn, each byte as a latin1 character. Files are left out. */
export function formPairs(body: Buffer, contentType: string, maxParts: number): string[] {
  const boundary = /^multipart\/.*?\bboundary="?([^";]+)/i.exec(contentType)?.[1];
  if (boundary) return multipartPairs(body, boundary, maxParts);
  const text = body.toString('latin1');
  if (text.split('&', maxParts + 1).length > maxParts) throw new Unreadable('form_parts');
  return splitPairs(text, '&');
}

/** The values of a name, in which `*` stands for anything. A plain name gives only its last value, as PHP takes it. */
export function valuesOf(pairs: readonly string[], name: string, decoder: () => Decoder): string[] {
  const pattern = name.includes('*') ? globTest(name) : null;
  const values: string[] = [];
  for (let at = 0; at < pairs.length; at += 2) {
    if (pattern ? pattern(pairs[at]!) : pairs[at] === name) values.push(pairs[at + 1]!);
  }
  return (pattern || name.endsWith('[]') ? values : values.slice(-1)).map((value) =>
    /[\x80-\xff]/.test(value) ? decoder()(Buffer.from(value, 'latin1'), 0, value.length) : value,
  );
}
