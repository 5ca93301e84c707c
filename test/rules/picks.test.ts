import assert from 'node:assert/strict';
import { test } from 'node:test';
import { forumLimits } from '#src/forum/limits.js';
import type { PickList } from '#src/rules/format.js';
import { loadRules } from '#src/rules/load.js';
import { allItems, compileValue, textOf } from '#src/rules/pick.js';
import { Region } from '#src/markup/region.js';
import { Address, UrlShape } from '#src/rules/url-shape.js';
import { identifyUrl } from '#src/rules/urls.js';

const CONTEXT = { limits: forumLimits };
const found = (value: PickList, text: string) =>
  allItems(compileValue(value), Region.of(text), CONTEXT, 1000).map(textOf);

test('old markup in capitals is found by its classes', () => {
  assert.deepEqual(found('td.post', '<TD CLASS = post>a<td>b</td></TD><TD CLASS=other>c</TD>'), ['a']);
});

test('the steps of a pick run in order', () => {
  const html = `<h1><em>[Tag]</em> A &amp; B</h1><a href='/u?id=7&amp;x'>one</a><a>two</a><script>var tid = 12;</script>`;
  assert.deepEqual(found({ css: 'h1', without: 'em' }, html), ['A & B']);
  assert.deepEqual(found({ css: 'a', attr: 'href', match: 'id=(\\d+)&x' }, html), ['7']);
  assert.deepEqual(found({ css: 'a', last: true }, html), ['two']);
  assert.deepEqual(found({ after: 'tid = ', match: '^\\d+' }, html), ['12']);
  assert.deepEqual(found({ value: '1, 2', split: ',', is: 2 }, html), ['2']);
  assert.deepEqual(found({ all: ['h1', { not: 'h2' }, 'em'] }, html), ['[Tag]']);
  assert.deepEqual(found({ join: ['em', 'h2', 'a'] }, html), ['[Tag]\none']);
});

test('JSON paths filter, join and lead into HTML', () => {
  const json = JSON.stringify({
    included: [
      { type: 'posts', id: 1, by: 'u2', html: '<p>a</p>' },
      { type: 'users', id: 'u2', name: 'bo', 'a.b': false },
    ],
  });
  assert.deepEqual(found({ json: 'included[*].id' }, json), ['1', 'u2']);
  assert.deepEqual(found({ json: 'included[-1].name' }, json), ['bo']);
  assert.deepEqual(found({ json: 'included[type=posts].html', css: 'p' }, json), ['a']);
  assert.deepEqual(found({ json: 'included[0]', inside: { json: '$.included[id=@by].name' } }, json), ['bo']);
  assert.deepEqual(found([{ json: 'included[1]["a.b"]' }, { json: 'constructor' }], json), []);
  assert.deepEqual(found({ css: 'i', attr: 'data', inside: { json: 'a' } }, '<i data="{&quot;a&quot;:5}"></i>'), ['5']);
  assert.deepEqual(found({ json: 'a' }, `${'['.repeat(100_000)}${']'.repeat(100_000)}`), []);
});

test('a URL shape fits any folder and any order of parameters', () => {
  for (const [shape, url, ids] of [
    ['view.php?t={thread}', '/a/b/view.php?x=1;t=12', { thread: '12' }],
    ['view.php?t={thread}', '/preview.php?t=12', null],
    ['view.php?t={thread}', '/view.php?t=12x', null],
    ['view.php?t={thread}', '/view.php?t=1&t=2', { thread: '2' }],
    ['/view.php', '/a/view.php', null],
    ['view.php?!mode=print', '/view.php?mode=flat', {}],
    ['view.php?!mode', '/view.php?mode', null],
    ['threads/(*.){thread}/(page-*)', '/threads/a.b.34/page-2', { thread: '34' }],
    ['(t|topic)/*/{thread}(/**)', 'https://f.example/t/slug/5/6/7', { thread: '5' }],
    ['show.php?={thread}-*', '/show.php?77-a-title&page=2', { thread: '77' }],
    ['**#p{post}', 'view.php?t=1#p9', { post: '9' }],
  ] as const)
    assert.deepEqual(new UrlShape(shape).match(new Address(url))?.ids ?? null, ids, `${shape} ${url}`);
  assert.deepEqual(new UrlShape('d/{thread}', 'words').match(new Address('/d/a1-b'))?.ids, { thread: 'a1-b' });
});

test('a link names its thread and post', () => {
  for (const [engine, url, thread, post] of [
    ['phpbb', 'https://f.example/b/viewtopic.php?f=2&t=3', '3', null],
    ['phpbb', 'https://f.example/viewtopic.php?p=4#p4', null, '4'],
    ['mybb', 'https://f.example/thread-3-post-4.html#pid4', '3', '4'],
    ['smf', 'https://f.example/index.php/topic,3.msg4.html#msg4', '3', '4'],
    ['discuz', 'https://f.example/thread-3-2-1.html', '3', null],
    ['discuz', 'https://f.example/forum.php?mod=redirect&goto=findpost&ptid=3&pid=4', '3', '4'],
    ['nodebb', 'https://f.example/topic/3/a-title/9', '3', null],
  ] as const)
    assert.deepEqual(identifyUrl(loadRules(engine), url), { thread, post }, url);
  assert.equal(identifyUrl(loadRules('phpbb'), 'https://f.example/memberlist.php?u=3'), null);
});
