// CSS attribute tests, made on a document's bytes wherever that gives the same answer as on the decoded value.
import { AttributeAction, type AttributeSelector } from 'css-what';
import { UTF8 } from './charset.js';
import { AMPERSANDS, ESCAPES, hashOf, VALUE_END, VALUE_START } from './tokenizer.js';
import { NONE, type Tree } from './tree.js';

/** The attributes whose values the HTML standard has selectors compare in any letter case. */
const CASELESS = new Set(
  (
    'accept accept-charset align alink axis bgcolor charset checked clear codetype color compact declare defer dir ' +
    'direction disabled enctype face frame hreflang http-equiv lang language link media method multiple nohref noresize ' +
    'noshade nowrap readonly rel rev rules scope scrolling selected shape target text type valign valuetype vlink'
  ).split(' '),
);

const HYPHEN = 0x2d;
const isSpace = (byte: number): boolean => byte === 0x20 || (byte >= 0x09 && byte <= 0x0d);

const SAME = Uint8Array.from({ length: 256 }, (_, byte) => byte);
const LOWER_CASE = SAME.map((byte) => (byte >= 0x41 && byte <= 0x5a ? byte | 0x20 : byte));

export class AttributeTest {
  private readonly name: number;
  private readonly action: AttributeAction;
  private readonly ignoreCase: boolean;
  private readonly wanted: Uint8Array;
  private readonly fold: Uint8Array;
  private readonly isAscii: boolean;
  private readonly hasAmpersand: boolean;
  /** It could match a part of `&amp;`. */
  private readonly mayOverlapEscape: boolean;
  /** How far a search may move on from each byte, as in Horspool's algorithm. */
  private readonly shifts: Uint8Array;
  /** CSS has some tests match nothing, such as `[a^=""]`. */
  private readonly isFutile: boolean;

  constructor({ name, action, value, ignoreCase, namespace }: AttributeSelector) {
    if (namespace !== null) throw new Error('namespaces are not supported');
    this.name = hashOf(name);
    this.action = action;
    this.ignoreCase = typeof ignoreCase === 'boolean' ? ignoreCase : CASELESS.has(name.toLowerCase());
    this.wanted = new TextEncoder().encode(this.ignoreCase ? value.toLowerCase() : value);
    this.fold = this.ignoreCase ? LOWER_CASE : SAME;
    this.isAscii = this.wanted.every((byte) => byte < 0x80);
    this.hasAmpersand = value.includes('&');
    this.mayOverlapEscape = value.includes(';') || 'amp'.includes(value.toLowerCase());
    const { length } = this.wanted;
    this.shifts = new Uint8Array(256).fill(Math.min(length, 255));
    for (let at = 0; at < length - 1; at++) this.shifts[this.wanted[at]!] = Math.min(length - 1 - at, 255);
    const needsValue = [AttributeAction.Start, AttributeAction.End, AttributeAction.Any, AttributeAction.Element];
    this.isFutile =
      (value === '' && needsValue.includes(action)) || (action === AttributeAction.Element && /\s/.test(value));
  }

  holds(tree: Tree, element: number): boolean {
    const attribute = tree.findAttribute(element, this.name);
    if (this.action === AttributeAction.Not)
      return attribute === NONE ? this.wanted.length > 0 : !this.fits(tree, attribute);
    return (
      attribute !== NONE && (this.action === AttributeAction.Exists || (!this.isFutile && this.fits(tree, attribute)))
    );
  }

  private fits(tree: Tree, attribute: number): boolean {
    const { table } = tree;
    const escapes = table[attribute + ESCAPES]!;
    const isUtf8 = tree.decoder === UTF8;
    const isSpelt = this.isAscii || (isUtf8 && !this.ignoreCase);
    if (isSpelt && (escapes === 0 || (escapes === AMPERSANDS && !this.hasAmpersand))) {
      if (!this.fitsBytes(tree.bytes, table[attribute + VALUE_START]!, table[attribute + VALUE_END]!)) return false;
      // A match may lie inside an `&amp;`, or in the second byte of a character in a legacy charset.
      if ((escapes === 0 || !this.mayOverlapEscape) && isUtf8) return true;
    }
    const value = tree.valueOf(attribute);
    const decoded = Buffer.from(this.ignoreCase ? value.toLowerCase() : value);
    return this.fitsBytes(decoded, 0, decoded.length);
  }

  private standsAt(bytes: Buffer, at: number): boolean {
    const { wanted, fold } = this;
    for (let i = 0; i < wanted.length; i++) if (fold[bytes[at + i]!] !== wanted[i]) return false;
    return true;
  }

  private fitsBytes(bytes: Buffer, start: number, end: number): boolean {
    const { wanted, fold, action } = this;
    const last = end - wanted.length;
    if (last < start) return false;
    if (action === AttributeAction.Any || action === AttributeAction.Element) {
      const tail = wanted.length - 1;
      for (let at = start, byte = 0; at <= last; at += this.shifts[byte]!) {
        byte = fold[bytes[at + tail]!]!;
        if (byte !== wanted[tail] || !this.standsAt(bytes, at)) continue;
        if (action === AttributeAction.Any) return true;
        if ((at === start || isSpace(bytes[at - 1]!)) && (at === last || isSpace(bytes[at + wanted.length]!)))
          return true;
      }
      return false;
    }
    if (action === AttributeAction.End) return this.standsAt(bytes, last);
    const mayGoOn =
      action === AttributeAction.Start ||
      (action === AttributeAction.Hyphen && bytes[start + wanted.length] === HYPHEN);
    return (last === start || mayGoOn) && this.standsAt(bytes, start);
  }
}
