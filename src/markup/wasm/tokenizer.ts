// Reads HTML in one pass, opens and ends elements as their tags come, and writes the table that layout.ts describes.
import * as L from '../layout';
import { AFTER, DOCUMENT, ELEMENT_WORDS, Kind, KIND, NAME, PARENT } from '../layout';
import { attributeBits, classBits, hasEscapedClass, hash, isSelfClosed, limit, nextAttribute } from './lexer';
import { find, findRawEnd, GREATER, LESS, noteName, positionOf, readAttributes, readName } from './lexer';
import { skipComment, SLASH, startInput } from './lexer';
import { addBits, byteAt, get, plusWords, set, wordsBetween } from './words';

/** How many open elements a tag looks through for one to end. This keeps the pass linear at any depth. */
const MAX_REACH = 256;
const BANG = 0x21;
const QUESTION_MARK = 0x3f;
/** "</br" as a little-endian number, and the bits that put it in lower case. */
const BR_END = 0x72622f3c;
const BR_CASE = 0x20200000;

// Here an element is the address of its record.
let table: usize = 0;
/** The innermost open element. The document itself is always open. */
let open: usize = 0;
let nextElement: usize = 0;
let nextText: usize = 0;

/** An unknown name gets an empty slot, which holds the rule for any other tag. */
function ruleOf(name: i32): usize {
  let slot = name >>> L.RULE_SHIFT;
  let rule = plusWords(L.RULES, slot * L.RULE_WORDS);
  while (get(rule, NAME) !== name && get(rule, NAME) !== 0) {
    slot = (slot + 1) & (L.RULE_SLOTS - 1);
    rule = plusWords(L.RULES, slot * L.RULE_WORDS);
  }
  return rule;
}

function parentOf(element: usize): usize {
  return plusWords(table, get(element, PARENT));
}

/** The innermost open element with this name or one of these kinds, unless a barrier comes first. 0 if there is none. */
function findOpen(name: i32, kinds: i32, barrier: i32): usize {
  let element = open;
  for (let steps = 0; element !== table && steps < MAX_REACH; steps++) {
    if (get(element, NAME) === name || get(element, KIND) & kinds) return element;
    if (get(element, KIND) & barrier) break;
    element = parentOf(element);
  }
  return 0;
}

/**
 * Ends an open element, all that are open inside it, and those around it whose end tag has already come. `start` and
 * `end` enclose its end tag, and are equal if it has none.
 */
function close(target: usize, start: usize, end: usize): void {
  let element = open;
  let position = positionOf(start);
  do {
    set(element, L.INNER_END, position);
    if (element === target) position = positionOf(end);
    set(element, L.END, position);
    set(element, AFTER, wordsBetween(table, nextElement));
    element = parentOf(element);
  } while (element >= target || get(element, KIND) & Kind.END_PENDING);
  open = element;
}

/** Ends the element that a start tag at `start` implies the end of, if one is open. */
function closeImplied(start: usize, kinds: i32, barrier: i32): void {
  const element = findOpen(0, kinds, barrier);
  if (element !== 0) close(element, start, start);
}

function addText(start: usize, end: usize): void {
  set(nextText, 0, positionOf(start));
  set(nextText, 1, positionOf(end));
  // An empty run is overwritten by the next, which is cheaper than a branch.
  nextText = plusWords(nextText, i32(start < end) * L.TEXT_WORDS);
}

/** Reads the start tag at `start`, whose name is at `at`. Gives the address at which to go on. */
function readStartTag(start: usize, at: usize): usize {
  at = inline.always(readName(at, GREATER));
  const name = hash;
  noteName();
  const firstAttribute = nextAttribute;
  at = readAttributes(at) + 1;
  if (at > limit) return limit;

  const rule = inline.always(ruleOf(name));
  const kind = get(rule, L.RULE_KIND);
  // Inside any other block, no paragraph can be open.
  if (kind & Kind.ENDS_PARAGRAPH && (get(open, KIND) & (Kind.SPECIAL | Kind.PARAGRAPH)) !== Kind.SPECIAL)
    closeImplied(start, Kind.PARAGRAPH, Kind.SPECIAL);
  if (get(rule, L.RULE_ENDS)) closeImplied(start, get(rule, L.RULE_ENDS), get(rule, L.RULE_START_BARRIER));

  const element = nextElement;
  nextElement = plusWords(element, ELEMENT_WORDS);
  set(element, NAME, name);
  set(element, L.CLASS_BITS, classBits);
  set(element, KIND, kind);
  set(element, L.START, positionOf(start));
  set(element, L.INNER_START, positionOf(at));
  set(element, PARENT, wordsBetween(table, open));
  set(element, L.FIRST_ATTRIBUTE, wordsBetween(L.ATTRIBUTES, firstAttribute));
  set(element, L.FIRST_TEXT, wordsBetween(L.TEXTS, nextText));
  set(element, L.ATTRIBUTE_BITS, attributeBits);
  open = element;

  if (kind & Kind.VOID || (isSelfClosed && !(kind & Kind.NEVER_SELF_CLOSED))) close(element, at, at);
  if (!(kind & Kind.RAW) || open !== element) return at;
  const end = findRawEnd(at, name);
  addText(at, end);
  return end;
}

