import type { Reads } from '../../archive/read/reads.js';
import { mergePath, unmergePath, type Collection } from '../model.js';
import { graphOf, typedRowOf, type TypedRow } from '../records.js';
import { eachWord } from '../text/words.js';
import { isList, textOf, type Atom, type JsonValue } from '../values.js';
import { union, type Numbers } from './lists.js';
import { CHUNK_RECORDS, indexIdOf, SHEET_RECORDS, slotOf, type Pages, type Posting } from './pages.js';
import { hashedTerm, indexesOn, pathIndexOf, termOf, type IndexSpec, type Shape, type ShapeType } from './terms.js';

/** Past about this much memory a batch takes no more records. */
const MAX_BATCH_BYTES = 48 * 2 ** 20;
const POSTING_BYTES = 200;

interface Gathered extends Posting {
  readonly slot: number;
}

interface Gatherer {
  readonly index: IndexSpec;
  readonly postings: Map<string | number, Gathered>;
}

/** A path met in this batch, with what has to be done there. */
interface Place {
  readonly path: readonly string[];
  readonly gatherers: readonly Gatherer[];
  readonly shapes: Partial<Record<ShapeType, Gathered>>;
  /** Null for the post's own copy of its latest version, which is met again among the versions. */
  readonly children: Map<string, Place | null>;
}

/** Brings the indexes up to date for some records of one chunk. */
export class IndexBatch {
  /** The records taken so far. */
  readonly numbers: number[] = [];
  private readonly sheets = new Map<number, { place: number; row: TypedRow | null; slots: Numbers }[]>();
  private readonly gatherers = new Map<IndexSpec, Gatherer>();
  private readonly bySlot = new Map<number, Gathered[]>();
  private readonly root: Place;
  private bytes = 0;
  /** The record being read: its number within the chunk, and its slots. */
  private current = 0;
  private slots: number[] = [];

  constructor(
    private readonly collection: Collection,
    private readonly indexes: readonly IndexSpec[],
  ) {
    for (const index of indexes) this.gatherers.set(index, { index, postings: new Map() });
    this.root = this.place([]);
  }

  /** Whether it can take this number, which must be above all that it has. */
  takes(number: number): boolean {
    return (
      this.numbers.length === 0 || (this.bytes < MAX_BATCH_BYTES && Math.floor(number / CHUNK_RECORDS) === this.chunk)
    );
  }

  add(reads: Reads, number: number): void {
    // One damaged post must not hold up the indexes, or the erasure of others.
    const graph = graphOf(reads, this.collection, number, true);
    this.numbers.push(number);
    this.current = number % CHUNK_RECORDS;
    this.slots = [];
    if (graph) this.visit(graph, this.root);
    this.bytes += 12 * this.slots.length;
    const sheet = Math.floor(number / SHEET_RECORDS);
    if (!this.sheets.has(sheet)) this.sheets.set(sheet, []);
    const slots = union([this.slots]);
    this.sheets
      .get(sheet)!
      .push({ place: number % SHEET_RECORDS, row: graph ? typedRowOf(this.collection, graph) : null, slots });
  }

