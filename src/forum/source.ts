import { createRequire } from 'node:module';
import type * as Library from 'marked';
import { assertNever } from '../core/errors.js';
import { listOf, type Rules, type Value } from '../rules/format.js';
import { allItems, compileValue, textOf } from '../rules/pick.js';
import { bbcodeToHtml, plainToHtml } from './bbcode.js';
import { compileContent, type ReadContent } from './content.js';
import type { Scrub } from './secrets.js';

let markdown: Library.Marked | undefined;

/** The parser's time grows with the square of the marks in a text, and its stack with their nesting. */
const MARKS = /[*_~[`]|[>+.)-](?=[ \t]*(?:[>+*-]|\d+[.)]))/;
const MAX_MARKS = 600;

function markdownToHtml(source: string): string {
  // Such a text keeps its marks until a page shows it.
  if (source.split(MARKS, MAX_MARKS + 1).length > MAX_MARKS) return plainToHtml(source);
  // Loaded late: few forums need it. Forums show HTML that an author types as text.
  markdown ??= new (createRequire(import.meta.url)('marked') as typeof Library).Marked({
    breaks: true,
    renderer: { html: ({ text }) => plainToHtml(text) },
  });
  return markdown.parse(source, { async: false });
}

/** Gives the function that turns submitted text into what a page will show, as nearly as can be told. */
export function compileSource(rules: Rules, scrub: Scrub, id: RegExp): ReadContent {
  const { markup = 'bbcode', dropTags, mediaTags, remove, quotePost, quoteAuthor } = rules.source ?? {};
  const inHead = (value: Value | undefined): Value | undefined => value && { attr: 'data-head', inside: value };
  const bbcode = { quotePost: inHead(quotePost), quoteAuthor: inHead(quoteAuthor) };
  const read = compileContent(markup === 'bbcode' ? bbcode : (rules.content ?? {}), scrub, id);
  const removed = listOf(remove).map((source) => new RegExp(source, 'g'));
  const toHtml = (source: string): string => {
    switch (markup) {
      case 'bbcode':
        return bbcodeToHtml(source, listOf(dropTags), listOf(mediaTags));
      case 'markdown':
        return markdownToHtml(source);
      case 'plain':
        return plainToHtml(source);
      case 'html':
        return source;
      default:
        return assertNever(markup);
    }
  };
  const words = compileValue(rules.source?.words);
  return (submitted, context) => {
    const source = textOf(submitted);
    const pieces = allItems(words, source, context, Infinity).map(textOf);
    if (pieces.length > 0) return read(plainToHtml(pieces.join('')), context);
    const kept = removed.reduce((rest, pattern) => rest.replace(pattern, ''), source.replace(/\r\n?/g, '\n'));
    return read(toHtml(kept), context);
  };
}
