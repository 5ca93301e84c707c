// Selectors on a DOM, for the tools that study pages. The sensor searches the flat table: see search.ts.
import { compile, type Options } from 'css-select';
import { HTMLElement, type Node } from 'node-html-parser';
import { compileSelectorList } from './selector-list.js';

/** Whether a search in `scope` takes the element for a match. */
export type Selector = (element: HTMLElement, scope: HTMLElement) => boolean;

export function childElements(element: HTMLElement): HTMLElement[] {
  return element.childNodes.filter((node) => node instanceof HTMLElement);
}

export function* descendants(element: HTMLElement): Generator<HTMLElement> {
  const waiting = childElements(element).reverse();
  for (let next; (next = waiting.pop());) {
    yield next;
    for (const child of childElements(next).reverse()) waiting.push(child);
  }
}

const adapter: NonNullable<Options<Node, HTMLElement>['adapter']> = {
  isTag: (node) => node instanceof HTMLElement,
  getName: (element) => element.rawTagName,
  getAttributeValue: (element, name) => element.getAttribute(name),
  hasAttrib: (element, name) => element.hasAttribute(name),
  getParent: (element) => element.parentNode,
  getChildren: (node) => node.childNodes,
  getSiblings: (node) => node.parentNode?.childNodes ?? [node],
  getText: (node) => node.text,
  removeSubsets: (nodes) => nodes,
};

/** Stands for the scope in a compiled selector. css-select keeps a search inside its context only if that has a parent. */
const ANY_SCOPE = new HTMLElement('', {}, '', new HTMLElement('', {}));

/** Throws an error that says what is wrong with the selector. It takes the same selectors as the scan. */
export function compileSelector(text: string): Selector {
  compileSelectorList(text);
  let current: Node;
  const equals = (a: Node, b: Node): boolean => (a === ANY_SCOPE ? current : a) === b;
  const test = compile(text, { adapter: { ...adapter, equals }, cacheResults: false }, ANY_SCOPE);
  return (element, scope) => ((current = scope), test(element));
}

/** `scope` is the whole document by default. */
export function matches(selector: Selector, element: HTMLElement, scope?: HTMLElement): boolean {
  let root = scope ?? element;
  if (!scope) while (root.parentNode) root = root.parentNode;
  return selector(element, root);
}
