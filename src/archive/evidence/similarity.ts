import { lettersOf, wordsOf } from '../../core/words.js';
import type { Content } from '../../forum/observation.js';
import { md5Of } from '../format/content.js';
import { md5Key } from '../format/schema.js';

/**
 * A text as a form and a page would agree on it, whatever the markup did to spaces, case and punctuation. Erasure
 * marks are hashes of it, so it must never change.
 */
export function normalised(text: string): string {
  const folded = text.normalize('NFKC').toLowerCase();
  return folded.replace(/[^\p{L}\p{N}]+/gu, '') || folded.replace(/\s+/g, '');
}

interface Fingerprint {
  readonly words: string;
  /** Without what it quotes, since some forums add the quote to the form's text and a quote resembles its source. */
  readonly own: string;
  triples?: Set<string>;
}

const MAX_COMPARED_CHARS = 2000;
const MAX_QUOTES = 50;
const fingerprints = new WeakMap<Content, Fingerprint>();

function fingerprintOf(content: Content): Fingerprint {
  let print = fingerprints.get(content);
  if (!print) {
    const words = normalised(content.text);
    const own = content.quotes
      .slice(0, MAX_QUOTES)
      .reduce((rest, { text }) => rest.replace(normalised(text), ''), words);
    fingerprints.set(content, (print = { words, own: own || words }));
  }
  return print;
}

function triplesOf(print: Fingerprint): Set<string> {
  const text = print.own.slice(0, MAX_COMPARED_CHARS);
  return (print.triples ??= new Set(Array.from({ length: text.length - 2 }, (_, at) => text.slice(at, at + 3))));
}

/** The MD5 of the normalised text. */
export function wordsKey(content: Content): string {
  return md5Key(md5Of(fingerprintOf(content).own));
}

/** Its normalised text, with and without what it quotes. */
export function wordingsOf(content: Content): string[] {
  const { words, own } = fingerprintOf(content);
  return [words, own];
}

/** One forum's layouts break lines and indent differently. */
export function sameText(a: Content | undefined, b: Content): boolean {
  const squeeze = ({ text }: Content): string => text.replace(/\s+/g, ' ').trim();
  return a !== undefined && (a.text === b.text || squeeze(a) === squeeze(b));
}

export function sameWords(a: Content, b: Content): boolean {
  const [first, second] = [fingerprintOf(a), fingerprintOf(b)];
  return first.words === second.words || first.own === second.own;
}

/** The words that `after` has at its end, if it starts with all those of `before`. */
export function continuation(before: Content, after: Content): Content | null {
  const [start, whole] = [fingerprintOf(before).words, fingerprintOf(after).words];
  return whole.length > start.length && whole.startsWith(start) ? { ...after, text: whole.slice(start.length) } : null;
}

/** How many letters and digits are the author's own. */
export function ownLength(content: Content): number {
  return fingerprintOf(content).own.length;
}

/** Texts at least this alike may be one post as a form and as a page. */
export const ALIKE = 0.5;
/** From here up, one text holds nearly all of the other, as when rendering only adds or drops something. */
export const CONTAINED = 0.8;
const MIN_CONTAINED_TRIPLES = 8;

/** From 0 to 1, which means the same words. */
export function similarity(a: Content, b: Content): number {
  if (sameWords(a, b)) return 1;
  const [first, second] = [triplesOf(fingerprintOf(a)), triplesOf(fingerprintOf(b))];
  const [smaller, larger] = first.size < second.size ? [first, second] : [second, first];
  let shared = 0;
  for (const triple of smaller) if (larger.has(triple)) shared += 1;
  if (shared === 0) return 0;
  const dice = (2 * shared) / (smaller.size + larger.size);
  const contained = smaller.size >= MIN_CONTAINED_TRIPLES && shared >= smaller.size * 0.95;
  if (contained && dice >= 0.25) return CONTAINED + 0.19 * dice;
  // Squeezed below CONTAINED, with ALIKE left where it is.
  return dice <= ALIKE ? dice : ALIKE + (dice - ALIKE) * 0.58;
}

/** Up to this many letters a text says too little to be known by: it is a smiley, a picture or a "thanks". */
const SLIGHT_CHARS = 12;

export function isSlight(content: Content): boolean {
  return ownLength(content) <= SLIGHT_CHARS;
}

/**
 * What a forum may draw as something else: addresses, smileys' codes, tags that the rules do not know, and
 * mentions.
 */
const REPLACEABLE = /(?:https?:\/\/|www\.)\S+|:[\w+-]+:?|[;=][-o]?\w\b|\[[^\]\n]{1,80}\]|<[^>\n]{1,80}>|@\S+/g;
const MASK = /[*#]{2}/;

function ownWordsOf({ text, quotes }: Content): string[] {
  const own = quotes.slice(0, MAX_QUOTES).reduce((rest, quote) => rest.replace(quote.text, ' '), text);
  return wordsOf(own.slice(0, MAX_COMPARED_CHARS).replace(REPLACEABLE, ' '));
}

/** How many of the words that the author of `a` wrote are not in `b`. */
export function wordsMissing(a: Content, b: Content): number {
  const letters = lettersOf(b.text);
  return ownWordsOf(a).filter((word) => !letters.includes(lettersOf(word))).length;
}

/** The page has every word of the form, or says that it holds some back. */
export function rendersForm(form: Content, page: Content): boolean {
  if (sameWords(form, page) || wordsMissing(form, page) === 0 || differsByTimeZone(form, page)) return true;
  return page.partial === true || (MASK.test(page.text) && wordsMissing(page, form) === 0);
}

/** The texts differ only where a word filter has masked words in one of them. */
export function differsByMasks(a: Content, b: Content): boolean {
  const [first, second] = [a.text.split(/\s+/), b.text.split(/\s+/)];
  const isMasked = (word: string, at: number): boolean => MASK.test(word) || MASK.test(second[at]!);
  return (
    a.text !== b.text &&
    first.length === second.length &&
    first.every((word, at) => word === second[at] || isMasked(word, at))
  );
}

/** The words are the same, and only numbers differ, as they do in a counter or a time. */
export function sameButDigits(a: Content, b: Content): boolean {
  const [first, second] = [a, b].map((content) => fingerprintOf(content).words.replace(/\p{N}+/gu, ''));
  return first === second;
}

const CLOCK_TIME = /\b\d{1,2}:(\d\d)(?: ?[ap]\.?m\b\.?)?/gi;

/** The texts differ only in numbers, among them a time of day that has moved by whole quarters of an hour. */
export function differsByTimeZone(a: Content, b: Content): boolean {
  const [first, second] = [[...a.text.matchAll(CLOCK_TIME)], [...b.text.matchAll(CLOCK_TIME)]];
  if (first.length !== second.length || first.every(([time], at) => time === second[at]![0])) return false;
  const rest = ({ text }: Content): string => normalised(text.replace(CLOCK_TIME, '').replace(/\d+/g, ''));
  return first.every(([, minute], at) => (Number(minute) - Number(second[at]![1])) % 15 === 0) && rest(a) === rest(b);
}
