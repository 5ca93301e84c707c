import type { TextPattern } from './like.js';
import { requiredTermsOf, eachRun, fold } from './words.js';

/** Words of a spaced script and single characters of an unspaced one, with their places. */
interface Unit {
  readonly text: string;
  readonly start: number;
  /** It follows the one before with nothing between, and both are unspaced. */
  readonly joined: boolean;
  readonly unspaced: boolean;
}

function unitsOf(folded: string): Unit[] {
  const units: Unit[] = [];
  eachRun(folded, (from, to, unspaced) => {
    let start = from;
    for (const text of unspaced ? folded.slice(from, to) : [folded.slice(from, to)]) {
      units.push({ text, start, joined: start > from, unspaced });
      start += text.length;
    }
  });
  return units;
}

interface Phrase {
  readonly units: readonly Unit[];
  /** Its last word may run on. */
  readonly prefix: boolean;
}

function standsAt({ units: wanted, prefix }: Phrase, units: readonly Unit[], at: number): boolean {
  return wanted.every(({ text, joined }, i) => {
    const unit = units[at + i];
    if (!unit || (joined && !unit.joined)) return false;
    return prefix && i === wanted.length - 1 ? unit.text.startsWith(text) : unit.text === text;
  });
}

export interface WordPattern extends TextPattern {
  /** Where its words stand in a text, as [start, end) in order. */
  places(text: string): [number, number][];
}

/** What one types in a search box: words that must all occur, "a phrase" in quotes, and a start* of a word. */
export function wordPattern(search: string): WordPattern {
  const terms = [...fold(search).matchAll(/["“”]([^"“”]*)["“”]?|[^\s"“”]+/g)].map(([term, quoted]) => quoted ?? term);
  const parsed = terms.map((term) => ({ term, units: unitsOf(term), prefix: term.endsWith('*') }));
  const phrases = parsed.filter(({ units }) => units.length > 0);
  return {
    clues: phrases.flatMap(({ term, units, prefix }) => {
      const last = units.at(-1)!;
      return requiredTermsOf(term.slice(0, last.start + last.text.length), false, prefix);
    }),
    test(text) {
      const folded = fold(text);
      if (phrases.length === 0 || !phrases.every(({ units }) => units.every((unit) => folded.includes(unit.text))))
        return false;
      const units = unitsOf(folded);
      return phrases.every((phrase) => units.some((_, at) => standsAt(phrase, units, at)));
    },
    places(text) {
      // İ is the one letter whose lower case is longer, which would shift every later place.
      const units = unitsOf(fold(text.replaceAll('İ', 'I')));
      const places: [number, number][] = [];
      units.forEach(({ start }, at) => {
        for (const phrase of phrases.filter((each) => standsAt(each, units, at))) {
          const last = units[at + phrase.units.length - 1]!;
          const end = last.start + last.text.length;
          const before = places.at(-1);
          if (before && before[1] >= start) before[1] = Math.max(before[1], end);
          else places.push([start, end]);
        }
      });
      return places;
    },
  };
}
