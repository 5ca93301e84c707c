import { diffArrays } from 'diff';
import type { DiffPart } from './rows.js';

/** Scripts that leave no space between words change by the character. */
const UNSPACED = '\\p{sc=Han}\\p{sc=Hiragana}\\p{sc=Katakana}\\p{sc=Thai}\\p{sc=Lao}\\p{sc=Khmer}\\p{sc=Myanmar}';
const WORD = new RegExp(
  `(?:(?![${UNSPACED}])[\\p{L}\\p{N}\\p{M}]){1,100}|\\s+|\\S(?:\\p{M}|\\p{EMod}|\\u200d\\S){0,20}`,
  'gu',
);
const LINE = /[^\n]*\n|[^\n]+/g;

/** The search takes up to the number of tokens times the number of changes, so the changes are capped to fit. */
const MAX_STEPS = 4_000_000;
const MAX_CHANGES = 400;
const MAX_WORD_CHARS = 2 ** 18;

/**
 * What changed from one text to the next, by words. Texts too far apart to compare quickly are compared by lines,
 * and failing that shown as one removal and one addition. It uses nothing of Node, so a browser can run it.
 */
export function wordDiff(before: string, after: string): DiffPart[] {
  const byWords = before.length + after.length <= MAX_WORD_CHARS ? diffBy(WORD, before, after) : undefined;
  const parts = byWords ?? diffBy(LINE, before, after) ?? replacement(before, after);
  return tidy(parts);
}

function diffBy(token: RegExp, before: string, after: string): DiffPart[] | undefined {
  const a = before.match(token) ?? [];
  const b = after.match(token) ?? [];
  let start = 0;
  while (start < a.length && a[start] === b[start]) start += 1;
  let end = 0;
  while (end < Math.min(a.length, b.length) - start && a[a.length - 1 - end] === b[b.length - 1 - end]) end += 1;
  const from = a.slice(start, a.length - end);
  const to = b.slice(start, b.length - end);
  const maxEditLength = Math.min(MAX_CHANGES, Math.ceil(MAX_STEPS / (from.length + to.length + 1)));
  const middle =
    from.length === 0 || to.length === 0
      ? replacement(from.join(''), to.join(''))
      : diffArrays(from, to, { maxEditLength })?.map(({ added, removed, value }): DiffPart => ({
          kind: added ? 'added' : removed ? 'removed' : 'same',
          text: value.join(''),
        }));
  const same = (tokens: string[]): DiffPart => ({ kind: 'same', text: tokens.join('') });
  return middle && [same(a.slice(0, start)), ...middle, same(a.slice(a.length - end))];
}

function replacement(before: string, after: string): DiffPart[] {
  return [
    { kind: 'removed', text: before },
    { kind: 'added', text: after },
  ];
}

/** A space, a comma or a word such as "a" that two rewritten passages happen to share. */
const SLIGHT = /^[\p{ASCII}]{1,4}$/u;
const PASSAGE_CHARS = 8;

/** Joins changes that next to nothing keeps apart, so that a rewritten phrase reads as one. */
function tidy(parts: DiffPart[]): DiffPart[] {
  const result: DiffPart[] = [];
  let [removed, added] = ['', ''];
  for (const [at, { kind, text }] of parts.entries()) {
    const following = parts
      .slice(at + 1, at + 3)
      .filter((part, step) => part.kind !== 'same' && (step === 0 || parts[at + 1]!.kind !== 'same'));
    const shorter = Math.min(removed.length + added.length, following.map((part) => part.text).join('').length);
    const bridge = kind === 'same' && SLIGHT.test(text) && shorter >= (text === ' ' ? 1 : PASSAGE_CHARS);
    if (kind === 'removed' || bridge) removed += text;
    if (kind === 'added' || bridge) added += text;
    if (kind !== 'same' || bridge) continue;
    result.push(...replacement(removed, added), { kind, text });
    [removed, added] = ['', ''];
  }
  return [...result, ...replacement(removed, added)].filter(({ text }) => text !== '');
}
