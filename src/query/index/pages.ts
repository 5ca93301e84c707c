import { LRUCache } from 'lru-cache';
import type { Archive } from '../../archive/archive.js';
import { bytesCodec, defineTable, numberAt, numberKey, type Range, type Table } from '../../kv/table.js';
import type { Collection } from '../model.js';
import type { TypedRow } from '../records.js';
import { ListReader, packLists, union, unpackLists } from './lists.js';
import { bucketOf, hashedTerm, TERMS_PER_BUCKET, type IndexSpec } from './terms.js';

/** By slot and chunk: the terms of one bucket, then for each the records of the chunk that have it. */
const POSTINGS = defineTable('qi', bytesCodec);
/** By slot: the words whose terms lie in the bucket, each between two line breaks. */
const VOCABULARY = defineTable<string>('qv', {
  encode: (text) => Buffer.from(text),
  decode: (bytes) => bytes.toString(),
});
/** By sheet: the typed rows. */
const ROWS = defineTable<(TypedRow | null)[]>('qr');
/** By sheet: the slots that each record stands in, by which it is taken out again. */
const LINKS = defineTable('ql', bytesCodec);

/** Records are chunked by number, so that a change rewrites a page of bounded size. */
export const CHUNK_RECORDS = 16_384;
export const SHEET_RECORDS = 16;
const BUCKETS = 2 ** 16;

/** A slot is one bucket of one index. */
export const slotOf = (index: IndexSpec, term: number): number => index.id * BUCKETS + bucketOf(term);
export const indexIdOf = (slot: number): number => Math.floor(slot / BUCKETS);

/** The records that have one term. */
export interface Posting {
  readonly term: number;
  readonly numbers: number[];
  /** Set when it belongs in the vocabulary. */
  readonly word?: string | undefined;
}

/** One page that a lookup has read. */
export interface IndexPage {
  readonly bucket: number;
  readonly bytes: number;
  postings(wanted: (term: number) => boolean): Posting[];
}

const sheetKey = (collection: Collection, sheet: number): string => collection.charAt(0) + numberKey(sheet);
const slotsOf = (id: number): { gte: string; lt: string } => ({
  gte: numberKey(id * BUCKETS),
  lt: numberKey((id + 1) * BUCKETS),
});

/** The tables of the indexes. Nothing else knows their keys or bytes. */
export class Pages {
  private readonly postings: Table<Buffer>;
  private readonly words: Table<string>;
  private readonly rows: Table<(TypedRow | null)[]>;
  private readonly links: Table<Buffer>;
  private readonly vocabularies: LRUCache<number, Map<number, string>>;
  /** Rises whenever a vocabulary changes. */
  private revision = 0;

  constructor(archive: Archive, cacheBytes: number) {
    this.postings = archive.table(POSTINGS);
    this.words = archive.table(VOCABULARY);
    this.rows = archive.table(ROWS);
    this.links = archive.table(LINKS);
    this.vocabularies = new LRUCache({
      maxSize: Math.max(1, Math.ceil(cacheBytes)),
      sizeCalculation: (pages) => [...pages.values()].reduce((sum, page) => sum + 2 * page.length, 1),
    });
  }

  sheet(collection: Collection, sheet: number): readonly (TypedRow | null)[] {
    return this.rows.get(sheetKey(collection, sheet)) ?? [];
  }

  putSheet(collection: Collection, sheet: number, rows: (TypedRow | null)[]): void {
    if (rows.some(Boolean)) this.rows.put(sheetKey(collection, sheet), rows);
    else this.rows.delete(sheetKey(collection, sheet));
  }

  slots(collection: Collection, sheet: number): number[][] {
    return unpackLists(this.links.get(sheetKey(collection, sheet)));
  }

  putSlots(collection: Collection, sheet: number, slots: ArrayLike<number>[]): void {
    if (slots.some(({ length }) => length > 0)) this.links.put(sheetKey(collection, sheet), packLists(slots));
    else this.links.delete(sheetKey(collection, sheet));
  }

  /** The pages of the buckets from `low` to `high`, a few at a time. */
  async *read(index: IndexSpec, low: number, high: number, reverse = false): AsyncGenerator<IndexPage[]> {
    const first = index.id * BUCKETS;
    for await (const batch of this.postings.batches({
      gte: numberKey(first + low),
      lt: numberKey(first + high + 1),
      reverse,
    })) {
      yield batch.map(([key, bytes]) => {
        const slot = numberAt(key);
        const base = numberAt(key, numberKey(slot).length) * CHUNK_RECORDS;
        const bucket = slot - first;
        const postings = (wanted: (term: number) => boolean): Posting[] => {
          const reader = new ListReader(bytes);
          const found = [];
          for (const term of reader.read(bucket * TERMS_PER_BUCKET)) {
            if (wanted(term)) found.push({ term, numbers: reader.read(base) });
            else reader.skip();
          }
          return found;
        };
        return { bucket, bytes: bytes.length, postings };
      });
    }
  }

