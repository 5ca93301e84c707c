import { decodeHTML } from 'entities/decode';
import { isOver } from './arena.js';
import { UTF8, type TextReader } from './charset.js';
import {
  AFTER,
  DOCUMENT,
  ELEMENT_WORDS,
  END,
  INNER_END,
  INNER_START,
  KIND,
  Kind,
  NAME,
  START,
  TEXT_WORDS,
} from './layout.js';
import { hashOf } from './names.js';
import { Tree } from './tree.js';

const BR = hashOf('br');
const SCRIPT = hashOf('script');
const CDATA = '<![CDATA[';
const UNFOLDED = /[^\S ]| {2}/;

/**
 * An element, or a stretch of markup, as positions in bytes that are not copied. It holds only as long as the bytes do.
 * A search in a region sees nothing outside it.
 */
export class Region {
  private constructor(
    readonly bytes: Buffer,
    readonly decoder: TextReader,
    /** Null until a search needs it: JSON and plain searches for text do not. */
    private parsed: Tree | null,
    /** `DOCUMENT` for a stretch that is no element. */
    readonly element: number,
    readonly start: number,
    readonly innerStart: number,
    readonly innerEnd: number,
    readonly end: number,
    /** False for an element that the end of the input, or the next post, cut off. */
    readonly closed: boolean,
  ) {}

  /** A whole document or fragment. */
  static of(markup: Buffer | string, decoder: TextReader = UTF8): Region {
    const bytes = typeof markup === 'string' ? Buffer.from(markup) : markup;
    return new Region(bytes, decoder, null, DOCUMENT, 0, 0, bytes.length, bytes.length, true);
  }

  /** The element that `markup` starts with. */
  static element(markup: string): Region {
    const whole = Region.of(markup);
    return whole.first < whole.last ? whole.at(whole.first) : whole;
  }

  get tree(): Tree {
    if (this.parsed === null || isOver(this.parsed.turn)) this.parsed = new Tree(this.bytes, this.decoder);
    return this.parsed;
  }

  get isElement(): boolean {
    return this.element !== DOCUMENT;
  }

  /** Whether it is a script, a textarea or another element whose content is text and not markup. */
  get isRaw(): boolean {
    return this.isElement && (this.tree.table[this.element + KIND]! & Kind.RAW) !== 0;
  }

  /** Whether its content is the CDATA section of an XML answer. */
  get isCdata(): boolean {
    const { bytes, innerStart } = this;
    return bytes[innerStart + 2] === 0x5b && bytes.toString('latin1', innerStart, innerStart + CDATA.length) === CDATA;
  }

  /** The first element inside. */
  get first(): number {
    return this.isElement ? this.element + ELEMENT_WORDS : this.tree.elementFrom(this.start);
  }

  /** One past the last element inside. */
  get last(): number {
    const { tree, element, innerEnd } = this;
    const isWhole = element !== DOCUMENT && innerEnd === tree.table[element + INNER_END];
    return isWhole ? tree.table[element + AFTER]! : tree.elementFrom(innerEnd);
  }

  /** An element inside this region. It ends at `limit` at the latest. */
  at(element: number, limit = this.innerEnd): Region {
    const { tree } = this;
    const { table } = tree;
    const end = table[element + END]!;
    const closed = end <= limit && (table[element + KIND]! & Kind.UNCLOSED) === 0;
    const innerEnd = Math.min(table[element + INNER_END]!, limit);
    const start = table[element + START]!;
    const innerStart = table[element + INNER_START]!;
    return new Region(
      this.bytes,
      this.decoder,
      tree,
      element,
      start,
      innerStart,
      innerEnd,
      Math.min(end, limit),
      closed,
    );
  }

  /** The same element, running up to `end` whatever its tags say. */
  upTo(end: number): Region {
    return new Region(
      this.bytes,
      this.decoder,
      this.parsed,
      this.element,
      this.start,
      this.innerStart,
      end,
      end,
      false,
    );
  }

  stretch(start: number, end: number): Region {
    return new Region(this.bytes, this.decoder, this.parsed, DOCUMENT, start, start, end, end, true);
  }

  /** A copy with these regions inside it left out. They are in order, and do not overlap. */
  without(inner: readonly Region[]): Region {
    if (inner.length === 0) return this;
    const bytes = Buffer.allocUnsafe(inner.reduce((size, one) => size - (one.end - one.start), this.end - this.start));
    let from = this.start;
    let length = 0;
    for (const { start, end } of inner) {
      length += this.bytes.copy(bytes, length, from, start);
      from = end;
    }
    this.bytes.copy(bytes, length, from, this.end);
    const whole = Region.of(bytes, this.decoder);
    if (!this.isElement) return whole;
    const copy = whole.at(whole.first);
    // The element keeps its extent, even if its end was implied by what follows it.
    const innerEnd = bytes.length - (this.end - this.innerEnd);
    const { tree, element, innerStart } = copy;
    return new Region(bytes, this.decoder, tree, element, 0, innerStart, innerEnd, bytes.length, this.closed);
  }

  /** In lower case; empty for a stretch. */
  get rawTagName(): string {
    return this.isElement ? this.tree.nameOf(this.element) : '';
  }

  getAttribute(name: string): string | undefined {
    return this.isElement ? this.tree.attribute(this.element, hashOf(name)) : undefined;
  }

  /** The markup inside, without an XML answer's CDATA wrapper. */
  inner(): string {
    const markup = this.decoder(this.bytes, this.innerStart, this.innerEnd);
    return markup.startsWith(CDATA) ? markup.replace(/<!\[CDATA\[|\]\]>/g, '') : markup;
  }

  /** An element's text without its tags and comments, and with its white space folded. Anything else is as written. */
  text(): string {
    if (!this.isElement || this.tree.table[this.element + NAME] === SCRIPT) return this.inner();
    const { tree, bytes, decoder, innerEnd } = this;
    const { table } = tree;
    let text = '';
    let element = this.first;
    for (let run = tree.textFrom(this.innerStart, this.element); table[run]! < innerEnd; run += TEXT_WORDS) {
      for (; table[element + START]! < table[run]!; element += ELEMENT_WORDS)
        if (table[element + NAME] === BR) text += ' ';
      text += decoder(bytes, table[run]!, table[run + 1]!);
    }
    if (this.isCdata) text = text.replaceAll(']]>', '');
    text = (text.includes('&') ? decodeHTML(text) : text).trim();
    return UNFOLDED.test(text) ? text.replace(/\s+/g, ' ') : text;
  }
}
