// A page as a flat list of elements, indexed by the simple selectors that each answers to.
import { HTMLElement } from 'node-html-parser';
import { parseHtml } from '../../../markup/dom.js';
import { Region } from '../../../markup/region.js';
import { allItems, compileValue, firstText, textOf } from '../../../rules/pick.js';
import { FURNITURE, BODY, looksLikeDate, SIGNATURE, SURE_BODY } from './hints.js';

/** A whole page is larger than the one post that the usual limits are for. */
const PAGE_LIMITS = { maxDomDepth: 600, maxDomElements: 60_000 };

export const LINKED_DATA = 'script[type="application/ld+json"]';
const MAX_SCRIPTS = 20;
const [linkedData, title] = [compileValue(LINKED_DATA), compileValue('title')];

const UNSEEN = new Set(['script', 'style', 'svg', 'select', 'textarea', 'template', 'title', 'iframe']);
const VERBATIM = new Set(['blockquote', 'pre', 'code']);
const INLINE = /^(?:p|b|i|u|s|em|strong|font|span|li|ul|ol|a)$/;
const SAFE_NAME = /^[a-z_][\w-]{0,60}$/i;
const SAFE_VALUE = /^[\w :;#%./-]{1,80}$/;
const NAMING_ATTRIBUTES = ['itemprop', 'component', 'data-role', 'data-testid', 'property', 'rel', 'slot'];
/** All that tells the cells of an old table layout apart. */
const LAYOUT_ATTRIBUTES = ['style', 'width', 'valign', 'colspan', 'bgcolor', 'size'];

const SHORT_TEXT_CHARS = 100;
const MAX_FURNITURE_CHARS = 250;
/** Even a button of one word counts this much against the element that holds it. */
const FURNITURE_COST = 15;

export interface PageElement {
  readonly tag: string;
  readonly attributes: Readonly<Record<string, string>>;
  readonly parent: PageElement | undefined;
  /** Its place in the page. Its descendants have the places up to `end`. */
  readonly index: number;
  end: number;
  /** How many pieces of text the page has before it. */
  readonly textBefore: number;
  /** Its simple selectors, the sturdiest first and its bare tag last. */
  readonly names: readonly string[];
  /** Its id, classes and the like in lower case, for hints. */
  readonly words: string;
  /** Its text if that is short, and else null. */
  text: string | null;
  /** The part of that text which is in no inner element. */
  bareText: string;
  length: number;
  /** The characters that someone wrote for this place, less a penalty for what a template prints everywhere. */
  prose: number;
  /** The same without the penalty, and without inner elements that are named as a post's text. */
  written: number;
  isDate: boolean;
}

/** The places from `from` up to `to`, inside or after `element`. */
export interface PageSpan {
  readonly element: PageElement;
  readonly from: number;
  readonly to: number;
}

/** Simple selectors, each for a descendant of the one before. With none, it is the element that the search starts at. */
export type Chain = readonly string[];

export const cssOf = (chain: Chain): string => chain.join(' ') || ':scope';
export const spanOf = (element: PageElement): PageSpan => ({ element, from: element.index + 1, to: element.end });
export const contains = (outer: PageElement, inner: PageElement): boolean =>
  inner.index >= outer.index && inner.index < outer.end;

/** Nearest first. */
export function ancestorsOf({ parent }: PageElement, most = Infinity): PageElement[] {
  const found: PageElement[] = [];
  for (let up = parent; up && found.length < most; up = up.parent) found.push(up);
  return found;
}

/** `post_` of `post_57`, and of `post_` with a hash. */
export const prefixOf = (id: string): string | undefined =>
  /^([a-z][a-z_:-]{0,39}[_:-])(?:(?=[a-f]*\d)[\da-f-]{8,}|[a-z]\d_[a-z\d]{5,})$/i.exec(id)?.[1] ??
  /^([a-z_][a-z_:.-]{0,40})\d/i.exec(id)?.[1];

function namesOf(tag: string, attributes: PageElement['attributes']): string[] {
  const { id = '', class: classes = '', name = '', itemtype = '' } = attributes;
  const names: string[] = [];
  const prefix = prefixOf(id);
  if (prefix) names.push(`[id^="${prefix}"]`);
  else if (SAFE_NAME.test(id)) names.push(`#${id}`);
  if (tag === 'a' && prefixOf(name)) names.push(`[name^="${prefixOf(name)}"]`);
  for (const key of NAMING_ATTRIBUTES)
    if (SAFE_VALUE.test(attributes[key] ?? '')) names.push(`[${key}="${attributes[key]}"]`);
  for (const one of new Set(classes.split(/\s+/)))
    if (SAFE_NAME.test(one) && !/\d{3}$|(?:item|post|position|depth|level)-+\d+$/.test(one)) names.push(`.${one}`);
  const type = /\/(\w+)$/.exec(itemtype)?.[1];
  if (type) names.push(`[itemtype$="/${type}"]`);
  for (const key in attributes) if (/^data-[a-z_-]*id$/.test(key)) names.push(`[${key}]`);
  if (names.length === 0 && /^\d+$/.test(id + (tag === 'a' ? name : ''))) names.push(id ? '[id]' : '[name]');
  if (names.length === 0)
    for (const key of LAYOUT_ATTRIBUTES)
      if (SAFE_VALUE.test(attributes[key] ?? '')) names.push(`[${key}="${attributes[key]}"]`);
  return [...names.map((one) => tag + one), tag];
}

interface TextRun {
  readonly parent: PageElement;
  readonly text: string;
  /** Equal for a text that a template prints in each post. */
  readonly key: string;
  readonly isLinked: boolean;
  readonly isVerbatim: boolean;
}

export class PageTree {
  readonly elements: PageElement[] = [];
  /** The elements of each simple selector, in order. */
  readonly byName = new Map<string, PageElement[]>();
  /** The texts of its `application/ld+json` scripts. */
  readonly linkedData: readonly string[];
  readonly title: string;
  private readonly runs: TextRun[] = [];

  /** Throws `MarkupLimitError` for a page past the limits. */
  constructor(html: string) {
    this.add(parseHtml(html, PAGE_LIMITS), undefined, '', false, false);
    const page = Region.of(html);
    this.linkedData = allItems(linkedData, page, { limits: PAGE_LIMITS }, MAX_SCRIPTS).map(textOf);
    this.title = firstText(title, page, { limits: PAGE_LIMITS }) ?? '';
    this.completeIndex();
    this.indexAnchoredRows();
    this.weigh();
  }

  /** An attribute selector also fits elements that did not suggest it: `[id^="p"]` fits `page` beside `p57`. */
  private completeIndex(): void {
    for (const name of this.byName.keys()) {
      const [, tag, key, test, wanted = ''] = /^([^[]+)\[([\w-]+)(?:(\^?=)"(.*)")?\]$/.exec(name) ?? [];
      if (key === undefined) continue;
      const fits = ({ attributes: { [key]: value } }: PageElement): boolean =>
        value !== undefined && (test === '=' ? value === wanted : value.startsWith(wanted));
      this.byName.set(name, this.byName.get(tag!)!.filter(fits));
    }
  }

  /** In an old table, all that marks a post's first row may be an anchor in one of its cells. */
  private indexAnchoredRows(): void {
    const anchors = (this.byName.get('a') ?? []).filter(
      ({ attributes, parent }) => 'name' in attributes && parent?.tag === 'td',
    );
    const rows = new Set(anchors.map(({ parent }) => parent!.parent!).filter(({ tag }) => tag === 'tr'));
    if (rows.size > 1)
      this.byName.set(
        'tr:has(> td > a[name])',
        [...rows].sort((a, b) => a.index - b.index),
      );
  }

  private add(
    node: HTMLElement,
    parent: PageElement | undefined,
    path: string,
    isLinked: boolean,
    isVerbatim: boolean,
  ): PageElement {
    const tag = /^[a-z][a-z\d-]*$/.test(node.rawTagName ?? '') ? node.rawTagName : '*';
    const attributes = node.rawAttrs ? node.attrs : {};
    const names = namesOf(tag, attributes);
    const { id = '', class: classes = '', itemprop = '', component = '' } = attributes;
    const words = `${id} ${classes} ${itemprop} ${component} ${attributes['data-role'] ?? ''} ${attributes['data-testid'] ?? ''}`;
    const element: PageElement = {
      tag,
      attributes,
      parent,
      index: this.elements.length,
      end: 0,
      textBefore: this.runs.length,
      names,
      words: words.trim().toLowerCase(),
      text: '',
      bareText: '',
      length: 0,
      prose: 0,
      written: 0,
      isDate: tag === 'time' || 'datetime' in attributes || /^date(?:published|created)/i.test(itemprop),
    };
    this.elements.push(element);
    for (const name of names) {
      const known = this.byName.get(name);
      if (known) known.push(element);
      else this.byName.set(name, [element]);
    }
    const place = `${path.slice(-40)} ${tag}`;
    const linked = isLinked || tag === 'button' || (tag === 'a' && 'href' in attributes);
    const verbatim = isVerbatim || VERBATIM.has(tag);
    let whole: string | null = '';
    for (const child of UNSEEN.has(tag) ? [] : node.childNodes) {
      let piece: string | null;
      if (child instanceof HTMLElement) {
        const inner = this.add(child, element, place, linked, verbatim);
        element.length += inner.length;
        piece = inner.tag === 'br' ? ' ' : inner.text;
      } else {
        piece = child.text.replace(/\s+/g, ' ');
        const text = piece.trim();
        element.length += text.length;
        if (element.length <= SHORT_TEXT_CHARS) element.bareText += piece;
        const key = place + text.slice(0, SHORT_TEXT_CHARS).replace(/\d+/g, '0');
        if (text) this.runs.push({ parent: element, text, key, isLinked: linked, isVerbatim: verbatim });
      }
      whole = whole === null || piece === null || element.length > SHORT_TEXT_CHARS ? null : whole + piece;
    }
    element.text = whole?.replace(/ {2,}/g, ' ') ?? null;
    element.end = this.elements.length;
    return element;
  }

  private weigh(): void {
    const counts = new Map<string, number>();
    for (const { key } of this.runs) counts.set(key, (counts.get(key) ?? 0) + 1);
    for (const { parent, text, key, isLinked, isVerbatim } of this.runs) {
      const isDate = text.length < 60 && looksLikeDate(text);
      parent.isDate ||= isDate;
      const isRepeated = counts.get(key)! > 1 && /[\p{L}\d]/u.test(text);
      // Authors repeat themselves too, but in plain paragraphs.
      const isPlain = parent.names.length === 1 && INLINE.test(parent.tag) && !isLinked;
      if (isVerbatim) parent.prose += Math.min(text.length, 200) / 4;
      else if (isRepeated || isDate) parent.prose -= isPlain ? 2 : FURNITURE_COST;
      else parent.prose += isLinked ? Math.min(text.length, 40) / 20 : text.length;
    }
    for (const element of this.elements) element.written = Math.max(element.prose, 0);
    const holdsBody = new Set<PageElement>();
    for (const element of this.elements.toReversed()) {
      const { words, length, parent, tag } = element;
      const isNamed = FURNITURE.test(words) || /^(?:header|footer|nav|aside|form|h[12])$/.test(tag);
      const isSignature = length > 0 && SIGNATURE.test(words);
      const isFurniture =
        isSignature || (length > 0 && !holdsBody.has(element) && isNamed && length < MAX_FURNITURE_CHARS);
      if (isFurniture) element.prose = isSignature ? -4 : Math.min(element.prose, -2);
      else if (parent && (holdsBody.has(element) || (element.prose > 0 && BODY.test(words)))) holdsBody.add(parent);
      if (isFurniture) element.written = 0;
      if (!parent) continue;
      parent.prose += element.prose;
      if (!SURE_BODY.test(words)) parent.written += element.written;
    }
  }

  /** The elements of a simple selector in a span. */
  named(name: string, { from, to }: Pick<PageSpan, 'from' | 'to'>): PageElement[] {
    const all = this.byName.get(name) ?? [];
    let [low, high] = [0, all.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (all[middle]!.index < from) low = middle + 1;
      else high = middle;
    }
    while (high < all.length && all[high]!.index < to) high++;
    return all.slice(low, high);
  }

  /** What a pick with this selector finds first in a span. */
  first([name, ...rest]: Chain, span: PageSpan, fits?: (element: PageElement) => boolean): PageElement | undefined {
    if (name === undefined) return !fits || fits(span.element) ? span.element : undefined;
    for (const element of this.named(name, span)) {
      const found = this.first(rest, spanOf(element), fits);
      if (found) return found;
    }
    return undefined;
  }

  /** The pieces of text in an element, in order. */
  textsIn({ textBefore, end }: PageElement): string[] {
    return this.runs.slice(textBefore, this.elements[end]?.textBefore).map(({ text }) => text);
  }

  within({ from, to }: PageSpan): PageElement[] {
    return this.elements.slice(from, to);
  }

  get whole(): PageSpan {
    return spanOf(this.elements[0]!);
  }
}

const NAMES_EACH = 4;

/** Selectors that may find an element inside a span, the sturdiest first. */
export function chainsTo(element: PageElement, { from }: Pick<PageSpan, 'from'>, ancestors = 2): Chain[] {
  const own = element.names.slice(0, -1).slice(0, NAMES_EACH);
  const above = ancestorsOf(element, 5).filter(
    ({ index, names, tag }) => index >= from && (names.length > 1 || /^(?:h\d|dt|b|strong)$/.test(tag)),
  );
  const outer = above
    .slice(0, ancestors)
    .flatMap(({ names }) => names.slice(0, Math.max(1, names.length - 1)).slice(0, NAMES_EACH));
  return [
    ...own.map((name) => [name]),
    ...[...own.slice(0, 2), element.tag].flatMap((name) => outer.map((one) => [one, name])),
    [element.tag],
  ];
}
