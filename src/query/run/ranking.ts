import { Heap } from 'heap-js';
import type { Query } from '../language/query.js';
import { order, plain, weigh, type JsonValue } from '../values.js';
import type { Budget } from './budget.js';
import { evaluator, type Evaluate, type Tuple } from './evaluate.js';

export type Row = readonly JsonValue[];

/** A row with the values that it is sorted by. */
export interface RankedRow {
  readonly keys: Row;
  readonly row: Row;
}

/** Projects tuples to rows, and applies `distinct`, `order by` and `limit`. Unsorted rows are ready at once. */
export class Ranking {
  /** Rows that may be handed on; the taker empties it. */
  readonly ready: RankedRow[] = [];
  private readonly values: Evaluate[];
  private readonly keys: Evaluate[];
  private readonly room: number;
  private readonly seen = new Set<string>();
  /** The last of the best rows is on top. */
  private readonly best = new Heap<RankedRow>((a, b) => this.compare(b, a));
  private passed = 0;

  constructor(
    private readonly query: Query,
    private readonly budget: Budget,
  ) {
    const { now } = query.question;
    this.values = query.values.map((value) => evaluator(value, now));
    this.keys = query.order.map(({ value }) => evaluator(value, now));
    this.room = query.limit === 0 ? 0 : query.limit + query.offset;
  }

  /** No further row can change the answer. */
  get complete(): boolean {
    return this.passed >= this.room;
  }

  /** The first sort key of the last row that is wanted, once there are enough. */
  get cutoff(): JsonValue | undefined {
    return this.last?.keys[0];
  }

  addTuple(tuple: Tuple): void {
    const keys = this.keys.map((key) => plain(key(tuple)));
    const { last } = this;
    if (last && this.compareKeys(keys, last.keys) > 0) return;
    this.add({ keys, row: this.values.map((value) => plain(value(tuple))) });
  }

  add(ranked: RankedRow): void {
    const { last } = this;
    if (this.complete || (last && this.compare(ranked, last) >= 0) || this.isRepeat(ranked.row)) return;
    if (this.keys.length === 0) {
      this.passed++;
      this.ready.push(ranked);
      return;
    }
    this.budget.hold(weigh(ranked.keys) + weigh(ranked.row) - (last ? weigh(last.keys) + weigh(last.row) : 0));
    if (last) this.best.replace(ranked);
    else this.best.push(ranked);
  }

  /** Makes the sorted rows ready. */
  async finish(): Promise<void> {
    const sorted: RankedRow[] = [];
    while (this.best.length > 0) {
      sorted.push(this.best.pop()!);
      if (this.budget.due) await this.budget.pause();
    }
    for (const ranked of sorted.reverse()) this.ready.push(ranked);
  }

  private get last(): RankedRow | undefined {
    return this.best.length >= this.room ? this.best.peek() : undefined;
  }

  private isRepeat(row: Row): boolean {
    if (!this.query.distinct) return false;
    const id = JSON.stringify(row);
    if (this.seen.has(id)) return true;
    this.budget.hold(48 + weigh(id));
    this.seen.add(id);
    return false;
  }

  /** Null comes last in both directions. */
  private compareKeys(a: Row, b: Row): number {
    for (let i = 0; i < a.length; i++) {
      const sign = order(a[i]!, b[i]!);
      if (sign !== 0) return this.query.order[i]!.descending && a[i] !== null && b[i] !== null ? -sign : sign;
    }
    return 0;
  }

  /** Ties go by the selected values, so that the answer is the same however the rows were found. */
  private compare(a: RankedRow, b: RankedRow): number {
    let sign = this.compareKeys(a.keys, b.keys);
    for (let i = 0; sign === 0 && i < a.row.length; i++) sign = order(a.row[i]!, b.row[i]!);
    return sign;
  }
}
