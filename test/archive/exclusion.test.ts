import assert from 'node:assert/strict';
import { test } from 'node:test';
import { SharedCounters } from '#src/core/counters.js';
import { collect } from '#src/core/operation.js';
import { archiveCounts } from '#src/archive/counts.js';
import { readBoards, readExclusions } from '#src/archive/operations.js';
import {
  assertGone,
  block,
  exported,
  newArchive,
  outcome,
  partOf,
  Script,
  SITE,
  SOURCE,
} from '../support/observations.js';

const exclude = [{ site: SITE, boards: ['staff', 'typo'], threads: [] }];
const trail = (...ids: string[]) => ({
  board: ids.at(-1),
  boards: ids.map((id) => ({ id, name: id === 'open' ? 'Open' : `Secret ${id}` })),
});

test('a sub-board is excluded with its parent, also when a write names it before any page does', async () => {
  const s = new Script();
  const warnings: string[] = [];
  const log = { info() {}, error() {}, warn: (_, message: string) => void warnings.push(message) };
  const archive = await newArchive({ policy: { exclude }, log });
  archive.apply(
    [
      s.start('2', '20', 'Secret opening', { board: 'appeals', title: 'Secret' }),
      s.view('1', [block('10', 'Public')], trail('open')),
      s.view('3', [block('30', 'Secret print view')], { board: 'bans' }),
      s.view('2', [block('20', 'Secret opening')], trail('staff', 'appeals')),
      s.start(null, null, 'Secret too', { board: 'appeals' }),
      s.reply('2', '21', 'Secret reply', { board: 'open' }),
    ],
    SOURCE,
  );
  const rows = await collect(partOf(archive).ask(readExclusions, {}));
  assert.deepEqual(
    rows.map(({ id, matched }) => [id, matched]),
    [
      ['staff', true],
      ['typo', false],
    ],
  );
  assert.deepEqual(
    (await collect(partOf(archive).ask(readBoards, {}))).map(({ board }) => board),
    ['open'],
  );
  await assertGone(archive, /Secret/, /Public/);
  assert.match(warnings.join(), /ids: board typo of forum.example$/);
});

test("a board that is moved under an excluded one goes with all its threads, and a guest's cache does not move it back", async () => {
  const s = new Script();
  const archive = await newArchive({ policy: { exclude } });
  const before = s.view('2', [block('20', 'Secret')], trail('moved'));
  archive.apply(
    [s.view('1', [block('10', 'Public')], trail('open')), before, s.view('3', [], trail('staff', 'moved'))],
    SOURCE,
  );
  await archive.commit();
  archive.apply([{ ...s.cached(before), rendered: null, boards: trail('open', 'moved').boards }], SOURCE);
  await assertGone(archive, /Secret/, /Public/);
});

test('any of the boards that a thread lies in excludes it, and a cached page without that one does not admit it', async () => {
  const s = new Script();
  const archive = await newArchive({ policy: { exclude } });
  const tagged = { ...trail('open'), otherBoards: ['solved', 'staff'] };
  archive.apply(
    [
      s.view('1', [block('10', 'Public')], { ...trail('open'), otherBoards: ['solved'] }),
      s.start('2', '20', 'Secret opening', { board: 'open', otherBoards: ['staff'] }),
      s.reply('2', '21', 'Secret reply'),
      s.view('3', [block('30', 'Secret once it is tagged')], trail('open')),
      s.view('3', [], tagged),
      s.view('3', [block('30', 'Secret once it is tagged')], { ...trail('open'), audience: 'guest' }),
      s.reply('3', '31', 'Secret reply'),
    ],
    SOURCE,
  );
  await assertGone(archive, /Secret/, /Public/);
});

test("a stored thread goes when one of its further boards is excluded, unless a member's page has shown it without", async () => {
  const s = new Script();
  const archive = await newArchive();
  const tagged = { ...trail('open'), otherBoards: ['staff'] };
  archive.apply(
    [
      s.view('1', [block('10', 'Public')], tagged),
      s.view('1', [block('10', 'Public')], { ...trail('open'), audience: 'member' }),
      s.view('2', [block('20', 'Secret')], trail('open')),
      s.view('2', [block('20', 'Secret')], tagged),
      s.view('2', [block('20', 'Secret')], { ...trail('open'), audience: 'guest' }),
      s.start('3', '30', 'Secret opening', { board: 'open', otherBoards: ['staff'] }),
    ],
    SOURCE,
  );
  await archive.expire(s.time);
  archive.configure({ policy: { exclude } });
  await archive.expire(s.time);
  archive.apply([s.reply('2', '21', 'Secret reply')], SOURCE);
  await assertGone(archive, /Secret/, /Public/);
});

