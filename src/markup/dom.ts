import { HTMLElement, TextNode } from 'node-html-parser';
import { type DomLimits, MarkupLimitError } from './limits.js';
import { Region } from './region.js';
import { AFTER, DOCUMENT, ELEMENT_WORDS, END, INNER_END, INNER_START, START, TEXT_WORDS } from './layout.js';
import { hashOf } from './names.js';

const ID = hashOf('id');
const CLASS = hashOf('class');

/**
 * A DOM of markup that strangers wrote, nested exactly as the scan nests it. A node's `range` counts UTF-8 bytes.
 * Throws `MarkupLimitError` past the limits.
 */
export function parseHtml(html: string, limits: DomLimits): HTMLElement {
  const { tree, bytes } = Region.of(html);
  const { table } = tree;
  if (tree.end / ELEMENT_WORDS - 1 > limits.maxDomElements) throw new MarkupLimitError('dom_elements');
  let run = tree.textFrom(0);

  function addTexts(parent: HTMLElement, end: number): void {
    for (; table[run]! < end; run += TEXT_WORDS) {
      const range: [number, number] = [table[run]!, table[run + 1]!];
      parent.childNodes.push(new TextNode(bytes.toString('utf8', ...range), parent, range));
    }
  }

  function addChildren(parent: HTMLElement, element: number, end: number, depth: number): void {
    if (depth > limits.maxDomDepth) throw new MarkupLimitError('dom_depth');
    for (let child = element + ELEMENT_WORDS; child < table[element + AFTER]!; child = table[child + AFTER]!) {
      const start = table[child + START]!;
      addTexts(parent, start);
      const tag = bytes.toString('utf8', start, table[child + INNER_START]! - 1);
      const attributes = tag
        .replace(/^<\/?[^\s/]+/, '')
        .replace(/(?<=^|["'\s])\/$/, '')
        .trim();
      const keys = attributes === '' ? {} : { id: tree.attribute(child, ID), class: tree.attribute(child, CLASS) };
      const node = new HTMLElement(tree.nameOf(child), keys, attributes, parent, [start, table[child + END]!]);
      parent.childNodes.push(node);
      addChildren(node, child, table[child + INNER_END]!, depth + 1);
    }
    addTexts(parent, end);
  }

  const root = new HTMLElement('', {}, '', null, [0, bytes.length]);
  addChildren(root, DOCUMENT, bytes.length, 0);
  return root;
}
