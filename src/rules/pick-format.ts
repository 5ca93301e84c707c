// Picks, the rule format's way to find something, as plain data.
import type { IdKind } from './url-shape.js';

export type OneOrMore<T> = T | readonly T[];

export function listOf<T>(value: OneOrMore<T> | undefined): readonly T[] {
  // `Array.isArray` does not narrow a readonly array.
  return value === undefined ? [] : Array.isArray(value) ? (value as readonly T[]) : [value as T];
}

export type Scalar = string | number | boolean;

/** A pick starts at one of these at most; with none, at the page or post that it stands in. */
export const SOURCES = [
  'request',
  'query',
  'form',
  'param',
  'cookie',
  'header',
  'redirect',
  'status',
  'part',
  'value',
  'all',
  'any',
  'not',
  'join',
] as const;

/** One way to find something: a source, then these steps in this order. */
export interface Pick {
  readonly request?: 'url' | 'referer' | 'fields';
  readonly query?: string;
  readonly form?: string;
  readonly param?: string;
  readonly cookie?: string;
  readonly header?: string;
  readonly redirect?: IdKind | 'url';
  readonly status?: OneOrMore<number>;
  readonly part?: 'above' | 'below';
  readonly value?: Scalar;
  readonly all?: PickList;
  readonly any?: PickList;
  readonly not?: PickList;
  readonly join?: PickList;

  readonly json?: string;
  readonly css?: string;
  readonly without?: string;
  readonly attr?: string;
  readonly after?: string;
  readonly decode?: boolean;
  readonly split?: string;
  readonly match?: string;
  readonly link?: IdKind;
  readonly is?: OneOrMore<Scalar>;
  readonly last?: boolean;
  readonly inside?: PickList;
}

/** Picks, tried in order. A string is short for `{ css: ... }`. */
export type PickList = OneOrMore<Pick | string>;