test("a site's own entry shields it from a wildcard's exclusion", async () => {
  const s = new Script();
  const archive = await newArchive();
  const page = (site: string, text: string) => s.view('1', [block('10', text)], { site, board: '7' });
  archive.apply([page('a.forums.example', 'Secret'), page('vip.forums.example', 'Public')], SOURCE);
  const entry = (site: string, boards: string[]) => ({ site, boards, threads: [] });
  archive.configure({ policy: { exclude: [entry('*.forums.example', ['7']), entry('vip.forums.example', [])] } });
  assert.deepEqual(await archive.expire(s.time), { posts: 1, threads: 1, texts: 0 });
  await assertGone(archive, /Secret/, /Public/);
});

test("a delivery's own exclusions keep its traffic out, even when another's page places it, and remove nothing", async () => {
  const s = new Script();
  const archive = await newArchive();
  archive.apply([s.view('2', [block('20', 'Public')], { board: 'staff' })], SOURCE);
  archive.apply([s.view('2', [block('21', 'Secret')], { board: 'staff' }), s.reply('3', '31', 'Secret')], {
    id: 'file',
    exclude,
  });
  archive.apply([s.view('3', [block('30', 'Public too')], { board: 'staff' })], SOURCE);
  assert.equal((await exported(archive)).length, 2);
  await assertGone(archive, /Secret/, /Public/);
});

test('a reply, its edit and its deletion all wait for the page of their thread', async () => {
  const s = new Script();
  const { texts, posts } = await outcome(
    [
      s.reply('9', '90', 'One'),
      s.edit(null, '90', 'Two'),
      s.delete(null, '90'),
      s.view('9', [block('89', 'Opening')], { board: 'open' }),
    ],
    { policy: { exclude } },
  );
  assert.deepEqual([texts[0], posts[0].deleted], [['90', 'One', 'Two'], true]);
});

test('a waiting write is known as such, applies when it comes again, and is counted when it is given up', async () => {
  const s = new Script();
  const counters = new SharedCounters([archiveCounts]);
  const archive = await newArchive({ policy: { exclude }, limits: { maxWithheldBytes: 4000 }, counters });
  const [first, second, third] = ['1', '2', '3'].map((thread) => s.reply(thread, `${thread}1`, 'x'.repeat(300)));
  archive.apply([first, second, second, third], SOURCE);
  assert.deepEqual(
    [first, second, third].map((write) => archive.isWaiting(write)),
    [false, true, true],
  );
  const events = archive.apply([s.view('1', [], { board: 'open' }), first, s.view('2', [], { board: 'open' })], SOURCE);
  assert.deepEqual(
    events.map(({ post }) => post),
    [null, '11', '21', null],
  );
  await archive.close();
  assert.equal(counters.get('writes_given_up'), 2);
});

test('a thread that turns private leaves the archive and stays out', async () => {
  const s = new Script();
  const archive = await newArchive();
  const page = s.view('2', [block('20', 'Secret')], { title: 'Secret' });
  archive.apply([page, s.reply('2', null, 'Secret reply'), s.view('1', [block('10', 'Public')])], SOURCE);
  await archive.commit();
  archive.apply(
    [s.conceal('2'), s.cached(page), s.edit(null, '20', 'Secret edit'), s.reply('2', '22', 'Secret')],
    SOURCE,
  );
  await archive.expire(s.time);
  await assertGone(archive, /Secret/, /Public/);
});

test('a private thread that a member is shown as public is stored from then on, also after a replay', async () => {
  const s = new Script();
  const archive = await newArchive();
  const shown = (thread: string, text: string, audience: 'guest' | 'member') =>
    s.view(thread, [block(`${thread}0`, text)], { audience, mayBePrivate: false });
  const early = shown('3', 'Secret, asked for before it was made private', 'member');
  const traffic = [
    s.conceal('1'),
    shown('1', 'Public at last', 'member'),
    s.reply('1', '11', 'Public reply'),
    s.conceal('2'),
    shown('2', 'Secret in a cache', 'guest'),
    s.conceal('3'),
    early,
    s.conceal('4'),
    shown('4', 'Secret again', 'member'),
    s.conceal('4'),
  ];
  for (const _ of ['first', 'again']) archive.apply(traffic, SOURCE);
  await archive.expire(s.time);
  assert.deepEqual(
    (await exported(archive)).map(({ post }) => post),
    ['10', '11'],
  );
  await assertGone(archive, /Secret/, /Public reply/);
});