  /**
   * Yields after each entry. It may be cut off at any of them and done again: a record's links always name every slot
   * that it might stand in, so they are widened first and narrowed last.
   */
  async *write(pages: Pages): AsyncGenerator<void> {
    const { collection } = this;
    const stale = new Set<number>();
    const widened = new Set<number>();
    for (const [sheet, records] of this.sheets) {
      const links = this.sheetOf<ArrayLike<number>>(pages.slots(collection, sheet), []);
      const rows = this.sheetOf(pages.sheet(collection, sheet), null);
      for (const { place, row, slots } of records) {
        const old = Array.from(links[place]!);
        for (const slot of old) stale.add(slot);
        if (old.length > 0) widened.add(sheet);
        links[place] = old.length > 0 ? union([old, slots]) : slots;
        rows[place] = row;
      }
      pages.putSlots(collection, sheet, links);
      pages.putSheet(collection, sheet, rows);
      yield;
    }
    const replaced = new Uint8Array(CHUNK_RECORDS);
    for (const number of this.numbers) replaced[number % CHUNK_RECORDS] = 1;
    const byId = new Map(this.indexes.map((index) => [index.id, index]));
    for (const slot of union([[...stale], [...this.bySlot.keys()]])) {
      // The links may name an index that has been dropped.
      const index = byId.get(indexIdOf(slot));
      if (index)
        await pages.rewrite(index, slot, this.chunk, stale.has(slot) ? replaced : null, this.bySlot.get(slot) ?? []);
      yield;
    }
    for (const sheet of widened) {
      const links = this.sheetOf<ArrayLike<number>>(pages.slots(collection, sheet), []);
      for (const { place, slots } of this.sheets.get(sheet)!) links[place] = slots;
      pages.putSlots(collection, sheet, links);
      yield;
    }
  }

  private get chunk(): number {
    return Math.floor(this.numbers[0]! / CHUNK_RECORDS);
  }

  private sheetOf<T>(stored: readonly T[], absent: T): T[] {
    return Array.from({ length: SHEET_RECORDS }, (_, place) => stored[place] ?? absent);
  }

  private place(path: readonly string[]): Place {
    const gatherers = indexesOn(this.indexes, this.collection, mergePath(path)).map((index) =>
      this.gatherers.get(index)!,
    );
    return { path, gatherers, shapes: {}, children: new Map() };
  }

  private visit(node: JsonValue, place: Place): void {
    if (node === null) return;
    if (isList(node)) return node.forEach((item) => this.visit(item, place));
    const type =
      typeof node === 'object'
        ? 'branch'
        : typeof node === 'string'
          ? 'text'
          : typeof node === 'number'
            ? 'number'
            : 'boolean';
    if (place !== this.root) this.enter((place.shapes[type] ??= this.shape([type, ...mergePath(place.path)])));
    if (typeof node !== 'object') return place.gatherers.forEach((gatherer) => this.gather(gatherer, node));
    for (const label of Object.keys(node)) {
      let child = place.children.get(label);
      if (child === undefined) {
        const path = [...place.path, label];
        place.children.set(label, (child = unmergePath(path).length > 1 ? null : this.place(path)));
      }
      if (child) this.visit(node[label]!, child);
    }
  }

  private shape(shape: Shape): Gathered {
    return this.word(this.gatherers.get(pathIndexOf(this.collection))!, JSON.stringify(shape), true);
  }

  private gather(gatherer: Gatherer, atom: Atom): void {
    if (gatherer.index.kind === 'words')
      return eachWord(textOf(atom) ?? '', (word, listed) => this.enter(this.word(gatherer, word, listed)));
    const term = termOf(gatherer.index, atom);
    if (term !== undefined) this.enter(gatherer.postings.get(term) ?? this.begin(gatherer, term, term, undefined));
  }

  private word(gatherer: Gatherer, word: string, listed: boolean): Gathered {
    return (
      gatherer.postings.get(word) ??
      this.begin(gatherer, word, hashedTerm(gatherer.index, word), listed ? word : undefined)
    );
  }

  private begin({ index, postings }: Gatherer, key: string | number, term: number, word: string | undefined): Gathered {
    const posting = { term, numbers: [], word, slot: slotOf(index, term) };
    postings.set(key, posting);
    const neighbours = this.bySlot.get(posting.slot);
    if (neighbours) neighbours.push(posting);
    else this.bySlot.set(posting.slot, [posting]);
    this.bytes += POSTING_BYTES;
    return posting;
  }

  private enter({ numbers, slot }: Gathered): void {
    if (numbers.length > 0 && numbers[numbers.length - 1] === this.current) return;
    numbers.push(this.current);
    this.slots.push(slot);
  }
}
