import { compilePattern } from '../../markup/pattern.js';
import type { Pattern } from '../../markup/search.js';
import { listOf, type ContentRule, type OneOrMore } from '../../rules/format.js';
import { compileValue, type Picker } from '../../rules/pick.js';
import type { Scrub } from '../secrets.js';
import { SMILEYS } from './media.js';

/** The most quotes, links, media, attachments or code blocks that are listed for one post. Its text is always whole. */
export const MAX_LISTED = 500;

const SPOILERS = '[class*=spoil i]';
const CARD_LINK = [{ attr: 'href' }, { attr: 'data-url' }, { css: 'a[href]', attr: 'href' }];

type PatternKey =
  'drop' | 'alt' | 'smiley' | 'embed' | 'card' | 'spoiler' | 'notice' | 'code' | 'quote' | 'quoteHeader';
type PickerKey = 'embedLink' | 'cardLink' | 'quotePost' | 'quoteAuthor';

/** The `content` section of a rule file, compiled, with its defaults. */
export interface ContentRules extends Readonly<Record<PatternKey, Pattern>>, Readonly<Record<PickerKey, Picker>> {
  readonly scrub: Scrub;
  /** Fits a post's id. */
  readonly id: RegExp;
}

const patternOf = (selectors: OneOrMore<string> | undefined): Pattern => listOf(selectors).flatMap(compilePattern);

export function compileContentRules(rule: ContentRule, scrub: Scrub, id: RegExp): ContentRules {
  return {
    scrub,
    id,
    drop: patternOf(rule.drop),
    alt: patternOf(rule.alt),
    smiley: patternOf([SMILEYS, ...listOf(rule.smiley)]),
    embed: patternOf(rule.embed),
    card: patternOf(rule.card),
    spoiler: patternOf([SPOILERS, ...listOf(rule.spoiler)]),
    notice: patternOf(rule.notice),
    code: patternOf(rule.code ?? 'pre'),
    quote: patternOf(rule.quote ?? 'blockquote'),
    quoteHeader: patternOf(rule.quoteHeader),
    embedLink: compileValue(rule.embedLink),
    cardLink: compileValue(rule.cardLink ?? CARD_LINK),
    quotePost: compileValue(rule.quotePost),
    quoteAuthor: compileValue(rule.quoteAuthor),
  };
}
