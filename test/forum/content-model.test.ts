import assert from 'node:assert/strict';
import { test } from 'node:test';
import fc from 'fast-check';
import { HTMLElement, parse, type Node } from 'node-html-parser';
import { compileContent } from '#src/forum/content.js';
import { forumLimits } from '#src/forum/limits.js';
import { compileScrub } from '#src/forum/secrets.js';
import { Region } from '#src/markup/region.js';
import { plainRules } from '../support/pages.js';

// The model writes marks for what the layout decides, and settles them afterwards with patterns.
const [SPACE, EDGE, BREAK] = ['\ue000', '\ue001', '\ue002'];

function marksOf(node: Node, inPre: boolean): string {
  if (!(node instanceof HTMLElement))
    return inPre ? node.text.replace(/\r\n?/g, '\n').replaceAll('\u00a0', ' ') : node.text.replace(/\s+/g, SPACE);
  if (node.matches('script, cite, img, [style]')) return '';
  if (node.matches('br')) return BREAK;
  const inner = node.childNodes.map((child) => marksOf(child, inPre || node.matches('pre'))).join('');
  return node.matches('div, pre, blockquote') ? EDGE + inner + EDGE : inner;
}

function layOut(marks: string): string {
  const laid = marks.replace(/(\n?)([\ue000-\ue002]+)/g, (_, newline: string, run: string) => {
    const ends = run.replaceAll(SPACE, '');
    if (ends === '') return newline || ' ';
    // An edge ends the line if it has not ended, and takes the place of a break that follows it.
    const breaks = ends.replaceAll(EDGE + BREAK, EDGE).replaceAll(EDGE, '').length;
    return newline + '\n'.repeat(breaks + Number(ends[0] === EDGE && !newline));
  });
  return laid.replace(/\n{3,}/g, '\n\n').trim();
}

const WORDS = [
  'a',
  'é番',
  ' ',
  '\r\n ',
  '&nbsp;',
  '\u00a0',
  '¢',
  '&amp;lt;',
  '&#x1F345;',
  '&copy ',
  '& ',
  '&#32;',
  '1 < 2',
];
const LEAVES = [...WORDS, '<br>', '<!-- <br> -->', '<script>a<br></script>', '<img src="/i">'];
const TAGS = ['b', 'div', 'pre', 'blockquote', 'cite', 'span style="display:none"'];
const { nodes } = fc.letrec<{ nodes: string; element: string }>((tie) => ({
  nodes: fc
    .array(fc.oneof({ maxDepth: 4 }, fc.constantFrom(...LEAVES), fc.constantFrom(...LEAVES), tie('element')), {
      maxLength: 5,
    })
    .map((parts) => parts.join('')),
  element: fc
    .tuple(fc.constantFrom(...TAGS), tie('nodes'))
    .map(([tag, inside]) => `<${tag}>${inside}</${tag.split(' ')[0]}>`),
}));

test('the streaming pass gives what a walk over a DOM gives', () => {
  const read = compileContent({ drop: 'cite' }, compileScrub(plainRules), /\d/);
  fc.assert(
    fc.property(nodes, (html) => {
      const root = parse(`<main>${html}</main>`, { blockTextElements: { script: true } });
      const shownOf = (tag: string, outer: string) =>
        root.querySelectorAll(tag).filter((one) => !one.parentNode!.closest(`cite, [style], ${outer}`));
      const textOf = (one: HTMLElement) => layOut(marksOf(one, one.closest('pre') !== null));
      const wanted = {
        text: layOut(marksOf(root.firstChild!, false)),
        quotes: shownOf('blockquote', 'blockquote').map(textOf),
        code: shownOf('pre', 'pre').map(textOf),
        hasMedia: shownOf('img', 'img').length > 0,
      };
      for (const input of [html, Region.element(`<main>${html}</main>b`)]) {
        const { text, quotes, code, media } = read(input, { limits: forumLimits });
        const texts = (parts: readonly { text: string }[]) => parts.map((part) => part.text);
        assert.deepEqual({ text, quotes: texts(quotes), code: texts(code), hasMedia: media !== undefined }, wanted);
      }
    }),
    { seed: 9, numRuns: 500 },
  );
});
