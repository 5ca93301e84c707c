import { hash } from 'node:crypto';
import { HTMLElement, type Node } from 'node-html-parser';
import { parseHtml } from '../markup/dom.js';
import { listOf, type ContentRule, type OneOrMore } from '../rules/format.js';
import { detach } from '../core/memoize.js';
import { compileValue, firstText, type Context } from '../rules/pick.js';
import { Region } from '../markup/region.js';
import { compileSelector, matches, type Selector } from '../markup/selector.js';
import { canonicalMedia, isEmoji, MEDIA_ATTRIBUTES, MEDIA_TAGS, SMILEYS } from './content/media.js';
import type { Content, Quote } from './observation.js';
import type { Scrub } from './secrets.js';

const tags = (names: string): ReadonlySet<string> => new Set(names.split(' '));
const UNSEEN = tags('script style template noscript svg button select textarea');
const ON_OWN_LINES = tags(
  'address article aside blockquote center dd details div dl dt fieldset figcaption figure footer h1 h2 h3 h4 h5 h6 ' +
    'header hr legend li ol p pre section summary table tr ul',
);
const SHORTENED = /^(?:https?:|www\.|\w+\.php).*(?:\.\.\.|…)/;
const HIDING_STYLE = /(?:^|;)\s*display\s*:\s*none/i;

const SPOILERS = '[class*=spoil i]';
const CARD_LINK = [{ attr: 'href' }, { attr: 'data-url' }, { css: 'a[href]', attr: 'href' }];
/** Each inner quote repeats a part of the text, so their total length needs a bound of its own. */
const MAX_INNER_QUOTE_CHARS = 2 ** 21;

/** The most quotes, links, attachments or code blocks that are listed for one post. Its text is always whole. */
export const MAX_LISTED = 500;

/** Plain text as a browser would lay it out: white space folded, except in code. */
class Lines {
  private readonly pieces: string[] = [];
  private atLineStart = true;
  private spaceOwed = false;
  private atBlockEdge = false;

  get length(): number {
    return this.pieces.length;
  }

  words(text: string): void {
    const folded = text.replace(/[ \t\r\n\f\u00a0]+/g, ' ');
    const bare = folded.slice(folded.startsWith(' ') ? 1 : 0, folded.endsWith(' ') ? -1 : undefined);
    this.spaceOwed ||= folded.startsWith(' ');
    if (!bare) return;
    this.verbatim(bare);
    this.spaceOwed = folded.endsWith(' ');
  }

  verbatim(text: string): void {
    if (!text) return;
    if (this.spaceOwed && !this.atLineStart) this.pieces.push(' ');
    this.pieces.push(text);
    this.spaceOwed = this.atBlockEdge = false;
    this.atLineStart = text.endsWith('\n');
  }

  /** Forums differ, even between their layouts, in whether a break follows a block. So that one is not counted. */
  lineBreak(): void {
    if (!this.atBlockEdge) this.pieces.push('\n');
    this.atLineStart = true;
    this.atBlockEdge = false;
  }

  endLine(): void {
    if (!this.atLineStart) this.lineBreak();
    this.atBlockEdge = true;
  }

  replaceSince(start: number, text: string): void {
    const space = this.pieces[start] === ' ' ? ' ' : '';
    this.pieces.length = start;
    this.pieces.push(space, text);
  }

  truncate(start: number): void {
    this.pieces.length = start;
    this.spaceOwed = false;
    this.atLineStart = this.atBlockEdge = start === 0 || this.pieces[start - 1]!.endsWith('\n');
  }

  since(start: number): string {
    return this.pieces
      .slice(start)
      .join('')
      .replace(/\n{3,}/g, '\n\n')
      .trim();
  }
}

export type ReadContent = (html: string, context: Context) => Content;

