/** Looks for a watch's keywords in what a post's author wrote, linked, embedded and attached. */
import { unescape } from 'node:querystring';
import { domainToUnicode } from 'node:url';
import { eachRun, fold } from '../../core/words.js';
import type { Reads } from '../../archive/read/reads.js';
import type { Content } from '../../forum/observation.js';
import type { WatchField } from '../results.js';
import { ownText } from './text.js';

export interface KeywordMatch {
  /** As the operator wrote it. */
  readonly keyword: string;
  readonly field: WatchField;
}

/** One thing that is searched, as it stands and as keywords are looked for in it. */
export interface Passage {
  readonly field: WatchField;
  readonly text: string;
  readonly searchable: string;
}

const MAX_QUOTED_POSTS = 20;

const searchable = (text: string): string => fold(text).replace(/\s+/g, ' ');

/** An address as people write it, so that neither `%2E` nor Punycode hides a domain. */
const readable = (href: string): string =>
  unescape(href).replace(/\bxn--[a-z\d-]+/gi, (label) => domainToUnicode(label) || label);

function isSpacedLetter(char: string): boolean {
  let isSpaced = false;
  eachRun(char, (_start, _end, unspaced) => (isSpaced = !unspaced));
  return isSpaced;
}

/** A keyword matches whole words, except in scripts without spaces, or at an end that has a `*`. */
function contains(text: string, keyword: string): boolean {
  const isPrefix = keyword.endsWith('*');
  const wanted = isPrefix ? keyword.slice(0, -1) : keyword;
  const joins = (edge: string, at: number): boolean => isSpacedLetter(edge) && isSpacedLetter(text.charAt(at));
  for (let at = wanted ? text.indexOf(wanted) : -1; at >= 0; at = text.indexOf(wanted, at + 1)) {
    if (!joins(wanted.charAt(0), at - 1) && (isPrefix || !joins(wanted.slice(-1), at + wanted.length))) return true;
  }
  return false;
}

/** Whether a link or picture of a post came with one of its quotes. */
function quotedTest(
  reads: Reads,
  site: string,
  content: Content,
  own: string,
): (href: string, text?: string) => boolean {
  const hrefs = new Set<string>();
  const unknown: string[] = [];
  for (const quote of content.quotes.slice(0, MAX_QUOTED_POSTS)) {
    const quoted = quote.post === null ? undefined : reads.postById(site, quote.post);
    if (!quoted) unknown.push(quote.text);
    // Only the quoted post can tell a link that it had from one that was slipped into the quote.
    for (const { content: said } of quoted ? reads.versions(quoted, Math.max(0, quoted.versions - 3)) : [])
      for (const { href } of [...said.links, ...(said.media ?? [])]) hrefs.add(href);
  }
  return (href, text) =>
    hrefs.has(href) || (!!text && !own.includes(text) && unknown.some((quote) => quote.includes(text)));
}

function passages(
  content: Content,
  title: string | null,
  own: string,
  isQuoted: ReturnType<typeof quotedTest>,
): Passage[] {
  const found: [WatchField, string][] = [
    ['text', own],
    ['title', title ?? ''],
  ];
  for (const { href, text } of content.links) if (!isQuoted(href, text)) found.push(['link', href]);
  for (const { href } of content.media ?? []) if (!isQuoted(href)) found.push(['media', href]);
  for (const { name } of content.attachments) found.push(['attachment', name]);
  return found.map(([field, text]) => ({
    field,
    text,
    searchable: searchable(field === 'link' || field === 'media' ? readable(text) : text),
  }));
}

/** `title` is the thread's, for its opening post. */
export function passagesOf(reads: Reads, site: string, content: Content, title: string | null): Passage[] {
  const own = ownText(content);
  const hasAddresses = content.links.length > 0 || content.media !== undefined;
  return passages(content, title, own, hasAddresses ? quotedTest(reads, site, content, own) : () => false);
}

/** The text, title or address in which a match was found. */
export function matchedText(
  { keyword, field }: KeywordMatch,
  content: Content,
  title: string | null,
): string | undefined {
  const wanted = searchable(keyword);
  const all = passages(content, title, ownText(content), () => false);
  return all.find((passage) => passage.field === field && contains(passage.searchable, wanted))?.text;
}

export class Keywords {
  private readonly searchable: string[];

  constructor(private readonly given: readonly string[]) {
    this.searchable = given.map(searchable);
  }

  /** The first passage that holds one, and the first that it holds. */
  find(all: readonly Passage[]): KeywordMatch | undefined {
    for (const { field, searchable: text } of all) {
      const at = this.searchable.findIndex((keyword) => contains(text, keyword));
      if (at >= 0) return { keyword: this.given[at]!, field };
    }
    return undefined;
  }
}
