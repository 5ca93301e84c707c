import { decodeHTMLAttribute } from 'entities/decode';
import { UTF8, type Decoder } from './charset.js';
import { VOID_TAGS } from './dom.js';
import type { Tag } from './selector.js';

export const LESS = 0x3c;
const GREATER = 0x3e;
const SLASH = 0x2f;
const EQUALS = 0x3d;
const BANG = 0x21;
const DASH = 0x2d;
const SPACE = 0x20;
const LOWER_CASE_BIT = 0x20;

const isQuote = (byte: number): boolean => byte === 0x22 || byte === 0x27;
const endsName = (byte: number): boolean => byte <= SPACE || byte === GREATER || byte === SLASH;
export const isLetter = (byte: number): boolean => (byte | LOWER_CASE_BIT) >= 0x61 && (byte | LOWER_CASE_BIT) <= 0x7a;

/** The position after the `>` of the tag that starts at `start`, or -1. */
export function endOfTag(bytes: Buffer, start: number, limit: number): number {
  for (let at = start + 1; at < limit; at++) {
    const byte = bytes[at]!;
    if (byte === GREATER) return at + 1;
    if (isQuote(byte) && bytes[at - 1] === EQUALS) {
      do at++;
      while (at < limit && bytes[at] !== byte);
    }
  }
  return -1;
}

function spells(bytes: Buffer, at: number, name: string): boolean {
  for (let i = 0; i < name.length; i++)
    if ((bytes[at + i]! | LOWER_CASE_BIT) !== (name.charCodeAt(i) | LOWER_CASE_BIT)) return false;
  return true;
}

const namedAt = (bytes: Buffer, at: number, name: string): boolean =>
  spells(bytes, at, name) && endsName(bytes[at + name.length]!);

/** Where the end tag of an open `name` element starts, or -1. Only tags of that name count, so others may be unclosed. */
function findEndTag(bytes: Buffer, name: string, from: number, limit: number): number {
  const raw = name === 'script' || name === 'style';
  let depth = 1;
  for (let at = from; at < limit; at++) {
    if (bytes[at] !== LESS) continue;
    if (bytes[at + 1] === SLASH) {
      if (namedAt(bytes, at + 2, name) && --depth === 0) return at;
    } else if (raw) continue;
    else if (namedAt(bytes, at + 1, name)) depth++;
    else if (bytes[at + 1] === BANG && bytes[at + 2] === DASH) {
      for (at += 3; at < limit && !(bytes[at] === GREATER && bytes[at - 1] === DASH && bytes[at - 2] === DASH);) at++;
    } else if (namedAt(bytes, at + 1, 'script')) {
      at = findEndTag(bytes, 'script', at + 1, limit);
      if (at < 0) break;
    }
  }
  return -1;
}

/**
 * An element, or a stretch of markup, as positions in bytes that are not copied. Nothing is decoded, and its end is not
 * looked for, until that is asked. It holds only as long as the bytes do.
 */
export class Region implements Tag {
  /** Where the region ends at the latest, when that is cheaper to leave unasked. */
  fence: (() => number) | null = null;
  private innerEnd = -1;
  private outerEnd = -1;
  private sealed = true;
  private name: string | undefined;
  private upToEnd: Buffer | undefined;

  /** `innerStart` is the end of the start tag, and equals `start` for a stretch that is no element. */
  constructor(
    readonly bytes: Buffer,
    readonly decoder: Decoder,
    readonly start: number,
    readonly innerStart: number,
    private readonly limit: number,
  ) {}

  /** A whole document or fragment. */
  static of(markup: Buffer | string, decoder: Decoder = UTF8): Region {
    const bytes = typeof markup === 'string' ? Buffer.from(markup) : markup;
    return new Region(bytes, decoder, 0, 0, bytes.length);
  }

  /** The element that `markup` starts with. */
  static element(markup: string): Region {
    const bytes = Buffer.from(markup);
    return new Region(bytes, UTF8, 0, Math.max(0, endOfTag(bytes, 0, bytes.length)), bytes.length);
  }

  stretch(start: number, end: number): Region {
    return new Region(this.bytes, this.decoder, start, start, end);
  }

