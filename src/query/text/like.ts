import { requiredTermsOf, type RequiredTerm } from './words.js';
import { fold } from '../../core/words.js';
import { wildcardTest } from '../../core/wildcard.js';

export interface TextPattern {
  test(text: string): boolean;
  /** What every matching text has. */
  readonly terms: readonly RequiredTerm[];
}

export function likePattern(pattern: string): TextPattern {
  const written = [['']];
  for (const [token] of pattern.matchAll(/\\[%_\\]|./gsu)) {
    const pieces = written.at(-1)!;
    if (token === '%') written.push(['']);
    else if (token === '_') pieces.push('');
    else pieces[pieces.length - 1] += token.length === 2 && token.startsWith('\\') ? token.slice(1) : token;
  }
  // Only now, or a full-width ％ would become a wildcard.
  const segments = written.map((pieces) => pieces.map(fold));
  const matches = wildcardTest(segments);
  const pieces = segments.flat();
  return {
    test: (text) => matches(fold(text)),
    terms: pieces.flatMap((piece, i) => requiredTermsOf(piece, i > 0, i < pieces.length - 1)),
  };
}
