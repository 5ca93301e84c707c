import type { Query } from '../language/query.js';
import { weigh, type JsonValue } from '../values.js';
import type { Budget } from './budget.js';
import { tester } from './evaluate.js';
import { Groups, type GroupShare } from './groups.js';
import { Join, type RowSource } from './join.js';
import { Ranking, type RankedRow, type Row } from './ranking.js';

/** What one archive adds to an answer. */
export type PartialAnswer = RankedRow | GroupShare;

const BATCH_BYTES = 65_536;

/** Cuts rows into batches that fit a message. */
export async function* inBatches<T>(items: Iterable<T>, budget: Budget): AsyncGenerator<T[]> {
  let batch: T[] = [];
  let bytes = 0;
  for (const item of items) {
    batch.push(item);
    // All that crosses between processes is JSON.
    if ((bytes += weigh(item as JsonValue)) < BATCH_BYTES) continue;
    yield batch;
    [batch, bytes] = [[], 0];
    if (budget.due) await budget.pause();
  }
  if (batch.length > 0) yield batch;
}

/** Groups, sorts and cuts one query's rows, which come from a source or as the shares of several archives. */
export class ResultBuilder {
  private readonly groups: Groups | null;
  private readonly ranking: Ranking;

  constructor(
    private readonly query: Query,
    private readonly budget: Budget,
  ) {
    this.groups = query.grouping && new Groups(query.grouping, query.question.now, budget);
    this.ranking = new Ranking(query, budget);
  }

  rows(source: RowSource): AsyncGenerator<Row[]> {
    return this.cut(this.read(source));
  }

  async *shares(source: RowSource): AsyncGenerator<PartialAnswer[]> {
    for await (const ready of this.read(source)) yield* inBatches(ready, this.budget);
    await this.ranking.finish();
    yield* inBatches<PartialAnswer>(this.groups?.shares() ?? this.ranking.ready, this.budget);
  }

  merged(shares: AsyncIterable<readonly PartialAnswer[]>): AsyncGenerator<Row[]> {
    return this.cut(
      this.take(shares, (share) => ('row' in share ? this.ranking.add(share) : this.groups?.merge(share))),
    );
  }

  private read(source: RowSource): AsyncGenerator<RankedRow[]> {
    const tuples = new Join(this.query, source, this.budget).tuples(() => this.ranking.cutoff);
    return this.take(tuples, (tuple) => (this.groups ? this.groups.add(tuple) : this.ranking.addTuple(tuple)));
  }

  private async *take<T>(batches: AsyncIterable<readonly T[]>, add: (item: T) => void): AsyncGenerator<RankedRow[]> {
    const { ranking, budget } = this;
    if (this.query.limit === 0) return;
    for await (const batch of batches) {
      for (const item of batch) {
        add(item);
        if (ranking.complete) break;
        if (budget.due) await budget.pause();
      }
      if (ranking.ready.length > 0) yield ranking.ready.splice(0);
      if (ranking.complete) return;
    }
  }

  private async *cut(streamed: AsyncIterable<RankedRow[]>): AsyncGenerator<Row[]> {
    const { query, ranking, budget } = this;
    let skip = query.offset;
    const rows = (ready: RankedRow[]): AsyncGenerator<Row[]> => {
      const kept = ready.slice(skip);
      skip -= ready.length - kept.length;
      return inBatches(
        kept.map(({ row }) => row),
        budget,
      );
    };
    for await (const ready of streamed) yield* rows(ready);
    const having = tester(query.grouping?.having ? [query.grouping.having] : [], query.question.now);
    for (const tuple of this.groups?.tuples() ?? []) {
      if (having(tuple)) ranking.addTuple(tuple);
      if (budget.due) await budget.pause();
    }
    await ranking.finish();
    yield* rows(ranking.ready);
  }
}
