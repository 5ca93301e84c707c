import pLimit from 'p-limit';
import type { Log } from '../../core/log.js';
import type { Archive } from '../../archive/archive.js';
import type { QueryCounters } from '../counts.js';
import type { QueryLimits } from '../limits.js';
import { COLLECTIONS, type Collection } from '../model.js';
import { lastNumber } from '../records.js';
import { Pacer } from '../../core/pacer.js';
import { IndexBatch } from './batch.js';
import { Catalog, type PathUse } from './catalog.js';
import type { IndexJournal } from './journal.js';
import { between, union, type Numbers } from './lists.js';
import { CHUNK_RECORDS, Pages } from './pages.js';
import { pathIndexOf, type Shape } from './terms.js';

interface IndexerContext {
  readonly limits: () => QueryLimits;
  readonly counters: QueryCounters;
  readonly log: Log | undefined;
}

/** Work that can be left after any step, and taken up again by whoever has time next. */
type Job = AsyncGenerator<void>;

/** So few changes are quicker for a query to read from the store than to index, and are left to gather. */
const FEW_RECORDS = 256;
const GATHER_MS = 10_000;
/** More than this take seconds to index and a tenth of that to read, so a query reads them and leaves the indexing. */
const MANY_RECORDS = 4000;
/** A larger commit would hold up the thread while it is put together. */
const COMMIT_ENTRIES = 1024;

/** Keeps the indexes up with the journal, one job at a time. */
export class Indexer {
  readonly pages: Pages;
  readonly catalog: Catalog;
  /** Taken out of the journal, and not yet written. */
  private readonly taken: Record<Collection, Set<number>> = { post: new Set(), thread: new Set() };
  private readonly watchers = new Set<(collection: Collection, numbers: ArrayLike<number>) => void>();
  private job: Job | undefined;
  private readonly inTurn = pLimit(1);
  private lastRoundEnd = -Infinity;
  private electionDue = false;
  private rebuildDue = false;
  private closed = false;

  private constructor(
    readonly archive: Archive,
    private readonly journal: IndexJournal,
    private readonly context: IndexerContext,
  ) {
    this.pages = new Pages(archive, context.limits().vocabularyCacheBytes);
    this.catalog = new Catalog(archive, journal.everIndexed);
    if (this.catalog.state.clearing) this.forget();
  }

  static async open(archive: Archive, journal: IndexJournal, context: IndexerContext): Promise<Indexer> {
    await journal.load();
    return new Indexer(archive, journal, context);
  }

  /** How many records the indexes do not have as they are now. */
  get backlog(): number {
    const { noted, progress } = this.journal;
    return COLLECTIONS.reduce(
      (sum, each) => sum + this.last(each) - progress[each].indexed + noted[each].size + this.taken[each].size,
      noted.members.size,
    );
  }

  /** The backlog, and the records still to be passed over for an earned index. */
  get workLeft(): number {
    const building = COLLECTIONS.filter((each) => this.catalog.isBuilding(each));
    return building.reduce(
      (sum, each) => sum + Math.max(0, this.last(each) - this.catalog.state.passed[each]),
      this.backlog,
    );
  }

  last(collection: Collection): number {
    return lastNumber(this.archive.reads, collection);
  }

  isCurrent(collection: Collection, number: number): boolean {
    const { noted, progress } = this.journal;
    return (
      number <= progress[collection].indexed && !noted[collection].has(number) && !this.taken[collection].has(number)
    );
  }

  /** The result ends the watch, and gives every record that the indexes may have had wrong at any time during it. */
  watch(collection: Collection): () => Numbers {
    const { noted, progress } = this.journal;
    const { indexed } = progress[collection];
    const lists: ArrayLike<number>[] = [[...this.taken[collection]]];
    const watcher = (changed: Collection, numbers: ArrayLike<number>): void => {
      if (changed === collection) lists.push(numbers);
    };
    this.watchers.add(watcher);
    return () => {
      this.watchers.delete(watcher);
      return union([
        ...lists,
        [...noted[collection], ...this.taken[collection]],
        between(indexed, this.last(collection)),
      ]);
    };
  }

