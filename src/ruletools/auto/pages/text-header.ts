// Posts whose name and date are labelled lines at the top of their text, as in an e-mail.
import { escapeRegExp } from '../../../core/wildcard.js';
import { best } from '../../learn/lists.js';
import { looksLikeDate } from './hints.js';
import { cssOf, spanOf, type Chain, type PageElement, type PageTree } from './page-tree.js';
import type { AuthorPlace, PostSpan } from './post-fields.js';

const MAX_LINES = 5;
const LABELLED_LINE = /^(\p{L}[\p{L} .-]{0,24}?) ?[:：] ?(.{0,100})$/u;
/** HTML up to and with a line break. */
const FIRST_LINE = '^(?:[^<]|<[^bB]|<[bB][^rR])*<[bB][rR][^>]*>';
/** As sure as a link to a profile, and no surer. */
const SCORE = 3;

/** The labels and values of the lines that open a text. */
function headerOf(tree: PageTree, body: PageElement): { label: string; value: string }[] {
  const texts = tree.textsIn(body);
  const lines = [];
  let from = 0;
  for (const { textBefore } of tree.named('br', spanOf(body)).slice(0, MAX_LINES)) {
    const to = textBefore - body.textBefore;
    const [, label, value = ''] = LABELLED_LINE.exec(texts.slice(from, to).join(' ')) ?? [];
    if (label === undefined) break;
    lines.push({ label, value });
    from = to;
  }
  return lines;
}

/** Lines that every post starts with are the template's. One of them must be a date. */
export function findTextHeader(tree: PageTree, posts: readonly PostSpan[], text: Chain): AuthorPlace | undefined {
  if (posts.length < 2) return undefined;
  const headers = posts.map(({ body }) => headerOf(tree, body));
  const labels = headers[0]!.map(({ label }) => label);
  const odd = labels.findIndex((label, at) => headers.some((header) => header[at]?.label !== label));
  const lines = labels.slice(0, odd < 0 ? undefined : odd).map((label, at) => {
    const values = headers.map((header) => header[at]!.value);
    return { label, at, values, isDate: values.every(looksLikeDate) };
  });
  const isSubject = (values: string[]): boolean => values.every((value) => tree.title.includes(value.slice(-12)));
  const name = best(
    lines.filter(({ isDate, values }) => !isDate && !isSubject(values) && /\p{L}/u.test(values.join(''))),
    ({ at }) => -at,
  );
  if (!name || !lines.some(({ isDate }) => isDate)) return undefined;
  const next = lines[name.at + 1];
  // Text has no line breaks, so only the next label ends a name.
  if (!next) return undefined;
  const pick = {
    css: cssOf(text),
    match: `${escapeRegExp(name.label)} ?[:：] ?(.{1,80})`,
    inside: { match: `^(.+?) ${escapeRegExp(next.label)}` },
  };
  const header = lines.map(() => FIRST_LINE);
  return { chains: [], picks: [pick], score: SCORE, header };
}
