import { escapeUTF8 } from 'entities/escape';
import { playerAddress } from './content/media.js';

const TAG = /\[(\/?)(\*|[a-z][a-z\d]{0,19})((?:[= ][^[\]\n]{0,2000})?)\]/gi;
const LITERAL = new Set(['code', 'php', 'html', 'nobbc', 'noparse']);
const ON_OWN_LINES = new Set(['list', 'li', 'table', 'tr', 'center', 'left', 'right', 'align', 'indent']);
/** What these hold is an address, which the page shows as a picture or a player. */
const MEDIA = ['img', 'video', 'audio', 'media', 'flash', 'youtube', 'vimeo', 'embed', 'bbvideo'];
/** What these hold is the id or name of an attachment, which only a page can describe. */
const ATTACHED = ['attach', 'attachment'];
/** How much of a quote, from its opening tag on, may name the quoted post. */
const QUOTE_HEAD_CHARS = 400;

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

const plain = (text: string): string => escapeUTF8(text).replaceAll('\n', '<br>');

/**
 * BBCode as HTML with no more than its text, quotes, code and links. Any tag that is closed counts as markup, since
 * forums add their own; one that is not closed is text. A quote's `data-head` holds its start, up to any inner quote.
 */
export function bbcodeToHtml(source: string, dropTags: readonly string[], mediaTags: readonly string[]): string {
  const html: string[] = [];
  let at = 0;
  for (const { name, closes, argument, start, end, partner } of pairTags(source)) {
    if (start < at || (!partner && name !== '*' && name !== 'hr')) continue;
    const apart = name === '*' || name === 'hr' || ON_OWN_LINES.has(name);
    // Forums take a line break beside a tag that makes its own as part of the tag.
    const breaks = apart || name === 'quote' || name === 'code';
    html.push(plain(source.slice(at, breaks && start > at && source[start - 1] === '\n' ? start - 1 : start)));
    const after = (position: number): number => (breaks && source[position] === '\n' ? position + 1 : position);
    at = after(end);
    if (apart) html.push('<hr>');
    else if (name === 'td' || name === 'th') html.push(' ');
    else if (closes) html.push(name === 'quote' ? '</blockquote>' : name === 'url' ? '</a>' : '');
    else if (name === 'quote') {
      const head = source.slice(start, Math.min(partner!.start, start + QUOTE_HEAD_CHARS)).split(/(?!^)\[quote/i)[0]!;
      html.push(`<blockquote data-head="${escapeUTF8(head)}">`);
    } else if (name === 'url') {
      const href =
        argument.slice(1).replace(/^["']|["']$/g, '') || source.slice(end, Math.min(partner!.start, end + 2000));
      html.push(`<a href="${escapeUTF8(href)}">`);
    } else if ((MEDIA.includes(name) || mediaTags.includes(name)) && !dropTags.includes(name)) {
      const address = playerAddress(argument.slice(1) || name, source.slice(end, partner!.start).trim());
      html.push(`<img src="${escapeUTF8(address)}">`);
      at = partner!.end;
    } else if (LITERAL.has(name) || ATTACHED.includes(name) || dropTags.includes(name)) {
      const inner = source.slice(end, partner!.start);
      if (LITERAL.has(name)) html.push(name.startsWith('no') ? plain(inner) : `<pre>${escapeUTF8(inner)}</pre>`);
      at = after(partner!.end);
    }
  }
  return html.join('') + plain(source.slice(at));
}

export { plain as plainToHtml };
