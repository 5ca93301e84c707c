import type { Expression, Grouping } from '../language/query.js';
import type { Call } from '../language/syntax.js';
import { isList, itemsOf, numberOf, order, plain, weigh, type Atom, type JsonValue, type Value } from '../values.js';
import type { Budget } from './budget.js';
import { evaluator, type Evaluate, type Tuple } from './evaluate.js';

const ENTRY_BYTES = 96;

/** What one aggregate has seen of one group. With `distinct`, `seen` is an item that has yet to be counted. */
export type Partial = { count: number; sum: number; best: JsonValue } | { seen: JsonValue[] };

/** One archive's share of a group, or a piece of that. */
export interface GroupShare {
  readonly keys: readonly JsonValue[];
  readonly partials: readonly Partial[];
}

class Aggregate {
  private count = 0;
  private sum = 0;
  private best: JsonValue = null;
  private readonly seen: Map<string, JsonValue> | undefined;

  constructor(
    private readonly call: Call<Expression>,
    private readonly budget: Budget,
  ) {
    this.seen = call.distinct ? new Map() : undefined;
  }

  add(item: JsonValue): void {
    if (this.seen) {
      const key = JSON.stringify(item);
      if (this.seen.has(key)) return;
      this.budget.hold(ENTRY_BYTES + 2 * weigh(key));
      this.seen.set(key, item);
    }
    const { name } = this.call;
    const number = name === 'sum' || name === 'avg' ? numberOf(item) : 0;
    if (number === undefined) return;
    this.count++;
    this.sum += number;
    if (name === 'min' || name === 'max') this.consider(item);
  }

  merge(partial: Partial): void {
    if ('seen' in partial) return partial.seen.forEach((item) => this.add(item));
    this.count += partial.count;
    this.sum += partial.sum;
    this.consider(partial.best);
  }

  /** In pieces, since a message between machines has a size limit. */
  partials(): Partial[] {
    if (!this.seen) return [{ count: this.count, sum: this.sum, best: this.best }];
    const pieces = [{ seen: [] as JsonValue[] }];
    let bytes = 0;
    for (const item of this.seen.values()) {
      if ((bytes += weigh(item)) > 65_536) {
        pieces.push({ seen: [] });
        bytes = 0;
      }
      pieces.at(-1)!.seen.push(item);
    }
    return pieces;
  }

  result(): JsonValue {
    const { name } = this.call;
    if (name === 'count') return this.count;
    if (this.count === 0) return null;
    return name === 'sum' ? this.sum : name === 'avg' ? this.sum / this.count : this.best;
  }

  private consider(item: JsonValue): void {
    if (item === null || (this.best !== null && order(item, this.best) * (this.call.name === 'max' ? -1 : 1) >= 0))
      return;
    this.budget.hold(weigh(item) - weigh(this.best));
    this.best = item;
  }
}

interface Group {
  readonly keys: readonly JsonValue[];
  readonly aggregates: readonly Aggregate[];
}

const NOTHING: Partial = { count: 0, sum: 0, best: null };

export class Groups {
  private readonly groups = new Map<Atom, Group>();
  private readonly keys: Evaluate[];
  private readonly inputs: Evaluate[];

  constructor(
    private readonly grouping: Grouping,
    now: number,
    private readonly budget: Budget,
  ) {
    this.keys = grouping.keys.map((key) => evaluator(key, now));
    this.inputs = grouping.aggregates.map(({ args: [input] }) => (input ? evaluator(input, now) : () => true));
    if (this.keys.length === 0) this.group([]);
  }

  /** A key with many items puts the row in the group of each. */
  add(tuple: Tuple): void {
    const values = this.keys.map((key) => key(tuple));
    if (!values.some((value) => isList(value))) return this.count(values.map(plain), tuple);
    let combinations: JsonValue[][] = [[]];
    for (const value of values) {
      const items = (isList(value) ? value : [value]).map(plain);
      const choices = [...new Map(items.map((item) => [JSON.stringify(item), item])).values()];
      const bytes = combinations.length * choices.length * ENTRY_BYTES * values.length;
      this.budget.hold(bytes);
      combinations = combinations.flatMap((keys) => choices.map((choice) => [...keys, choice]));
      this.budget.hold(-bytes);
    }
    for (const keys of combinations) this.count(keys, tuple);
  }

  merge({ keys, partials }: GroupShare): void {
    this.group(keys).aggregates.forEach((aggregate, i) => aggregate.merge(partials[i]!));
  }

  *shares(): Generator<GroupShare> {
    for (const { keys, aggregates } of this.groups.values()) {
      const pieces = aggregates.map((aggregate) => aggregate.partials());
      const most = Math.max(1, ...pieces.map(({ length }) => length));
      for (let i = 0; i < most; i++) yield { keys, partials: pieces.map((each) => each[i] ?? NOTHING) };
    }
  }

  /** For each group, its keys and then its aggregates. */
  *tuples(): Generator<Tuple> {
    for (const { keys, aggregates } of this.groups.values()) {
      // Keys and results are single items, never lists.
      yield [...keys, ...aggregates.map((aggregate) => aggregate.result())] as Value[];
    }
  }

  private count(keys: readonly JsonValue[], tuple: Tuple): void {
    this.group(keys).aggregates.forEach((aggregate, i) => {
      for (const item of itemsOf(this.inputs[i]!(tuple))) aggregate.add(plain(item));
    });
  }

  private group(keys: readonly JsonValue[]): Group {
    const id = keys.length === 0 ? null : JSON.stringify(keys);
    let group = this.groups.get(id);
    if (!group) {
      const { aggregates } = this.grouping;
      this.budget.hold(ENTRY_BYTES * (2 + aggregates.length) + 2 * weigh(id));
      group = { keys, aggregates: aggregates.map((call) => new Aggregate(call, this.budget)) };
      this.groups.set(id, group);
    }
    return group;
  }
}
