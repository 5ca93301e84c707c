import { LRUCache } from 'lru-cache';
import type { Reads } from '../../archive/read/reads.js';
import type { PathUse } from '../index/catalog.js';
import type { Indexer } from '../index/indexer.js';
import { between, union, type Numbers } from '../index/lists.js';
import { SHEET_RECORDS, type Posting } from '../index/pages.js';
import { bucketOf, MAX_TERM, termOf, type IndexSpec } from '../index/terms.js';
import type { Query } from '../language/query.js';
import type { Collection } from '../model.js';
import { graphOf, lastNumber, RowRoot } from '../records.js';
import type { Budget } from '../run/budget.js';
import { probeConditions, type Probe, type RowSource } from '../run/join.js';
import type { JsonObject, ValueItem, JsonValue } from '../values.js';
import { Finder } from './finder.js';
import type { Lookup } from './lookup.js';
import { Planner } from './planner.js';

const BATCH_RECORDS = 128;
/** With no more candidates than this, sorting them is quicker than following an index. */
const MAX_SORTED_CANDIDATES = 512;
const CACHED_GRAPHS = 2 * BATCH_RECORDS;

async function* itemsOf(
  numbers: Iterable<number>,
  read: (number: number) => ValueItem | undefined,
  budget: Budget,
): AsyncGenerator<ValueItem[]> {
  let items: ValueItem[] = [];
  for (const number of numbers) {
    const item = read(number);
    if (item && items.push(item) === BATCH_RECORDS) {
      yield items;
      items = [];
    }
    if (budget.due) await budget.pause();
  }
  if (items.length > 0) yield items;
}

/** Top down: every record whole, with no use of any index. */
export class ScanSource implements RowSource {
  constructor(
    private readonly query: Query,
    private readonly reads: Reads,
    private readonly budget: Budget,
  ) {}

  estimate(root: number): Promise<number> {
    return Promise.resolve(lastNumber(this.reads, this.query.variables[root]!.collection));
  }

  roots(root: number): AsyncIterable<ValueItem[]> {
    const { reads } = this;
    const { collection } = this.query.variables[root]!;
    return itemsOf(
      between(0, lastNumber(reads, collection)),
      (number) => graphOf(reads, collection, number),
      this.budget,
    );
  }
}

export interface Candidates {
  readonly lookup: Lookup | null;
  readonly orderIndex: IndexSpec | undefined;
  /** What the lookup gave, and every record that the indexes do not have as it is. */
  readonly numbers: Numbers;
}

/** Bottom up: the records that the indexes point to. */
export class IndexSource implements RowSource {
  readonly uses = new Map<string, PathUse>();
  private readonly unprobed = new Map<number, Promise<Candidates>>();

  constructor(
    private readonly query: Query,
    private readonly indexer: Indexer,
    private readonly budget: Budget,
  ) {}

  async estimate(root: number): Promise<number> {
    return (await this.candidates(root)).numbers.length;
  }

  async *roots(
    root: number,
    probes: readonly Probe[],
    cutoff: () => JsonValue | undefined,
  ): AsyncGenerator<ValueItem[]> {
    const { collection } = this.query.variables[root]!;
    const { numbers, orderIndex } = await (probes.length > 0 ? this.find(root, probes) : this.candidates(root));
    const read = this.reader(collection);
    if (orderIndex) yield* this.inOrder(orderIndex, numbers, read, cutoff);
    else yield* itemsOf(numbers, read, this.budget);
  }

  candidates(root: number): Promise<Candidates> {
    if (!this.unprobed.has(root)) this.unprobed.set(root, this.find(root, []));
    return this.unprobed.get(root)!;
  }

  /** Reads a record by its typed row where that is current, and else from the store. */
  reader(collection: Collection): (number: number) => ValueItem | undefined {
    const { indexer } = this;
    const { reads } = indexer.archive;
    const graphs = new LRUCache<number, JsonObject>({
      max: CACHED_GRAPHS,
      memoMethod: (number) => graphOf(reads, collection, number) ?? {},
    });
    const load = (number: number): JsonObject => graphs.memo(number);
    return (number) => {
      if (!indexer.isCurrent(collection, number)) return graphOf(reads, collection, number);
      const row = indexer.pages.sheet(collection, Math.floor(number / SHEET_RECORDS))[number % SHEET_RECORDS];
      return row ? new RowRoot(collection, number, row, load) : undefined;
    };
  }

  private async find(root: number, probes: readonly Probe[]): Promise<Candidates> {
    const { query, indexer } = this;
    const { collection } = query.variables[root]!;
    const endWatch = indexer.watch(collection);
    try {
      const planner = new Planner(query, root, await indexer.shapes(collection), indexer.catalog.usable);
      const lookup = planner.plan(probeConditions(query, root, probes));
      for (const [name, use] of planner.uses) this.uses.set(`${collection} ${name}`, use);
      let numbers = lookup
        ? await new Finder(indexer.pages, this.budget).find(lookup)
        : between(0, indexer.last(collection));
      const unindexed = endWatch();
      if (lookup && unindexed.length > 0) numbers = union([numbers, unindexed]);
      return { lookup, numbers, orderIndex: numbers.length > MAX_SORTED_CANDIDATES ? planner.orderIndex() : undefined };
    } finally {
      endWatch();
    }
  }

  /** Follows an index from its best end, until no record further on could be among the rows that are wanted. */
  async *inOrder(
    index: IndexSpec,
    candidates: Numbers,
    read: (number: number) => ValueItem | undefined,
    cutoff: () => JsonValue | undefined,
  ): AsyncGenerator<ValueItem[]> {
    const direction = this.query.order[0]!.descending ? -1 : 1;
    const waiting = new Uint8Array(candidates.at(-1)! + 1);
    for (let i = 0; i < candidates.length; i++) waiting[candidates[i]!] = 1;
    function* once(numbers: Iterable<number>): Generator<number> {
      for (const number of numbers) {
        if (!waiting[number]) continue;
        waiting[number] = 0;
        yield number;
      }
    }
    const isPast = (term: number): boolean => {
      const last = cutoff();
      const lastTerm = typeof last === 'string' || typeof last === 'number' ? termOf(index, last) : undefined;
      return lastTerm !== undefined && (term - lastTerm) * direction > 0;
    };
    const endWatch = this.indexer.watch(index.collection);
    try {
      for await (const { term, numbers } of this.postingsInOrder(index, direction)) {
        if (isPast(term)) {
          yield* itemsOf(once(endWatch()), read, this.budget);
          return;
        }
        yield* itemsOf(once(numbers), read, this.budget);
        if (this.budget.due) await this.budget.pause();
      }
      // Those with no value come last.
      yield* itemsOf(once(candidates), read, this.budget);
    } finally {
      endWatch();
    }
  }

  private async *postingsInOrder(index: IndexSpec, direction: number): AsyncGenerator<Posting> {
    let bucket = -1;
    let postings: Posting[][] = [];
    const sorted = (): Posting[] => postings.flat().sort((a, b) => (a.term - b.term) * direction);
    for await (const pages of this.indexer.pages.read(index, 0, bucketOf(MAX_TERM), direction < 0)) {
      for (const page of pages) {
        if (page.bucket !== bucket) {
          yield* sorted();
          [bucket, postings] = [page.bucket, []];
        }
        postings.push(page.postings(() => true));
        if (this.budget.due) await this.budget.pause();
      }
    }
    yield* sorted();
  }
}
