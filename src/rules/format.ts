import type { IdKind, IdStyle } from './url-shape.js';

/** The rule format as plain data. `schema.ts` checks it, and says what each key means. */
export const FORMAT_VERSION = 1;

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
  readonly request?: 'url' | 'referer';
  readonly query?: string;
  readonly form?: string;
  readonly param?: string;
  readonly cookie?: string;
  readonly header?: string;
  readonly redirect?: IdKind | 'url';
  readonly status?: OneOrMore<number>;
  readonly part?: 'above' | 'below';
  readonly value?: Scalar;
  readonly all?: Value;
  readonly any?: Value;
  readonly not?: Value;
  readonly join?: Value;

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
  readonly inside?: Value;
}

/** Picks, tried in order. A string is short for `{ css: ... }`. */
export type Value = OneOrMore<Pick | string>;

export interface PostsRule {
  /** Left out only in an action's `shown`, where the whole response is the written post. */
  readonly each?: Value;
  readonly open?: boolean;
  readonly id?: Value;
  readonly text: Value;
  readonly author?: Value;
  readonly date?: Value;
  readonly parent?: Value;
  readonly first?: Value;
  readonly firstId?: Value;
  readonly firstPrefix?: string;
  readonly reply?: Value;
  readonly deleted?: Value;
  readonly withheld?: Value;
  readonly unless?: Value;
  readonly attachments?: { readonly each: Value; readonly name?: Value; readonly href?: Value };
  readonly fields?: Readonly<Record<string, Value>>;
}

interface RequestRule {
  readonly request: OneOrMore<string>;
  readonly when?: Value;
  readonly unless?: Value;
  readonly thread?: Value;
  readonly board?: Value;
  readonly title?: Value;
}

export interface ViewRule extends RequestRule {
  readonly in?: Value;
  readonly counts?: boolean;
  readonly error?: Value;
  readonly deleted?: Value;
  readonly firstPage?: Value;
  readonly clock?: Value;
  readonly posts?: PostsRule;
}

export const DEEDS = [
  'new-thread',
  'reply',
  'edit',
  'delete-post',
  'delete-thread',
  'restore-post',
  'restore-thread',
] as const;
export type Deed = (typeof DEEDS)[number];

export interface ActionRule extends RequestRule {
  readonly does: Deed;
  readonly accepted: Value;
  readonly refused?: Value;
  readonly post?: Value;
  readonly parent?: Value;
  readonly text?: Value;
  readonly shown?: PostsRule;
}

export interface ContentRule {
  readonly drop?: OneOrMore<string>;
  readonly remove?: OneOrMore<string>;
  readonly alt?: OneOrMore<string>;
  readonly code?: OneOrMore<string>;
  readonly quote?: OneOrMore<string>;
  readonly quotePost?: Value;
  readonly quoteAuthor?: Value;
}

export const MARKUPS = ['bbcode', 'markdown', 'html', 'plain'] as const;

export interface SourceRule {
  readonly markup?: (typeof MARKUPS)[number];
  readonly dropTags?: OneOrMore<string>;
  readonly remove?: OneOrMore<string>;
  readonly quotePost?: Value;
  readonly quoteAuthor?: Value;
}

export interface Rewrite {
  readonly match: string;
  readonly to: string;
  readonly swap?: Readonly<Record<string, string>>;
}

export interface Example {
  readonly name: string;
  readonly request: string;
  readonly form?: Readonly<Record<string, OneOrMore<Scalar>>>;
  readonly json?: unknown;
  readonly requestHeaders?: Readonly<Record<string, string>>;
  readonly status?: number;
  readonly headers?: Readonly<Record<string, string>>;
  readonly response?: unknown;
  readonly expect: readonly Readonly<Record<string, unknown>>[];
}

/** A rule file, checked, with `extends` and `like` worked in. It can be sent to a worker as it is. */
export interface Rules {
  readonly format: typeof FORMAT_VERSION;
  readonly name: string;
  readonly charset?: string;
  readonly ids?: IdStyle;
  readonly signs?: Value;
  readonly urls?: { readonly [Kind in 'thread' | 'post' | 'board']?: OneOrMore<string> };
  readonly rewrites?: readonly Rewrite[];
  readonly secrets?: { readonly params?: OneOrMore<string>; readonly patterns?: OneOrMore<string> };
  readonly dates?: { readonly order?: 'dmy' | 'mdy'; readonly zone?: string; readonly lastModified?: boolean };
  readonly content?: ContentRule;
  readonly source?: SourceRule;
  readonly views?: Readonly<Record<string, ViewRule>>;
  readonly actions?: Readonly<Record<string, ActionRule>>;
  readonly examples?: readonly Example[];
}
