// The terms of the word index. Scripts without spaces are indexed by characters and pairs of them.
import { eachRun, fold } from '../../core/words.js';

const MAX_WORD_LENGTH = 40;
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

/** The terms of any text that holds `piece`, which is folded. A side is open where a word may run on past the piece. */
export function requiredTermsOf(piece: string, openStart: boolean, openEnd: boolean): RequiredTerm[] {
  const terms: RequiredTerm[] = [];
  const whole = (word: string): void => void terms.push({ word, openStart: false, openEnd: false });
  eachRun(piece, (start, end, unspaced) => {
    const word = piece.slice(start, end);
    if (unspaced) {
      const chars = Array.from(word);
      if (chars.length === 1) whole(word);
      for (let i = 1; i < chars.length; i++) whole(chars[i - 1]! + chars[i]!);
    } else if (word.length > MAX_WORD_LENGTH) whole(LONG_WORD);
    else terms.push({ word, openStart: openStart && start === 0, openEnd: openEnd && end === piece.length });
  });
  return terms;
}
