import { ownConditions, pathsIn, rootsIn, rootsOf, topLabel, type Expression, type Query } from '../language/query.js';
import { isColumn } from '../model.js';
import { equalityKey, itemsOf, Root, weigh, type ValueItem, type JsonValue } from '../values.js';
import type { Budget } from './budget.js';
import { evaluator, tester, type Test, type Tuple } from './evaluate.js';

/** The values that one side of a join's condition (by its place in the query) has in a block of rows. */
export interface Probe {
  readonly condition: number;
  readonly values: readonly (string | boolean)[];
}

/** Where posts and threads come from. It may give some that do not match, but leaves out none that do. */
export interface RowSource {
  /** About how many `roots` would give. */
  estimate(root: number): Promise<number>;
  /** `cutoff` tells how far a source that follows `order by` has to go. */
  roots(
    root: number,
    probes: readonly Probe[],
    cutoff: () => JsonValue | undefined,
  ): AsyncIterable<readonly ValueItem[]>;
}

const BATCH_TUPLES = 256;
const FIRST_BLOCK_TUPLES = 256;
const MAX_BLOCK_TUPLES = 16_384;
const ROW_BYTES = 512;

/** The sides of a condition `a = b` in which one side reads `root` alone, and the other does not read it. */
export function joinSides(
  query: Query,
  condition: Expression | undefined,
  root: number,
): { inner: Expression; outer: Expression } | undefined {
  if (condition?.kind !== 'call' || condition.name !== '=') return undefined;
  for (const [inner, outer] of [condition.args, condition.args.toReversed()]) {
    const outerRoots = rootsIn(query, outer!);
    if (rootsIn(query, inner!).join() === String(root) && outerRoots.length > 0 && !outerRoots.includes(root))
      return { inner: inner!, outer: outer! };
  }
  return undefined;
}

/** Probes as conditions on `root` alone. */
export function probeConditions(query: Query, root: number, probes: readonly Probe[]): Expression[] {
  return probes.flatMap(({ condition, values }): Expression[] => {
    const inner = joinSides(query, query.conditions[condition], root)?.inner;
    if (!inner) return [];
    const { at, end } = inner;
    return [
      {
        kind: 'call',
        name: 'in',
        args: [inner, ...values.map((value) => ({ kind: 'literal' as const, value, at, end }))],
        at,
        end,
      },
    ];
  });
}

/** The smallest first, and then always the smallest of those that an equality ties to what is joined already. */
export function joinOrder(query: Query, sizes: ReadonlyMap<number, number>): number[] {
  const left = rootsOf(query).sort((a, b) => sizes.get(a)! - sizes.get(b)!);
  const joined: number[] = [];
  const isTied = (root: number): boolean =>
    query.conditions.some((condition) => {
      const sides = joinSides(query, condition, root);
      return (
        sides &&
        topLabel(query, sides.inner) !== 'host' &&
        rootsIn(query, sides.outer).every((used) => joined.includes(used))
      );
    });
  while (left.length > 0) joined.push(...left.splice(Math.max(left.findIndex(isTied), 0), 1));
  return joined;
}

/** Every way to bind the variables within one post or thread that passes `conditions`, with null for a failed try. */
export function binder(
  query: Query,
  root: number,
  conditions: readonly Expression[],
): (item: ValueItem) => Iterable<Tuple | null> {
  const { now } = query.question;
  const needsGraph = (condition: Expression): number =>
    Number(
      pathsIn(condition).some((path) => !isColumn(query.variables[root]!.collection, topLabel(query, path) ?? '')),
    );
  const testAt = (variable: number): Test =>
    tester(
      conditions
        .filter(
          (condition) => pathsIn(condition).reduce((last, path) => Math.max(last, path.variable), root) === variable,
        )
        .sort((a, b) => needsGraph(a) - needsGraph(b)),
      now,
    );
  const rootTest = testAt(root);
  const levels = query.variables.flatMap(({ root: within, source }, variable) =>
    within === root && source ? { variable, items: evaluator(source, now), test: testAt(variable) } : [],
  );
  function* descend(tuple: Tuple, depth: number): Generator<Tuple | null> {
    const level = levels[depth];
    if (!level) {
      yield tuple.slice();
      return;
    }
    for (const item of itemsOf(level.items(tuple))) {
      tuple[level.variable] = item;
      if (level.test(tuple)) yield* descend(tuple, depth + 1);
      yield null;
    }
  }
  return (item) => {
    const tuple: Tuple = query.variables.map((_, variable) => (variable === root ? item : null));
    if (!rootTest(tuple)) return [];
    return levels.length === 0 ? [tuple] : descend(tuple, 0);
  };
}

