// Finds where names, attributes, comments and raw text end. Most loops look at 16 bytes at a time. The input is followed
// by a padding of ">", so that loops over names need no bounds check.
import { AMPERSANDS, ATTRIBUTE_WORDS, ATTRIBUTES, ESCAPES, FILTER, NAME, REFERENCES, TEXTS } from '../layout';
import { VALUE_END, VALUE_START } from '../layout';
import { addBits, byteAt, equalTo, plusWords, set } from './words';

export const SLASH = 0x2f;
export const LESS = 0x3c;
export const GREATER = 0x3e;
const SPACE = 0x20;
const QUOTE = 0x22;
const AMPERSAND = 0x26;
const APOSTROPHE = 0x27;
const EQUALS = 0x3d;

// Short texts, as little-endian numbers.
const AMP = 0x3b706d61; // amp;
const CLASS: u64 = 0x7373616c63;
const COMMENT_START = 0x2d2d213c; // <!--
const DASHES = 0x2d2d;
const ODD_COMMENT_END = 0x3e212d2d; // --!>
const CDATA_LOW = 0x44435b21; // ![CD
const CDATA_HIGH = 0x5b415441; // ATA[

const HASH_FACTOR: u64 = ((0x9e3779b9 as u64) << 32) | 0x7f4a7c15;
const LOWER_CASE: u64 = ((0x20202020 as u64) << 32) | 0x20202020;
const CLASS_HASH = ((CLASS * HASH_FACTOR) >> 32) as i32;

let input: usize = 0;
export let limit: usize = 0;
export let nextAttribute: usize = 0;
/** A character reference may spell any class. */
export let hasEscapedClass = false;

// Further results of `readName` and `readAttributes`.
export let hash = 0;
export let classBits = 0;
export let attributeBits = 0;
export let isSelfClosed = false;

export function startInput(start: usize, length: i32): void {
  input = start;
  limit = start + length;
  nextAttribute = ATTRIBUTES;
  hasEscapedClass = false;
}

export function positionOf(address: usize): i32 {
  return (address - input) as i32;
}

/** The address of the next such byte, or the limit. */
export function find(at: usize, byte: i32): usize {
  for (; at < limit; at += 16) {
    const hits = i8x16.bitmask(equalTo(v128.load(at), byte));
    if (hits !== 0) return min(at + ctz(hits), limit);
  }
  return limit;
}

/**
 * Hashes a name in any letter case, eight bytes at a time, as `hashOf` does. It has at least one byte, and ends at white
 * space, "/", ">" or `stop`. Gives the address at which it ends.
 */
export function readName(at: usize, stop: i32): usize {
  let sum: u64 = 0;
  let length: i32;
  do {
    const chunk = v128.load(at);
    const isSpace = i8x16.le_u(chunk, i8x16.splat(SPACE as i8));
    const isEnd = v128.or(
      v128.or(isSpace, equalTo(chunk, stop)),
      v128.or(equalTo(chunk, SLASH), equalTo(chunk, GREATER)),
    );
    // From 1 to 8, or 9 if the name goes on.
    length = ctz((i8x16.bitmask(isEnd) & ~1) | 0x200);
    const taken = min(length, 8);
    const bytes = (load<u64>(at) | LOWER_CASE) & (u64.MAX_VALUE >> (64 - 8 * taken));
    sum = (rotl<u64>(sum, 32) ^ bytes) * HASH_FACTOR;
    at += taken;
  } while (length === 9);
  hash = (sum >> 32) as i32;
  return at;
}

/** Adds the name that was read last to the document's filter, and gives its bit in an element's. */
export function noteName(): i32 {
  addBits(FILTER, hash >>> 24, 1 << hash);
  return 1 << (hash >>> 27);
}

function skipSpace(at: usize): usize {
  while (byteAt(at) <= SPACE) at++;
  return at;
}

function readClasses(start: usize, end: usize): void {
  for (let at = start; at < end; at++) {
    if (byteAt(at) <= SPACE) continue;
    at = inline.always(readName(at, byteAt(end)));
    classBits |= noteName();
  }
}

function escapeAt(ampersand: usize): i32 {
  return load<i32>(ampersand, 1) === AMP ? AMPERSANDS : REFERENCES;
}

/** Records the attributes of a start tag. Gives the address of its ">", which is the limit if it has none. */
export function readAttributes(at: usize): usize {
  const first = nextAttribute;
  classBits = attributeBits = 0;
  isSelfClosed = false;
  for (let byte = byteAt(at); byte !== GREATER; byte = byteAt(at)) {
    isSelfClosed = byte === SLASH;
    if (byte <= SPACE || isSelfClosed) {
      at++;
      continue;
    }
    at = inline.always(readName(at, EQUALS));
    const name = hash;
    attributeBits |= noteName();
    if (byteAt(at) !== EQUALS) at = skipSpace(at);
    let start = at;
    let end = at;
    let escapes = 0;
    if (byteAt(at) === EQUALS) {
      at = inline.always(skipSpace(at + 1));
      const quote = byteAt(at);
      if (quote === QUOTE || quote === APOSTROPHE) {
        for (start = ++at; at < limit;) {
          const chunk = v128.load(at);
          const hits = i8x16.bitmask(v128.or(equalTo(chunk, quote), equalTo(chunk, AMPERSAND)));
          at += hits === 0 ? 16 : ctz(hits);
          if (hits === 0) continue;
          if (byteAt(at) === quote) break;
          escapes |= escapeAt(at++);
        }
        if (at >= limit) break;
        end = at++;
      } else {
        for (start = at; byteAt(at) > SPACE && byteAt(at) !== GREATER; at++)
          if (byteAt(at) === AMPERSAND) escapes |= escapeAt(at);
        end = at;
      }
    }

    set(nextAttribute, NAME, name);
    set(nextAttribute, VALUE_START, positionOf(start));
    set(nextAttribute, VALUE_END, positionOf(end));
    set(nextAttribute, ESCAPES, escapes);
    nextAttribute = plusWords(nextAttribute, ATTRIBUTE_WORDS);
    // A full table stays full, so that the caller sees it.
    if (nextAttribute >= (TEXTS as usize)) return limit;
    if (name !== CLASS_HASH) continue;
    readClasses(start, end);
    if (escapes === REFERENCES) {
      classBits = -1;
      hasEscapedClass = true;
    }
  }
  if (at < limit) return at;
  // A tag that the input cuts off is no tag.
  nextAttribute = first;
  return limit;
}

/** The address of the end tag of a script or another element whose content is text, or the limit. */
export function findRawEnd(at: usize, name: i32): usize {
  for (; (at = find(at, LESS)) < limit; at++) {
    if (byteAt(at + 1) !== SLASH) continue;
    readName(at + 2, GREATER);
    if (hash === name) break;
  }
  return at;
}

/** Steps over the comment, doctype or processing instruction at `start`. Gives the address after it. */
export function skipComment(start: usize): usize {
  // XML answers wrap a post's HTML in a CDATA section, so what it holds is read as markup.
  if (load<i32>(start, 1) === CDATA_LOW && load<i32>(start, 5) === CDATA_HIGH) return start + 9;
  if (load<i32>(start) !== COMMENT_START) return find(start, GREATER) + 1;
  let at = start + 4;
  do at = find(at, GREATER) + 1;
  while (at <= limit && load<u16>(at - 3) !== DASHES && load<i32>(at - 4) !== ODD_COMMENT_END);
  return at;
}
