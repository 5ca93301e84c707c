import { requiredTermsOf, fold, type RequiredTerm } from './words.js';

/** What stands between two `%`: literal pieces, with any one character between each two. */
type Segment = readonly string[];

/** Takes each segment at its first place and never goes back, so no pattern can make it slow. */
export function wildcardTest(segments: readonly Segment[]): (text: string) => boolean {
  const last = segments.length - 1;
  const searches = segments.flatMap((pieces, i) => {
    const source = pieces.map((piece) => piece.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&')).join('.');
    if (source === '' && last > 0) return [];
    return new RegExp(`${i === 0 ? '^' : ''}${source}${i === last ? '$' : ''}`, 'gsu');
  });
  return (text) => {
    let position = 0;
    for (const search of searches) {
      search.lastIndex = position;
      if (!search.test(text)) return false;
      position = search.lastIndex;
    }
    return true;
  };
}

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