/** Gives the tuples of a query's `from` and `where`. A join is made block by block, so its memory is bounded. */
export class Join {
  constructor(
    private readonly query: Query,
    private readonly source: RowSource,
    private readonly budget: Budget,
  ) {}

  async *tuples(cutoff: () => JsonValue | undefined): AsyncGenerator<Tuple[]> {
    const roots = rootsOf(this.query);
    if (roots.length === 1) {
      yield* this.bound(0, [], cutoff);
      return;
    }
    const sizes = new Map<number, number>();
    for (const root of roots) sizes.set(root, await this.source.estimate(root));
    const order = joinOrder(this.query, sizes);
    let tuples = this.bound(order[0]!, []);
    for (let i = 1; i < order.length; i++) tuples = this.joined(tuples, order.slice(0, i), order[i]!);
    yield* tuples;
  }

  private async *bound(
    root: number,
    probes: Probe[],
    cutoff: () => JsonValue | undefined = () => undefined,
  ): AsyncGenerator<Tuple[]> {
    const { query, budget } = this;
    const bind = binder(query, root, ownConditions(query, root));
    for await (const items of this.source.roots(root, probes, cutoff)) {
      let batch: Tuple[] = [];
      for (const item of items) {
        for (const tuple of bind(item)) {
          if (tuple && batch.push(tuple) === BATCH_TUPLES) {
            yield batch;
            batch = [];
          }
          if (!tuple && budget.due) await budget.pause();
        }
        if (budget.due) await budget.pause();
      }
      if (batch.length > 0) yield batch;
    }
  }

  private async *joined(outer: AsyncIterable<Tuple[]>, earlier: number[], root: number): AsyncGenerator<Tuple[]> {
    const maxBytes = this.budget.limits.maxQueryBytes / 4 / earlier.length;
    let block: Tuple[] = [];
    let bytes = 0;
    // Small at first, so that a query with a limit ends early.
    let size = FIRST_BLOCK_TUPLES;
    for await (const batch of outer) {
      for (const tuple of batch) {
        block.push(tuple);
        for (const item of tuple.flatMap(itemsOf)) bytes += item instanceof Root ? ROW_BYTES : weigh(item);
      }
      if (block.length < size && bytes < maxBytes) continue;
      yield* this.joinBlock(block, earlier, root);
      [block, bytes, size] = [[], 0, Math.min(size * 4, MAX_BLOCK_TUPLES)];
    }
    if (block.length > 0) yield* this.joinBlock(block, earlier, root);
  }

  /** Hashes the block on each equality, asks the source for just those values, and matches on the most varied. */
  private async *joinBlock(block: Tuple[], earlier: number[], root: number): AsyncGenerator<Tuple[]> {
    const { query, budget } = this;
    const { now } = query.question;
    const conditions = query.conditions.filter((condition) => {
      const used = rootsIn(query, condition);
      return used.length > 1 && used.includes(root) && used.every((each) => each === root || earlier.includes(each));
    });
    const tables = [];
    for (const condition of conditions) {
      const sides = joinSides(query, condition, root);
      if (sides) {
        const table = await this.hashed(block, sides.outer);
        tables.push({ condition: query.conditions.indexOf(condition), table, key: evaluator(sides.inner, now) });
      }
    }
    const [best] = tables.sort((a, b) => b.table.size - a.table.size);
    const partners = (tuple: Tuple): Iterable<Tuple> => {
      if (!best) return block;
      const lists = itemsOf(best.key(tuple)).map((item) => best.table.get(equalityKey(item) ?? '') ?? []);
      return lists.length === 1 ? lists[0]! : new Set(lists.flat());
    };
    const test = tester(conditions, now);
    const probes = tables.map(({ condition, table }) => ({ condition, values: [...table.keys()] }));
    if (probes.some(({ values }) => values.length === 0)) return;
    for await (const inner of this.bound(root, probes)) {
      let batch: Tuple[] = [];
      for (const tuple of inner) {
        for (const partner of partners(tuple)) {
          const both = partner.map((item, variable) => item ?? tuple[variable]!);
          if (test(both) && batch.push(both) === BATCH_TUPLES) {
            yield batch;
            batch = [];
          }
          if (budget.due) await budget.pause();
        }
      }
      if (batch.length > 0) yield batch;
    }
  }

  private async hashed(block: Tuple[], side: Expression): Promise<Map<string | boolean, Tuple[]>> {
    const value = evaluator(side, this.query.question.now);
    const table = new Map<string | boolean, Tuple[]>();
    for (const tuple of block) {
      for (const key of itemsOf(value(tuple)).map(equalityKey)) {
        if (key === undefined) continue;
        const list = table.get(key);
        if (!list) table.set(key, [tuple]);
        else if (list.at(-1) !== tuple) list.push(tuple);
      }
      if (this.budget.due) await this.budget.pause();
    }
    return table;
  }
}
