import assert from 'node:assert/strict';
import { after, test } from 'node:test';
import { collect } from '#src/core/operation.js';
import { locate } from '#src/archive/read/locate.js';
import { CONTENT_HASHES } from '#src/archive/format/content-index.js';
import { AGES, AUTHORS, MEMBERS, URL_HASHES } from '#src/archive/format/schema.js';
import {
  readBoards,
  readChanges,
  readThread,
  readThreadMoments,
  readThreadPosts,
  readTotals,
} from '#src/archive/operations.js';
import { block, faultsOf, newArchive, partOf, Script, SITE, SOURCE } from '../support/observations.js';

const s = new Script();
const other = { site: 'other.example', threadUrl: '//other.example/board/topic/{id}', postUrl: null };
const archive = await newArchive();
const part = partOf(archive);
after(() => archive.close());
archive.apply(
  [
    s.view('1', [block('100', 'Last', { parent: '11' }), block('11', 'Second \x1b[2J', { parent: '100' })], {
      title: 'Two\nlines',
    }),
    s.view('1', [block('9', 'First', { first: true })]),
    s.reply('1', null, 'Waiting'),
    s.edit('1', '9', 'First, edited'),
    s.view('1', [block('7', 'Elsewhere')], other),
    s.edit('1', '7', 'Elsewhere, edited', other),
    s.delete('1', '100'),
    s.edit('1', '9', 'First, edited twice'),
    s.delete('1', null, other),
  ],
  SOURCE,
);

test("a thread's posts come a page at a time, in order of id", async () => {
  const page = (after?: string) => collect(part.ask(readThreadPosts, { host: SITE, thread: '1', limit: 2, after }));
  const first = await page();
  assert.deepEqual(
    [...first, ...(await page(first[1].cursor))].map(({ post }) => post),
    ['9', '11', '100', null],
  );
  const [{ views, posts, replies, author }] = await collect(part.ask(readThread, { host: SITE, thread: '1' }));
  assert.deepEqual([views, posts, replies, author], [2, 4, 3, 'mira']);
});

test('changes come newest first, for all sites or one, a page at a time', async () => {
  const changes = async (params: object) => collect(part.ask(readChanges, params));
  const all = await changes({});
  assert.deepEqual(
    all.map(({ kind, host, post, version, before, text }) => [kind, host, post, version, before, text]),
    [
      ['delete', other.site, null, null, null, null],
      ['edit', SITE, '9', 2, 'First, edited', 'First, edited twice'],
      ['delete', SITE, '100', null, null, 'Last'],
      ['edit', other.site, '7', 1, 'Elsewhere', 'Elsewhere, edited'],
      ['edit', SITE, '9', 1, 'First', 'First, edited'],
    ],
  );
  assert.deepEqual(await changes({ before: all[1].cursor, limit: 2 }), all.slice(2, 4));
  assert.deepEqual(await changes({ host: SITE, kinds: ['edit'] }), [all[1], all[4]]);
  assert.deepEqual(await changes({ host: other.site }), [all[0], all[3]]);
  assert.deepEqual(await changes({ thread: '1', from: '2026-01-05T09:00:00Z', to: '2026-01-05T09:01:00Z' }), all);
  assert.deepEqual([await changes({ from: '2026-01-05T09:01:00Z' }), await changes({ thread: '2' })], [[], []]);
});

test('the totals add up the sites', async () => {
  const [{ sites, threads, posts, versions, events }] = await collect(part.ask(readTotals, {}));
  assert.deepEqual(
    [sites, threads, posts, versions, events],
    [2, 2, 5, 8, { PNTB: 0, RTB: 1, ETB: 3, DTB: 2, GTB: 3 }],
  );
});

test('an id on two sites needs its host, and an address of any engine is understood', async () => {
  const shards = { members: [part], missing: [] };
  await assert.rejects(locate(shards, '1', undefined), { code: 'USAGE', message: /--host/ });
  await assert.rejects(locate(shards, '1', 'third.example'), {
    code: 'NOT_FOUND',
    message: /only forum.example, other.example/,
  });
  const thread = [{ host: other.site, thread: '1', post: null, number: null }];
  assert.deepEqual(await locate(shards, '1', 'Other.example'), thread);
  assert.deepEqual(await locate(shards, 'other.example:8080/board/topic/1/some-slug?page=2', undefined), thread);
  assert.deepEqual(await locate(shards, 'https://third.example/viewtopic.php?t=1', undefined), []);
});

