// The rarer pseudo-classes, such as `:nth-of-type()` and `:contains()`, which css-select tests on the flat table.
import { createRequire } from 'node:module';
import type * as CssSelect from 'css-select';
import type { PseudoSelector } from 'css-what';
import type { TreeSearch } from './search.js';
import { DOCUMENT, ELEMENT_WORDS, INNER_END, INNER_START, NONE } from './layout.js';
import { hashOf } from './names.js';

interface ElementNode {
  readonly search: TreeSearch;
  readonly element: number;
}

/** A string stands for all the text of an element. */
type TreeNode = ElementNode | string;

/** What one call from css-select costs, in the steps of a search's budget. */
const STEPS_PER_NODE = 4;
const BYTES_PER_STEP = 4;

function childrenOf({ search, element }: ElementNode): ElementNode[] {
  const children: ElementNode[] = [];
  const end = search.after(element);
  for (let at = element === search.scope ? search.first : element + ELEMENT_WORDS; at < end; at = search.after(at))
    children.push({ search, element: at });
  search.spend(STEPS_PER_NODE * children.length);
  return children;
}

function parentOf({ search, element }: ElementNode): ElementNode | null {
  search.spend(STEPS_PER_NODE);
  const parent = search.parentOf(element);
  return parent === NONE ? null : { search, element: parent };
}

function textOf({ search, element }: ElementNode): string {
  if (element === search.scope) return search.region.text();
  const { table } = search.tree;
  search.spend((table[element + INNER_END]! - table[element + INNER_START]!) / BYTES_PER_STEP);
  return search.region.at(element).text();
}

const isElement = (node: TreeNode): node is ElementNode => typeof node !== 'string' && node.element !== DOCUMENT;
const attributeOf = ({ search, element }: ElementNode, name: string): string | undefined =>
  search.tree.attribute(element, hashOf(name));

const adapter: CssSelect.Options<TreeNode, ElementNode>['adapter'] = {
  isTag: isElement,
  getName: ({ search, element }) => search.tree.nameOf(element),
  getAttributeValue: attributeOf,
  hasAttrib: (node, name) => attributeOf(node, name) !== undefined,
  getParent: parentOf,
  getChildren(node) {
    if (typeof node === 'string') return [];
    const children = childrenOf(node);
    // Only `:empty` asks for text nodes, and only where there is no element.
    return children.length > 0 ? children : [textOf(node)];
  },
  getSiblings(node) {
    const parent = typeof node === 'string' ? null : parentOf(node);
    return parent ? childrenOf(parent) : [node];
  },
  getText: (node) => (typeof node === 'string' ? node : textOf(node)),
  equals: (a, b) => typeof a !== 'string' && typeof b !== 'string' && a.element === b.element,
  removeSubsets: (nodes) => nodes,
};

/** States of a browser, which css-select accepts and never matches. */
const BROWSER_STATES = new Set(['hover', 'active', 'visited']);

/** Throws an error for a pseudo-class that is not known. */
export function compilePseudoClass(token: PseudoSelector): (search: TreeSearch, element: number) => boolean {
  if (BROWSER_STATES.has(token.name)) throw new Error(`:${token.name} is not supported`);
  // Loaded on first use, since few rule files need it.
  const { compile } = createRequire(import.meta.url)('css-select') as typeof CssSelect;
  const test = compile([[token]], { adapter, cacheResults: false });
  return (search, element) => test({ search, element });
}
