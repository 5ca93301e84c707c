import { createRequire } from 'node:module';
import type * as Multipart from '@remix-run/multipart-parser';
import type { TextReader } from '../markup/charset.js';
import { type Address, splitPairs } from '../rules/url-shape.js';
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
  // The forum ignores a body of any other type, and may take the same names from the query.
  if (body.length > 0 && !/^\s*application\/x-www-form-urlencoded\b/i.test(contentType))
    throw new Unreadable('ambiguous_request');
  const text = body.toString('latin1');
  if (text.split('&', maxParts + 1).length > maxParts) throw new Unreadable('form_parts');
  return splitPairs(text, '&');
}

/** PHP's default `max_input_vars`. It ignores the fields after that many. */
const PHP_MAX_FIELDS = 1000;
const MANGLED = /[ .[\0]/;

/** PHP drops leading spaces and all after a NUL, and turns a space, a dot or a lone bracket into an underscore. */
function asPhpReads(name: string): string {
  const [, base = '', index = ''] = /^ *([^[\0]*)([^\0]*)/.exec(name)!;
  return index.includes(']')
    ? base.replace(/[ .]/g, '_') + index.slice(0, index.lastIndexOf(']') + 1)
    : (base + index).replace(/[ .[]/g, '_');
}

/** Whether a query has a parameter that counts only if `;` parts parameters, which few engines let it. */
export const hasSemicolonParam = ({ query }: Address): boolean => /;[^&;=]*=/.test(query);

/**
 * Whether a query names one parameter twice, in ways that the forum and the rules may rank differently. A stranger
 * could so act on their own post under another's id. No browser sends such a query.
 */
export function isAmbiguous(address: Address): boolean {
  const { pairs } = address;
  if (!hasSemicolonParam(address) && !pairs.some((text, at) => at % 2 === 0 && MANGLED.test(text))) return false;
  const values = new Map<string, string>();
  for (let at = 0; at < pairs.length; at += 2) {
    const [name, value] = [asPhpReads(pairs[at]!), pairs[at + 1]!];
    if (!name.endsWith('[]') && (values.get(name) ?? value) !== value) return true;
    values.set(name, value);
  }
  return false;
}

/** The values of a name, in which `*` stands for anything. A plain name gives only its last value, as PHP takes it. */
export function valuesOf(pairs: readonly string[], name: string, decoder: () => TextReader): string[] {
  const pattern = name.includes('*') ? globTest(name) : null;
  const values: string[] = [];
  let isAlsoList = false;
  for (let at = 0; at < pairs.length; at += 2) {
    const sent = pairs[at]!;
    if (pattern ? pattern(sent) : sent === name) values.push(pairs[at + 1]!);
    else if (MANGLED.test(sent) && (pattern ? pattern(asPhpReads(sent)) : asPhpReads(sent) === name))
      throw new Unreadable('ambiguous_request');
    else if (!pattern && sent.startsWith(name) && sent[name.length] === '[') isAlsoList = true;
  }
  const isCutOff = pairs.length > 2 * PHP_MAX_FIELDS && values.some((value) => value !== values[0]);
  if (!pattern && !name.endsWith('[]') && (isCutOff || (isAlsoList && values.length > 0)))
    throw new Unreadable('ambiguous_request');
  return (pattern || name.endsWith('[]') ? values : values.slice(-1)).map((value) =>
    /[\x80-\xff]/.test(value) ? decoder()(Buffer.from(value, 'latin1'), 0, value.length) : value,
  );
}
