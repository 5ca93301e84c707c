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

const IN_ORDER = { id: 'live', inOrder: true };
const kindsOf = ({ timeline }) => timeline.map(({ kind, evidence }) => `${kind} by ${evidence}`);

test('every title is kept, and neither a cache nor the subject of a reply renames a thread', async () => {
  const s = new Script();
  const page = (title: string, more = {}) => s.view('1', [opener, reply], { title, ...more });
  const { posts } = await outcome([
    s.start('1', '10', 'Selling a tent', { title: 'Tent' }),
    page('Tent'),
    s.rename('1', 'Tent, sold', { actor: 'mod' }),
    page('Tent', { audience: 'guest' }),
    page('[Market] Tent, sold'),
    s.rename('1', 'Re: Tent', { thread: null, post: '11' }),
    s.rename('1', 'Forged', { unproven: true }),
    page('Casino'),
  ]);
  assert.deepEqual(
    posts[0].titles.map(({ title, evidence, actor }) => [title, evidence, actor]),
    [
      ['Tent', 'write', null],
      ['[Market] Tent, sold', 'write', 'mod'],
      ['Casino', 'page', null],
    ],
  );
});

test("an unproven deletion hides a post until a member's page shows it, and then leaves no trace", async () => {
  const s = new Script();
  const page = (more = {}) => s.view('1', [opener, reply], more);
  const forged = [page(), s.delete('1', '11', { unproven: true }), s.delete('1', '99', { unproven: true })];
  const hidden = await outcome([...forged, page({ audience: 'guest' })]);
  assert.deepEqual([hidden.posts.length, hidden.posts[1].deletion?.unproven, hidden.writes.length], [2, true, 1]);
  const policy = { dropDeletedText: true };
  assert.deepEqual((await outcome(forged, { policy })).texts[1], ['11']);
  const { posts, texts } = await outcome([...forged, page()], { policy }, IN_ORDER);
  assert.deepEqual([posts[1].deleted, posts[1].timeline, texts[1]], [false, [], ['11', 'Is it dry inside?']]);
});

test('a timeline has edits, moves, deletions and restorations, with who made them where the forum says', async () => {
  const s = new Script();
  const edited = block('11', 'Is it dry?');
  const { posts } = await outcome([
    s.view('1', [opener, reply]),
    s.edit('1', '11', 'Is it dry?'),
    s.view('2', [edited], { board: 'a' }),
    s.view('2', [edited], { board: 'b' }),
    s.delete('2', '11', { reason: 'unapproved' }),
    s.view('2', [{ ...edited, deleted: true, deleter: 'mod' }]),
    s.view('2', [edited]),
  ]);
  assert.deepEqual(kindsOf(posts[1]), [
    'edit by write',
    'move by page',
    'move by page',
    'delete by write',
    'restore by page',
  ]);
  const [, moved, threadMoved, deleted] = posts[1].timeline;
  assert.deepEqual([moved.from, moved.to, threadMoved.to, threadMoved.wholeThread], ['1', '2', 'b', true]);
  assert.deepEqual([deleted.actor, deleted.reason], ['mod', 'unapproved']);
});

test("a purge deletes a member's posts and threads, also those that a cache shows afterwards", async () => {
  const s = new Script();
  const spam = (id: string, more = {}) => block(id, `Spam ${id}`, { author: 'spammy', authorId: '7', ...more });
  const { posts, writes } = await outcome([
    s.view('1', [opener, spam('11'), spam('12', { authorId: undefined })]),
    s.view('2', [spam('20', { first: true }), block('21', 'Go away')]),
    s.purge('7'),
    s.view('1', [opener, spam('11'), spam('13')], { audience: 'guest' }),
  ]);
  assert.deepEqual(
    posts.map(({ deletion }) => deletion?.reason),
    [undefined, ...Array(5).fill('purged')],
  );
  assert.deepEqual(writes, [
    ['DTB', '2', null],
    ['DTB', '1', '11'],
    ['DTB', '1', '12'],
  ]);
});

test('a merged post is deleted, and the words that it brought are no edit by the other author', async () => {
  const s = new Script();
  const { posts } = await outcome([
    s.view('1', [opener, reply]),
    s.delete('1', '11', { reason: 'merged', into: '10', actor: 'mod' }),
    s.view('1', [block('10', 'Selling a tent\nIs it dry inside?', { first: true })]),
  ]);
  assert.deepEqual(
    [posts[1].deletion?.to, posts[0].versions[1].editor, posts[0].versions[1].evidence],
    ['10', 'mod', 'write'],
  );
});

test('a reused id starts a new post, whether the write names it, or names nothing, or was missed', async () => {
  const cake = block('10', 'Lemon or carrot cake?', { first: true, author: 'carol' });
  const writes = [
    (s: Script) => [s.start('1', '10', 'Lemon or carrot cake?')],
    (s: Script) => [s.start('1', null, 'Lemon or carrot cake?')],
    (s: Script) => [s.start(null, null, 'Lemon or carrot cake?')],
    () => [],
  ];
  for (const write of writes) {
    const s = new Script();
    const old = s.view('1', [opener, reply], { title: 'Tent' });
    s.wait(-600);
    const gone = s.delete('1', null, { rendered: null });
    s.wait(-600);
    const { posts } = await outcome([
      old,
      gone,
      ...write(s),
      s.view('1', [cake], { title: 'Cake' }),
      { ...s.cached(old), rendered: null },
    ]);
    assert.deepEqual(
      posts.map(({ post, author, title, deleted, superseded, versions }) => [
        post,
        author,
        title,
        deleted,
        superseded,
        versions.length,
      ]),
      [
        ['10', 'mira', 'Tent', true, true, 1],
        ['11', 'mira', null, true, false, 1],
        ['10', 'carol', 'Cake', false, false, 1],
      ],
    );
  }
});

test('after a backup is restored, a live post makes way for the one that gets its id', async () => {
  const s = new Script();
  const first = s.view('1', [opener, reply]);
  s.wait(5000);
  const { posts, texts } = await outcome([first, s.reply('2', '11', 'Carrot for me')]);
  assert.deepEqual(
    [texts.slice(1), posts[1].deletion?.reason],
    [
      [
        ['11', 'Is it dry inside?'],
        ['11', 'Carrot for me'],
      ],
      'replaced',
    ],
  );
});
