import assert from 'node:assert/strict';
import { createHash } from 'node:crypto';
import { test } from 'node:test';
import { parseRules } from '#src/rules/resolve.js';
import { Trial } from '#src/ruletools/trial.js';
import { article, blocksOf, page, PLAIN_RULES, shown } from '../support/pages.js';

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

const rules = PLAIN_RULES.replace(
  'content:',
  'content:\n  card: .card\n  notice: .locked\n  embed: .player\n  embedLink: { attr: data-video }\n  smiley: img.face\n  quoteHeader: cite.head\n  quoteAuthor: cite a',
).replace(
  'date: time',
  'date: time\n      authorId: { css: .by, attr: data-uid }\n      editor: .edited b\n      deleter: .gone-by',
);
const trial = new Trial(parseRules(rules, 'parts.yaml'));
const blockOf = (html: string, beside = '') => blocksOf(trial.observe(page(article(1, html, beside))))[0]!;

test('pictures and players are media, once each, and smileys are not', () => {
  const { text, media } = blockOf(
    '<img src="/a.png"><img src="/a.png"><img src="/spin.gif" data-src="/b.png"><video><source src="/c.mp4">No video</video>' +
      '<div class="player" data-video="https://vimeo.com/7?x">Play</div>' +
      '<img src="/smilies/1.gif" alt="Smile"><img class="face" src="/2.gif" alt="🙂">',
  ).content!;
  assert.equal(text, '🙂');
  assert.deepEqual(
    media!.map(({ href }) => href),
    ['/a.png', '/b.png', '/c.mp4', 'https://vimeo.com/7'],
  );
});

test("a spoiler's words are text, and its label and any filler are not", () => {
  const long = 'word '.repeat(30).trim();
  for (const [html, text] of [
    ['a<div class="Spoiler_wrap"><b>Show</b><div style="display: none">b</div></div>c', 'a\nb\nc'],
    ['a <span class="spoiler" style="display:none">b</span>', 'a b'],
    [`<input onclick="x.style.display=''"><div style="display:none">a</div><div style="display:none">b</div>`, 'a'],
    ['<div class="spoiler">a<span style="display:none">filler</span></div>', 'a'],
    [`<div class="spoiler">${long}<div style="display:none">a</div></div>`, `${long}\na`],
    [
      '<div class="spoiler">Show<div style="display:none">a<div class="spoiler">Show<div style="display:none">b',
      'a\nb',
    ],
  ])
    assert.equal(
      blockOf(html + '</div>'.repeat(html!.split('<div').length - html!.split('</div').length)).content!.text,
      text,
      html,
    );
});

test('a preview card is its link, and a notice marks the text as partial', () => {
  const card = blockOf(
    'a<div class="card"><img src="/t.png"><a href="http://b.example">Title</a> Summary</div>',
  ).content;
  assert.deepEqual(card, blockOf('a<br><a href="http://b.example">http://b.example</a>').content);
  const { text, partial } = blockOf('a <span class="locked">Log in to see links</span> b').content!;
  assert.deepEqual([text, partial, card!.partial], ['a b', true, undefined]);
});

test("a block names its author's id, its editor and its deleter, and a guest has no id", () => {
  const beside = '<i class="by" data-uid="7">ada</i><p class="edited">by <b>bo</b></p><p class="gone-by">cy</p>';
  const { author, authorId, editor, deleter } = blockOf('a', beside);
  assert.deepEqual([author, authorId, editor, deleter], ['ada', '7', 'bo', 'cy']);
  assert.equal(blockOf('a', beside.replace('7', '0')).authorId, undefined);
});

test('a header belongs to the quote that follows it at once, and to no other', () => {
  const head = (post: number) => `<cite class="head"><a href="/p/${post}">user${post}</a></cite>`;
  const { text, quotes } = blockOf(
    `${head(1)}<blockquote>a</blockquote><blockquote>${head(2)}<div><blockquote>b</blockquote></div></blockquote>` +
      `${head(3)}c<blockquote>d</blockquote>`,
  ).content!;
  assert.equal(text, 'a\nb\nc\nd');
  assert.deepEqual(quotes, [
    { post: '1', author: 'user1', text: 'a' },
    { post: null, author: null, text: 'b', quotes: [{ post: '2', author: 'user2', text: 'b' }] },
    { post: null, author: null, text: 'd' },
  ]);
});