test('a thread can be read as it stood at each of its moments', async () => {
  const t = new Script();
  const own = await newArchive();
  const boards = [
    { id: 'a', name: 'Outdoors' },
    { id: 'b', name: 'Market' },
  ];
  own.apply(
    [
      t.view('1', [block('10', 'Tent', { first: true })], { title: 'Old', board: 'b', boards }),
      t.reply('1', '11', 'Dry?'),
      t.edit('1', '11', 'Wet?'),
      t.rename('1', 'New'),
      t.delete('1', '10'),
      t.view('2', [block('11', 'Wet?')]),
    ],
    SOURCE,
  );
  const ask = (operation, more = {}) => collect(partOf(own).ask(operation, { host: SITE, thread: '1', ...more }));
  const states = [];
  for (const { kind, time: at } of await ask(readThreadMoments)) {
    const [[{ title }], posts] = [await ask(readThread, { at }), await ask(readThreadPosts, { at })];
    states.push(
      [kind, title, ...posts.map(({ latest, deleted }) => latest.text + (deleted ? ' (deleted)' : ''))].join(' '),
    );
  }
  assert.deepEqual(states, [
    'post Old Tent',
    'post Old Tent Dry?',
    'edit Old Tent Wet?',
    'title New Tent Wet?',
    'delete New Tent (deleted) Wet?',
    'move New Tent (deleted)',
  ]);
  assert.deepEqual((await ask(readThread))[0].boards, await ask(readBoards));
  assert.deepEqual(
    (await ask(readBoards)).map(({ name, parent }) => [name, parent]),
    [
      ['Outdoors', null],
      ['Market', 'a'],
    ],
  );
  assert.deepEqual(
    (await ask(readChanges, { board: 'a' })).map(({ kind }) => kind),
    ['delete', 'title'],
  );
  await own.close();
});

test("a deletion's row has the text as it was then, and listeners hear of each change", async () => {
  const t = new Script();
  const own = await newArchive();
  const heard: string[] = [];
  own.follow({
    changed: ({ kind, before, after, to }) => void heard.push([kind, before?.text, after?.text, to].join()),
  });
  own.apply(
    [
      t.view('1', [block('11', 'Rude')], { title: 'Old' }),
      t.delete('1', '11'),
      t.edit('1', '11', 'Polite'),
      t.rename('1', 'New'),
    ],
    SOURCE,
  );
  const [{ text }] = await collect(partOf(own).ask(readChanges, { kinds: ['delete'] }));
  assert.deepEqual([text, heard], ['Rude', ['delete,,,', 'edit,Rude,Polite,', 'title,,,New']]);
  await own.close();
});

test('a post and a thread are found by their canonical addresses', async () => {
  const shards = { members: [part], missing: [] };
  const found = async (path: string) => (await locate(shards, `https://${SITE}/viewtopic.php?${path}`, undefined))[0];
  assert.deepEqual([(await found('t=1')).post, (await found('p=100#p100')).post], [null, '100']);
});

test('verify names what is wrong with each index', async () => {
  const own = await newArchive();
  own.apply([new Script().view('1', [block('10', 'Tent'), block('11', 'Dry?')])], SOURCE);
  for (const spec of [URL_HASHES, MEMBERS, AGES, AUTHORS])
    for await (const [key] of own.table(spec).range()) own.table(spec).delete(key);
  own.table(CONTENT_HASHES).put('stray', [1, 1]);
  const faults = (await faultsOf(own)).join('\n');
  for (const fault of [
    /address index is missing/,
    /threads' posts is missing/,
    /ages is missing/,
    /authors is wrong/,
    /content index has 1 entry/,
  ])
    assert.match(faults, fault);
  await own.close();
});
