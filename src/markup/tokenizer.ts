// Runs the WebAssembly module in tokenizer/, and names the fields of the table that it writes.
import { readFileSync } from 'node:fs';
import { memoize } from '../core/memoize.js';
import { allocateTable } from './arena.js';
import { MarkupLimitError } from './limits.js';
import { KNOWN_TAGS, ruleOf } from './tags.js';

// An element is the offset of its record in the table. Elements stand in the order of their start tags.
export const NAME = 0;
/** One bit for each class, so that most elements fail a class test at once. */
export const CLASS_BITS = 1;
export const KIND = 2;
export const START = 3;
export const INNER_START = 4;
export const INNER_END = 5;
export const END = 6;
export const PARENT = 7;
/** The first element that is not inside this one. */
export const AFTER = 8;
/** Its attributes run from here to the next element's. */
export const FIRST_ATTRIBUTE = 9;
/** The first text run after its start tag. */
export const FIRST_TEXT = 10;
/** One bit for the name of each attribute. */
export const ATTRIBUTE_BITS = 11;
export const ELEMENT_WORDS = 12;
/** The first record, which is the parent of the top elements. */
export const DOCUMENT = 0;

// An attribute's record starts with its NAME too.
export const VALUE_START = 1;
export const VALUE_END = 2;
/** 0 if the value has no `&`, `AMPERSANDS` if each is an `&amp;`, and more if one may be any character reference. */
export const ESCAPES = 3;
export const AMPERSANDS = 1;
export const ATTRIBUTE_WORDS = 4;

/** A text run is its start and its end. */
export const TEXT_WORDS = 2;

const MAX_ELEMENTS = 400_000;
const MAX_ATTRIBUTES = 800_000;
const MAX_TEXT_RUNS = 800_000;

// Addresses in the module's memory. Pages that are never touched take no room.
const RULE_SLOTS = 512;
const RULE_WORDS = 8;
const FILTER = 4 * RULE_WORDS * RULE_SLOTS;
const FILTER_WORDS = 256;
const ELEMENTS = FILTER + 4 * FILTER_WORDS;
const ATTRIBUTES = ELEMENTS + 4 * ELEMENT_WORDS * MAX_ELEMENTS;
const TEXTS = ATTRIBUTES + 4 * ATTRIBUTE_WORDS * MAX_ATTRIBUTES;
const INPUT = TEXTS + 4 * TEXT_WORDS * MAX_TEXT_RUNS;
const PADDING = Buffer.from('>'.repeat(32));
const PAGE_BYTES = 65_536;

/** The tokenizer's hash of a tag, attribute or class name, which ignores letter case. */
export const hashOf = memoize((name) => {
  const bytes = Buffer.from(name).map((byte) => byte | 0x20);
  const padded = Buffer.concat([bytes, Buffer.alloc(7)]);
  let hash = 0n;
  for (let at = 0; at < bytes.length; at += 8) {
    const rotated = (hash << 32n) | (hash >> 32n);
    hash = BigInt.asUintN(64, (rotated ^ padded.readBigUInt64LE(at)) * 0x9e3779b97f4a7c15n);
  }
  return Number(hash >> 32n) | 0;
});

/** A name's bit in `CLASS_BITS` or `ATTRIBUTE_BITS`. */
export const bitOf = (hash: number): number => 1 << (hash >>> 27);

/** The elements and a closing record, the attributes, the text runs and one that starts past the end, and the filter. */
interface Tokens {
  readonly table: Int32Array;
  /** The offset of the closing record. */
  readonly elementsEnd: number;
  readonly attributesAt: number;
  readonly textsAt: number;
  /** A Bloom filter of the tag, attribute and class names. A hash's top byte picks the word, and its low five bits the bit. */
  readonly filterAt: number;
}

interface Exports {
  tokenize(length: number): number;
  readonly nextElement: { readonly value: number };
  readonly nextAttribute: { readonly value: number };
  readonly nextText: { readonly value: number };
}

