import { compileSelectorList } from '../../markup/selector-list.js';
import type { SelectorList } from '../../markup/search.js';
import { listOf, type ContentRule, type OneOrMore } from '../../rules/format.js';
import { compileValue, type Picker } from '../../rules/pick.js';
import type { Scrub } from '../secrets.js';
import { SMILEYS } from './media.js';

/** The most quotes, links, media, attachments or code blocks that are listed for one post. Its text is always whole. */
export const MAX_LISTED = 500;

const SPOILERS = '[class*=spoil i]';
const CARD_LINK = [{ attr: 'href' }, { attr: 'data-url' }, { css: 'a[href]', attr: 'href' }];

type SelectorKey =
  'drop' | 'alt' | 'smiley' | 'embed' | 'card' | 'spoiler' | 'notice' | 'code' | 'quote' | 'quoteHeader';
type PickerKey = 'embedLink' | 'cardLink' | 'quotePost' | 'quoteAuthor';

/** The `content` section of a rule file, compiled, with its defaults. */
export interface ContentRules extends Readonly<Record<SelectorKey, SelectorList>>, Readonly<Record<PickerKey, Picker>> {
  readonly scrub: Scrub;
  /** Fits a post's id. */
  readonly id: RegExp;
}

const selectorsOf = (selectors: OneOrMore<string> | undefined): SelectorList =>
  compileSelectorList(...listOf(selectors));

export function compileContentRules(rule: ContentRule, scrub: Scrub, id: RegExp): ContentRules {
  return {
    scrub,
    id,
    drop: selectorsOf(rule.drop),
    alt: selectorsOf(rule.alt),
    smiley: selectorsOf([SMILEYS, ...listOf(rule.smiley)]),
    embed: selectorsOf(rule.embed),
    card: selectorsOf(rule.card),
    spoiler: selectorsOf([SPOILERS, ...listOf(rule.spoiler)]),
    notice: selectorsOf(rule.notice),
    code: selectorsOf(rule.code ?? 'pre'),
    quote: selectorsOf(rule.quote ?? 'blockquote'),
    quoteHeader: selectorsOf(rule.quoteHeader),
    embedLink: compileValue(rule.embedLink),
    cardLink: compileValue(rule.cardLink ?? CARD_LINK),
    quotePost: compileValue(rule.quotePost),
    quoteAuthor: compileValue(rule.quoteAuthor),
  };
}
