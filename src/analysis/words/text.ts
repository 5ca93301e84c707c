import { tokensOf } from '../../core/words.js';
import type { Content } from '../../forum/observation.js';

const EXCERPT_CHARS = 200;
/** How much of an excerpt comes before its keyword. */
const LEAD_CHARS = 60;

/** What the author wrote themselves: the text without its quotes. */
export function ownText({ text, quotes }: Content): string {
  let [own, from] = ['', 0];
  for (const quote of quotes) {
    const at = quote.text === '' ? -1 : text.indexOf(quote.text, from);
    if (at < 0) continue;
    own += `${text.slice(from, at)}\n`;
    from = at + quote.text.length;
  }
  return (own + text.slice(from)).trim();
}

/** Where a keyword's words first stand in a text, or 0. The last may be the start of a longer word. */
function placeOf(keyword: string, text: string): number {
  const wanted = tokensOf(keyword).map((token) => token.text);
  const tokens = tokensOf(text);
  const matches = (word: string, at: number): boolean =>
    keyword.endsWith('*') ? (tokens[at]?.text.startsWith(word) ?? false) : tokens[at]?.text === word;
  return tokens.find((_, at) => wanted.every((word, offset) => matches(word, at + offset)))?.start ?? 0;
}

/** One line from the start of a text, or from around a keyword. */
export function excerptOf(text: string, keyword?: string): string {
  const place = keyword === undefined || text.length <= EXCERPT_CHARS ? 0 : placeOf(keyword, text);
  const start = place <= EXCERPT_CHARS - LEAD_CHARS ? 0 : place - LEAD_CHARS;
  const line = text
    .slice(start, start + EXCERPT_CHARS)
    .replace(/^[\udc00-\udfff]|[\ud800-\udbff]$/g, '')
    .replace(/\s+/g, ' ')
    .trim();
  return `${start > 0 ? '…' : ''}${line}${start + EXCERPT_CHARS < text.length ? '…' : ''}`;
}
