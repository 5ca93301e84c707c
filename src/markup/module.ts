// Runs the WebAssembly module in wasm/. Documents and selectors belong to JavaScript, so any number of them can be alive.
// The module's memory only has copies of those that were used last.
import { readFileSync } from 'node:fs';
import { allocateTable, arenaTurn } from './arena.js';
import { DOCUMENTS, MAX_TABLE_WORDS, PADDING_BYTES, SELECTORS, STEPS_LEFT } from './layout.js';
import { RULE_SHIFT, RULE_SLOTS, RULE_WORDS, RULES } from './layout.js';
import { MarkupLimitError } from './limits.js';
import { hashOf } from './names.js';
import { KNOWN_TAGS, ruleOf } from './tags.js';

const PAGE_BYTES = 65_536;
/** Room for the fragments of a page, beyond twice the page itself. */
const SPARE_BYTES = 2 ** 20;

/** Where a copy is in the module's memory. It holds while its part of the memory is in that epoch. */
export class Placement {
  address = 0;
  epoch = -1;
}

type Search = (
  bytes: number,
  table: number,
  isUtf8: number,
  scope: number,
  first: number,
  last: number,
  steps: number,
  finds: number,
  record: number,
  element: number,
) => number;

interface Exports {
  readonly tokenize: (input: number, length: number, output: number) => number;
  readonly search: Search;
}

// Node has this global, but only TypeScript's library for browsers declares it.
declare const WebAssembly: {
  Memory: new (size: { initial: number }) => { readonly buffer: ArrayBuffer; grow(pages: number): void };
  Module: new (code: Uint8Array) => object;
  Instance: new (module: object, imports: object) => { readonly exports: Exports };
};

/** A document's table follows its bytes, on a word's boundary. */
export const tableAfter = (address: number, length: number): number => (address + length + PADDING_BYTES + 3) & ~3;

export class MarkupModule {
  readonly exports: Exports;
  /** Answers for the search that is running. */
  decide: (callback: number, record: number) => boolean = () => false;
  private readonly memory = new WebAssembly.Memory({ initial: Math.ceil(DOCUMENTS / PAGE_BYTES) });
  private bytes = new Uint8Array(this.memory.buffer);
  private words = new Int32Array(this.memory.buffer);
  private readonly programs = { end: SELECTORS, epoch: 0 };
  private readonly documents = { end: DOCUMENTS, epoch: 0, largest: 0, turn: 0 };

  constructor() {
    const module = new WebAssembly.Module(readFileSync(new URL('./markup.wasm', import.meta.url)));
    const host = { decide: (callback: number, record: number): boolean => this.decide(callback, record) };
    this.exports = new WebAssembly.Instance(module, { env: { memory: this.memory }, host }).exports;
    this.writeRules();
  }

  get stepsLeft(): number {
    return this.words[STEPS_LEFT / 4]!;
  }

  /** Gives the table. Throws `MarkupLimitError` for more elements, attributes or text runs than one holds. */
  tokenize(document: Buffer, placement: Placement): Int32Array {
    const output = this.placeBytes(document, placement);
    const length = this.exports.tokenize(placement.address, document.length, output);
    if (length === 0) throw new MarkupLimitError('dom_elements');
    this.endDocument(output + 4 * length);
    const table = allocateTable(length);
    table.set(this.words.subarray(output / 4, output / 4 + length));
    return table;
  }

  /** Gives the address of the document's bytes. */
  loadDocument(document: Buffer, table: Int32Array, placement: Placement): number {
    if (placement.epoch !== this.documents.epoch) {
      const output = this.placeBytes(document, placement);
      this.words.set(table, output / 4);
      this.endDocument(output + table.byteLength);
    }
    return placement.address;
  }

  /** Gives the program's address. */
  loadProgram(code: Int32Array, placement: Placement): number {
    const { programs } = this;
    if (placement.epoch !== programs.epoch) {
      if (programs.end + code.byteLength > DOCUMENTS) [programs.end, programs.epoch] = [SELECTORS, programs.epoch + 1];
      [placement.address, placement.epoch] = [programs.end, programs.epoch];
      this.words.set(code, programs.end / 4);
      programs.end += code.byteLength;
    }
    return placement.address;
  }

  /** Gives the address of its table. Each exchange starts at the same address, which the processor's cache still has. */
  private placeBytes(document: Buffer, placement: Placement): number {
    const { documents } = this;
    if (documents.turn !== arenaTurn() || documents.end - DOCUMENTS > SPARE_BYTES + 2 * documents.largest) {
      documents.end = DOCUMENTS;
      documents.epoch += 1;
      documents.largest = 0;
      documents.turn = arenaTurn();
    }
    const output = tableAfter(documents.end, document.length);
    const lacking = output + 4 * MAX_TABLE_WORDS - this.bytes.length;
    if (lacking > 0) {
      this.memory.grow(Math.ceil((lacking + SPARE_BYTES) / PAGE_BYTES));
      [this.bytes, this.words] = [new Uint8Array(this.memory.buffer), new Int32Array(this.memory.buffer)];
    }
    placement.address = documents.end;
    placement.epoch = documents.epoch;
    this.bytes.set(document, documents.end);
    return output;
  }

  private endDocument(end: number): void {
    const { documents } = this;
    documents.largest = Math.max(documents.largest, end - documents.end);
    documents.end = end;
  }

  private writeRules(): void {
    const slots = this.words.subarray(RULES / 4);
    const recordOf = (name: string): number[] => {
      const { kind, ends, startBarrier, endBarrier } = ruleOf(name);
      return [hashOf(name), kind, ends, startBarrier, endBarrier];
    };
    const unknown = recordOf('');
    for (let slot = 0; slot < RULE_SLOTS; slot++) slots.set(unknown, slot * RULE_WORDS);
    for (const name of KNOWN_TAGS) {
      let slot = hashOf(name) >>> RULE_SHIFT;
      while (slots[slot * RULE_WORDS] !== 0) slot = (slot + 1) % RULE_SLOTS;
      slots.set(recordOf(name), slot * RULE_WORDS);
    }
  }
}

let instance: MarkupModule | undefined;

/** The thread's one instance. */
export const markupModule = (): MarkupModule => (instance ??= new MarkupModule());
