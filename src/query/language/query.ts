import type { Collection } from '../model.js';
import type { Atom } from '../values.js';
import type { Call, Literal, TextSpan, Step } from './syntax.js';

/** All that decides a query's meaning. Every archive that is given the same one makes the same `Query` of it. */
export interface Question {
  readonly text: string;
  readonly params: Readonly<Record<string, Atom>>;
  /** What `now()` gives, in milliseconds. */
  readonly now: number;
  /** Lowers the query's own limit. */
  readonly maxRows?: number | undefined;
}

export interface Path extends TextSpan {
  readonly kind: 'path';
  /** A place in the tuple: a variable's or, after grouping, a key's or an aggregate's. */
  readonly variable: number;
  readonly steps: readonly Step[];
}

export type Expression = Literal | Path | Call<Expression>;

export interface Variable {
  readonly name: string;
  readonly collection: Collection;
  /** The variable over posts or threads that this one is, or lies within. */
  readonly root: number;
  /** What it ranges over, unless it is a root. */
  readonly source: Path | null;
  readonly stepsFromRoot: readonly Step[];
}

export interface Grouping {
  readonly keys: readonly Expression[];
  readonly aggregates: readonly Call<Expression>[];
  readonly having: Expression | null;
}

/** A path that only an archive's own fields can make right. */
export interface OpenPath {
  readonly collection: Collection;
  readonly steps: readonly Step[];
}

/** A query with its names resolved and its parameters filled in. */
export interface Query {
  readonly question: Question;
  readonly variables: readonly Variable[];
  /** All must hold. */
  readonly conditions: readonly Expression[];
  /** When there is one, `having`, `values` and `order` read its keys and then its aggregates. */
  readonly grouping: Grouping | null;
  readonly columns: readonly string[];
  readonly values: readonly Expression[];
  readonly distinct: boolean;
  readonly order: readonly { readonly value: Expression; readonly descending: boolean }[];
  readonly limit: number;
  readonly offset: number;
  readonly openPaths: readonly OpenPath[];
}

export function pathsIn(expression: Expression): Path[] {
  return expression.kind === 'call' ? expression.args.flatMap(pathsIn) : expression.kind === 'path' ? [expression] : [];
}

export function rootsOf(query: Query): number[] {
  return [...new Set(query.variables.map(({ root }) => root))];
}

export function rootsIn(query: Query, expression: Expression): number[] {
  return [...new Set(pathsIn(expression).map(({ variable }) => query.variables[variable]!.root))];
}

/** The conditions that one post or thread decides alone. */
export function ownConditions(query: Query, root: number): Expression[] {
  return query.conditions.filter((condition) => rootsIn(query, condition).every((used) => used === root));
}

/** The label of a path that goes one step from a post or a thread, such as `p.author`. */
export function topLabel(query: Query, expression: Expression | undefined): string | undefined {
  if (expression?.kind !== 'path' || query.variables[expression.variable]!.source) return undefined;
  const [step, ...rest] = expression.steps;
  return step?.kind === 'label' && rest.length === 0 ? step.label : undefined;
}
