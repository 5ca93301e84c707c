import assert from 'node:assert/strict';
import { createHash } from 'node:crypto';
import { test } from 'node:test';
import fc from 'fast-check';
import { readClock, readDate } from '#src/forum/dates.js';
import { parseRules } from '#src/rules/resolve.js';
import { Trial } from '#src/ruletools/trial.js';
import { PLAIN_RULES, reply, shown, submitted } from '../support/pages.js';

const HOUR = 3_600_000;

test('a page gives the text that a reader sees', () => {
  for (const [html, text] of [
    ['a\n  b<br>\nc', 'a b\nc'],
    ['gut<b>ter</b>s', 'gutters'],
    ['<p>a</p><p>b</p>', 'a\nb'],
    ['a<br><br><br><br>b', 'a\n\nb'],
    ['<ul><li>a<li>b</ul><br>c', 'a\nb\nc'],
    ['<table><tr><td>a</td><td>b</td></tr><tr><td>c</td></tr></table>', 'a b\nc'],
    ['&lt;b&gt; &amp;amp; &#127813;&nbsp;!', '<b> &amp; 🍅 !'],
    ['a<script>x("</div>")</script><style>p{}</style><!-- <div> -->b', 'ab'],
    ['a<span style="color:red; display: none">filler</span>b', 'ab'],
    ['<img class="emoji" alt="🌱"><img alt="photo">', '🌱'],
    ['x<pre>if (a)\r\n  b();</pre>', 'x\nif (a)\n  b();'],
    ['<span>never closed <i>at all', 'never closed at all'],
  ])
    assert.equal(shown(html!).text, text, html);
});

test('the hash is that of the text in UTF-8', () => {
  assert.equal(shown('Größe').md5, createHash('md5').update('Größe').digest('hex'));
});

test('quotes, links and code are listed beside the text', () => {
  const inner = '<blockquote><cite><a href="/p/3">old</a></cite>deep</blockquote>';
  const content = shown(
    `<blockquote>${inner}near</blockquote><a href="http://a.example/?x=1&amp;y">see</a><pre>f()</pre>`,
  );
  assert.equal(content.text, 'deep\nnear\nsee\nf()');
  assert.deepEqual(content.quotes, [
    { post: null, author: null, text: 'deep\nnear', quotes: [{ post: '3', author: null, text: 'deep' }] },
  ]);
  assert.deepEqual(content.links, [{ href: 'http://a.example/?x=1&y', text: 'see' }]);
  assert.deepEqual(content.code, [{ text: 'f()' }]);
});

test('BBCode loses its tags and keeps what only looks like one', () => {
  for (const [source, text] of [
    ['[b]a[/b] [COLOR=red]b[/color] [spoiler]c[/spoiler]', 'a b c'],
    ['array[i] and [sic]', 'array[i] and [sic]'],
    ['[code][b]x[/b] < y[/code]', '[b]x[/b] < y'],
    ['[list]\r\n[*]a\r\n[*]b\r\n[/list]\r\nc', 'a\nb\nc'],
    ['a [img]http://a.example/i.png[/img] b', 'a b'],
    ['<script>&amp;', '<script>&amp;'],
    ['100% + 5%u0041', '100% + 5%u0041'],
  ])
    assert.equal(submitted(source!).content.text, text, source);
});

test('the parent is the outermost quote', () => {
  assert.equal(submitted('[quote=5][quote=4]a[/quote]b[/quote]c').parent, '5');
  assert.equal(submitted('[quote][quote=4]a[/quote]b[/quote]c').parent, null);
});

test('Markdown loses its marks, and a text made of marks is kept as it is', () => {
  const trial = new Trial(parseRules(PLAIN_RULES.replace('source:', 'source:\n  markup: markdown'), 'markdown.yaml'));
  const textOf = (source: string) =>
    trial.observe(reply(source)).map((one) => one.kind === 'write' && one.content.text);
  assert.deepEqual(textOf('> a\n\n**b** [c](/d) <i>'), ['a\nb c <i>']);
  for (const hostile of ['_a*'.repeat(10_000), `${'> '.repeat(10_000)}a`]) assert.deepEqual(textOf(hostile), [hostile]);
});

test('plain words read the same from a form and from a page', () => {
  const words = fc.array(fc.stringMatching(/^[a-z<>&"'é番.]{1,8}$/), { minLength: 1, maxLength: 6 });
  fc.assert(
    fc.property(fc.array(words, { minLength: 1, maxLength: 4 }), (lines) => {
      const text = lines.map((line) => line.join(' ')).join('\n');
      const html = text.replace(/[<>&"']/g, (char) => `&#${char.charCodeAt(0)};`).replaceAll('\n', '<br />\n');
      assert.equal(shown(html).text, text);
      assert.equal(submitted(text.replaceAll('\n', '\r\n')).content.text, text);
    }),
    { seed: 7, numRuns: 40 },
  );
});

test('a date is read only when nothing about it is in doubt', () => {
  for (const [written, order, iso] of [
    ['2025-03-04T05:06:07+01:00', undefined, '2025-03-04T04:06:07.000Z'],
    ['1741064767', undefined, '2025-03-04T05:06:07.000Z'],
    ['1741064767000', undefined, '2025-03-04T05:06:07.000Z'],
    ['发表于 2025年3月4日 07:06', undefined, '2025-03-04T05:06:00.000Z'],
    ['Mar 04, 2025, 12:06 AM', undefined, '2025-03-03T22:06:00.000Z'],
    ['Tue 4 March 2025 7:06 pm', undefined, '2025-03-04T17:06:00.000Z'],
    ['04.03.2025, 07:06', 'mdy', '2025-03-04T05:06:00.000Z'],
    ['03-04-2025, 07:06', 'mdy', '2025-03-04T05:06:00.000Z'],
    ['24/03/2025 07:06', undefined, '2025-03-24T05:06:00.000Z'],
    ['03-04-2025, 07:06', undefined, null],
    ['Today at 07:06', undefined, null],
    ['2025-13-40 07:06', undefined, null],
  ] as const)
    assert.equal(
      readDate(written, { order }, () => 2 * HOUR),
      iso,
      written,
    );
  assert.equal(
    readDate('2025-03-04 07:06', {}, () => null),
    null,
  );
  assert.equal(readClock({}, 'Now: 2025-03-04 10:36', Date.parse('2025-03-04T05:06:50Z')).offset, 5.5 * HOUR);
  assert.equal(readClock({ zone: '-03:00' }, undefined, null).offset, -3 * HOUR);
});

test("a page's clock tells whether its dates start with the day or the month", () => {
  for (const [written, now, order] of [
    ['04-03-2025, 07:06', '2025-03-04', 'dmy'],
    ['03-04-2025, 07:06', '2025-03-04', 'mdy'],
    ['24/03/2025, 07:06', '2025-03-24', 'dmy'],
    ['03/24/2025, 07:06', '2025-03-24', 'mdy'],
    ['03-03-2025, 07:06', '2025-03-03', undefined],
    ['Mar 04, 2025, 07:06', '2025-03-04', undefined],
  ] as const)
    assert.deepEqual(readClock({}, written, Date.parse(`${now}T05:06:00Z`)), { order, offset: 2 * HOUR }, written);
});
