// Turns the markup that an author submitted into HTML that reads as the forum's page will.
import { createRequire } from 'node:module';
import { escapeUTF8 } from 'entities/escape';
import type * as Library from 'marked';
import { listOf, type ContentRule, type Rules, type SourceRule, type PickList } from '../rules/format.js';
import { allItems, compileValue, textOf } from '../rules/pick.js';
import { completed, plainToHtml, splitBbcode, type OwnTags } from './bbcode.js';
import { compileContent, type ReadContent } from './content.js';
import type { Scrub } from './secrets.js';

/** An address that a forum makes a link of. A sentence's last mark is no part of it. */
const BARE_URL =
  /(?<![\w@/.=])((?:(?:https?|ftp):\/\/|www\.)(?:[^\s<>"()\u2000-\uffff]|\([^\s<>"()]{0,200}\)){1,2000}(?<![.,;:!?']))/i;

const withLinks = (text: string, toHtml: (text: string) => string, escape: (url: string) => string): string =>
  text
    .split(BARE_URL)
    .map((part, at) => (at % 2 === 0 ? toHtml(part) : `<a href="${escape(completed(part))}">${escape(part)}</a>`))
    .join('');

const textToHtml = (text: string): string => withLinks(text, plainToHtml, escapeUTF8);

function bbcodeToHtml(source: string, own: OwnTags): string {
  return splitBbcode(source, own)
    .map((piece) => ('html' in piece ? piece.html : piece.inLink ? plainToHtml(piece.text) : textToHtml(piece.text)))
    .join('');
}

/** The Markdown parser's time grows with the square of the marks in a text, and its stack with their nesting. */
const MARKS = /[*_~[`(]|[>+.)-](?=[ \t]*(?:[>+*-]|\d+[.)]))/;
const MAX_MARKS = 600;
const MAX_MARKDOWN_CHARS = 100_000;
const MARKDOWN_CODE = /(`{3,}|~{3,})[^]*?(?:\1|(?![^]))|`[^`\n]+`|^(?: {4}|\t).*/gm;
/** Holds the place of a BBCode tag while the Markdown around it is parsed. */
const PLACEHOLDER = /<bbcode-(\d+)>/g;

const isBlockEdge = (html: string): boolean => /^<\/?(?:blockquote|hr|pre)/.test(html);

let markdown: Library.Marked | undefined;

/** Forums that take Markdown also take BBCode for what it lacks, such as a quote that names its post. */
function markdownToHtml(source: string, own: OwnTags): string {
  // Such a text keeps its marks until a page shows it.
  if (source.length > MAX_MARKDOWN_CHARS || source.split(MARKS, MAX_MARKS + 1).length > MAX_MARKS)
    return textToHtml(source);
  // Loaded late, since few forums need it. Forums show HTML that an author types as text.
  markdown ??= new (createRequire(import.meta.url)('marked') as typeof Library).Marked({
    breaks: true,
    tokenizer: { html: () => undefined },
    renderer: { html: ({ text }) => (text.startsWith('<bbcode-') ? text : plainToHtml(text)) },
  });
  const pieces = splitBbcode(
    source,
    own,
    source.replace(MARKDOWN_CODE, (code) => ' '.repeat(code.length)),
  );
  const marked = pieces.map((piece, at) => {
    if ('html' in piece || piece.inLink)
      return `<bbcode-${at}>` + ('html' in piece && isBlockEdge(piece.html) ? '\n\n' : '');
    // `>!` starts a spoiler, and no quote.
    return piece.text.replace(/^>! ?/gm, '').replaceAll('<bbcode-', '&lt;bbcode-');
  });
  return markdown.parse(marked.join(''), { async: false }).replace(PLACEHOLDER, (_, at: string) => {
    const piece = pieces[Number(at)];
    return !piece ? '' : 'html' in piece ? piece.html : plainToHtml(piece.text);
  });
}

/** A whole link or code block, or any other tag. */
const HTML_MARKUP = /(<a\b[^]*?(?:<\/a>|$)|<pre\b[^]*?(?:<\/pre>|$)|<code\b[^]*?(?:<\/code>|$)|<[^<>]*>)/i;

/** A plain field that allows some HTML has its line breaks as they were typed. A rich editor's has them as tags. */
function typedHtml(source: string): string {
  const isRich = /<(?:p|br|div)\b/i.test(source);
  const toHtml = (text: string): string => (isRich ? text : text.replaceAll('\n', '<br>'));
  return source
    .split(HTML_MARKUP)
    .map((part, at) => (at % 2 === 1 ? part : withLinks(part, toHtml, (url) => url)))
    .join('');
}

const CONVERTERS: Record<NonNullable<SourceRule['markup']>, (source: string, own: OwnTags) => string> = {
  bbcode: bbcodeToHtml,
  markdown: markdownToHtml,
  html: typedHtml,
  plain: textToHtml,
};

/** Markdown and HTML come out much like the page, so the page's rules apply beside those for BBCode's tags. */
function contentRuleOf({ content = {}, source = {} }: Rules): ContentRule {
  const page = (source.markup ?? 'bbcode') === 'bbcode' ? {} : content;
  const inHead = (value: PickList | undefined): PickList => (value ? [{ attr: 'data-head', inside: value }] : []);
  return {
    ...page,
    quote: ['blockquote[data-head]', ...listOf(page.quote ?? 'blockquote')],
    code: ['pre[data-code]', ...listOf(page.code ?? 'pre')],
    quotePost: [...listOf(inHead(source.quotePost)), ...listOf(page.quotePost)],
    quoteAuthor: [...listOf(inHead(source.quoteAuthor)), ...listOf(page.quoteAuthor)],
  };
}

/** Gives the function that turns submitted text into what a page will show, as nearly as can be told. */
export function compileSource(rules: Rules, scrub: Scrub, id: RegExp): ReadContent {
  const { markup = 'bbcode', dropTags, mediaTags, remove } = rules.source ?? {};
  const lowerCase = (names: SourceRule['dropTags']): string[] => listOf(names).map((name) => name.toLowerCase());
  const own = { drop: lowerCase(dropTags), media: lowerCase(mediaTags) };
  const read = compileContent(contentRuleOf(rules), scrub, id);
  const removed = listOf(remove).map((source) => new RegExp(source, 'g'));
  const words = compileValue(rules.source?.words);
  return (submitted, context) => {
    const source = textOf(submitted);
    const pieces = allItems(words, source, context, Infinity).map(textOf);
    if (pieces.length > 0) return read(textToHtml(pieces.join('')), context);
    const kept = removed.reduce((rest, pattern) => rest.replace(pattern, ''), source.replace(/\r\n?/g, '\n'));
    return read(CONVERTERS[markup](kept, own), context);
  };
}
