import type { OneOrMore, Scalar, PickList } from './pick-format.js';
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
  readonly when?: PickList;
  readonly unless?: PickList;
  readonly thread?: PickList;
  readonly board?: PickList;
  readonly otherBoards?: PickList;
  readonly title?: PickList;
  readonly private?: PickList;
  readonly public?: PickList;
}

export interface BoardsRule {
  readonly each: PickList;
  readonly id?: PickList;
  readonly name?: PickList;
}

export interface ViewRule extends RequestRule {
  readonly in?: PickList;
  readonly anyAddress?: PickList;
  readonly boards?: BoardsRule;
  readonly member?: PickList;
  readonly guest?: PickList;
  readonly guestsOnly?: boolean;
  readonly idsPerThread?: boolean;
  readonly counts?: boolean;
  readonly error?: PickList;
  readonly deleted?: PickList;
  readonly firstPage?: PickList;
  readonly clock?: PickList;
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
  readonly accepted: PickList;
  readonly refused?: PickList;
  readonly unproven?: PickList | boolean;
  readonly actor?: PickList;
  readonly author?: PickList;
  readonly into?: PickList;
  readonly post?: PickList;
  readonly parent?: PickList;
  readonly text?: PickList;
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
  readonly signs?: PickList;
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
