import { HTMLElement } from 'node-html-parser';
import { Json } from '../../markup/json-path.js';
import { escapeRegExp } from '../../rules/url-shape.js';
import { wordsSent, type PageHistory, type ConfirmedWrite } from './history.js';
import { pageTree } from './layout.js';
import { distinct, groupBy } from './lists.js';
import type { ThreadPage } from './pages.js';
import { select } from './tree.js';
import type { Vocabulary } from './vocabulary.js';
import { contains, share, wordsIn, wordsOf, type Words } from './words.js';

const BREAK = '<br ?/?>';
/** The end of the text, or the buttons that some themes put there. */
const END = '(?=<div|$)';
/** A line such as `-- ` or `______`. */
const RULE = /^([-_=~*—])\1+$/;
/** Few, since an author may draw such a line too. */
const SIGNATURE_LINES = 4;
const NOTICE_WORDS = 4;

/** The lines of bare text that follow a break, after the last of what the author sent. */
function addedLines({ shown, recorded, submission }: ConfirmedWrite): string[] {
  const nodes = shown.content!.childNodes;
  const before = (at: number): string[] => nodes.slice(0, at).flatMap(wordsIn);
  const end = submission.own.at(-1);
  const last = nodes.findIndex((_, at) => before(at + 1).includes(end!) && contains(before(at + 1), submission.own));
  if (last < 0) return [];
  return nodes.flatMap((node, at) => {
    const previous = nodes[at - 1];
    if (at <= last || node instanceof HTMLElement || previous?.rawTagName !== 'br') return [];
    const line = node.rawText.trim();
    const isTyped = submission.field.value.includes(line) || share(wordsIn(node), wordsSent(recorded)) > 0.6;
    return isTyped ? [] : [line];
  });
}

/** A rule that nobody typed, with more text below it, in several posts. */
function signatures(writes: readonly ConfirmedWrite[]): string[] {
  const rules = distinct(writes, ({ post }) => post).flatMap((write) =>
    addedLines(write)
      .slice(0, -1)
      .filter((line) => RULE.test(line))
      .slice(0, 1),
  );
  return [...groupBy(rules, String)]
    .filter(([, { length }]) => length > 1)
    .map(([rule]) => `${BREAK}\\s*${escapeRegExp(rule)}\\s*(?:${BREAK}[^<]*){1,${SIGNATURE_LINES}}${END}`);
}

/** The words outside a page's post texts, where a name in a notice also stands as an author's or the reader's. */
function wordsAround({ recorded, posts }: ThreadPage): { linked: Words; all: Words } {
  const root = pageTree(recorded);
  const inTexts = groupBy(
    posts.flatMap(({ words }) => words),
    String,
  );
  const isOutside = ([word, { length }]: [string, string[]]): boolean => length > (inTexts.get(word)?.length ?? 0);
  return {
    linked: select(root, 'a')
      .map(wordsIn)
      .filter(({ length }) => length === 1)
      .flat(),
    all: [...groupBy(wordsIn(root), String)].filter(isOutside).map(([word]) => word),
  };
}

/**
 * A last line that an edit brought: with a time of day in it or, in several posts, with any number. The pattern holds
 * only the words that all such lines start with, up to the first that may be a name.
 */
function editNotices(writes: readonly ConfirmedWrite[], history: PageHistory, vocabulary: Vocabulary): string[] {
  const unnumbered = (text: string): string => text.replace(/\d+/g, '0');
  const notices = writes.flatMap((write) => {
    const isEditedPage = write.does === 'edit' && !(write.shown.page.item instanceof Json);
    const line = isEditedPage ? (addedLines(write).at(-1) ?? '') : '';
    const [earliest] = history.posts.get(write.post!)!;
    const isGained = earliest!.page.at < write.recorded.at && !contains(earliest!.words, wordsOf(line));
    return isGained && /\d/.test(line) ? [{ write, pieces: unnumbered(line).split(/(?<=\s)/) }] : [];
  });
  const hasTime = notices.some(({ pieces }) => pieces.join('').includes('0:0'));
  if (distinct(notices, ({ write }) => write.post).length < (hasTime ? 1 : 2)) return [];
  const around = notices.map(({ write }) => wordsAround(write.shown.page));
  const names = [...[...vocabulary.loginNames].flatMap(wordsOf), ...around.flatMap(({ linked }) => linked)];
  // The first two words are often the interface's too. Further on, any word that the page repeats may be a name.
  const mayBeName = (piece: string, at: number): boolean =>
    !vocabulary.isPrintable(piece) ||
    (at > 0 && /^\p{Lu}/u.test(piece)) ||
    wordsOf(piece).some((word) => names.includes(word) || (at > 1 && around.some(({ all }) => all.includes(word))));
  const start = notices[0]!.pieces.slice(0, NOTICE_WORDS);
  const loose = start.findIndex(
    (piece, at) => notices.some(({ pieces }) => pieces[at] !== piece) || (/\p{L}/u.test(piece) && mayBeName(piece, at)),
  );
  const fixed = start
    .slice(0, loose < 0 ? undefined : loose)
    .join('')
    .replace(/\P{L}+$/u, '');
  const isTyped = writes.some(({ submission }) => unnumbered(submission.field.value).includes(fixed));
  if (isTyped || wordsOf(fixed.replaceAll('0', ' ')).length < 2) return [];
  const rest = fixed.includes('0') ? '[^<]*' : '[^<\\d]*\\d[^<]*';
  return [`${BREAK}\\s*${escapeRegExp(fixed).replaceAll('0', '\\d+')}${rest}(?:${BREAK}\\s*)*${END}`];
}

/** Patterns for what the forum adds to the end of a post in no element of its own. */
export const bareEndings = (
  writes: readonly ConfirmedWrite[],
  history: PageHistory,
  vocabulary: Vocabulary,
): string[] => [...editNotices(writes, history, vocabulary), ...signatures(writes)];
