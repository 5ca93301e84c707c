import assert from 'node:assert/strict';
import { test } from 'node:test';
import fc from 'fast-check';
import { compareReferences, compareWords } from '#src/export/comparison.js';
import { paragraphsOf, passagesOf, quotedLines } from '#src/export/passages.js';

const quote = (author: string | null, text: string, quotes = []) => ({ post: null, author, text, quotes });
const lines = (content) => quotedLines(paragraphsOf(passagesOf(content)));

test('quotes are marked to any depth, and not where the author uses the same words in a sentence', () => {
  const quotes = [quote('tobias', 'yes\nNo.', [quote('mira', 'yes')] as never), quote(null, 'yes')];
  assert.deepEqual(lines({ text: 'He said yes\nNo. Then:\nyes\nNo.\nyes\nMine.', quotes }), [
    'He said yes',
    'No. Then:',
    '> tobias wrote:',
    '> > mira wrote:',
    '> > yes',
    '> No.',
    '> yes',
    'Mine.',
  ]);
});

test('a comparison holds both texts, with every word in the quote that it stood in', () => {
  const words = fc.array(fc.constantFrom('ice', 'on', 'slicks', '冰', '.'), { minLength: 1, maxLength: 4 });
  const post = fc.array(fc.tuple(fc.constantFrom('', 'mira', 'yuki'), words), { maxLength: 4 }).map((parts) => {
    const texts = parts.map(([author, said]) => [author, `${author && `${author}:`}${said.join(' ')}`] as const);
    const quotes = texts.filter(([author]) => author).map(([author, text]) => quote(author, text));
    return { text: texts.map(([, text]) => text).join('\n'), quotes };
  });
  const joined = (runs) => runs.map(({ text }) => text).join('');
  fc.assert(
    fc.property(post, post, (before, after) => {
      const runs = compareWords(before, after);
      const kept = runs.filter(({ kind }) => kind !== 'removed');
      assert.equal(joined(runs.filter(({ kind }) => kind !== 'added')), before.text);
      assert.equal(joined(kept), after.text);
      assert.equal(joined(kept.filter(({ within }) => within.length > 0)), joined(after.quotes));
    }),
    { seed: 16, numRuns: 300 },
  );
});

test('links, media and attachments are added, removed or swapped', () => {
  const none = { links: [], media: [], attachments: [] };
  const labels = (before, after) =>
    compareReferences({ ...none, ...before }, { ...none, ...after }).map(({ label }) => label);
  const file = (href: string) => ({ attachments: [{ name: 'a.pdf', href }] });
  assert.deepEqual(labels({ links: [{ href: 'a' }] }, { links: [{ href: 'b' }], media: [{ href: 'a' }] }), [
    'Link swapped',
    'Picture or video added',
  ]);
  assert.deepEqual(labels(file('?id=1'), file('?id=2')), ['Attachment swapped']);
  assert.deepEqual(labels(file('?id=1'), { confirmed: true }), ['Attachment removed']);
  assert.deepEqual(labels(file('?id=1'), { confirmed: false }), []);
  assert.deepEqual(labels({ links: [{ href: 'a' }, { href: 'b' }] }, { links: [{ href: 'b' }, { href: 'a' }] }), []);
});
