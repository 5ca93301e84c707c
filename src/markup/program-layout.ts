// The records of a compiled selector, which selector-list.ts writes and wasm/search.ts runs. Like layout.ts, this file is
// compiled into both. A reference is the distance in words from its own place, so a program may be loaded anywhere, and 0
// is none. A list is its length, followed by its items.

// A compound, such as `div.post[id]`.
/** The hash of its tag name; 0 for any. */
export const TAG = 0;
export const WANTED_CLASSES = 1;
export const WANTED_ATTRIBUTES = 2;
/** 1 if it is `:scope`, the element in which the search takes place. */
export const IS_SCOPE = 3;
/** How it stands to the compound to its left, which is `BEFORE`. */
export const COMBINATOR = 4;
export const BEFORE = 5;
/** A compound to its left that stands for an ancestor and is quick to find, so that only its inside is searched. */
export const ANCHOR = 6;
/** A list of references. */
export const TESTS = 7;
/** A list of the hashes of the names in it and to its left. A document that lacks one has no match. */
export const NEEDS = 8;

export enum Combinator {
  DESCENDANT,
  CHILD,
  ADJACENT,
  SIBLING,
}

// A test.
export const TYPE = 0;
/** The hash of an attribute's name, a list of compounds for `IS` and `NOT`, or a list of such lists for `HAS`. */
export const SUBJECT = 1;
/** The number of the host's function, which decides for `HOST` and for a value that has to be decoded. */
export const CALLBACK = 2;
export const FLAGS = 3;
/** The wanted value follows its length in bytes. It is in UTF-8, and in lower case if case is ignored. */
export const LENGTH = 4;
export const VALUE = 5;

/** Those before `FIRST_CHILD` test an attribute. */
export enum Test {
  EXISTS,
  EQUALS,
  DIFFERS,
  STARTS,
  ENDS,
  HYPHEN,
  CONTAINS,
  WORD,
  FIRST_CHILD,
  LAST_CHILD,
  IS,
  NOT,
  HAS,
  HOST,
}

/** What is known of a wanted value. */
export enum Flag {
  IGNORE_CASE = 1,
  ASCII = 2,
  AMPERSAND = 4,
  /** It could match a part of `&amp;`. */
  OVERLAPS_ESCAPE = 8,
}