interface Memory {
  readonly buffer: ArrayBuffer;
  grow(pages: number): void;
}

// Node has this global, but only TypeScript's library for browsers declares it.
declare const WebAssembly: {
  Memory: new (size: { initial: number }) => Memory;
  Module: new (code: Uint8Array) => object;
  Instance: new (module: object, imports: object) => { readonly exports: Exports };
};

class Tokenizer {
  private readonly memory = new WebAssembly.Memory({ initial: Math.ceil(INPUT / PAGE_BYTES) + 16 });
  private bytes = new Uint8Array(this.memory.buffer);
  private words = new Int32Array(this.memory.buffer);
  private readonly exports: Exports;

  constructor() {
    const module = new WebAssembly.Module(readFileSync(new URL('./tokenizer.wasm', import.meta.url)));
    const addresses = { elements: ELEMENTS, attributes: ATTRIBUTES, texts: TEXTS, input: INPUT };
    const host = { memory: this.memory, classHash: hashOf('class'), ...addresses };
    this.exports = new WebAssembly.Instance(module, { host }).exports;
    this.writeRules();
  }

  private writeRules(): void {
    const recordOf = (name: string): number[] => {
      const { kind, ends, startBarrier, endBarrier } = ruleOf(name);
      return [hashOf(name), kind, ends, startBarrier, endBarrier];
    };
    const unknown = recordOf('');
    for (let slot = 0; slot < RULE_SLOTS; slot++) this.words.set(unknown, slot * RULE_WORDS);
    for (const name of KNOWN_TAGS) {
      let slot = hashOf(name) >>> 23;
      while (this.words[slot * RULE_WORDS] !== 0) slot = (slot + 1) % RULE_SLOTS;
      this.words.set(recordOf(name), slot * RULE_WORDS);
    }
  }

  run(input: Buffer): Tokens {
    const lacking = INPUT + input.length + PADDING.length - this.bytes.length;
    if (lacking > 0) {
      this.memory.grow(Math.ceil(lacking / PAGE_BYTES));
      [this.bytes, this.words] = [new Uint8Array(this.memory.buffer), new Int32Array(this.memory.buffer)];
    }
    const { exports, bytes, words } = this;
    bytes.set(input, INPUT);
    bytes.set(PADDING, INPUT + input.length);
    if (!exports.tokenize(input.length)) throw new MarkupLimitError('dom_elements');

    const elementsEnd = (exports.nextElement.value - ELEMENTS) >> 2;
    const attributeWords = (exports.nextAttribute.value - ATTRIBUTES) >> 2;
    const textWords = (exports.nextText.value - TEXTS) >> 2;
    const attributesAt = elementsEnd + ELEMENT_WORDS;
    const textsAt = attributesAt + attributeWords;
    const filterAt = textsAt + textWords + TEXT_WORDS;
    // The table is copied out, so that any number of documents can be alive while the module has one memory.
    const table = allocateTable(filterAt + FILTER_WORDS);
    table.set(words.subarray(ELEMENTS >> 2, (ELEMENTS >> 2) + elementsEnd));
    table.set(words.subarray(ATTRIBUTES >> 2, (ATTRIBUTES >> 2) + attributeWords), attributesAt);
    table.set(words.subarray(TEXTS >> 2, (TEXTS >> 2) + textWords), textsAt);
    table.set(words.subarray(FILTER >> 2, ELEMENTS >> 2), filterAt);
    table[DOCUMENT + AFTER] = elementsEnd;
    table[elementsEnd + FIRST_ATTRIBUTE] = attributeWords;
    table[elementsEnd + START] = table[filterAt - 2] = table[filterAt - 1] = input.length;
    return { table, elementsEnd, attributesAt, textsAt, filterAt };
  }
}

let tokenizer: Tokenizer | undefined;

/** Throws `MarkupLimitError` for a document with more elements, attributes or text runs than the tables hold. */
export const tokenize = (input: Buffer): Tokens => (tokenizer ??= new Tokenizer()).run(input);
