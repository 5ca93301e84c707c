import { FUNCTIONS } from '../language/functions.js';
import type { Expression } from '../language/query.js';
import type { Call } from '../language/syntax.js';
import { walker } from '../paths.js';
import { likePattern, type TextPattern } from '../text/like.js';
import { wordPattern } from '../text/phrases.js';
import { compare, equalityKey, isList, itemsOf, someItem, textOf, type ValueItem, type Value } from '../values.js';

/** One item for each variable. */
export type Tuple = Value[];
export type Evaluate = (tuple: Tuple) => Value;
export type Test = (tuple: Tuple) => boolean;

export const PATTERNS: ReadonlyMap<string, (pattern: string) => TextPattern> = new Map([
  ['like', likePattern],
  ['matches', wordPattern],
]);

function equal(a: ValueItem, b: ValueItem): boolean {
  const key = equalityKey(a);
  return key !== undefined && key === equalityKey(b);
}

const COMPARISONS = new Map<string, (a: ValueItem, b: ValueItem) => boolean>([
  ['=', equal],
  ['!=', (a, b) => !equal(a, b)],
  ['<', (a, b) => compare(a, b) < 0],
  ['<=', (a, b) => compare(a, b) <= 0],
  ['>', (a, b) => compare(a, b) > 0],
  ['>=', (a, b) => compare(a, b) >= 0],
]);

export const isNullLiteral = (expression: Expression): boolean =>
  expression.kind === 'literal' && expression.value === null;

const exists = (value: Value): boolean => itemsOf(value).length > 0;

function comparison({ name, args }: Call<Expression>, [left, right]: Evaluate[]): Test {
  const nullAt = args.findIndex(isNullLiteral);
  if (nullAt >= 0 && (name === '=' || name === '!=')) {
    const other = nullAt === 0 ? right! : left!;
    return (tuple) => exists(other(tuple)) === (name === '!=');
  }
  const holds = COMPARISONS.get(name)!;
  return (tuple) => {
    const others = right!(tuple);
    return someItem(left!(tuple), (a) => someItem(others, (b) => holds(a, b)));
  };
}

function textTest(make: (pattern: string) => TextPattern, subject: Evaluate, patterns: Evaluate): Test {
  let last: { source: string; pattern: TextPattern } | undefined;
  return (tuple) =>
    someItem(patterns(tuple), (item) => {
      const source = textOf(item);
      if (source === undefined) return false;
      if (last?.source !== source) last = { source, pattern: make(source) };
      const { pattern } = last;
      return someItem(subject(tuple), (each) => {
        const text = textOf(each);
        return text !== undefined && pattern.test(text);
      });
    });
}

function membership({ args }: Call<Expression>, [subject, ...choices]: Evaluate[]): Test {
  const keysOf = (tuple: Tuple): Set<unknown> => {
    const keys = new Set(choices.flatMap((choice) => itemsOf(choice(tuple)).map(equalityKey)));
    keys.delete(undefined);
    return keys;
  };
  const fixed = args.slice(1).every(({ kind }) => kind === 'literal') ? keysOf([]) : undefined;
  return (tuple) => {
    const keys = fixed ?? keysOf(tuple);
    return someItem(subject!(tuple), (item) => keys.has(equalityKey(item)));
  };
}

const holds = (value: Value): boolean => value === true || (isList(value) && value.includes(true));

function operator(call: Call<Expression>, args: Evaluate[]): Test {
  const { name } = call;
  const first = args[0]!;
  if (name.startsWith('not ')) {
    // As with `!=`, a missing value is neither like nor unlike anything.
    const test = operator({ ...call, name: name.slice(4) }, args);
    return (tuple) => exists(first(tuple)) && !test(tuple);
  }
  const pattern = PATTERNS.get(name);
  if (pattern) return textTest(pattern, first, args[1]!);
  switch (name) {
    case 'and':
      return (tuple) => args.every((arg) => holds(arg(tuple)));
    case 'or':
      return (tuple) => args.some((arg) => holds(arg(tuple)));
    case 'not':
      return (tuple) => !holds(first(tuple));
    case 'exists':
      return (tuple) => exists(first(tuple));
    case 'in':
      return membership(call, args);
    case 'between':
      return (tuple) =>
        someItem(
          first(tuple),
          (item) =>
            someItem(args[1]!(tuple), (low) => compare(item, low) >= 0) &&
            someItem(args[2]!(tuple), (high) => compare(item, high) <= 0),
        );
    default:
      return comparison(call, args);
  }
}

export function evaluator(expression: Expression, now: number): Evaluate {
  if (expression.kind === 'literal') return () => expression.value;
  if (expression.kind === 'path') {
    const { variable, steps } = expression;
    const walk = walker(steps);
    return (tuple) => walk(tuple[variable]!);
  }
  const args = expression.args.map((arg) => evaluator(arg, now));
  const known = FUNCTIONS.get(expression.name);
  if (!known) return operator(expression, args);
  return (tuple) =>
    known.apply(
      args.map((arg) => arg(tuple)),
      now,
    );
}

export function tester(conditions: readonly Expression[], now: number): Test {
  const tests = conditions.map((condition) => evaluator(condition, now));
  return (tuple) => tests.every((test) => holds(test(tuple)));
}
