import { parseTime } from '../../core/time.js';
import { COLUMNS, type FieldType } from '../model.js';
import { writeTime } from '../times.js';
import { isList, numberOf, textOf } from '../values.js';
import { AGGREGATES, FUNCTIONS } from './functions.js';
import { parse } from './parse.js';
import type { Expression, Grouping, Query, Question } from './query.js';
import { Scope } from './scope.js';
import { suggest } from './suggest.js';
import { QueryError, type Call, type TextSpan, type Statement, type Written } from './syntax.js';

const COMPARING = /^(=|!=|<|<=|>|>=|(not )?(in|between))$/;
const TESTING = /^(and|or|not|exists|(not )?(like|matches))$/;
const TIME_FUNCTIONS = ['now', 'ago', 'hour'];
const TEXT_FUNCTIONS = ['lower', 'domain', 'day', 'week', 'month'];
const TYPE_NAMES = {
  text: 'text',
  number: 'a number',
  boolean: 'true or false',
  time: 'a time',
  branch: 'a list of fields',
};

const isAggregate = (name: string): boolean => AGGREGATES.some((known) => known === name);

function hasAggregate(expression: Expression): boolean {
  return expression.kind === 'call' && (isAggregate(expression.name) || expression.args.some(hasAggregate));
}

function conjuncts(expression: Expression): Expression[] {
  return expression.kind === 'call' && expression.name === 'and' ? expression.args.flatMap(conjuncts) : [expression];
}

/** The same for two expressions that differ only in where they stand. */
const identity = (expression: Expression): string =>
  JSON.stringify(expression, (key, value: unknown) => (key === 'at' || key === 'end' ? undefined : value));

class Binder {
  private readonly scope: Scope;
  private readonly statement: Statement;
  private readonly selected = new Map<string, Expression>();

  constructor(private readonly question: Question) {
    this.statement = parse(question.text);
    this.scope = new Scope(question.text, this.statement.from);
  }

  query(): Query {
    const { statement } = this;
    const conditions = statement.where.flatMap((written) =>
      conjuncts(this.ungrouped(this.expression(written), 'where')),
    );
    this.select();
    const keys = statement.groupBy.map((written) => this.ungrouped(this.term(written), 'group by'));
    const having = statement.having && this.expression(statement.having);
    const order = statement.orderBy.map(({ value, descending }) => ({ value: this.term(value), descending }));
    const values = [...this.selected.values()];
    if (statement.distinct) {
      const stray = order.findIndex(({ value }) => !values.some((each) => identity(each) === identity(value)));
      if (stray >= 0)
        this.fail(statement.orderBy[stray]!.value, 'with "distinct", only what is selected can be ordered by');
    }
    const grouped =
      keys.length > 0 || having !== null || [...values, ...order.map(({ value }) => value)].some(hasAggregate);
    const aggregates: Call<Expression>[] = [];
    const lift = (value: Expression): Expression => (grouped ? this.overGroups(value, keys, aggregates) : value);
    const grouping: Grouping = { keys, aggregates, having: having && lift(having) };
    return {
      question: this.question,
      variables: this.scope.variables,
      conditions,
      grouping: grouped ? grouping : null,
      columns: [...this.selected.keys()],
      values: values.map(lift),
      distinct: statement.distinct,
      order: order.map(({ value, descending }) => ({ value: lift(value), descending })),
      limit: Math.min(this.count(statement.limit) ?? Infinity, this.question.maxRows ?? Infinity),
      offset: this.count(statement.offset) ?? 0,
      openPaths: this.scope.openPaths,
    };
  }

  private fail({ at }: TextSpan, problem: string): never {
    throw new QueryError(this.question.text, at, problem);
  }

