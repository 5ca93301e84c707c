import assert from 'node:assert/strict';
import { test } from 'node:test';
import { block, outcome, Script } from '../support/observations.js';

const [opener, reply] = [block('10', 'Selling a tent', { first: true }), block('11', 'Is it dry inside?')];
const deletedOf = async (...args: Parameters<typeof outcome>) =>
  (await outcome(...args)).posts.map(({ deleted }) => deleted);

test('absence from a page is no deletion', async () => {
  const s = new Script();
  assert.deepEqual(await deletedOf([s.view('1', [opener, reply]), s.view('1', [opener])]), [false, false]);
});

test('a deleted post keeps its text, whatever moderators, members and caches are shown', async () => {
  const s = new Script();
  const before = s.view('1', [opener, reply]);
  const { posts, texts, writes } = await outcome([
    before,
    s.delete(null, '11'),
    s.view('1', [opener, { ...reply, deleted: true }]),
    s.view('1', [opener, block('11', null, { deleted: true })]),
    s.cached(before),
  ]);
  assert.deepEqual([posts[1].deleted, texts[1], writes], [true, ['11', 'Is it dry inside?'], [['DTB', '1', '11']]]);
});

test('a post is restored by a request or by a fresh page, and neither is an event', async () => {
  const s = new Script();
  const deleted = [s.view('1', [opener, reply]), s.delete('1', '11')];
  for (const restoring of [s.delete('1', '11', { kind: 'restore' }), s.view('1', [opener, reply])]) {
    const { posts, writes } = await outcome([...deleted, restoring]);
    assert.deepEqual([posts[1].deleted, writes.length], [false, 1]);
  }
});

test('a deletion that comes after its restoration does not undo it', async () => {
  const s = new Script();
  const [page, deletion, restoration] = [
    s.view('1', [opener, reply]),
    s.delete('1', '11'),
    s.delete('1', '11', { kind: 'restore' }),
  ];
  assert.deepEqual(await deletedOf([page, restoration, deletion]), [false, false]);
});

test('deleting a thread marks all its posts, and restoring it only those that it marked', async () => {
  const s = new Script();
  const third = block('12', 'Spam');
  const page = s.view('1', [opener, reply, third]);
  const deleted = [page, s.delete('1', '12'), s.delete('1', null)];
  const marked = [opener, reply, third].map((shown) => ({ ...shown, deleted: true }));
  assert.deepEqual(await deletedOf([...deleted, s.view('1', marked), s.cached(page)]), [true, true, true]);
  assert.deepEqual(await deletedOf([...deleted, s.view('1', marked, { deleted: true }), s.view('1', [opener])]), [
    false,
    false,
    true,
  ]);
});

test('a thread deleted by way of its opening post is one event with no post', async () => {
  const s = new Script();
  const { posts, writes } = await outcome([s.view('1', [opener, reply]), s.delete(null, '10', { wholeThread: true })]);
  assert.deepEqual([posts[1].deleted, writes], [true, [['DTB', '1', null]]]);
});

test('a post that was deleted before it was ever seen is exported with no versions', async () => {
  const { texts, posts } = await outcome([new Script().delete('1', '11')]);
  assert.deepEqual([texts, posts[0].deleted], [[['11']], true]);
});

test('a post shown under another thread has moved with its history, and a cached page does not move it back', async () => {
  const s = new Script();
  const before = s.view('1', [opener, reply]);
  const { posts, texts } = await outcome([
    before,
    s.edit('1', '11', 'Is it dry?'),
    s.view('2', [block('11', 'Is it dry?', { first: true })], { title: 'Dryness' }),
    s.cached(before),
    s.delete('1', null),
  ]);
  assert.deepEqual([posts[1].thread, posts[1].title, posts[1].deleted, texts[1].length], ['2', 'Dryness', false, 3]);
});

test("the title is the thread's latest, and only an edit of the opening post sets it", async () => {
  const s = new Script();
  const before = s.view('1', [opener, reply], { title: 'Tent' });
  const { posts } = await outcome([
    before,
    s.edit('1', '10', 'Selling a tent', { title: 'Tent (sold)' }),
    s.edit('1', '11', 'Is it dry?', { title: 'Re: Tent' }),
    s.cached(before),
  ]);
  assert.deepEqual(
    posts.map(({ title }) => title),
    ['Tent (sold)', null],
  );
});
