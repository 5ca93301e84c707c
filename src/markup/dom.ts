import { parse, type HTMLElement } from 'node-html-parser';
import { type DomLimits, MarkupLimitError } from './limits.js';

export const VOID_TAGS: ReadonlySet<string> = new Set(
  'area base br col embed hr img input link meta param source track wbr'.split(' '),
);

/** A start tag of these ends an open element of the same name. */
const SELF_ENDING = new Set(['li', 'p', 'td', 'th']);

/** Refuses markup that would cost the parser more than linear time, before it sees any. */
function checkSize(html: string, limits: DomLimits): void {
  const open: string[] = [];
  let elements = 0;
  for (const [, slash, written] of html.matchAll(/<(\/?)([a-z][^\s/<>]*)/gi)) {
    const name = written!.toLowerCase();
    // End tags cost time too, even those that end nothing.
    elements += slash && open.includes(name) ? 0 : 1;
    if (elements > limits.maxDomElements) throw new MarkupLimitError('dom_elements');
    if (slash) {
      const at = open.lastIndexOf(name);
      if (at >= 0) open.length = at;
    } else if (!VOID_TAGS.has(name) && !(SELF_ENDING.has(name) && open.at(-1) === name)) {
      if (open.push(name) > limits.maxDomDepth) throw new MarkupLimitError('dom_depth');
    }
  }
}

/** A DOM of markup that strangers wrote. Throws `MarkupLimitError` past the limits. */
export function parseHtml(html: string, limits: DomLimits): HTMLElement {
  checkSize(html, limits);
  return parse(html, {
    lowerCaseTagName: true,
    closeAllByClosing: true,
    parseNoneClosedTags: true,
    blockTextElements: { script: true, style: true },
  });
}