  /** Every word of an index, in pages of "\nword\nword\n". */
  async vocabulary(index: IndexSpec): Promise<Iterable<string>> {
    let pages = this.vocabularies.get(index.id);
    if (!pages) {
      const { revision } = this;
      pages = new Map();
      for await (const batch of this.words.batches(slotsOf(index.id)))
        for (const [key, page] of batch) pages.set(numberAt(key), page);
      if (revision === this.revision) this.vocabularies.set(index.id, pages);
    }
    return pages.values();
  }

  /** Counts a vocabulary against the cache again, after it has grown. */
  reweigh(): void {
    for (const [id, pages] of [...this.vocabularies.entries()].reverse()) this.vocabularies.set(id, new Map(pages));
  }

  /**
   * In one page, takes out the records marked in `replaced` and adds `added`. Their numbers count from the chunk's
   * start. The page and its words change in one atomic step, so no crash leaves a word without its record.
   */
  async rewrite(
    index: IndexSpec,
    slot: number,
    chunk: number,
    replaced: Uint8Array | null,
    added: readonly Posting[],
  ): Promise<void> {
    const key = numberKey(slot) + numberKey(chunk);
    const before = this.postings.get(key);
    const [oldTerms = [], ...oldLists] = unpackLists(before);
    const lists = new Map<number, ArrayLike<number>>();
    oldTerms.forEach((term, i) => {
      const kept = replaced ? oldLists[i]!.filter((number) => !replaced[number]) : oldLists[i]!;
      if (kept.length > 0) lists.set(term, kept);
    });
    for (const { term: full, numbers } of added) {
      const term = full % TERMS_PER_BUCKET;
      const kept = lists.get(term);
      lists.set(term, kept ? union([kept, numbers]) : numbers);
    }
    const terms = Uint32Array.from(lists.keys()).sort();
    const after = packLists([terms, ...Array.from(terms, (term) => lists.get(term)!)]);
    if (index.kind === 'words' || index.kind === 'paths') {
      const gone = new Set(oldTerms.filter((term) => !lists.has(term)));
      if (gone.size > 0) await this.dropThoseInUse(gone, slot, key);
      this.rewriteWords(index, slot, gone, added);
    }
    if (terms.length === 0) this.postings.delete(key);
    else if (!before?.equals(after)) this.postings.put(key, after);
  }

  /** Deletes one index or, without an id, everything. Yields after each few hundred entries. */
  async *clear(id?: number): AsyncGenerator<void> {
    const tables = id === undefined ? [this.words, this.postings, this.rows, this.links] : [this.words, this.postings];
    for (const table of tables) {
      for (let gt: string | undefined = ''; gt !== undefined;) {
        const range: Range = { ...(id === undefined ? {} : slotsOf(id)), gt, limit: 256 };
        gt = undefined;
        for await (const batch of table.batches(range)) for (const [key] of batch) table.delete((gt = key));
        this.revision++;
        this.vocabularies.clear();
        yield;
      }
    }
  }

  private async dropThoseInUse(terms: Set<number>, slot: number, exceptKey: string): Promise<void> {
    for await (const batch of this.postings.batches({ prefix: numberKey(slot) })) {
      for (const [key, bytes] of batch)
        if (key !== exceptKey) for (const term of new ListReader(bytes).read()) terms.delete(term);
      if (terms.size === 0) return;
    }
  }

  private rewriteWords(index: IndexSpec, slot: number, gone: Set<number>, added: readonly Posting[]): void {
    const before = this.words.get(numberKey(slot)) ?? '\n';
    let page = before;
    if (gone.size > 0)
      page = page.replace(/[^\n]+\n/g, (line) =>
        gone.has(hashedTerm(index, line.slice(0, -1)) % TERMS_PER_BUCKET) ? '' : line,
      );
    const known = new Set(added.length > 8 ? page.split('\n') : []);
    for (const { word } of added)
      if (word !== undefined && !(added.length > 8 ? known.has(word) : before.includes(`\n${word}\n`)))
        page += `${word}\n`;
    if (page === before) return;
    if (page === '\n') this.words.delete(numberKey(slot));
    else this.words.put(numberKey(slot), page);
    this.revision++;
    this.vocabularies.peek(index.id)?.set(slot, page);
  }
}
