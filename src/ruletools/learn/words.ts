import { HTMLElement, type Node } from 'node-html-parser';
import { eachRun, fold } from '../../core/words.js';

/** Text as the learner compares it: lower-case words, with no markup or punctuation. */
export type Words = readonly string[];

/** Scripts without spaces count by the character, so that markup inside a sentence does not change its words. */
export function wordsOf(text: string): Words {
  const folded = fold(text);
  const words: string[] = [];
  eachRun(folded, (start, end, unspaced) => {
    const run = folded.slice(start, end);
    for (const word of unspaced ? run : [run]) words.push(word);
  });
  return words;
}

const UNREAD = new Set(['head', 'script', 'style', 'textarea', 'select', 'template']);
const known = new WeakMap<Node, Words>();

/** The words that a reader sees in a node. */
export function wordsIn(node: Node): Words {
  let words = known.get(node);
  if (!words) {
    if (!(node instanceof HTMLElement)) words = wordsOf(node.text);
    else words = UNREAD.has(node.rawTagName) ? [] : node.childNodes.flatMap(wordsIn);
    known.set(node, words);
  }
  return words;
}

const TAG = /\[\/?[a-z*][^[\]\n]{0,300}\]|<\/?[a-z][^<>]{0,300}>/gi;
/** Pages show these as pictures, or shorten them. */
const RESHAPED =
  /\[(img|attach\w*)\b[^[\]]*\][^[]*\[\/\1\]|https?:\/\/[^\s[\]<>]+|\]\([^()\s]*\)|\{?:\w+:\}?|[:;]-?\w\b|&#?\w+;/gi;
const INNERMOST_QUOTE = /[[<](?:block)?quote\b(?:(?![[<](?:block)?quote\b).)*?[[<]\/(?:block)?quote[\]>]/gis;
const MAX_QUOTE_DEPTH = 8;

/** The words of submitted BBCode, Markdown or HTML that a page should show. */
export function typedWords(source: string): Words {
  return wordsOf(
    source
      .replace(/\[([^[\]]*)\]\(/g, ' $1](')
      .replace(RESHAPED, ' ')
      .replace(TAG, ' '),
  );
}

/** The same without quoted passages, unless there is nothing else. */
export function ownWords(source: string): Words {
  let own = source.replace(/^>.*$/gm, '');
  for (let depth = 0; depth < MAX_QUOTE_DEPTH; depth++) own = own.replace(INNERMOST_QUOTE, ' ');
  const words = typedWords(own);
  return words.length > 0 ? words : typedWords(source);
}

const indexes = new WeakMap<Words, ReadonlySet<string>>();
const pairsOf = (words: Words): string[] => words.slice(1).map((word, at) => `${words[at]} ${word}`);

function indexOf(words: Words): ReadonlySet<string> {
  if (!indexes.has(words)) indexes.set(words, new Set([...words, ...pairsOf(words)]));
  return indexes.get(words)!;
}

/** The share of `part` that is found in `whole`. */
export function share(part: Words, whole: Words): number {
  const index = indexOf(whole);
  return part.length === 0 ? 0 : part.filter((word) => index.has(word)).length / part.length;
}

/** Whether `whole` holds nearly all of `part`, in its order. */
export function contains(whole: Words, part: Words): boolean {
  return share(part, whole) >= 0.9 && (part.length === 1 || share(pairsOf(part), whole) >= 0.7);
}

export const sameWords = (a: Words, b: Words): boolean =>
  a.length === b.length && a.every((word, at) => word === b[at]);
