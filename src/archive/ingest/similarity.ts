import type { Content } from '../../forum/observation.js';
import { md5Key, md5Of } from '../format/schema.js';

/** A text as a form and a page would agree on it, whatever the markup did to spaces, case and punctuation. */
export function wordsOf(text: string): string {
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
const prints = new WeakMap<Content, Fingerprint>();

function printOf(content: Content): Fingerprint {
  let print = prints.get(content);
  if (!print) {
    const words = wordsOf(content.text);
    const own = content.quotes.slice(0, MAX_QUOTES).reduce((rest, { text }) => rest.replace(wordsOf(text), ''), words);
    prints.set(content, (print = { words, own: own || words }));
  }
  return print;
}

function triplesOf(print: Fingerprint): Set<string> {
  const text = print.own.slice(0, MAX_COMPARED_CHARS);
  return (print.triples ??= new Set(Array.from({ length: text.length - 2 }, (_, at) => text.slice(at, at + 3))));
}

/** The MD5 of the normalised text. */
export function wordsKey(content: Content): string {
  return md5Key(md5Of(printOf(content).own));
}

/** Its normalised text, with and without what it quotes. */
export function wordingsOf(content: Content): string[] {
  const { words, own } = printOf(content);
  return [words, own];
}

/** One forum's layouts break lines and indent differently. */
export function sameText(a: Content | undefined, b: Content): boolean {
  const squeeze = ({ text }: Content): string => text.replace(/\s+/g, ' ').trim();
  return a !== undefined && (a.text === b.text || squeeze(a) === squeeze(b));
}

export function sameWords(a: Content, b: Content): boolean {
  const [first, second] = [printOf(a), printOf(b)];
  return first.words === second.words || first.own === second.own;
}

/** The words that `after` has at its end, if it starts with all those of `before`. */
export function continuation(before: Content, after: Content): Content | null {
  const [start, whole] = [printOf(before).words, printOf(after).words];
  return whole.length > start.length && whole.startsWith(start) ? { ...after, text: whole.slice(start.length) } : null;
}

/** How many letters and digits are the author's own. */
export function ownLength(content: Content): number {
  return printOf(content).own.length;
}

/** Texts at least this alike may be one post as a form and as a page. */
export const ALIKE = 0.5;
/** From here up, one text holds nearly all of the other, as when rendering only adds or drops something. */
export const CONTAINED = 0.8;
const MIN_CONTAINED_TRIPLES = 8;

/** From 0 to 1, which means the same words. */
export function similarity(a: Content, b: Content): number {
  if (sameWords(a, b)) return 1;
  const [first, second] = [triplesOf(printOf(a)), triplesOf(printOf(b))];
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