  /** A copy with these regions inside it, in order, left out. */
  without(inner: readonly Region[]): Region {
    if (inner.length === 0) return this;
    const starts = [this.start, ...inner.map((one) => one.end)];
    const bytes = Buffer.concat(starts.map((start, at) => this.bytes.subarray(start, inner[at]?.start ?? this.end)));
    return new Region(bytes, this.decoder, 0, this.innerStart - this.start, bytes.length);
  }

  /** Makes the element run to its fence, whatever its tags say. */
  runOn(): void {
    this.innerEnd = this.outerEnd = this.fence?.() ?? this.limit;
    this.sealed = false;
  }

  get isElement(): boolean {
    return this.innerStart > this.start;
  }

  get rawTagName(): string {
    if (this.name === undefined) {
      let name = '';
      for (let at = this.start + 1; at < this.innerStart && !endsName(this.bytes[at]!); at++)
        name += String.fromCharCode(this.bytes[at]!);
      this.name = name.toLowerCase();
    }
    return this.name;
  }

  getAttribute(name: string): string | undefined {
    const { bytes } = this;
    const last = this.innerStart - 1;
    let at = this.start + 1;
    while (at < last && !endsName(bytes[at]!)) at++;
    while (at < last) {
      const nameStart = at++;
      if (endsName(bytes[nameStart]!)) continue;
      while (at < last && !endsName(bytes[at]!) && bytes[at] !== EQUALS) at++;
      const isWanted = at - nameStart === name.length && spells(bytes, nameStart, name);
      while (at < last && bytes[at]! <= SPACE) at++;
      let start = at;
      let end = at;
      if (bytes[at] === EQUALS) {
        do at++;
        while (at < last && bytes[at]! <= SPACE);
        const quote = isQuote(bytes[at]!) ? bytes[at++]! : -1;
        start = at;
        while (at < last && (quote < 0 ? bytes[at]! > SPACE : bytes[at] !== quote)) at++;
        end = at++;
      }
      if (!isWanted) continue;
      const value = this.decoder(bytes, start, end);
      return value.includes('&') ? decodeHTMLAttribute(value) : value;
    }
    return undefined;
  }

  /** The bytes up to the end of its content, so that a search stops there. Positions stay the same. */
  get searchable(): Buffer {
    return (this.upToEnd ??=
      this.contentEnd === this.bytes.length ? this.bytes : this.bytes.subarray(0, this.contentEnd));
  }

  /** Looks for its end. */
  measure(): void {
    if (this.outerEnd >= 0) return;
    if (!this.isElement) this.innerEnd = this.outerEnd = this.limit;
    else if (VOID_TAGS.has(this.rawTagName)) this.innerEnd = this.outerEnd = this.innerStart;
    else {
      const limit = this.fence?.() ?? this.limit;
      const endTag = findEndTag(this.bytes, this.rawTagName, this.innerStart, limit);
      const end = endTag < 0 ? -1 : endOfTag(this.bytes, endTag, limit);
      this.sealed = end >= 0;
      this.innerEnd = this.sealed ? endTag : limit;
      this.outerEnd = this.sealed ? end : limit;
    }
  }

  get end(): number {
    this.measure();
    return this.outerEnd;
  }

  get contentEnd(): number {
    this.measure();
    return this.innerEnd;
  }

  /** Whether its end tag was found. */
  get closed(): boolean {
    this.measure();
    return this.sealed;
  }

  /** How far the region is known to reach, without looking. */
  get reached(): number {
    return Math.max(this.outerEnd, this.innerStart);
  }

  /** Whether these kept bytes, which end with an end tag, stand here again. If so, the region ends where they do. */
  repeats(kept: Buffer, keptStart: number, keptEnd: number): boolean {
    const end = this.start + keptEnd - keptStart;
    if (end > this.limit || kept.compare(this.bytes, this.start, end, keptStart, keptEnd) !== 0) return false;
    this.outerEnd = end;
    this.innerEnd = end;
    while (this.innerEnd > this.innerStart && this.bytes[--this.innerEnd] !== LESS);
    return true;
  }

  /** The markup inside, without an XML answer's CDATA wrapper. */
  inner(): string {
    const markup = this.decoder(this.bytes, this.innerStart, this.contentEnd);
    return markup.startsWith('<![CDATA[') ? markup.replace(/<!\[CDATA\[|\]\]>/g, '') : markup;
  }
}