  private select(): void {
    const { select } = this.statement;
    if (select !== '*') {
      const values = select.map(({ value }) => this.expression(value));
      return select.forEach(({ name, value }, i) => {
        if (this.selected.has(name)) this.fail(value, `"${name}" is selected twice; rename one with "as"`);
        this.selected.set(name, values[i]!);
      });
    }
    const at = this.question.text.indexOf('*');
    const span = { at, end: at + 1 };
    this.scope.variables.forEach(({ name, collection, source }, variable) => {
      if (source) return void this.selected.set(name, { kind: 'path', variable, steps: [], ...span });
      for (const label of [...Object.keys(COLUMNS[collection]), ...(collection === 'post' ? ['text'] : [])])
        this.selected.set(`${name}.${label}`, {
          kind: 'path',
          variable,
          steps: [{ kind: 'label', label, ...span }],
          ...span,
        });
    });
  }

  /** In `group by` and `order by`, a number is that of a column. */
  private term(written: Written): Expression {
    if (written.kind !== 'literal') return this.expression(written);
    const { value } = written;
    const column =
      typeof value === 'number' ? [...this.selected.values()][value - 1] : this.selected.get(String(value));
    return column ?? this.fail(written, `expected a path, or a column's name or number (1 to ${this.selected.size})`);
  }

  private count(written: Written | null): number | undefined {
    if (!written) return undefined;
    const bound = this.expression(written);
    const count = bound.kind === 'literal' ? numberOf(bound.value) : undefined;
    return Number.isSafeInteger(count) && count! >= 0
      ? count
      : this.fail(written, 'expected a whole number, 0 or more');
  }

  private ungrouped(expression: Expression, clause: string): Expression {
    if (!hasAggregate(expression)) return expression;
    const hint = clause === 'where' ? '; use "having" for a group, or size(PATH) for the items of one post' : '';
    return this.fail(expression, `an aggregate cannot stand in "${clause}"${hint}`);
  }

  private overGroups(expression: Expression, keys: readonly Expression[], aggregates: Call<Expression>[]): Expression {
    const { at, end } = expression;
    const wanted = identity(expression);
    let variable = [...keys, ...aggregates].findIndex((known) => identity(known) === wanted);
    if (variable < 0 && expression.kind === 'call' && isAggregate(expression.name))
      variable = keys.length + aggregates.push(expression) - 1;
    if (variable >= 0) return { kind: 'path', variable, steps: [], at, end };
    if (expression.kind === 'path')
      this.fail(
        expression,
        `${this.question.text.slice(at, end)} must stand in "group by", or in an aggregate such as max()`,
      );
    if (expression.kind === 'literal') return expression;
    return { ...expression, args: expression.args.map((arg) => this.overGroups(arg, keys, aggregates)) };
  }

  private expression(written: Written): Expression {
    const { at, end } = written;
    if (written.kind === 'literal') return written;
    if (written.kind === 'call') return this.call(written);
    if (written.kind === 'path')
      return (written.steps.length === 1 && this.selected.get(written.steps[0]!.label)) || this.scope.resolve(written);
    const { params } = this.question;
    if (!Object.hasOwn(params, written.name)) this.fail(written, `the parameter "${written.name}" was given no value`);
    return { kind: 'literal', value: params[written.name]!, at, end };
  }

