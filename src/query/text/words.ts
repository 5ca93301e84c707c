/** Scripts written without spaces, or with particles joined to their words. They are indexed by characters and pairs. */
const UNSPACED = String.raw`[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}ー]`;
const UNSPACED_CHAR = new RegExp(UNSPACED, 'u');
const LETTER = /[\p{L}\p{N}\p{M}]/u;

const BREAK = 1;
const SPACED_LETTER = 2;
const UNSPACED_LETTER = 3;
const classes = new Uint8Array(0x110000);

function classOf(code: number): number {
  if (classes[code] === 0) {
    const char = String.fromCodePoint(code);
    classes[code] = !LETTER.test(char) ? BREAK : UNSPACED_CHAR.test(char) ? UNSPACED_LETTER : SPACED_LETTER;
  }
  return classes[code]!;
}

/** Lower case, one character at a time: a final sigma must not depend on where a pattern was cut. */
export function fold(text: string): string {
  const lower = text.toLowerCase();
  return lower.includes('ς') ? lower.replaceAll('ς', 'σ') : lower;
}

/** Calls `found` for each word of a spaced script, and each unbroken run of an unspaced one. */
export function eachRun(text: string, found: (start: number, end: number, unspaced: boolean) => void): void {
  let start = 0;
  let current = BREAK;
  for (let i = 0; i < text.length;) {
    const code = text.codePointAt(i)!;
    const kind = classOf(code);
    if (kind !== current) {
      if (current !== BREAK) found(start, i, current === UNSPACED_LETTER);
      start = i;
      current = kind;
    }
    i += code > 0xffff ? 2 : 1;
  }
  if (current !== BREAK) found(start, text.length, current === UNSPACED_LETTER);
}

export const MAX_WORD_LENGTH = 40;
/** Stands in the index for every longer word. */
export const LONG_WORD = '…';

/** Each word under which a text is indexed; `listed` if it belongs in the vocabulary. Words may repeat. */
export function eachWord(text: string, found: (word: string, listed: boolean) => void): void {
  const folded = fold(text);
  eachRun(folded, (start, end, unspaced) => {
    if (!unspaced)
      return end - start > MAX_WORD_LENGTH ? found(LONG_WORD, false) : found(folded.slice(start, end), true);
    let previous = '';
    for (const char of folded.slice(start, end)) {
      found(char, false);
      if (previous) found(previous + char, false);
      previous = char;
    }
  });
}

/** A word that a matching text must have, or with an open side, a part of one. */
export interface RequiredTerm {
  readonly word: string;
  readonly openStart: boolean;
  readonly openEnd: boolean;
}

/** The clues to a text that holds `piece`, which is folded. A side is open where a word may run on past the piece. */
export function requiredTermsOf(piece: string, openStart: boolean, openEnd: boolean): RequiredTerm[] {
  const clues: RequiredTerm[] = [];
  const whole = (word: string): void => void clues.push({ word, openStart: false, openEnd: false });
  eachRun(piece, (start, end, unspaced) => {
    const word = piece.slice(start, end);
    if (unspaced) {
      const chars = Array.from(word);
      if (chars.length === 1) whole(word);
      for (let i = 1; i < chars.length; i++) whole(chars[i - 1]! + chars[i]!);
    } else if (word.length > MAX_WORD_LENGTH) whole(LONG_WORD);
    else clues.push({ word, openStart: openStart && start === 0, openEnd: openEnd && end === piece.length });
  });
  return clues;
}