/** An end tag from `start` to `end` that is not the innermost open element's. Gives the address at which to go on. */
function readOtherEndTag(start: usize, end: usize, name: i32): usize {
  const rule = ruleOf(name);
  const kind = get(rule, L.RULE_KIND);
  // Browsers read "</br>" as "<br>".
  if ((load<i32>(start) | BR_CASE) === BR_END && kind & Kind.VOID) return readStartTag(start, start + 2);
  const element = findOpen(name, kind & Kind.HEADING, get(rule, L.RULE_END_BARRIER));
  if (element !== 0) close(element, start, end);
  else if (kind & Kind.FORMATTING) {
    // In "<b><p>x</b>y</p>" the paragraph goes on, and the bold element ends with it.
    const outer = findOpen(name, 0, Kind.SCOPE);
    if (outer !== 0) addBits(outer, KIND, Kind.END_PENDING);
  }
  return end;
}

/** Gives the address at which to go on. */
function readEndTag(start: usize): usize {
  let at = inline.always(readName(start + 2, GREATER));
  if (byteAt(at) !== GREATER) at = find(at, GREATER);
  if (at++ >= limit) return limit;
  if (get(open, NAME) !== hash) return readOtherEndTag(start, at, hash);
  if (open !== table) inline.always(close(open, start, at));
  return at;
}

function isLetter(byte: i32): bool {
  return (((byte | 0x20) - 0x61) as u32) < 26;
}

/** A tag adds at most one element and two text runs, and the closing records need room too. */
function hasRoom(): bool {
  return (
    wordsBetween(table, nextElement) <= (L.MAX_ELEMENTS - 2) * ELEMENT_WORDS &&
    nextAttribute < (L.TEXTS as usize) &&
    nextText <= plusWords(L.TEXTS, (L.MAX_TEXT_RUNS - 4) * L.TEXT_WORDS)
  );
}

/** Puts the gathered parts after the elements, each with a record that closes it. Gives the table's size in words. */
function finishTable(): i32 {
  const attributeWords = wordsBetween(L.ATTRIBUTES, nextAttribute);
  set(nextElement, L.START, positionOf(limit));
  set(nextElement, L.FIRST_ATTRIBUTE, attributeWords);
  addText(limit, limit);
  if (hasEscapedClass) memory.fill(L.FILTER, 0xff, 4 * L.FILTER_WORDS);

  const attributes = plusWords(nextElement, ELEMENT_WORDS);
  const texts = plusWords(attributes, attributeWords);
  const filter = plusWords(texts, wordsBetween(L.TEXTS, nextText) + L.TEXT_WORDS);
  memory.copy(attributes, L.ATTRIBUTES, texts - attributes);
  memory.copy(texts, L.TEXTS, filter - texts);
  memory.copy(filter, L.FILTER, 4 * L.FILTER_WORDS);
  set(table, DOCUMENT + AFTER, wordsBetween(table, nextElement));
  set(table, DOCUMENT + L.ATTRIBUTES_AT, wordsBetween(table, attributes));
  set(table, DOCUMENT + L.TEXTS_AT, wordsBetween(table, texts));
  set(table, DOCUMENT + L.FILTER_AT, wordsBetween(table, filter));
  return wordsBetween(table, filter) + L.FILTER_WORDS;
}

/** Reads the bytes at `input` into a table at `output`. Gives its size in words, or 0 if the document is too large. */
export function tokenize(input: usize, length: i32, output: usize): i32 {
  startInput(input, length);
  table = open = output;
  nextElement = plusWords(table, ELEMENT_WORDS);
  nextText = L.TEXTS;
  memory.fill(limit, GREATER as u8, L.PADDING_BYTES);
  memory.fill(table, 0, 4 * ELEMENT_WORDS);
  memory.fill(L.FILTER, 0, 4 * L.FILTER_WORDS);

  let text = input;
  for (let at = input; hasRoom() && (at = inline.always(find(at, LESS))) < limit;) {
    const byte = byteAt(at + 1);
    // A "<" is text unless a letter, "/", "!" or "?" follows.
    if (!isLetter(byte) && byte !== SLASH && byte !== BANG && byte !== QUESTION_MARK) {
      at++;
      continue;
    }
    inline.always(addText(text, at));
    if (isLetter(byte)) at = readStartTag(at, at + 1);
    else at = byte === SLASH && isLetter(byteAt(at + 2)) ? readEndTag(at) : skipComment(at);
    text = at;
  }
  if (!hasRoom()) return 0;
  addText(text, limit);
  while (open !== table) {
    addBits(open, KIND, Kind.UNCLOSED);
    close(open, limit, limit);
  }
  return finishTable();
}