  private call(written: Call<Written>): Expression {
    const { name, at, end } = written;
    const args = written.args.map((arg) => this.expression(arg));
    if (COMPARING.test(name)) {
      if (args.some((arg) => this.typeOf(arg) === 'time'))
        return { ...written, args: args.map((arg) => this.asTime(arg)) };
      for (const other of args.slice(1)) this.checkComparable(args[0]!, other);
      return { ...written, args };
    }
    if (/(like|matches)$/.test(name)) this.checkText(args[0]!, name);
    if (TESTING.test(name)) return { ...written, args };
    if (isAggregate(name)) {
      if (args.length !== 1 && (name !== 'count' || written.distinct || args.length > 1))
        this.fail(written, `${name}() takes one argument`);
      return { ...written, args: args.map((arg) => this.ungrouped(arg, `${name}()`)) };
    }
    const known = FUNCTIONS.get(name);
    if (!known) {
      const names = [...AGGREGATES, ...FUNCTIONS.keys()].filter((each) => each.length > 1);
      this.fail(written, `unknown function "${name}"${suggest(name, names)}`);
    }
    if (written.distinct) this.fail(written, `${name}() takes no "distinct"`);
    if (name === 'round' && args.length === 1) args.push({ kind: 'literal', value: 0, at, end });
    if (args.length !== known.arity)
      this.fail(written, `${name}() takes ${['no arguments', 'one argument', 'two arguments'][known.arity]}`);
    if (!args.every((arg) => arg.kind === 'literal')) return { ...written, args };
    const value = known.apply(
      args.map((arg) => arg.value),
      this.question.now,
    );
    if (name === 'ago' && value === null) this.fail(written, 'ago() takes a length of time, such as "7 days" or "90m"');
    return isList(value) || (typeof value === 'object' && value)
      ? { ...written, args }
      : { kind: 'literal', value, at, end };
  }

  /** Null where only the data can tell. */
  private typeOf(expression: Expression): FieldType | null {
    if (expression.kind === 'path') return this.scope.typeOf(expression);
    if (expression.kind === 'literal') {
      const type = typeof expression.value;
      return type === 'string' ? 'text' : type === 'number' || type === 'boolean' ? type : null;
    }
    const { name, args } = expression;
    if (name === 'min' || name === 'max') return this.typeOf(args[0]!);
    if (COMPARING.test(name) || TESTING.test(name)) return 'boolean';
    return TIME_FUNCTIONS.includes(name) ? 'time' : TEXT_FUNCTIONS.includes(name) ? 'text' : 'number';
  }

  private described(expression: Expression): string {
    return `${this.question.text.slice(expression.at, expression.end)} is ${TYPE_NAMES[this.typeOf(expression)!]}`;
  }

  /** Values of unlike types are never equal, so `!=` would quietly hold for every record. */
  private checkComparable(a: Expression, b: Expression): void {
    const types = [this.typeOf(a), this.typeOf(b)];
    if (types.includes(null) || (types[0] === types[1] && types[0] !== 'branch')) return;
    const [text, other] = types[0] === 'text' ? [a, b] : [b, a];
    const written = text.kind === 'literal' ? text.value : undefined;
    // Ids are text that reads as a number.
    if (
      types.includes('text') &&
      types.includes('number') &&
      (written === undefined || numberOf(written) !== undefined)
    )
      return;
    const isQuotedBoolean = this.typeOf(other) === 'boolean' && /^(true|false)$/i.test(String(written));
    const hint = isQuotedBoolean
      ? '; leave out the quotes'
      : types.includes('branch')
        ? '; name one of its fields'
        : '';
    this.fail(b, `these cannot be compared: ${this.described(a)}, and ${this.described(b)}${hint}`);
  }

  private checkText(subject: Expression, operator: string): void {
    const type = this.typeOf(subject);
    if (type === 'boolean' || type === 'branch')
      this.fail(subject, `"${operator}" takes text, and ${this.described(subject)}`);
  }

  private asTime(expression: Expression): Expression {
    const type = this.typeOf(expression);
    if (expression.kind !== 'literal' && type !== null && type !== 'time' && type !== 'text')
      this.fail(expression, `${this.described(expression)}, which cannot be compared with a time`);
    if (expression.kind !== 'literal' || expression.value === null) return expression;
    const value = writeTime(parseTime(textOf(expression.value) ?? ''));
    if (value === null)
      this.fail(expression, 'expected a time, such as "2026-01-05", "2026-01-05 09:30+01:00" or ago("7 days")');
    return { ...expression, value };
  }
}

/** Parses a query, resolves its names and fills in its parameters. Throws a `QueryError`. */
export function bind(question: Question): Query {
  return new Binder(question).query();
}
