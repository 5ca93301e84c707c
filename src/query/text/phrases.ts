import { fold, type WordToken, tokensOf } from '../../core/words.js';
import type { TextPattern } from './like.js';
import { requiredTermsOf } from './words.js';

/** A word or a quoted phrase of a search. */
export class Phrase {
  private readonly tokens: readonly WordToken[];
  /** Its last word may run on. */
  private readonly prefix: boolean;

  constructor(readonly written: string) {
    this.tokens = tokensOf(written);
    this.prefix = written.endsWith('*');
  }

  get isEmpty(): boolean {
    return this.tokens.length === 0;
  }

  get terms(): TextPattern['terms'] {
    return requiredTermsOf(fold(this.written.slice(0, this.tokens.at(-1)!.end)), false, this.prefix);
  }

  isIn(text: SearchedText): boolean {
    // Most texts fail this test, and are never split.
    if (!this.tokens.every((token) => text.folded.includes(token.text))) return false;
    return text.tokens.some((_, at) => this.endAt(text.tokens, at) !== null);
  }

  /** Where the phrase ends if it starts at this token, and else null. */
  endAt(tokens: readonly WordToken[], at: number): number | null {
    const last = this.tokens.length - 1;
    const stands = this.tokens.every(({ text, joined }, i) => {
      const token = tokens[at + i];
      if (!token || (joined && !token.joined)) return false;
      return this.prefix && i === last ? token.text.startsWith(text) : token.text === text;
    });
    return stands ? tokens[at + last]!.end : null;
  }
}

/** A text that is folded and split at most once, however many phrases are looked for in it. */
export class SearchedText {
  readonly folded: string;
  private split: readonly WordToken[] | undefined;

  constructor(readonly text: string) {
    this.folded = fold(text);
  }

  get tokens(): readonly WordToken[] {
    return (this.split ??= tokensOf(this.text));
  }
}

/** What one types in a search box: words that must all occur, "a phrase" in quotes, and a start* of a word. */
export function phrasesOf(search: string): Phrase[] {
  const parts = search.matchAll(/["“”＂]([^"“”＂]*)["“”＂]?|[^\s"“”＂]+/g);
  return Array.from(parts, ([word, quoted]) => new Phrase((quoted ?? word).replace(/＊$/, '*'))).filter(
    ({ isEmpty }) => !isEmpty,
  );
}

/** Where the phrases stand in a text, as [start, end) in order. */
export function placesOf(phrases: readonly Phrase[], text: string): [number, number][] {
  const tokens = tokensOf(text);
  const places: [number, number][] = [];
  for (const [at, { start }] of tokens.entries()) {
    for (const phrase of phrases) {
      const end = phrase.endAt(tokens, at);
      const before = places.at(-1);
      if (end === null) continue;
      if (before && before[1] >= start) before[1] = Math.max(before[1], end);
      else places.push([start, end]);
    }
  }
  return places;
}

export function wordPattern(search: string): TextPattern {
  const phrases = phrasesOf(search);
  return {
    terms: phrases.flatMap(({ terms }) => terms),
    test(text) {
      const searched = new SearchedText(text);
      return phrases.length > 0 && phrases.every((phrase) => phrase.isIn(searched));
    },
  };
}
