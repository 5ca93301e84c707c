import type { Response } from './messages.js';

export function escape(text: string): string {
  return text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;').replaceAll('"', '&quot;');
}

const BOLD = /\[b\](.*?)\[\/b\]/gs;
const CODE = /\[code\](.*?)\[\/code\]/gs;
const LINK = /\[url=(.*?)\](.*?)\[\/url\]/gs;

/** Replacement patterns: `$1` is the text, but a link has its address in `$1` and its text in `$2`. */
export interface Tags {
  readonly bold: string;
  readonly code: string;
  readonly link: string;
}

export const retag = (text: string, { bold, code, link }: Tags): string =>
  text.replace(BOLD, bold).replace(CODE, code).replace(LINK, link);

/** What a reader sees of a post's text. */
export const plain = (text: string): string => retag(text, { bold: '$1', code: '\n$1\n', link: '$2' });

export const markdown = (text: string): string =>
  retag(text, { bold: '**$1**', code: '\n```\n$1\n```\n', link: '[$2]($1)' });

export function html(text: string, code = '<pre><code>$1</code></pre>'): string {
  const tags = { bold: '<strong>$1</strong>', code, link: '<a href="$1" class="postlink">$2</a>' };
  return retag(escape(text), tags).replaceAll('\n', '<br>\n');
}

export const each = <T>(items: readonly T[], render: (item: T, index: number) => string): string =>
  items.map(render).join('\n');

export const htmlResponse = (body: string, status = 200): Response => ({
  status,
  headers: { 'Content-Type': 'text/html; charset=UTF-8' },
  body,
});

export const redirect = (location: string, status = 302): Response => ({ status, headers: { Location: location } });
