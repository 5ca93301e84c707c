import { hash } from 'node:crypto';
import { detach } from '../../core/memoize.js';
import { MarkupLimitError } from '../../markup/limits.js';
import type { Region } from '../../markup/region.js';
import { TreeSearch } from '../../markup/search.js';
import { ELEMENT_WORDS, END, INNER_END, KIND, Kind, NAME, NONE, START, TEXT_WORDS } from '../../markup/layout.js';
import { hashOf } from '../../markup/names.js';
import type { Tree } from '../../markup/tree.js';
import { firstText, type Context } from '../../rules/pick.js';
import type { Content, Quote } from '../block.js';
import { canonicalMedia, isEmoji, MEDIA_ATTRIBUTES } from './media.js';
import { MAX_LISTED, type ContentRules } from './rules.js';
import { TextWriter, type Spacing } from './text-writer.js';

const BR = hashOf('br');
const FONT = hashOf('font');
const IMG = hashOf('img');
const PRE = hashOf('pre');
const SPAN = hashOf('span');
const ALT = hashOf('alt');
const HREF = hashOf('href');
const ONCLICK = hashOf('onclick');
const STYLE = hashOf('style');
const ADDRESSES = MEDIA_ATTRIBUTES.map(hashOf);

const HIDING_STYLE = /(?:^|;)\s*display\s*:\s*none/i;
const SHORTENED = /^(?:https?:|www\.|\w+\.php).*(?:\.\.\.|…)/;
const NO_LINK = /^(?:#|javascript:|data:)/i;
const NO_MEDIUM = /^(?:data|about|blob):/i;

/** Each inner quote repeats a part of the text, so their total length needs a bound of its own. */
const MAX_INNER_QUOTE_BYTES = 2 ** 21;
/** More than this before a spoiler's hidden part is no label, but the author's words. */
const MAX_LABEL_BYTES = 120;
const NO_LABEL = -1;

const writer = new TextWriter();

/** The quotes found so far directly inside a post or a quote. */
interface QuoteLevel {
  readonly quotes: Quote[];
  /** Those quotes and their headers. */
  readonly regions: Region[];
  /** The header that stood before the quote itself. */
  readonly header: Region | null;
}

/** Reads one post's text and its labelled parts, in one pass over its elements and text runs. The bytes are UTF-8. */
export class ContentReader {
  private readonly search: TreeSearch;
  private readonly tree: Tree;
  private readonly table: Int32Array;
  /** The next text run. */
  private run: number;
  private readonly top: QuoteLevel = { quotes: [], regions: [], header: null };
  private level = this.top;
  /** A quote's header that was passed, and the length of the text at that point. */
  private header: { readonly element: number; readonly mark: number } | null = null;
  private quoteCount = 0;
  private innerQuoteBytes = 0;
  private readonly links: Content['links'][number][] = [];
  private readonly code: Content['code'][number][] = [];
  private readonly media: { readonly href: string }[] = [];
  private partial = false;
  /** Where the label of the open spoiler starts, until its hidden part is reached. */
  private label = NO_LABEL;
  /** A control that shows a hidden part has been passed. */
  private toggled = false;
  /** The hidden part of a spoiler that was last entered, which has no label of its own. */
  private revealed = NONE;

  constructor(
    private readonly rules: ContentRules,
    private readonly region: Region,
    private readonly context: Context,
  ) {
    this.search = new TreeSearch(region);
    this.tree = region.tree;
    this.table = this.tree.table;
    this.run = this.tree.textFrom(region.innerStart, region.element);
  }

  read(): Content {
    const { search, region, links, code, media } = this;
    if (search.last - search.first > this.context.limits.maxDomElements * ELEMENT_WORDS)
      throw new MarkupLimitError('dom_elements');
    writer.reset();
    this.readInside(search.first, search.last, region.innerEnd, 'words', 0);
    const text = this.textSince(0);
    const content: { -readonly [Key in keyof Content]: Content[Key] } = {
      text,
      md5: hash('md5', text),
      quotes: this.top.quotes,
      links,
      attachments: [],
      code,
      fields: {},
    };
    if (media.length > 0) content.media = media;
    if (this.partial) content.partial = true;
    return content;
  }

  private textSince(mark: number): string {
    return this.rules.scrub(writer.since(mark));
  }

  private writeTextBefore(position: number, spacing: Spacing): void {
    const { table } = this;
    for (; table[this.run]! < position; this.run += TEXT_WORDS)
      writer.html(this.tree.bytes, table[this.run]!, table[this.run + 1]!, spacing);
  }

  /** Reads the elements from `first` up to `last`, and the text up to the position `end`. */
  private readInside(first: number, last: number, end: number, spacing: Spacing, depth: number, inPre = false): void {
    const { table, search } = this;
    if (depth > this.context.limits.maxDomDepth) throw new MarkupLimitError('dom_depth');
    for (let element = first; element < last; element = search.after(element)) {
      this.writeTextBefore(table[element + START]!, spacing);
      if (table[element + NAME] === BR) writer.lineBreak();
      else if (this.isShown(element) && !this.readWhole(element)) this.readContainer(element, spacing, depth, inPre);
      while (table[this.run]! < table[element + END]!) this.run += TEXT_WORDS;
    }
    this.writeTextBefore(end, spacing);
  }

  /** Whether an element is the author's, and a reader can get to see it. */
  private isShown(element: number): boolean {
    const { tree, search, rules } = this;
    this.toggled ||= tree.attribute(element, ONCLICK)?.includes('display') ?? false;
    if (search.matches(rules.notice, element)) {
      this.partial = true;
      return false;
    }
    if (search.matches(rules.quoteHeader, element)) {
      this.header = { element, mark: writer.length };
      return false;
    }
    if (this.table[element + KIND]! & Kind.UNSEEN || search.matches(rules.drop, element)) return false;
    const style = tree.attribute(element, STYLE);
    if (style === undefined || !HIDING_STYLE.test(style)) return true;
    // What is hidden is filler against copying, unless it is the part of a spoiler that a click shows.
    const name = this.table[element + NAME];
    const isSpoiled = name !== SPAN && name !== FONT && (this.label !== NO_LABEL || this.toggled);
    if (!isSpoiled && !search.matches(rules.spoiler, element)) return false;
    if (this.label !== NO_LABEL && writer.length - this.label <= MAX_LABEL_BYTES) writer.truncate(this.label);
    this.label = NO_LABEL;
    this.toggled = false;
    this.revealed = element;
    return true;
  }

  /** Reads an element that stands for one thing, whatever is inside it. False if it is none. */
  private readWhole(element: number): boolean {
    const { search, rules, table } = this;
    if (search.matches(rules.card, element)) return this.addCard(element);
    if (table[element + NAME] === IMG) {
      const isAlt = search.matches(rules.alt, element);
      if (isAlt || search.matches(rules.smiley, element)) {
        const text = this.tree.attribute(element, ALT) ?? '';
        if (isAlt || isEmoji(text)) writer.words(text);
        return true;
      }
    }
    const isEmbed = search.matches(rules.embed, element);
    if (!isEmbed && (table[element + KIND]! & Kind.MEDIA) === 0) return false;
    const own = isEmbed ? firstText(rules.embedLink, this.region.at(element), this.context) : undefined;
    const address = own ?? this.mediumIn(element);
    if (address === undefined || this.media.length >= MAX_LISTED) return true;
    const href = detach(rules.scrub.url(canonicalMedia(address.trim())));
    if (!this.media.some((medium) => medium.href === href)) this.media.push({ href });
    return true;
  }

  private mediumIn(outer: number): string | undefined {
    for (let element = outer; element < this.search.after(outer); element += ELEMENT_WORDS) {
      for (const name of ADDRESSES) {
        const address = this.tree.attribute(element, name)?.trim();
        if (address && !NO_MEDIUM.test(address)) return address;
      }
    }
    return undefined;
  }

  /** A preview card is read as the bare link that its author wrote. */
  private addCard(element: number): true {
    const address = firstText(this.rules.cardLink, this.region.at(element), this.context)?.trim();
    if (!address) return true;
    const href = detach(this.rules.scrub.url(address));
    const isBlock = (this.table[element + KIND]! & Kind.BLOCK) !== 0;
    if (isBlock) writer.endLine();
    writer.words(href);
    if (isBlock) writer.endLine();
    if (this.links.length < MAX_LISTED) this.links.push({ href, text: href });
    return true;
  }

  private readContainer(element: number, outerSpacing: Spacing, depth: number, outerInPre: boolean): void {
    const { search, rules, table } = this;
    const kind = table[element + KIND]!;
    const isQuote = search.matches(rules.quote, element);
    const isCode = outerSpacing === 'words' && search.matches(rules.code, element);
    const isBlock = isQuote || isCode || (kind & Kind.BLOCK) !== 0;
    if (isBlock) writer.endLine();
    const mark = writer.length;
    const linksBefore = this.links.length;
    const outer = this.level;
    const isListed = isQuote && this.quoteCount++ < MAX_LISTED;
    if (isQuote) this.level = { quotes: [], regions: [], header: this.takeHeader() };
    const outerLabel = this.label;
    // A quote or code inside a spoiler is the author's, and no part of the spoiler's label.
    if (isQuote || isCode) this.label = NO_LABEL;
    const opensSpoiler = outerLabel === NO_LABEL && element !== this.revealed && search.matches(rules.spoiler, element);
    if (opensSpoiler) this.label = mark;

    const inPre = outerInPre || table[element + NAME] === PRE;
    const spacing = isCode || outerSpacing !== 'words' ? (inPre ? 'pre' : 'code') : 'words';
    const end = Math.min(table[element + INNER_END]!, this.region.innerEnd);
    this.readInside(element + ELEMENT_WORDS, search.after(element), end, spacing, depth + 1, inPre);

    if (opensSpoiler) this.label = NO_LABEL;
    if (isQuote) this.endQuote(element, mark, outer, isListed);
    if (isCode && this.code.length < MAX_LISTED) this.code.push({ text: this.textSince(mark) });
    // Words belong to the innermost link, so that nested links cannot multiply a text.
    if (kind & Kind.ANCHOR) this.addLink(element, this.links.length > linksBefore ? writer.length : mark);
    if (isBlock) writer.endLine();
    else if (kind & Kind.CELL) writer.space();
  }

  /** The header that came last, if no words have followed it. */
  private takeHeader(): Region | null {
    const { header, table } = this;
    this.header = null;
    if (!header || writer.since(header.mark) !== '') return null;
    // A stretch, so that a selector can name the header's own element.
    return this.region.stretch(table[header.element + START]!, table[header.element + END]!);
  }

  private endQuote(element: number, mark: number, outer: QuoteLevel, isListed: boolean): void {
    const { rules, context } = this;
    const { quotes, regions, header } = this.level;
    const whole = this.region.at(element);
    this.level = outer;
    this.header = null;
    if (header) outer.regions.push(header);
    outer.regions.push(whole);
    if (outer !== this.top) this.innerQuoteBytes += writer.length - mark;
    if (!isListed || (outer !== this.top && this.innerQuoteBytes > MAX_INNER_QUOTE_BYTES)) return;
    // An inner quote's header must not be taken for this one's.
    const own = whole.without(regions);
    const post =
      (header && firstText(rules.quotePost, header, context, rules.id)) ??
      firstText(rules.quotePost, own, context, rules.id);
    const author =
      (header && firstText(rules.quoteAuthor, header, context)) ?? firstText(rules.quoteAuthor, own, context);
    const quote = {
      post: post ? detach(post) : null,
      author: author ? detach(rules.scrub(author)) : null,
      text: this.textSince(mark),
    };
    outer.quotes.push(quotes.length > 0 ? { ...quote, quotes } : quote);
  }

  private addLink(element: number, mark: number): void {
    const address = this.tree.attribute(element, HREF)?.trim();
    if (!address) return;
    const href = this.rules.scrub.url(address);
    if (href !== address) {
      // A forum shortens a long address, and what is left of a secret in it cannot be told from the rest.
      const shown = writer.since(mark);
      if (shown === address || SHORTENED.test(shown)) {
        writer.truncate(mark);
        writer.words(href);
      }
    }
    if (!NO_LINK.test(href) && this.links.length < MAX_LISTED) this.links.push({ href, text: this.textSince(mark) });
  }
}
