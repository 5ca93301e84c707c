import { requiredTermsOf, fold, type RequiredTerm } from './words.js';
import { wildcardTest } from '../../core/wildcard.js';

export interface TextPattern {
  test(text: string): boolean;
  /** What every matching text has. */
  readonly clues: readonly RequiredTerm[];
}

export function likePattern(pattern: string): TextPattern {
  const segments = [['']];
  for (const [token] of fold(pattern).matchAll(/\\[%_\\]|./gsu)) {
    const pieces = segments.at(-1)!;
    if (token === '%') segments.push(['']);
    else if (token === '_') pieces.push('');
    else pieces[pieces.length - 1] += token.length === 2 && token.startsWith('\\') ? token.slice(1) : token;
  }
  const matches = wildcardTest(segments);
  const pieces = segments.flat();
  return {
    test: (text) => matches(fold(text)),
    clues: pieces.flatMap((piece, i) => requiredTermsOf(piece, i > 0, i < pieces.length - 1)),
  };
}