/** Gives the function that turns a post's HTML into its text and labelled parts. */
export function compileContent(rule: ContentRule, scrub: Scrub, id: RegExp): ReadContent {
  const selector = (texts: OneOrMore<string> | undefined): Selector => listOf(texts).flatMap(compileSelector);
  const [drop, alt] = [selector(rule.drop), selector(rule.alt)];
  const [code, quote] = [selector(rule.code ?? 'pre'), selector(rule.quote ?? 'blockquote')];
  const [quotePost, quoteAuthor] = [compileValue(rule.quotePost), compileValue(rule.quoteAuthor)];
  const [embed, card, notice] = [selector(rule.embed), selector(rule.card), selector(rule.notice)];
  const [smiley, spoiler] = [
    selector([SMILEYS, ...listOf(rule.smiley)]),
    selector([SPOILERS, ...listOf(rule.spoiler)]),
  ];
  const [embedLink, cardLink] = [compileValue(rule.embedLink), compileValue(rule.cardLink ?? CARD_LINK)];
  const removed = listOf(rule.remove).map((source) => new RegExp(source, 'g'));
  const clean = (text: string): string => detach(scrub(text));

  return (html, context) => {
    const lines = new Lines();
    let quotes: Quote[] = [];
    let [quoteCount, innerQuoteChars] = [0, 0];
    const media = new Set<string>();
    let partial = false as boolean;
    /** Where the label of the open spoiler starts, until its hidden body is reached. */
    let label = -1;
    let toggled = false;
    const links: Content['links'][number][] = [];
    const codes: Content['code'][number][] = [];
    const root = parseHtml(
      removed.reduce((rest, pattern) => rest.replace(pattern, ''), html),
      context.limits,
    );

    function addQuote(element: HTMLElement, text: string, inner: Quote[]): void {
      const region = Region.element(withoutInnerQuotes(element));
      const [post, author] = [firstText(quotePost, region, context, id), firstText(quoteAuthor, region, context)];
      quotes.push({
        post: post ? detach(post) : null,
        author: author ? clean(author) : null,
        text: clean(text),
        ...(inner.length > 0 && { quotes: inner }),
      });
    }

    function addMedia(element: HTMLElement, isEmbed: boolean): void {
      const own = isEmbed ? firstText(embedLink, Region.element(element.outerHTML), context) : undefined;
      const addressOf = (one: HTMLElement): string | undefined =>
        MEDIA_ATTRIBUTES.map((name) => one.getAttribute(name)?.trim()).find(
          (url) => url && !/^(?:data|about|blob):/i.test(url),
        );
      const href = own ?? [element, ...element.querySelectorAll('*')].map(addressOf).find(Boolean);
      if (href && media.size < MAX_LISTED) media.add(clean(canonicalMedia(href)));
    }

    function addCard(element: HTMLElement): void {
      const href = firstText(cardLink, Region.element(element.outerHTML), context)?.trim();
      if (!href) return;
      const apart = ON_OWN_LINES.has(element.rawTagName);
      if (apart) lines.endLine();
      lines.words(href);
      if (apart) lines.endLine();
      if (links.length < MAX_LISTED) links.push({ href: clean(href), text: clean(href) });
    }

    /** The quote's own markup, so that an inner quote's header is never taken for its own. */
    function withoutInnerQuotes(outer: HTMLElement): string {
      const markup = (node: Node): string => {
        if (!(node instanceof HTMLElement)) return node.rawText;
        if (node !== outer && matches(quote, node, root)) return '';
        return `<${node.rawTagName} ${node.rawAttrs}>${node.childNodes.map(markup).join('')}</${node.rawTagName}>`;
      };
      return markup(outer);
    }

    function walk(node: Node, inQuote: boolean, inCode: boolean, inPre: boolean): void {
      if (!(node instanceof HTMLElement)) {
        // Outside `pre`, code has its line breaks as tags, and the ones in the source mean nothing.
        if (inCode) lines.verbatim(node.text.replace(/\r\n?|\n/g, inPre ? '\n' : '').replaceAll('\u00a0', ' '));
        else lines.words(node.text);
        return;
      }
      const name = node.rawTagName;
      if (name === 'br') return lines.lineBreak();
      toggled ||= node.getAttribute('onclick')?.includes('display') ?? false;
      if (matches(notice, node, root)) return void (partial = true);
      if (UNSEEN.has(name) || matches(drop, node, root)) return;
      const isSpoiler = matches(spoiler, node, root);
      const isHidden = node.rawAttrs.includes('none') && HIDING_STYLE.test(node.getAttribute('style') ?? '');
      if (isHidden) {
        if (!isSpoiler && (name === 'span' || name === 'font' || (label < 0 && !toggled))) return;
        if (label >= 0) lines.truncate(label);
        [label, toggled] = [-1, false];
      }
      if (matches(card, node, root)) return addCard(node);
      if (name === 'img') {
        const text = node.getAttribute('alt') ?? '';
        if (matches(alt, node, root)) return lines.words(text);
        if (matches(smiley, node, root)) return lines.words(isEmoji(text) ? text : '');
      }
      const isEmbed = matches(embed, node, root);
      if (isEmbed || MEDIA_TAGS.has(name)) return addMedia(node, isEmbed);
      const isQuote = matches(quote, node, root);
      const isCode = !inCode && matches(code, node, root);
      const apart = isQuote || isCode || ON_OWN_LINES.has(name);
      if (apart) lines.endLine();
      const start = lines.length;
      const outer = quotes;
      const isListed = isQuote && quoteCount++ < MAX_LISTED;
      if (isQuote) quotes = [];
      const opensSpoiler = isSpoiler && !isHidden && label < 0;
      if (opensSpoiler) label = start;
      for (const child of node.childNodes) walk(child, inQuote || isQuote, inCode || isCode, inPre || name === 'pre');
      if (opensSpoiler) label = -1;
      const inner = quotes;
      quotes = outer;
      if (isListed && (!inQuote || innerQuoteChars < MAX_INNER_QUOTE_CHARS)) {
        const text = lines.since(start);
        if (inQuote) innerQuoteChars += text.length;
        addQuote(node, text, inner);
      }
      if (isCode && codes.length < MAX_LISTED) codes.push({ text: clean(lines.since(start)) });
      const href = name === 'a' ? node.getAttribute('href')?.trim() : undefined;
      // A forum shortens a long address, and what is left of a secret in it cannot be told from the rest.
      if (href && scrub(href) !== href && SHORTENED.test(lines.since(start))) lines.replaceSince(start, href);
      if (href && !/^(?:#|javascript:|data:)/i.test(href) && links.length < MAX_LISTED)
        links.push({ href: clean(href), text: clean(lines.since(start)) });
      if (apart) lines.endLine();
      else if (name === 'td' || name === 'th') lines.words(' ');
    }

    for (const node of root.childNodes) walk(node, false, false, false);
    const text = clean(lines.since(0));
    return {
      text,
      md5: hash('md5', text),
      quotes,
      links,
      attachments: [],
      code: codes,
      fields: {},
      ...(media.size > 0 && { media: [...media].map((href) => ({ href })) }),
      ...(partial && { partial }),
    };
  };
}

/** The post that the first outermost quote names. */
export function quotedPost(content: Content | null): string | undefined {
  return content?.quotes.find((quote) => quote.post !== null)?.post ?? undefined;
}
