import assert from 'node:assert/strict';
import { test } from 'node:test';
import { SharedCounters } from '#src/core/counters.js';
import { archiveCounts } from '#src/archive/counts.js';
import { block, content, outcome, Script } from '../support/observations.js';

const opener = block('10', 'Which tyres for gravel?', { first: true });

test('a write without an id and the page that shows it are one post with one version', async () => {
  const s = new Script();
  const { posts, texts, writes } = await outcome([
    s.start('1', null, 'Which  tyres, for gravel', { title: 'Tyres', board: '2' }),
    s.view('1', [opener]),
  ]);
  assert.deepEqual(texts, [['10', 'Which tyres for gravel?']]);
  assert.deepEqual(writes, [['PNTB', '1', null]]);
  assert.deepEqual([posts[0].title, posts[0].board, posts[0].author, posts[0].first], ['Tyres', '2', 'mira', true]);
});

test('a text that rendering changed is joined by closest text', async () => {
  const s = new Script();
  const { texts } = await outcome([
    s.view('1', [opener]),
    s.reply('1', null, 'Wide ones, at low pressure :lol: says https://example.org/a/very/long/address'),
    s.reply('1', null, '我觉得四十毫米的轮胎就够了，再宽就太重'),
    s.view('1', [
      opener,
      block('11', 'Wide ones, at low pressure 😂 says https://example.org/a/ ... ng/address'),
      block('12', '我觉得四十毫米的轮胎就够了，再宽就太重 [附件]'),
    ]),
  ]);
  assert.deepEqual(
    texts.map((row) => [row[0], row.length]),
    [
      ['10', 2],
      ['11', 2],
      ['12', 2],
    ],
  );
});

test('a quote that only the page has does not hinder the join, nor does it pass for the quoted post', async () => {
  const s = new Script();
  const quoted = 'Wide ones at low pressure roll best on loose stones';
  const quoting = content(`${quoted}\nAgreed`, { quotes: [{ post: '11', author: null, text: quoted }] });
  const { texts } = await outcome([
    s.reply('1', null, quoted),
    s.reply('1', null, 'Agreed'),
    s.view('1', [block('12', quoting)]),
  ]);
  assert.deepEqual(texts, [
    [null, quoted],
    ['12', quoting.text],
  ]);
});

test('a lone smiley is joined though form and page share no letter', async () => {
  const s = new Script();
  const { texts } = await outcome([s.reply('1', null, ':lol:'), s.view('1', [opener, block('11', '😂')])]);
  assert.deepEqual(texts, [
    ['11', '😂'],
    ['10', 'Which tyres for gravel?'],
  ]);
});

test('a post that nobody views is kept, and is not taken for one whose write was missed', async () => {
  const s = new Script();
  const { texts } = await outcome([
    s.view('1', [opener]),
    s.reply('1', null, 'Never shown to anyone at all'),
    s.view('1', [opener, block('12', 'Something else that was missed')]),
  ]);
  assert.deepEqual(texts.slice(1), [
    [null, 'Never shown to anyone at all'],
    ['12', 'Something else that was missed'],
  ]);
});

test('the same text twice is two posts, each with its own parent', async () => {
  const s = new Script();
  const { posts } = await outcome([
    s.reply('1', null, 'Thanks!', { parent: '11' }),
    s.reply('1', null, 'Thanks!', { parent: '12' }),
    s.view('1', [block('5', 'Thanks!'), block('13', 'Thanks!'), block('14', 'Thanks!')]),
  ]);
  assert.deepEqual(
    posts.map(({ post, parent }) => [post, parent]),
    [
      ['13', '11'],
      ['14', '12'],
      ['5', null],
    ],
  );
});

test('an older post with the same text is not the new one', async () => {
  const s = new Script();
  const old = [
    [s.view('1', [block('30', 'Later')]), s.reply('1', null, 'Thanks!'), s.view('1', [block('11', 'Thanks!')])],
    [s.reply('1', null, 'Thanks!'), s.view('1', [block('11', 'Thanks!', { posted: '2019-03-01T10:00:00.000Z' })])],
  ];
  for (const observations of old)
    assert.deepEqual((await outcome(observations)).texts.slice(-2), [
      [null, 'Thanks!'],
      ['11', 'Thanks!'],
    ]);
});

