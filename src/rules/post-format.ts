// The parts of the rule format that say how to read one post, as plain data.
import type { OneOrMore, Value } from './pick-format.js';

export interface PostsRule {
  /** Left out only in an action's `shown`, where the whole response is the written post. */
  readonly each?: Value;
  readonly open?: boolean;
  readonly id?: Value;
  readonly number?: Value;
  readonly numberIn?: Value;
  readonly text: Value;
  readonly author?: Value;
  readonly authorId?: Value;
  readonly editor?: Value;
  readonly deleter?: Value;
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

export interface ContentRule {
  readonly drop?: OneOrMore<string>;
  readonly remove?: OneOrMore<string>;
  readonly alt?: OneOrMore<string>;
  readonly smiley?: OneOrMore<string>;
  readonly embed?: OneOrMore<string>;
  readonly embedLink?: Value;
  readonly card?: OneOrMore<string>;
  readonly cardLink?: Value;
  readonly spoiler?: OneOrMore<string>;
  readonly notice?: OneOrMore<string>;
  readonly code?: OneOrMore<string>;
  readonly quote?: OneOrMore<string>;
  readonly quoteHeader?: OneOrMore<string>;
  readonly quotePost?: Value;
  readonly quoteAuthor?: Value;
}

export const MARKUPS = ['bbcode', 'markdown', 'html', 'plain'] as const;

export interface SourceRule {
  readonly markup?: (typeof MARKUPS)[number];
  readonly words?: Value;
  readonly dropTags?: OneOrMore<string>;
  readonly mediaTags?: OneOrMore<string>;
  readonly remove?: OneOrMore<string>;
  readonly quotePost?: Value;
  readonly quoteAuthor?: Value;
}

export interface SecretsRule {
  readonly params?: OneOrMore<string>;
  readonly patterns?: OneOrMore<string>;
}
