// Matches a compiled selector against a document's table. Here an element is the address of its record, and 0 is none.
import * as L from '../layout';
import { AFTER, ATTRIBUTE_BITS, CLASS_BITS, DOCUMENT, ELEMENT_WORDS, NAME, NONE, PARENT } from '../layout';
import * as P from '../program-layout';
import { Combinator, Flag, Test } from '../program-layout';
import { decide } from './host';
import { fitsBytes } from './values';
import { get, plusWords, wordsBetween } from './words';

const ELEMENT_BYTES: usize = 4 * ELEMENT_WORDS;

enum Verdict {
  NO,
  YES,
  /** No element further up can fit either, which keeps backtracking linear. */
  NEVER,
}

let input: usize = 0;
let isUtf8: bool = false;
let table: usize = 0;
let attributes: usize = 0;
/** The element in which the search takes place, the first one inside it, and one past the last. */
let scope: usize = 0;
let first: usize = 0;
let last: usize = 0;
let stepsLeft = 0;

/** False once the budget is spent. Every loop that can nest in another then ends. */
function step(): bool {
  return --stepsLeft >= 0;
}

/** The address that a reference in a program leads to, or 0. */
function follow(record: usize, field: i32): usize {
  const distance = get(record, field);
  return distance === 0 ? 0 : plusWords(record, field + distance);
}

function linked(element: usize, field: i32): usize {
  return plusWords(table, get(element, field));
}

/** The parent as the region shows it: the scope for its top elements, and none for the scope. */
function parentOf(element: usize): usize {
  if (element === scope) return 0;
  const parent = linked(element, PARENT);
  return parent >= first ? parent : scope;
}

function previous(element: usize): usize {
  const parent = linked(element, PARENT);
  let before = element - ELEMENT_BYTES;
  if (element === scope || before === parent) return 0;
  while (linked(before, PARENT) !== parent) before = linked(before, PARENT);
  return before >= first || before === scope ? before : 0;
}

function next(element: usize): usize {
  const following = linked(element, AFTER);
  return following < min(last, linked(linked(element, PARENT), AFTER)) ? following : 0;
}

/** One past the last element inside this one. */
function after(element: usize): usize {
  return element === scope ? last : min(linked(element, AFTER), last);
}

/** The record of the element's first attribute with this name, or 0. */
function findAttribute(element: usize, name: i32): usize {
  const end = plusWords(attributes, get(element + ELEMENT_BYTES, L.FIRST_ATTRIBUTE));
  for (let at = plusWords(attributes, get(element, L.FIRST_ATTRIBUTE)); at < end; at = plusWords(at, L.ATTRIBUTE_WORDS))
    if (get(at, NAME) === name) return at;
  return 0;
}

/** Goes by the bytes wherever that gives the same answer as the decoded value would. */
function fitsValue(test: usize, attribute: usize): bool {
  const flags = get(test, P.FLAGS);
  const escapes = get(attribute, L.ESCAPES);
  const isSpelt = (flags & Flag.ASCII) !== 0 || (isUtf8 && !(flags & Flag.IGNORE_CASE));
  if (isSpelt && (escapes === 0 || (escapes === L.AMPERSANDS && !(flags & Flag.AMPERSAND)))) {
    if (!fitsBytes(test, input + get(attribute, L.VALUE_START), input + get(attribute, L.VALUE_END))) return false;
    // A match may lie inside an `&amp;`, or in the second byte of a character in a legacy charset.
    if (isUtf8 && (escapes === 0 || !(flags & Flag.OVERLAPS_ESCAPE))) return true;
  }
  return decide(get(test, P.CALLBACK), wordsBetween(table, attribute));
}

function passes(test: usize, element: usize): bool {
  const type = get(test, P.TYPE);
  if (type < Test.FIRST_CHILD) {
    const attribute = findAttribute(element, get(test, P.SUBJECT));
    if (attribute === 0) return type === Test.DIFFERS && get(test, P.LENGTH) > 0;
    return type === Test.EXISTS || fitsValue(test, attribute) !== (type === Test.DIFFERS);
  }
  if (type === Test.FIRST_CHILD) return previous(element) === 0;
  if (type === Test.LAST_CHILD) return next(element) === 0;
  if (type === Test.HOST) return decide(get(test, P.CALLBACK), wordsBetween(table, element));
  const list = follow(test, P.SUBJECT);
  if (type !== Test.HAS) return matchesAny(list, element) === (type === Test.IS);
  for (let at = 1; at <= get(list, 0); at++) if (leadsOn(follow(list, at), 1, element)) return true;
  return false;
}

/** The tests that take no look at the bytes. */
function mayFit(compound: usize, element: usize): bool {
  const tag = get(compound, P.TAG);
  const lacking =
    (get(compound, P.WANTED_CLASSES) & ~get(element, CLASS_BITS)) |
    (get(compound, P.WANTED_ATTRIBUTES) & ~get(element, ATTRIBUTE_BITS));
  return (lacking | (tag === 0 ? 0 : tag ^ get(element, NAME))) === 0;
}

function passesAll(compound: usize, element: usize): bool {
  if (get(compound, P.IS_SCOPE) && element !== scope) return false;
  const tests = follow(compound, P.TESTS);
  for (let at = 1; at <= get(tests, 0); at++) if (!passes(follow(tests, at), element)) return false;
  return true;
}

