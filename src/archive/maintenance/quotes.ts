// Takes quotes of erased words out of other people's posts.
import type { Content, Quote } from '../../forum/observation.js';
import { ERASED_QUOTE } from '../evidence/history.js';
import { normalised, wordingsOf } from '../evidence/similarity.js';
import { md5Of } from '../format/content.js';

export function allQuotes(quotes: readonly Quote[]): Quote[] {
  return quotes.flatMap((quote) => [quote, ...allQuotes(quote.quotes ?? [])]);
}

/** The same object if no quote, at any depth, is erased. */
export function strikeQuotes(content: Content, isErased: (quote: Quote) => boolean): Content {
  const erased = allQuotes(content.quotes).filter(isErased);
  if (erased.length === 0) return content;
  const passages = erased
    .map(({ text }) => text)
    .filter(Boolean)
    .sort((a, b) => b.length - a.length);
  const strike = (text: string): string =>
    passages.reduce((rest, passage) => rest.replace(passage, ERASED_QUOTE), text);
  const strikeIn = (quote: Quote): Quote =>
    erased.includes(quote)
      ? { post: quote.post, author: null, text: ERASED_QUOTE }
      : { ...quote, text: strike(quote.text), ...(quote.quotes && { quotes: quote.quotes.map(strikeIn) }) };
  const text = strike(content.text);
  // Nothing says where in a post a picture or a link without words stood, so all of those go.
  const isOutside = (part: { text: string }): boolean =>
    part.text !== '' && text.includes(part.text) && !passages.some((passage) => passage.includes(part.text));
  const { media: _, ...rest } = content;
  return {
    ...rest,
    text,
    md5: md5Of(text),
    quotes: content.quotes.map(strikeIn),
    links: content.links.filter(isOutside),
    code: content.code.filter(isOutside),
  };
}

const [WINDOW, STRIDE] = [16, 8];
/** About 100 MB of memory, or 16 million letters. Past it, later texts are known only when they are quoted whole. */
const MAX_WINDOWS = 2_000_000;

/** Knows any passage of some texts by samples of their letters, for quotes that do not name their source. */
export class PassageSet {
  private readonly windows = new Set<string>();

  add(content: Content): void {
    const own = wordingsOf(content)[1]!;
    for (let at = 0; at + WINDOW <= own.length && this.windows.size < MAX_WINDOWS; at += STRIDE)
      this.windows.add(md5Of(own.slice(at, at + WINDOW)).slice(0, 12));
  }

  has(text: string): boolean {
    const letters = this.windows.size === 0 ? '' : normalised(text);
    if (letters.length < WINDOW + STRIDE - 1) return false;
    const fitsFrom = (start: number): boolean => {
      for (let at = start; at + WINDOW <= letters.length; at += STRIDE)
        if (!this.windows.has(md5Of(letters.slice(at, at + WINDOW)).slice(0, 12))) return false;
      return true;
    };
    return Array.from({ length: STRIDE }, (_, start) => start).some(fitsFrom);
  }
}
