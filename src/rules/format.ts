import type { OneOrMore, Scalar, Value } from './pick-format.js';
import type { ContentRule, PostsRule, SecretsRule, SourceRule } from './post-format.js';
import type { IdStyle } from './url-shape.js';

export * from './pick-format.js';
export * from './post-format.js';

/** The rule format as plain data. `schema.ts` checks it, and says what each key means. */
export const FORMAT_VERSION = 1;

/** In place of a site's rules: they are chosen from its traffic. */
export const AUTO = 'auto';

/** A board's id where the rules have `boardSlugs`. It is kept in lower case. */
export const BOARD_SLUG = /^(?!0$)[\w%.-]{1,200}$/;

interface RequestRule {
  readonly request: OneOrMore<string>;
  readonly when?: Value;
  readonly unless?: Value;
  readonly thread?: Value;
  readonly board?: Value;
  readonly otherBoards?: Value;
  readonly title?: Value;
  readonly private?: Value;
  readonly public?: Value;
}

export interface BoardsRule {
  readonly each: Value;
  readonly id?: Value;
  readonly name?: Value;
}

export interface ViewRule extends RequestRule {
  readonly in?: Value;
  readonly anyAddress?: Value;
  readonly boards?: BoardsRule;
  readonly member?: Value;
  readonly guest?: Value;
  readonly guestsOnly?: boolean;
  readonly idsPerThread?: boolean;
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
  'unapprove-post',
  'unapprove-thread',
  'merge-posts',
  'rename-thread',
  'purge-member',
  'purge-posts',
] as const;
export type Deed = (typeof DEEDS)[number];

export interface ActionRule extends RequestRule {
  readonly does: Deed;
  readonly accepted: Value;
  readonly refused?: Value;
  readonly unproven?: Value | boolean;
  readonly actor?: Value;
  readonly author?: Value;
  readonly into?: Value;
  readonly post?: Value;
  readonly parent?: Value;
  readonly text?: Value;
  readonly shown?: PostsRule;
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
  readonly methodHeader?: string;
  readonly boardSlugs?: boolean;
  readonly semicolons?: boolean;
  readonly privateThreads?: boolean;
  readonly urls?: { readonly [Kind in 'thread' | 'post' | 'board']?: OneOrMore<string> };
  readonly rewrites?: readonly Rewrite[];
  readonly secrets?: SecretsRule;
  readonly dates?: { readonly order?: 'dmy' | 'mdy'; readonly zone?: string; readonly lastModified?: boolean };
  readonly content?: ContentRule;
  readonly source?: SourceRule;
  readonly views?: Readonly<Record<string, ViewRule>>;
  readonly actions?: Readonly<Record<string, ActionRule>>;
  readonly examples?: readonly Example[];
}
