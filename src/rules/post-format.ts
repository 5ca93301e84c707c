// The parts of the rule format that say how to read one post, as plain data.
import type { OneOrMore, PickList } from './pick-format.js';

export interface PostsRule {
  /** Left out only in an action's `shown`, where the whole response is the written post. */
  readonly each?: PickList;
  readonly open?: boolean;
  readonly id?: PickList;
  readonly number?: PickList;
  readonly numberIn?: PickList;
  readonly text: PickList;
  readonly author?: PickList;
  readonly authorId?: PickList;
  readonly editor?: PickList;
  readonly deleter?: PickList;
  readonly date?: PickList;
  readonly parent?: PickList;
  readonly first?: PickList;
  readonly firstId?: PickList;
  readonly firstPrefix?: string;
  readonly reply?: PickList;
  readonly deleted?: PickList;
  readonly withheld?: PickList;
  readonly unless?: PickList;
  readonly attachments?: { readonly each: PickList; readonly name?: PickList; readonly href?: PickList };
  readonly fields?: Readonly<Record<string, PickList>>;
}

export interface ContentRule {
  readonly drop?: OneOrMore<string>;
  readonly remove?: OneOrMore<string>;
  readonly alt?: OneOrMore<string>;
  readonly smiley?: OneOrMore<string>;
  readonly embed?: OneOrMore<string>;
  readonly embedLink?: PickList;
  readonly card?: OneOrMore<string>;
  readonly cardLink?: PickList;
  readonly spoiler?: OneOrMore<string>;
  readonly notice?: OneOrMore<string>;
  readonly code?: OneOrMore<string>;
  readonly quote?: OneOrMore<string>;
  readonly quoteHeader?: OneOrMore<string>;
  readonly quotePost?: PickList;
  readonly quoteAuthor?: PickList;
}

export const MARKUPS = ['bbcode', 'markdown', 'html', 'plain'] as const;

export interface SourceRule {
  readonly markup?: (typeof MARKUPS)[number];
  readonly words?: PickList;
  readonly dropTags?: OneOrMore<string>;
  readonly mediaTags?: OneOrMore<string>;
  readonly remove?: OneOrMore<string>;
  readonly quotePost?: PickList;
  readonly quoteAuthor?: PickList;
}

export interface SecretsRule {
  readonly params?: OneOrMore<string>;
  readonly patterns?: OneOrMore<string>;
}
