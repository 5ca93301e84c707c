// Runs compiled selectors in one region of a document. The matching itself is in wasm/search.ts.
import { UTF8 } from './charset.js';
import { AFTER, ELEMENT_WORDS, NONE, PARENT } from './layout.js';
import { MarkupLimitError } from './limits.js';
import { markupModule, type Placement, tableAfter } from './module.js';
import type { Region } from './region.js';
import type { Tree } from './tree.js';

/** Decides a test that the module cannot, on an element or on an attribute's record. */
export type Callback = (search: TreeSearch, record: number) => boolean;

/** One of the selectors in a list. */
export interface Alternative {
  /** The offset of its last compound in the code. */
  readonly compound: number;
  /** It is `:scope` alone, and so can only match the element in which the search takes place. */
  readonly isScope: boolean;
}

/** A compiled selector list. program-layout.ts describes its code. */
export interface SelectorList {
  readonly code: Int32Array;
  readonly placement: Placement;
  readonly callbacks: readonly Callback[];
  readonly alternatives: readonly Alternative[];
  /** The offset of the list of all alternatives in the code. */
  readonly list: number;
}

/** Combinators can cost the square of a document's size, so each search has a budget of steps. */
const FREE_STEPS = 4_000_000;
const STEPS_PER_ELEMENT = 100;

let running: TreeSearch;
let callbacks: readonly Callback[];
const decide = (callback: number, record: number): boolean => callbacks[callback]!(running, record);

/** Searches in one region. */
export class TreeSearch {
  readonly tree: Tree;
  readonly scope: number;
  readonly first: number;
  readonly last: number;
  private stepsLeft: number;

  constructor(readonly region: Region) {
    this.tree = region.tree;
    this.scope = region.element;
    this.first = region.first;
    this.last = region.last;
    this.stepsLeft = FREE_STEPS + ((this.last - this.first) / ELEMENT_WORDS) * STEPS_PER_ELEMENT;
  }

  /** Throws `MarkupLimitError` once the budget is spent. */
  spend(steps: number): void {
    if ((this.stepsLeft -= steps) < 0) throw new MarkupLimitError('selector_steps');
  }

  /** The alternative's first match from this element on, or `NONE`. */
  find(selectors: SelectorList, { compound }: Alternative, from: number): number {
    return TreeSearch.run(this, selectors, true, compound, from);
  }

  matches(selectors: SelectorList, element: number): boolean {
    return (
      selectors.alternatives.length > 0 && TreeSearch.run(this, selectors, false, selectors.list, element) !== NONE
    );
  }

  /** The parent as the region shows it: the scope for its top elements, and `NONE` for the scope. */
  parentOf(element: number): number {
    if (element === this.scope) return NONE;
    const parent = this.tree.table[element + PARENT]!;
    return parent >= this.first ? parent : this.scope;
  }

  /** One past the last element inside this one. */
  after(element: number): number {
    return element === this.scope ? this.last : Math.min(this.tree.table[element + AFTER]!, this.last);
  }

  private static run(
    search: TreeSearch,
    selectors: SelectorList,
    finds: boolean,
    offset: number,
    element: number,
  ): number {
    const { tree, scope, first, last, stepsLeft } = search;
    const module = markupModule();
    const bytes = module.loadDocument(tree.bytes, tree.table, tree.placement);
    const table = tableAfter(bytes, tree.bytes.length);
    const record = module.loadProgram(selectors.code, selectors.placement) + 4 * offset;
    const isUtf8 = Number(tree.decoder === UTF8);
    module.decide = decide;
    running = search;
    callbacks = selectors.callbacks;
    const found = module.exports.search(
      bytes,
      table,
      isUtf8,
      scope,
      first,
      last,
      stepsLeft,
      Number(finds),
      record,
      element,
    );
    search.spend(stepsLeft - module.stepsLeft);
    return found;
  }
}
