// What the WebAssembly module in wasm/ and its host both know: its memory, and the fields of its records. This file is
// compiled into both, so it holds only constants. Fields are counted in 32-bit words, and addresses in bytes.

// A document is a table of elements, attributes, text runs and a filter. Positions in it count the document's bytes.
// An element is the offset of its record in the table. Elements stand in the order of their start tags.
export const NAME = 0;
/** One bit for each class, so that most elements fail a class test at once. */
export const CLASS_BITS = 1;
export const KIND = 2;
export const START = 3;
export const INNER_START = 4;
export const INNER_END = 5;
export const END = 6;
export const PARENT = 7;
/** The first element that is not inside this one. */
export const AFTER = 8;
/** Its attributes run from here to the next element's. */
export const FIRST_ATTRIBUTE = 9;
/** The first text run after its start tag. */
export const FIRST_TEXT = 10;
/** One bit for the name of each attribute. */
export const ATTRIBUTE_BITS = 11;
export const ELEMENT_WORDS = 12;
/** Stands for an element or an attribute that is not there. */
export const NONE = -1;

/** The first record, which is the parent of the top elements. It has no positions, and gives the table's parts instead. */
export const DOCUMENT = 0;
export const ATTRIBUTES_AT = INNER_START;
export const TEXTS_AT = INNER_END;
export const FILTER_AT = END;

// An attribute's record starts with its NAME too.
export const VALUE_START = 1;
export const VALUE_END = 2;
/** 0 if the value has no `&`, `AMPERSANDS` if each is an `&amp;`, and `REFERENCES` if one may be any character. */
export const ESCAPES = 3;
export const AMPERSANDS = 1;
export const REFERENCES = 3;
export const ATTRIBUTE_WORDS = 4;

/** A text run is its start and its end. */
export const TEXT_WORDS = 2;

/** A Bloom filter of the tag, attribute and class names. A hash's top byte picks the word, and its low five bits the bit. */
export const FILTER_WORDS = 256;

export const MAX_ELEMENTS = 400_000;
export const MAX_ATTRIBUTES = 800_000;
export const MAX_TEXT_RUNS = 800_000;
export const MAX_TABLE_WORDS =
  ELEMENT_WORDS * MAX_ELEMENTS + ATTRIBUTE_WORDS * MAX_ATTRIBUTES + TEXT_WORDS * MAX_TEXT_RUNS + FILTER_WORDS;

/** The bits of an element's kind. tags.ts says which tag has which. */
export enum Kind {
  VOID = 0x1,
  /** Its content is text up to its end tag. */
  RAW = 0x2,
  /** `/>` does not end it, as it ends an SVG or XML element. */
  NEVER_SELF_CLOSED = 0x4,
  /** The standard's "special" category: an inline element's end tag does not reach past it. */
  SPECIAL = 0x8,
  /** No end tag but a table's reaches past it. */
  SCOPE = 0x10,
  ENDS_PARAGRAPH = 0x20,
  PARAGRAPH = 0x40,
  HEADING = 0x80,
  /** If its end tag comes inside a block, it ends with that block. */
  FORMATTING = 0x100,
  END_PENDING = 0x200,
  /** The input ended while it was open. */
  UNCLOSED = 0x400,
  TABLE = 0x800,
  ROW_GROUP = 0x1000,
  ROW = 0x2000,
  CELL = 0x4000,
  LIST = 0x8000,
  ITEM = 0x10000,
  DEFINITION = 0x20000,
  /** A new list item does not end one outside this. */
  ITEM_BARRIER = 0x40000,
  OPTION = 0x80000,
  ANCHOR = 0x100000,
  HEAD = 0x200000,
  /** Its text starts and ends a line. */
  BLOCK = 0x400000,
  /** A reader is not shown its text. */
  UNSEEN = 0x800000,
  /** A picture or a player. */
  MEDIA = 0x1000000,
  ANY = 0x2000000,
}

// The rules of tags are an open-addressed table, by the top bits of a name's hash. A rule starts with NAME too.
export const RULE_KIND = 1;
/** The kinds of open element that the start tag ends, and those that it does not look past. */
export const RULE_ENDS = 2;
export const RULE_START_BARRIER = 3;
/** The kinds of open element that the end tag does not look past. */
export const RULE_END_BARRIER = 4;
export const RULE_WORDS = 8;
export const RULE_SLOTS = 512;
export const RULE_SHIFT = 23;

// The module's memory. Pages that are never touched take no room.
/** One word: what is left of a search's budget when a call returns. */
export const STEPS_LEFT = 0;
export const RULES = 64;
/** The parts of a table that are gathered apart, until the number of elements is known. */
export const FILTER = RULES + 4 * RULE_WORDS * RULE_SLOTS;
export const ATTRIBUTES = FILTER + 4 * FILTER_WORDS;
export const TEXTS = ATTRIBUTES + 4 * ATTRIBUTE_WORDS * MAX_ATTRIBUTES;
export const SELECTORS = TEXTS + 4 * TEXT_WORDS * MAX_TEXT_RUNS;
/** Each document is its bytes, this much padding and its table. */
export const DOCUMENTS = SELECTORS + 0x400000;
export const PADDING_BYTES = 32;
