/** The tokenizer: what counts as the same letter and as a word, for search, watches, rising words and similarity. */

/** Scripts without spaces between words, and Korean, which joins particles to its words. */
const UNSPACED =
  /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}ー]/u;
const LETTER = /[\p{L}\p{N}\p{M}]/u;
const BEYOND_ASCII = /[^\t-~]/;
/**
 * Accents, the optional vowel points of Hebrew and Arabic, and invisible characters. The marks of kana, Thai and the
 * Indic scripts spell different words, so they stay.
 */
const IGNORED = /[\u0591-\u05bd]|[\u05c1-\u05c2]|[\u064b-\u065f]|[\u0300-\u036f]|\u0640|\p{DI}/gu;
/** Letters that Unicode does not decompose, with what people type in their place. */
const PLAIN: Record<string, string> = {
  ß: 'ss',
  æ: 'ae',
  œ: 'oe',
  ø: 'o',
  ł: 'l',
  đ: 'd',
  ð: 'd',
  ħ: 'h',
  ı: 'i',
  ς: 'σ',
  '’': "'",
};
const UNDECOMPOSED = new RegExp(`[${Object.keys(PLAIN).join('')}]`, 'g');

/** One spelling for every letter case, accent and full-width form. The length may change: see `tokensOf` for offsets. */
export function fold(text: string): string {
  if (!BEYOND_ASCII.test(text)) return text.toLowerCase();
  return text
    .normalize('NFKD')
    .toLowerCase()
    .replace(IGNORED, '')
    .replace(UNDECOMPOSED, (letter) => PLAIN[letter]!)
    .normalize('NFC');
}

const [BREAK, SPACED_LETTER, UNSPACED_LETTER] = [1, 2, 3];
/** By code point, filled on first sight. */
const classes = new Uint8Array(0x110000);

function classOf(code: number): number {
  if (classes[code] === 0) {
    const char = String.fromCodePoint(code);
    classes[code] = !LETTER.test(char) ? BREAK : UNSPACED.test(char) ? UNSPACED_LETTER : SPACED_LETTER;
  }
  return classes[code]!;
}

/** Calls `found` for each word of a spaced script and each unbroken run of an unspaced one. It does not fold. */
export function eachRun(text: string, found: (start: number, end: number, unspaced: boolean) => void): void {
  let start = 0;
  let current = BREAK;
  for (let at = 0; at < text.length;) {
    const code = text.codePointAt(at)!;
    const kind = classOf(code);
    if (kind !== current) {
      if (current !== BREAK) found(start, at, current === UNSPACED_LETTER);
      start = at;
      current = kind;
    }
    at += code > 0xffff ? 2 : 1;
  }
  if (current !== BREAK) found(start, text.length, current === UNSPACED_LETTER);
}

/** The folded letters and digits alone, for comparing texts whatever markup did to their spaces and punctuation. */
export function lettersOf(text: string): string {
  const folded = fold(text);
  let letters = '';
  eachRun(folded, (start, end) => (letters += folded.slice(start, end)));
  return letters;
}

/** A word of a spaced script, or one character of an unspaced one. */
export interface WordToken {
  /** Folded. */
  readonly text: string;
  /** Where it stands in the text as given, as [start, end). */
  readonly start: number;
  readonly end: number;
  readonly unspaced: boolean;
  /** It and the token before are unspaced, with nothing between them. */
  readonly joined: boolean;
}

/** A run of plain ASCII, or one character with all that combines with it. Either folds the same alone as in a text. */
const PIECE = /[\t-~]+(?![\p{M}\p{DI}])|.[\p{M}\p{DI}\u1160-\u11ff\uff9e\uff9f]*/gsu;

/** The tokens of a text with their places, for matching phrases and marking hits. */
export function tokensOf(text: string): WordToken[] {
  let folded = '';
  const starts: number[] = [];
  const ends: number[] = [];
  const isAscii = !BEYOND_ASCII.test(text);
  if (isAscii) folded = text.toLowerCase();
  else {
    for (const { 0: piece, index } of text.matchAll(PIECE)) {
      const plain = fold(piece);
      const oneToOne = !BEYOND_ASCII.test(piece);
      for (let at = 0; at < plain.length; at += 1) {
        starts.push(oneToOne ? index + at : index);
        ends.push(oneToOne ? index + at + 1 : index + piece.length);
      }
      folded += plain;
    }
  }
  const tokens: WordToken[] = [];
  eachRun(folded, (from, to, unspaced) => {
    let at = from;
    for (const word of unspaced ? folded.slice(from, to) : [folded.slice(from, to)]) {
      const next = at + word.length;
      const [start, end] = isAscii ? [at, next] : [starts[at]!, ends[next - 1]!];
      tokens.push({ text: word, start, end, unspaced, joined: at > from });
      at = next;
    }
  });
  return tokens;
}

/** Slow to make, and many forums never need it. */
let segmenter: Intl.Segmenter | undefined;

/** The folded words of a text, in order. Unspaced scripts are split by ICU's dictionaries, which is slow. */
export function wordsOf(text: string): string[] {
  const folded = fold(text);
  const words: string[] = [];
  eachRun(folded, (start, end, unspaced) => {
    const run = folded.slice(start, end);
    if (!unspaced) return void words.push(run);
    segmenter ??= new Intl.Segmenter('zh', { granularity: 'word' });
    for (const { segment } of segmenter.segment(run)) words.push(segment);
  });
  return words;
}