  /** Every path that an indexed record has. */
  async shapes(collection: Collection): Promise<Shape[]> {
    const pages = [...(await this.pages.vocabulary(pathIndexOf(collection)))];
    // A batch wrote each of them from a `Shape`.
    return pages.flatMap((page) => page.split('\n').filter(Boolean)).map((word) => JSON.parse(word) as Shape);
  }

  logUses(uses: readonly PathUse[]): void {
    if (uses.length === 0 || this.closed) return;
    this.catalog.log(uses);
    this.electionDue = true;
  }

  async catchUp(budgetMs: number): Promise<boolean> {
    if (budgetMs === Infinity) await this.drain(new Pacer());
    const next = (): Job | undefined => {
      const due = this.backlog > (performance.now() - this.lastRoundEnd < GATHER_MS ? FEW_RECORDS : 0);
      return this.housekeeping() ?? (due ? this.round() : this.improvement());
    };
    return this.work(next, performance.now() + budgetMs);
  }

  /** Indexes every record that there is now. */
  async drain(pacer: Pacer): Promise<void> {
    const targets = COLLECTIONS.map((collection) => ({ collection, last: this.last(collection) }));
    let rounds = 0;
    const behind = (): boolean =>
      this.backlog > (rounds++ === 0 ? 0 : FEW_RECORDS) ||
      targets.some(({ collection, last }) => this.journal.progress[collection].indexed < last);
    await this.work(() => this.housekeeping() ?? (behind() ? this.round() : undefined), Infinity, pacer);
  }

  /** Whether so much is not indexed that a query should not wait for it. */
  get isFarBehind(): boolean {
    return this.backlog > MANY_RECORDS;
  }

  /** Before a query: works on a moderate backlog until `deadline`, and names the posts that changed with their threads. */
  async prepare(deadline: number, pacer: Pacer): Promise<void> {
    const next = (): Job | undefined => this.housekeeping() ?? (this.backlog > FEW_RECORDS ? this.round() : undefined);
    if (this.backlog > FEW_RECORDS && !this.isFarBehind) await this.work(next, deadline, pacer);
    await this.journal.noteMembers();
  }

  /** Takes out of the indexes all that the store has let go of so far. */
  async settle(): Promise<void> {
    const jobs = [this.scrub()];
    await this.work(() => this.housekeeping() ?? jobs.pop(), Infinity);
  }

  /** Has everything deleted and indexed afresh, as there is time. */
  rebuild(): void {
    this.rebuildDue = true;
  }

  async close(): Promise<void> {
    await this.inTurn(async () => {
      if (this.electionDue && !this.job) await this.elect();
      this.closed = true;
    });
  }

  /** Goes on with the job in hand, then with those that `next` gives. True if it was the deadline that stopped it. */
  private async work(next: () => Job | undefined, deadline: number, pacer = new Pacer()): Promise<boolean> {
    const slice = async (): Promise<boolean> => {
      do {
        if (this.closed || !(this.job ??= next())) return false;
        const { job } = this;
        this.job = undefined;
        if ((await job.next()).done) await this.archive.commit();
        else this.job = job;
      } while (!pacer.due && performance.now() < deadline && this.archive.uncommitted < COMMIT_ENTRIES);
      if (this.archive.uncommitted >= COMMIT_ENTRIES) await this.archive.commit();
      return true;
    };
    let more;
    while ((more = await this.inTurn(slice)) && performance.now() < deadline) await pacer.pause();
    this.context.counters.set('index_backlog_records', this.backlog);
    return more;
  }

  private housekeeping(): Job | undefined {
    if (this.rebuildDue) this.forget();
    return this.catalog.state.clearing || this.catalog.state.dropped.length > 0 ? this.clear() : undefined;
  }

