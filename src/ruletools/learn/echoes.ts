import type { RequestField, ParsedExchange } from './traffic.js';
import { ownWords, typedWords, type Words } from './words.js';

/** Text that someone sent. */
export interface SubmittedText {
  readonly recorded: ParsedExchange;
  readonly field: RequestField;
  /** Without quoted passages. */
  readonly own: Words;
  readonly words: Words;
}

const MAX_TEXT_CHARS = 100_000;

/** Every form field that could be a post. Ids, tokens and addresses are a single word, or have no space. */
export function submissionsOf(all: readonly ParsedExchange[]): SubmittedText[] {
  return all.flatMap((recorded) =>
    recorded.fields.flatMap((field) => {
      const { source, value } = field;
      if (source !== 'form' || value.length > MAX_TEXT_CHARS || !/\p{L}/u.test(value)) return [];
      const own = ownWords(value);
      return own.length > 0 ? [{ recorded, field, own, words: typedWords(value) }] : [];
    }),
  );
}

/** Long enough that finding it on a page is no accident. */
export const isDistinctive = ({ own, field }: SubmittedText): boolean =>
  own.length >= 2 && own.join('').length >= 6 && /[^!-~]/.test(field.value);

/** A submission that came back at some place of a page. */
export interface Echo<Place> {
  readonly submission: SubmittedText;
  readonly page: ParsedExchange;
  readonly place: Place;
}

const MAX_PAGES_EACH = 10;

/** `find` gives the places of a page that hold a submission. */
export function echoesOf<Place>(
  submissions: readonly SubmittedText[],
  pages: readonly ParsedExchange[],
  find: (page: ParsedExchange, submission: SubmittedText) => Place[],
): Echo<Place>[] {
  return submissions.filter(isDistinctive).flatMap((submission) => {
    const echoes: Echo<Place>[] = [];
    let found = 0;
    for (const page of pages) {
      const places = page.at > submission.recorded.at ? find(page, submission) : [];
      echoes.push(...places.map((place) => ({ submission, page, place })));
      if (places.length > 0 && ++found === MAX_PAGES_EACH) break;
    }
    return echoes;
  });
}

/** How well some echoes speak for their place as that of posts: by distinct texts, and of those the longer. */
export function weightOf(echoes: readonly Echo<unknown>[]): number {
  const texts = new Set(echoes.map(({ submission }) => submission.own.join(' ')));
  return [...texts].reduce((sum, text) => sum + Math.log(text.length), 0) + echoes.length / 1000;
}

/** Room for a quote's header and an edit notice. */
export const isAbout = (shown: Words, { words }: SubmittedText): boolean => shown.length <= 2 * words.length + 40;

/** Whether no other field of its form holds more words. A title or a list of tags is not the post. */
export const isMainText = ({ recorded, field, words }: SubmittedText): boolean =>
  !/tags?$|title$|subject$/i.test(field.name) &&
  recorded.fields.every(
    (other) =>
      !/\s/.test(other.value) || /title$|subject$/i.test(other.name) || typedWords(other.value).length <= words.length,
  );
