import { decodeHTMLAttribute } from 'entities/decode';
import { arenaTurn } from './arena.js';
import type { TextReader } from './charset.js';
import {
  AFTER,
  AMPERSANDS,
  ATTRIBUTE_WORDS,
  ATTRIBUTES_AT,
  DOCUMENT,
  ELEMENT_WORDS,
  ESCAPES,
  FIRST_ATTRIBUTE,
  FIRST_TEXT,
  INNER_START,
  NAME,
  NONE,
  START,
  TEXT_WORDS,
  TEXTS_AT,
  VALUE_END,
  VALUE_START,
} from './layout.js';
import { markupModule, Placement } from './module.js';

/**
 * The elements of one document, as a flat table of positions in its bytes. Nothing is decoded until it is asked for, so
 * a tree holds only as long as the bytes do.
 */
export class Tree {
  readonly table: Int32Array;
  /** One past the last element. */
  readonly end: number;
  /** The table holds while this is the arena's turn: see arena.ts. */
  readonly turn = arenaTurn();
  private readonly attributesAt: number;
  private readonly textsAt: number;
  readonly placement = new Placement();

  constructor(
    readonly bytes: Buffer,
    readonly decoder: TextReader,
  ) {
    const table = (this.table = markupModule().tokenize(bytes, this.placement));
    this.end = table[DOCUMENT + AFTER]!;
    this.attributesAt = table[DOCUMENT + ATTRIBUTES_AT]!;
    this.textsAt = table[DOCUMENT + TEXTS_AT]!;
  }

  /** In lower case. */
  nameOf(element: number): string {
    const tag = this.bytes.toString('latin1', this.table[element + START], this.table[element + INNER_START]);
    return /[^</][^\0- />]*/.exec(tag)![0].toLowerCase();
  }

  /** The record of the element's first attribute whose name has this hash, or `NONE`. */
  private findAttribute(element: number, name: number): number {
    const { table, attributesAt } = this;
    const end = attributesAt + table[element + ELEMENT_WORDS + FIRST_ATTRIBUTE]!;
    for (let at = attributesAt + table[element + FIRST_ATTRIBUTE]!; at < end; at += ATTRIBUTE_WORDS)
      if (table[at + NAME] === name) return at;
    return NONE;
  }

  valueOf(attribute: number): string {
    const { table } = this;
    const value = this.decoder(this.bytes, table[attribute + VALUE_START]!, table[attribute + VALUE_END]!);
    const escapes = table[attribute + ESCAPES];
    if (escapes === 0) return value;
    return escapes === AMPERSANDS ? value.replaceAll('&amp;', '&') : decodeHTMLAttribute(value);
  }

  /** `name` is a hash. */
  attribute(element: number, name: number): string | undefined {
    const found = this.findAttribute(element, name);
    return found === NONE ? undefined : this.valueOf(found);
  }

  /** The first element that starts at or after a position. */
  elementFrom(position: number): number {
    let low = 1;
    for (let high = this.end / ELEMENT_WORDS; low < high;) {
      const middle = (low + high) >> 1;
      if (this.table[middle * ELEMENT_WORDS + START]! < position) low = middle + 1;
      else high = middle;
    }
    return low * ELEMENT_WORDS;
  }

  /** The record of the first text run that starts at or after a position. `element` starts before that position. */
  textFrom(position: number, element = DOCUMENT): number {
    let run = this.textsAt + this.table[element + FIRST_TEXT]!;
    while (this.table[run]! < position) run += TEXT_WORDS;
    return run;
  }
}
