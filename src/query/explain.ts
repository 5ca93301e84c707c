import type { Indexer } from './index/indexer.js';
import { ownConditions, pathsIn, rootsIn, rootsOf, topLabel, type Expression, type Query } from './language/query.js';
import { isColumn } from './model.js';
import { describe } from './plan/lookup.js';
import type { IndexSource } from './plan/sources.js';
import { joinOrder, joinSides } from './run/join.js';

const indented = (lines: readonly string[]): string[] => lines.map((line) => `  ${line}`);

/** Every expression that reads a query's variables. */
export function readingExpressions({ conditions, grouping, values, order, variables }: Query): Expression[] {
  const selected = grouping
    ? [...grouping.keys, ...grouping.aggregates]
    : [...values, ...order.map(({ value }) => value)];
  return [...conditions, ...selected, ...variables.flatMap(({ source }) => source ?? [])];
}

/** How one archive would find and join the records of a query, as lines of text. */
export async function explainReads(query: Query, source: IndexSource, indexer: Indexer): Promise<string[]> {
  const written = ({ at, end }: Expression): string => query.question.text.slice(at, end).replace(/\s+/g, ' ');
  const sizes = new Map<number, number>();
  for (const root of rootsOf(query)) sizes.set(root, await source.estimate(root));
  const order = joinOrder(query, sizes);
  const lines = [];
  for (const [i, root] of order.entries()) {
    const { name, collection } = query.variables[root]!;
    const { lookup, numbers, orderIndex } = await source.candidates(root);
    const joining = query.conditions.filter((condition) => {
      const used = rootsIn(query, condition);
      return used.length > 1 && used.includes(root) && used.every((each) => order.indexOf(each) <= i);
    });
    const needsGraph = readingExpressions(query)
      .flatMap(pathsIn)
      .some(
        (path) => query.variables[path.variable]!.root === root && !isColumn(collection, topLabel(query, path) ?? ''),
      );
    lines.push(
      `${i === 0 ? 'read' : 'join'} ${collection} ${name}: ${numbers.length} of ${indexer.last(collection)} are candidates`,
      ...indented([
        ...(lookup ? describe(lookup) : i === 0 ? ['no index narrows them'] : []),
        ...(orderIndex
          ? [`in the order of the range index on ${orderIndex.paths[0]}, until the limit is reached`]
          : []),
        ...joining.map((each) => `${joinSides(query, each, root) ? 'look up and match on' : 'check'} ${written(each)}`),
        `from the typed rows${needsGraph ? ' and the graph' : ' alone'}`,
        ...query.variables.flatMap((each) =>
          each.root === root && each.source ? `for each ${each.name} in ${written(each.source)}` : [],
        ),
        ...ownConditions(query, root).map((condition) => `check ${written(condition)}`),
      ]),
    );
  }
  if (indexer.backlog > 0) lines.push(`${indexer.backlog} new or changed records are read from the store`);
  return lines;
}

/** What is done with the rows that were found. */
export function explainRest({ grouping, distinct, order, limit, offset, columns }: Query): string[] {
  return [
    grouping &&
      (grouping.keys.length > 0 ? `group${grouping.having ? ', and check "having"' : ''}` : 'aggregate all rows'),
    `project ${distinct ? 'distinct ' : ''}${columns.join(', ')}`,
    order.length > 0 && 'sort',
    offset > 0 && `skip ${offset} rows`,
    limit !== Infinity && `keep ${limit} rows`,
  ].filter((line) => typeof line === 'string');
}