  /** At most a chunk of each queue, so that none starves another, and an erasure never waits long for its turn. */
  private async *round(): Job {
    await this.journal.noteMembers();
    for (const collection of COLLECTIONS) {
      yield* this.reindexNoted(collection, CHUNK_RECORDS);
      const chunk = Math.floor((this.journal.progress[collection].indexed + 1) / CHUNK_RECORDS);
      yield* this.sweep(collection, Math.min(this.last(collection), (chunk + 1) * CHUNK_RECORDS - 1));
    }
    this.lastRoundEnd = performance.now();
  }

  private async *scrub(): Job {
    await this.journal.noteMembers();
    for (const collection of COLLECTIONS) {
      yield* this.reindexNoted(collection, Infinity);
      yield* this.sweep(collection, this.journal.progress[collection].begun);
    }
  }

  private improvement(): Job | undefined {
    if (this.electionDue) return this.election();
    const collection = COLLECTIONS.find((each) => this.catalog.isBuilding(each));
    return collection && this.pass(collection);
  }

  private async *election(): Job {
    yield await this.elect();
  }

  private async elect(): Promise<void> {
    this.electionDue = false;
    const shapes = { post: await this.shapes('post'), thread: await this.shapes('thread') };
    const changes = this.catalog.elect(shapes, this.context.limits());
    for (const { collection, kind, paths } of changes.added)
      this.context.log?.info({ collection, kind, path: paths[0] }, 'a path has earned an index');
    for (const { collection } of changes.dropped) this.unsettle(collection);
  }

  private unsettle(collection: Collection): void {
    for (const watcher of this.watchers) watcher(collection, between(0, this.last(collection)));
  }

  private forget(): void {
    this.rebuildDue = false;
    this.catalog.change({ clearing: true });
    this.journal.reset();
    for (const collection of COLLECTIONS) {
      this.taken[collection].clear();
      this.unsettle(collection);
    }
  }

  private async *clear(): Job {
    const { clearing, dropped } = this.catalog.state;
    if (clearing) yield* this.pages.clear();
    for (const id of dropped) yield* this.pages.clear(id);
    this.catalog.change({ clearing: false, dropped: [] });
  }

  /** Indexes as many of `numbers`, from the first on, as fit in one batch, and returns those. */
  private async *reindex(collection: Collection, numbers: Numbers): AsyncGenerator<void, number[]> {
    const batch = new IndexBatch(collection, this.catalog.all);
    for (const number of numbers) {
      if (!batch.takes(number)) break;
      if (this.journal.noted[collection].delete(number)) this.taken[collection].add(number);
      batch.add(this.archive.reads, number);
      if (batch.numbers.length % 8 === 0) yield;
    }
    const taken = [...this.taken[collection]];
    for (const watcher of this.watchers) watcher(collection, taken);
    yield* batch.write(this.pages);
    this.pages.reweigh();
    for (const number of batch.numbers)
      if (this.taken[collection].delete(number)) this.journal.done(collection, number);
    this.context.counters.add('indexed_records', batch.numbers.length);
    return batch.numbers;
  }

  private async *reindexNoted(collection: Collection, most: number): Job {
    // What a failed job took is still to be done.
    let numbers = union([[...this.journal.noted[collection], ...this.taken[collection]]]).subarray(0, most);
    while (numbers.length > 0) numbers = numbers.subarray((yield* this.reindex(collection, numbers)).length);
  }

  /** Indexes the records up to `last` that have never been. */
  private async *sweep(collection: Collection, last: number): Job {
    const { journal } = this;
    while (journal.progress[collection].indexed < last) {
      const { indexed, begun } = journal.progress[collection];
      journal.advance(collection, { begun: Math.max(begun, last) });
      const done = yield* this.reindex(collection, between(indexed, last));
      journal.advance(collection, { indexed: done.at(-1)! });
    }
  }

  /** Passes over one batch of the indexed records again, for the sake of a newly earned index. */
  private async *pass(collection: Collection): Job {
    const { indexed } = this.journal.progress[collection];
    const from = this.catalog.state.passed[collection];
    const done = yield* this.reindex(collection, between(from, Math.min(indexed, from + CHUNK_RECORDS)));
    const upTo = done.at(-1) ?? indexed;
    this.catalog.pass(collection, upTo, upTo >= indexed);
  }
}
