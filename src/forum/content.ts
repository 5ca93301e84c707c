import { UTF8 } from '../markup/charset.js';
import { Region } from '../markup/region.js';
import { listOf, type ContentRule } from '../rules/format.js';
import type { Context } from '../rules/pick.js';
import type { Content } from './block.js';
import { ContentReader } from './content/reader.js';
import { compileContentRules } from './content/rules.js';
import type { Scrub } from './secrets.js';

/** Takes a post's HTML, or the element of a page that holds it. */
export type ReadContent = (html: string | Region, context: Context) => Content;

/** Gives the function that turns a post's HTML into its text and labelled parts. */
export function compileContent(rule: ContentRule, scrub: Scrub, id: RegExp): ReadContent {
  const rules = compileContentRules(rule, scrub, id);
  const removed = listOf(rule.remove).map((source) => new RegExp(source, 'g'));

  /** An element is read where it stands in its page, unless its markup has to be changed first. */
  function regionOf(html: string | Region): Region {
    const isReady = html instanceof Region && html.decoder === UTF8 && !html.isRaw && !html.isCdata;
    if (isReady && removed.length === 0) return html;
    const whole = html instanceof Region ? html.inner() : html;
    const kept = removed.reduce((rest, pattern) => rest.replace(pattern, ''), whole);
    return isReady && kept.length === whole.length ? html : Region.of(kept);
  }

  return (html, context) => new ContentReader(rules, regionOf(html), context).read();
}

/** The post that the first outermost quote names. */
export function quotedPost(content: Content | null): string | undefined {
  return content?.quotes.find((quote) => quote.post !== null)?.post ?? undefined;
}
