import { escapeUTF8 } from 'entities/escape';
import { playerAddress } from './content/media.js';

const TAG = /\[(\/?)(\*|[a-z][a-z\d]{0,19})((?:[= ][^[\]\n]{0,2000})?)\]/gi;
const CODE_BLOCKS = new Set(['code', 'php', 'html']);
/** Tags inside these are text. */
const LITERAL = new Set([...CODE_BLOCKS, 'icode', 'nobbc', 'noparse', 'plain']);
const ON_OWN_LINES = new Set(['*', 'hr', 'list', 'li', 'table', 'tr', 'center', 'left', 'right', 'align', 'indent']);
const NEVER_CLOSED = new Set(['*', 'hr', 'br']);
const LINKS = new Set(['url', 'iurl', 'ftp', 'email']);
/** What these hold is an address, which the page shows as a picture or a player. */
const MEDIA = ['img', 'video', 'audio', 'media', 'flash', 'youtube', 'vimeo', 'embed', 'bbvideo'];
/** What these hold is the id or name of an attachment, which only a page can describe. */
const ATTACHED = ['attach', 'attachment'];
/** How much of a quote, from its opening tag on, may name the quoted post. */
const QUOTE_HEAD_CHARS = 400;
const MAX_ADDRESS_CHARS = 2000;

/** The tags that a rule file adds, in lower case. */
export interface OwnTags {
  readonly drop: readonly string[];
  readonly media: readonly string[];
}

/** What an author wrote between tags, or the HTML that a tag stands for. */
type Piece = { readonly text: string; readonly inLink: boolean } | { readonly html: string };

interface Tag {
  readonly name: string;
  readonly closes: boolean;
  readonly argument: string;
  readonly start: number;
  readonly end: number;
  partner?: Tag;
}

/** The tags of a text, each opening one tied to the one that closes it. */
function pairTags(source: string): Tag[] {
  const tags: Tag[] = [];
  const open = new Map<string, Tag[]>();
  for (const { 0: whole, 1: slash, 2: written, 3: argument, index } of source.matchAll(TAG)) {
    const name = written!.toLowerCase();
    const tag: Tag = { name, closes: slash === '/', argument: argument!, start: index, end: index + whole.length };
    tags.push(tag);
    if (!open.has(name)) open.set(name, []);
    const waiting = open.get(name)!;
    if (!tag.closes) {
      if (!LITERAL.has(name) || waiting.length === 0) waiting.push(tag);
    } else if ((tag.partner = waiting.pop())) tag.partner.partner = tag;
  }
  return tags;
}

export const plainToHtml = (text: string): string => escapeUTF8(text).replaceAll('\n', '<br>');

/** The value in `[tag=VALUE]` or `[tag="VALUE" other=1]`. */
const valueOf = ({ argument }: Tag): string =>
  /^=\s*(?:"([^"]*)|'([^']*)|(.*))/.exec(argument)?.slice(1).join('').trim() ?? '';

/** The start of what a tag holds. */
const headOf = (source: string, { end, partner }: Tag): string =>
  source.slice(end, Math.min(partner!.start, end + MAX_ADDRESS_CHARS)).trim();

/** Forums complete an address that has no scheme. */
export const completed = (address: string): string => (/^www\./i.test(address) ? `http://${address}` : address);

function openingHtml(source: string, tag: Tag): string {
  const { name, start, partner } = tag;
  if (name === 'details') return `<hr>${escapeUTF8(valueOf(tag))}<hr>`;
  if (name === 'quote') {
    const head = source.slice(start, Math.min(partner!.start, start + QUOTE_HEAD_CHARS)).split(/(?!^)\[quote/i)[0]!;
    return `<blockquote data-head="${escapeUTF8(head)}">`;
  }
  if (!LINKS.has(name)) return '';
  const address = valueOf(tag) || headOf(source, tag);
  return `<a href="${escapeUTF8(name === 'email' ? `mailto:${address}` : completed(address))}">`;
}

/** The HTML of a tag that stands for one thing with all that it holds; undefined for any other tag. */
function wholeHtml(source: string, tag: Tag, own: OwnTags): string | undefined {
  const { name, end, partner } = tag;
  if (own.drop.includes(name) || ATTACHED.includes(name)) return '';
  if (MEDIA.includes(name) || own.media.includes(name)) {
    const value = valueOf(tag);
    const address = value.includes('//') ? value : playerAddress(value || name, headOf(source, tag));
    return `<img src="${escapeUTF8(address)}">`;
  }
  if (!LITERAL.has(name)) return undefined;
  const inner = source.slice(end, partner!.start);
  return CODE_BLOCKS.has(name) ? `<pre data-code>${escapeUTF8(inner)}</pre>` : plainToHtml(inner);
}

/**
 * Cuts BBCode into text and the HTML of its quotes, code, links and media. Any tag that is closed counts as markup, since
 * forums add their own; one that is not closed is text. A quote's `data-head` holds its start, up to any inner quote.
 * `searched` is the source with any parts blanked out in which tags do not count.
 */
export function splitBbcode(source: string, own: OwnTags, searched = source): Piece[] {
  const pieces: Piece[] = [];
  let at = 0;
  let inLink = false;
  for (const tag of pairTags(searched)) {
    const { name, closes, start, end, partner } = tag;
    if (start < at || (!partner && !NEVER_CLOSED.has(name))) continue;
    const isApart = ON_OWN_LINES.has(name);
    // Forums take a line break beside a tag that makes its own as part of the tag.
    const breaks = isApart || name === 'quote' || name === 'details' || CODE_BLOCKS.has(name);
    pieces.push({
      text: source.slice(at, breaks && start > at && source[start - 1] === '\n' ? start - 1 : start),
      inLink,
    });
    const whole = closes || !partner ? undefined : wholeHtml(source, tag, own);
    at = whole === undefined ? end : partner!.end;
    if (breaks && source[at] === '\n') at++;

    let html: string;
    if (whole !== undefined) html = whole;
    else if (isApart || (closes && name === 'details')) html = '<hr>';
    else if (name === 'br') html = '<br>';
    else if (name === 'td' || name === 'th') html = ' ';
    else if (closes) html = name === 'quote' ? '</blockquote>' : LINKS.has(name) ? '</a>' : '';
    else html = openingHtml(source, tag);
    if (whole === undefined && LINKS.has(name)) inLink = !closes;
    pieces.push({ html });
  }
  return [...pieces, { text: source.slice(at), inLink: false }];
}