test('an event with neither id waits for the page, and keeps its own time', async () => {
  const s = new Script();
  const write = s.start(null, null, 'Which tyres for gravel?', { title: 'Tyres' });
  const unseen = await outcome([write]);
  assert.deepEqual([unseen.events, unseen.posts[0].title], [[], 'Tyres']);
  const { events, posts } = await outcome([write, s.view('1', [opener])]);
  assert.deepEqual(events[0], {
    time: new Date(write.time).toISOString(),
    behavior: 'PNTB',
    host: write.site,
    thread: '1',
    post: '10',
  });
  assert.deepEqual([events.length, posts.length, posts[0].title], [2, 1, 'Tyres']);
});

test('a page that comes before its write gives the same post', async () => {
  for (const [thread, post] of [
    ['1', '11'],
    ['1', null],
    [null, '11'],
    [null, null],
  ]) {
    const s = new Script();
    const write = s.reply(thread, post, 'Wide ones, at low pressure :)', { parent: '9' });
    const page = s.view('1', [opener, block('11', 'Wide ones, at low pressure 🙂')]);
    const { posts, texts, writes } = await outcome([page, write]);
    assert.deepEqual(texts.slice(1), [['11', 'Wide ones, at low pressure 🙂']]);
    assert.deepEqual(
      [writes.length, posts[1].parent, posts[1].versions[0].time],
      [1, '9', new Date(write.time).toISOString()],
    );
  }
});

test('a post edited or deleted before any page showed it is still one post', async () => {
  const s = new Script();
  const start = [s.view('1', [opener]), s.reply('1', null, 'Wide ones')];
  const edited = await outcome([...start, s.edit('1', '11', 'On second thoughts, narrow')]);
  assert.deepEqual(edited.texts.slice(1), [['11', 'Wide ones', 'On second thoughts, narrow']]);
  const deleted = await outcome([...start, s.delete('1', '11')]);
  assert.deepEqual([deleted.texts.slice(1), deleted.posts[1].deleted], [[['11', 'Wide ones']], true]);
  const { texts, posts } = await outcome([
    s.start('2', null, 'First wording', { title: 'Tyres' }),
    s.edit(null, '20', 'Entirely other'),
    s.view('2', [block('20', 'Entirely other', { first: true })]),
  ]);
  assert.deepEqual([texts, posts[0].title], [[['20', 'First wording', 'Entirely other']], 'Tyres']);
});

test('a write that names no thread takes that of its post or parent', async () => {
  const s = new Script();
  const { writes, posts } = await outcome([
    s.view('1', [opener]),
    s.reply(null, '11', 'Wide', { parent: '10' }),
    s.edit(null, '11', 'Wider'),
    s.edit(null, '99', 'Elsewhere'),
  ]);
  assert.deepEqual(writes, [
    ['RTB', '1', '11'],
    ['ETB', '1', '11'],
    ['ETB', null, '99'],
  ]);
  assert.equal(posts[1].parent, null, 'the opening post is no parent');
});

test("a reply folded into its author's last post adds to it, and a form sent twice adds nothing", async () => {
  const s = new Script();
  const { texts, writes } = await outcome([
    s.reply('1', '11', 'Wide'),
    s.reply('1', '11', 'Wide'),
    s.reply('1', '11', 'And soft'),
  ]);
  assert.deepEqual([texts, writes.length], [[['11', 'Wide', 'Wide\nAnd soft']], 2]);
});

test('past the limit the oldest post stops waiting, and is still kept', async () => {
  const s = new Script();
  const counters = new SharedCounters([archiveCounts]);
  const replies = ['Apples', 'Bridges', 'Candles'].map((text) => s.reply('1', null, text));
  const { texts } = await outcome([...replies, s.view('1', [block('13', 'Candles')])], {
    limits: { maxPendingPosts: 2 },
    counters,
  });
  assert.deepEqual(texts, [
    [null, 'Apples'],
    [null, 'Bridges'],
    ['13', 'Candles'],
  ]);
  assert.equal(counters.get('pending_posts_limit'), 1);
});

test("a reply without an id that the forum folded into its author's last post leaves no post of its own", async () => {
  const s = new Script();
  const { texts, writes } = await outcome([
    s.view('1', [block('11', 'Wide ones')]),
    s.reply('1', null, 'And at low pressure'),
    s.view('1', [block('11', 'Wide ones\nAnd at low pressure')]),
  ]);
  assert.deepEqual([texts, writes], [[['11', 'Wide ones', 'Wide ones\nAnd at low pressure']], [['RTB', '1', null]]]);
});
