import assert from 'node:assert/strict';
import { after, test } from 'node:test';
import { collect } from '#src/core/operation.js';
import { locate } from '#src/archive/read/locate.js';
import { readChanges, readThread, readThreadPosts, readTotals } from '#src/archive/operations.js';
import { TreeText } from '#src/cli/output/tree-text.js';
import { printable } from '#src/cli/terminal.js';
import { block, exported, newArchive, partOf, Script, SITE, SOURCE } from '../support/observations.js';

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
  assert.deepEqual(await changes({ from: all[3].time, to: all[1].time }), all.slice(2, 4));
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

test('a tree shows each post once though two answer each other, and no control character', async () => {
  const [thread] = await collect(part.ask(readThread, { host: SITE, thread: '1' }));
  const posts = (await exported(archive)).filter(({ host }) => host === SITE);
  const text = [...new TreeText({ safe: printable, colour: false }).thread(thread, posts, null)].join('\n');
  assert.match(text, /^Two lines\n/);
  assert.deepEqual(text.match(/(?<=^|─ )#\d+/gm), ['#9', '#100', '#11']);
  assert.ok(!text.includes('\x1b'));
});
