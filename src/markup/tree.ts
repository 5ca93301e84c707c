import { decodeHTMLAttribute } from 'entities/decode';
import { arenaTurn } from './arena.js';
import type { TextReader } from './charset.js';
import {
  AFTER,
  AMPERSANDS,
  ATTRIBUTE_WORDS,
  DOCUMENT,
  ELEMENT_WORDS,
  ESCAPES,
  FIRST_ATTRIBUTE,
  FIRST_TEXT,
  INNER_START,
  NAME,
  PARENT,
  START,
  TEXT_WORDS,
  tokenize,
  VALUE_END,
  VALUE_START,
} from './tokenizer.js';

/** Stands for an element or an attribute that is not there. */
export const NONE = -1;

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
  private readonly filterAt: number;

  constructor(
    readonly bytes: Buffer,
    readonly decoder: TextReader,
  ) {
    const tokens = tokenize(bytes);
    this.table = tokens.table;
    this.end = tokens.elementsEnd;
    this.attributesAt = tokens.attributesAt;
    this.textsAt = tokens.textsAt;
    this.filterAt = tokens.filterAt;
  }

  /** False if one of these hashes is that of no tag, attribute or class name in the document. */
  mayHoldAll(names: Int32Array): boolean {
    for (let at = 0; at < names.length; at++)
      if ((this.table[this.filterAt + (names[at]! >>> 24)]! & (1 << names[at]!)) === 0) return false;
    return true;
  }

  /** In lower case. */
  nameOf(element: number): string {
    const tag = this.bytes.toString('latin1', this.table[element + START], this.table[element + INNER_START]);
    return /[^</][^\0- />]*/.exec(tag)![0].toLowerCase();
  }

  /** The record of the element's first attribute whose name has this hash, or `NONE`. */
  findAttribute(element: number, name: number): number {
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

  /** The sibling element before this one, or `NONE`. */
  previous(element: number): number {
    const { table } = this;
    const parent = table[element + PARENT]!;
    let before = element - ELEMENT_WORDS;
    if (before === parent) return NONE;
    while (table[before + PARENT] !== parent) before = table[before + PARENT]!;
    return before;
  }

  /** The sibling element after this one, or `NONE`. */
  next(element: number): number {
    const after = this.table[element + AFTER]!;
    return after < this.table[this.table[element + PARENT]! + AFTER]! ? after : NONE;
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
