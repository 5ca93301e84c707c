import { ThreadtapError } from '../../core/errors.js';
import type { Atom } from '../values.js';

/** Where something stands in the query's text, in UTF-16 units. */
export interface TextSpan {
  readonly at: number;
  readonly end: number;
}

export interface Step extends TextSpan {
  /** `run` is `#`, any run of labels. `glob` is one label in which `%` stands for any characters. */
  readonly kind: 'label' | 'glob' | 'run';
  readonly label: string;
}

export interface Literal extends TextSpan {
  readonly kind: 'literal';
  readonly value: Atom;
}

/** A function, an aggregate or an operator. */
export interface Call<Argument> extends TextSpan {
  readonly kind: 'call';
  readonly name: string;
  readonly args: readonly Argument[];
  readonly distinct?: boolean;
}

export interface WrittenPath extends TextSpan {
  readonly kind: 'path';
  readonly steps: readonly Step[];
}

export interface Parameter extends TextSpan {
  readonly kind: 'parameter';
  readonly name: string;
}

export type Written = Literal | Parameter | WrittenPath | Call<Written>;

/** A query as written, before its names are resolved. */
export interface Statement {
  readonly distinct: boolean;
  readonly select: '*' | readonly { readonly value: Written; readonly name: string }[];
  readonly from: readonly { readonly source: WrittenPath; readonly name: Step | null }[];
  readonly where: readonly Written[];
  readonly groupBy: readonly Written[];
  readonly having: Written | null;
  readonly orderBy: readonly { readonly value: Written; readonly descending: boolean }[];
  readonly limit: Written | null;
  readonly offset: Written | null;
}

/** A fault in a query's text. Lines and columns count from 1, and columns count characters. */
export class QueryError extends ThreadtapError {
  readonly line: number;
  readonly column: number;

  constructor(
    text: string,
    readonly at: number,
    problem: string,
  ) {
    const lines = text.slice(0, at).split('\n');
    const column = Array.from(lines.at(-1)!).length + 1;
    super('BAD_QUERY', `${text.trim().includes('\n') ? `line ${lines.length}, ` : ''}column ${column}: ${problem}`);
    this.line = lines.length;
    this.column = column;
  }
}