/** Whether the element fits the compound, whatever stands to the left of that. */
function fits(compound: usize, element: usize): bool {
  return inline.always(mayFit(compound, element)) && passesAll(compound, element);
}

/** Whether the compounds of a list, from `at` on, lead from the element to another, as in `:has()`. */
function leadsOn(path: usize, at: i32, element: usize): bool {
  if (at > get(path, 0)) return true;
  const compound = follow(path, at);
  const combinator = get(compound, P.COMBINATOR);
  const isInside = combinator <= Combinator.CHILD;
  const end = isInside ? after(element) : last;
  let other = !isInside ? next(element) : element === scope ? first : element + ELEMENT_BYTES;
  while (other !== 0 && other < end && step()) {
    if (inline.always(fits(compound, other)) && leadsOn(path, at + 1, other)) return true;
    if (combinator === Combinator.ADJACENT) break;
    other = combinator === Combinator.DESCENDANT ? other + ELEMENT_BYTES : isInside ? after(other) : next(other);
  }
  return false;
}

/** Whether what stands to the left of a compound is found from an element that fits it. */
function matchLeft(compound: usize, element: usize): Verdict {
  const before = follow(compound, P.BEFORE);
  if (before === 0) return Verdict.YES;
  const combinator = get(compound, P.COMBINATOR);
  const isUpward = combinator <= Combinator.CHILD;
  for (let other = element; step();) {
    other = isUpward ? parentOf(other) : previous(other);
    // Only `:scope` stands for the element in which the search takes place.
    if (other === 0 || (other === scope && !get(before, P.IS_SCOPE))) return isUpward ? Verdict.NEVER : Verdict.NO;
    const verdict = inline.always(fits(before, other)) ? matchLeft(before, other) : Verdict.NO;
    if (verdict !== Verdict.NO || combinator === Combinator.CHILD || combinator === Combinator.ADJACENT) return verdict;
  }
  return Verdict.NEVER;
}

function matchesAny(list: usize, element: usize): bool {
  for (let at = 1; at <= get(list, 0); at++) {
    const compound = follow(list, at);
    if (inline.always(fits(compound, element)) && matchLeft(compound, element) === Verdict.YES) return true;
  }
  return false;
}

/** The first element from `from` on that fits the compound, or `end`. */
function nextFit(compound: usize, from: usize, end: usize): usize {
  // Most of a search's time is spent in the inner loop, so that reads only the most telling word of each element.
  const classes = get(compound, P.WANTED_CLASSES);
  const tag = get(compound, P.TAG);
  const field = classes !== 0 ? CLASS_BITS : tag !== 0 ? NAME : ATTRIBUTE_BITS;
  const wanted = classes || tag || get(compound, P.WANTED_ATTRIBUTES);
  const mask = field === NAME ? -1 : wanted;
  for (let element = from; element < end; element += ELEMENT_BYTES)
    if ((get(element, field) & mask) === wanted && inline.always(fits(compound, element))) return element;
  return end;
}

function findBetween(compound: usize, from: usize, end: usize): usize {
  for (let element = from; (element = nextFit(compound, element, end)) < end; element += ELEMENT_BYTES)
    if (matchLeft(compound, element) === Verdict.YES) return element;
  return 0;
}

/** False if one of the hashes in the list is that of no name in the document. */
function mayHoldAll(names: usize): bool {
  const filter = linked(table, DOCUMENT + L.FILTER_AT);
  for (let at = 1; at <= get(names, 0); at++) {
    const hash = get(names, at);
    if ((get(filter, hash >>> 24) & (1 << hash)) === 0) return false;
  }
  return true;
}

function findFrom(compound: usize, from: usize): usize {
  // Most searches are for the marks of other themes.
  if (!mayHoldAll(follow(compound, P.NEEDS))) return 0;
  if (get(compound, P.IS_SCOPE)) return fits(compound, scope) ? scope : 0;
  if (from >= last) return 0;
  const anchor = follow(compound, P.ANCHOR);
  if (anchor === 0) return findBetween(compound, from, last);
  let outer = from;
  for (let up = linked(from, PARENT); up >= first && step(); up = linked(up, PARENT)) if (fits(anchor, up)) outer = up;
  for (; (outer = nextFit(anchor, outer, last)) < last; outer = after(outer)) {
    const found = findBetween(compound, max(from, outer + ELEMENT_BYTES), after(outer));
    if (found !== 0) return found;
  }
  return 0;
}

/**
 * Elements are offsets in the table here. With `finds`, `record` is one alternative, and the result is its first match from
 * the element on. Otherwise it is a list of them, and the result is the element if it matches one. No match is `NONE`.
 */
export function search(
  bytes: usize,
  tokens: usize,
  utf8: bool,
  scopeAt: i32,
  firstAt: i32,
  lastAt: i32,
  steps: i32,
  finds: bool,
  record: usize,
  elementAt: i32,
): i32 {
  input = bytes;
  isUtf8 = utf8;
  table = tokens;
  attributes = linked(table, DOCUMENT + L.ATTRIBUTES_AT);
  scope = plusWords(table, scopeAt);
  first = plusWords(table, firstAt);
  last = plusWords(table, lastAt);
  stepsLeft = steps;
  const element = plusWords(table, elementAt);
  const found = finds ? findFrom(record, element) : matchesAny(record, element) ? element : 0;
  store<i32>(L.STEPS_LEFT, stepsLeft);
  return found === 0 ? NONE : wordsBetween(table, found);
}
