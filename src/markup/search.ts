// Matches compiled selectors against the flat table of a document.
import type { AttributeTest } from './attribute-test.js';
import { MarkupLimitError } from './limits.js';
import type { Region } from './region.js';
import { AFTER, ATTRIBUTE_BITS, CLASS_BITS, DOCUMENT, ELEMENT_WORDS, NAME, PARENT } from './tokenizer.js';
import { NONE, type Tree } from './tree.js';

/** One compound, such as `div.post[id]`, and how it stands to the one before it. */
export interface Compound {
  readonly combinator: 'descendant' | 'child' | 'adjacent' | 'sibling';
  /** The compound to its left, or null for the first. */
  readonly before: Compound | null;
  /** It is `:scope`, the element in which the search takes place. */
  readonly isScope: boolean;
  /** The hash of its tag name; 0 for any. */
  readonly name: number;
  readonly classBits: number;
  readonly attributeBits: number;
  /** The hashes of the tag, attribute and class names in it and to its left. A document that lacks one has no match. */
  readonly needs: Int32Array;
  /** A compound to its left that stands for an ancestor and is quick to find, so that only its inside is searched. */
  readonly anchor: Compound | null;
  readonly attributes: readonly AttributeTest[];
  readonly pseudos: readonly ((search: TreeSearch, element: number) => boolean)[];
}

/** The last compound of each alternative in a selector list. */
export type SelectorList = readonly Compound[];

/** Combinators can cost the square of a document's size, so each search has a budget of steps. */
const FREE_STEPS = 4_000_000;
const STEPS_PER_ELEMENT = 100;

const NO = 0;
const YES = 1;
/** No element further up can fit either, which keeps backtracking linear. */
const NEVER = 2;

/** Searches in one region. */
export class TreeSearch {
  readonly tree: Tree;
  readonly scope: number;
  readonly first: number;
  readonly last: number;
  private readonly table: Int32Array;
  private stepsLeft: number;

  constructor(readonly region: Region) {
    this.tree = region.tree;
    this.table = this.tree.table;
    this.scope = region.element;
    this.first = region.first;
    this.last = region.last;
    this.stepsLeft = FREE_STEPS + ((this.last - this.first) / ELEMENT_WORDS) * STEPS_PER_ELEMENT;
  }

  /** Throws `MarkupLimitError` once the budget is spent. */
  spend(steps: number): void {
    if ((this.stepsLeft -= steps) < 0) throw new MarkupLimitError('selector_steps');
  }

  /** The first match from this element on, or `NONE`. */
  find(compound: Compound, from: number): number {
    const { table, first, last } = this;
    const { anchor } = compound;
    if (from >= last) return NONE;
    if (anchor === null) return this.findBetween(compound, from, last);
    let outer = from;
    for (let up = table[from + PARENT]!; up >= first; up = table[up + PARENT]!) {
      this.spend(1);
      if (this.fits(anchor, up)) outer = up;
    }
    while ((outer = this.nextCandidate(anchor, outer, last)) < last) {
      const inner = outer + ELEMENT_WORDS;
      outer = this.fits(anchor, outer) ? this.after(outer) : inner;
      const found = this.findBetween(compound, Math.max(from, inner), outer);
      if (found !== NONE) return found;
    }
    return NONE;
  }

  matches(selectors: SelectorList, element: number): boolean {
    for (let at = 0; at < selectors.length; at++)
      if (this.mayFit(selectors[at]!, element) && this.match(selectors[at]!, element) === YES) return true;
    return false;
  }

  /** Whether the element fits the compound, whatever stands to the left of that. */
  fits(compound: Compound, element: number): boolean {
    if (!this.mayFit(compound, element) || (compound.isScope && element !== this.scope)) return false;
    const { attributes, pseudos } = compound;
    for (let at = 0; at < attributes.length; at++) if (!attributes[at]!.holds(this.tree, element)) return false;
    for (let at = 0; at < pseudos.length; at++) if (!pseudos[at]!(this, element)) return false;
    return true;
  }

  /** The parent as the region shows it: the scope for its top elements, and `NONE` for the scope. */
  parentOf(element: number): number {
    if (element === this.scope) return NONE;
    const parent = this.table[element + PARENT]!;
    return parent >= this.first ? parent : this.scope;
  }

  previous(element: number): number {
    const previous = element === this.scope ? NONE : this.tree.previous(element);
    return previous >= this.first || (previous === this.scope && previous !== DOCUMENT) ? previous : NONE;
  }

  next(element: number): number {
    const next = element === DOCUMENT ? NONE : this.tree.next(element);
    return next < this.last ? next : NONE;
  }

  /** One past the last element inside this one. */
  after(element: number): number {
    return element === this.scope ? this.last : Math.min(this.table[element + AFTER]!, this.last);
  }

  /** Whether these compounds, from `at` on, lead from the element to another, as in `:has()`. */
  leadsOn(path: readonly Compound[], at: number, element: number): boolean {
    const compound = path[at];
    if (!compound) return true;
    const { combinator } = compound;
    if (combinator === 'adjacent' || combinator === 'sibling') {
      for (let other = this.next(element); other !== NONE; other = combinator === 'sibling' ? this.next(other) : NONE) {
        this.spend(1);
        if (this.fits(compound, other) && this.leadsOn(path, at + 1, other)) return true;
      }
      return false;
    }
    const end = this.after(element);
    for (let other = element === this.scope ? this.first : element + ELEMENT_WORDS; other < end;) {
      this.spend(1);
      if (this.fits(compound, other) && this.leadsOn(path, at + 1, other)) return true;
      other = combinator === 'child' ? this.after(other) : other + ELEMENT_WORDS;
    }
    return false;
  }

  /** The tests that take no look at the bytes. */
  private mayFit({ name, classBits, attributeBits }: Compound, element: number): boolean {
    const { table } = this;
    return (
      (name === 0 || table[element + NAME] === name) &&
      (table[element + CLASS_BITS]! & classBits) === classBits &&
      (table[element + ATTRIBUTE_BITS]! & attributeBits) === attributeBits
    );
  }

  /** The first element from `from` on that passes the compound's most telling test, or `end`. */
  private nextCandidate({ name, classBits, attributeBits }: Compound, from: number, end: number): number {
    const { table } = this;
    // Most of a search's time is spent in this loop, so it reads one word of each element.
    const field = classBits !== 0 ? CLASS_BITS : name !== 0 ? NAME : ATTRIBUTE_BITS;
    const wanted = classBits || name || attributeBits;
    const mask = field === NAME ? -1 : wanted;
    let at = from + field;
    while (at < end && (table[at]! & mask) !== wanted) at += ELEMENT_WORDS;
    return at - field;
  }

  private findBetween(compound: Compound, from: number, end: number): number {
    for (let element = from; (element = this.nextCandidate(compound, element, end)) < end; element += ELEMENT_WORDS)
      if (this.match(compound, element) === YES) return element;
    return NONE;
  }

  private match(compound: Compound, element: number): number {
    if (!this.fits(compound, element)) return NO;
    const { before, combinator } = compound;
    if (before === null) return YES;
    const isUpward = combinator === 'descendant' || combinator === 'child';
    for (let other = element; ;) {
      this.spend(1);
      other = isUpward ? this.parentOf(other) : this.previous(other);
      // Only `:scope` stands for the element in which the search takes place.
      if (other === NONE || (other === this.scope && !before.isScope)) return isUpward ? NEVER : NO;
      const found = this.match(before, other);
      if (found !== NO || combinator === 'child' || combinator === 'adjacent') return found;
    }
  }
}
