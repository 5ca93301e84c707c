import assert from 'node:assert/strict';
import { readdirSync } from 'node:fs';
import { test } from 'node:test';
import { collect } from '#src/core/operation.js';
import { Archive } from '#src/archive/archive.js';
import { readChanges, readTotals } from '#src/archive/operations.js';
import {
  assertGone,
  block,
  content,
  exported,
  faultsOf,
  md5,
  newArchive,
  outcome,
  partOf,
  Script,
  SITE,
  SOURCE,
} from '../support/observations.js';
import { Reads } from '#src/archive/read/reads.js';

const DAY = 86_400_000;
const exclude = [{ site: '*.example', boards: ['staff'], threads: ['66'] }];
const textsIn = async (archive: Archive) =>
  (await exported(archive)).map(({ post, versions }) => [post, ...versions.map(({ text }) => text)]);

test('nothing of an excluded board or thread is stored, even when a write names neither', async () => {
  const s = new Script();
  const archive = await newArchive({ policy: { exclude } });
  const events = archive.apply(
    [
      s.reply('2', null, 'Secret before any page'),
      s.view('2', [block('20', 'Secret opening')], { board: 'staff', title: 'Secret title' }),
      s.reply('2', '21', 'Secret reply'),
      s.reply(null, '22', 'Secret quote', { parent: '20' }),
      s.edit(null, '20', 'Secret edit'),
      s.view('2', [block('23', 'Secret fragment')], { reader: null }),
      s.start(null, null, 'Secret thread', { board: 'staff' }),
      s.reply('3', '30', 'Secret, for all that anyone knows'),
      s.view('66', [block('60', 'Secret thread')], { board: 'open' }),
      s.view('1', [block('10', 'Public')], { board: 'open' }),
      s.edit(null, '10', 'Public still'),
    ],
    SOURCE,
  );
  assert.deepEqual(
    events.map(({ behavior, thread }) => [behavior, thread]),
    [
      ['GTB', '1'],
      ['ETB', '1'],
    ],
  );
  await assertGone(archive, /Secret/, /Public still/);
});

test('a write whose board is unknown takes effect once a page shows an allowed one', async () => {
  const s = new Script();
  const { texts, writes } = await outcome(
    [
      s.reply('1', null, 'Reply'),
      s.edit(null, '10', 'Edited'),
      s.view('1', [block('10', 'Edited'), block('11', 'Reply')], { board: 'open' }),
    ],
    { policy: { exclude } },
  );
  assert.deepEqual(
    [texts, writes],
    [
      [
        ['11', 'Reply'],
        ['10', 'Edited'],
      ],
      [
        ['RTB', '1', null],
        ['ETB', '1', '10'],
      ],
    ],
  );
});

test('what is moved to an excluded board goes, and a cached page does not bring it back', async () => {
  const s = new Script();
  const archive = await newArchive({ policy: { exclude } });
  const before = s.view('2', [block('20', 'Secret one'), block('21', 'Secret two')], {
    board: 'open',
    title: 'Secret',
  });
  archive.apply([before, s.view('1', [block('10', 'Public'), block('11', 'Secret three')], { board: 'open' })], SOURCE);
  await archive.commit();
  archive.apply([s.view('2', [block('11', 'Secret three')], { board: 'staff' }), s.cached(before)], SOURCE);
  await archive.commit();
  archive.apply([s.cached(before)], SOURCE);
  await assertGone(archive, /Secret/, /Public/);
});

test('a new exclusion and the dropping of deleted text reach what is stored already', async () => {
  const s = new Script();
  const archive = await newArchive();
  archive.apply(
    [
      s.view('2', [block('20', 'Secret')], { board: 'staff' }),
      s.view('1', [block('10', 'Public'), block('11', 'Secret too', { deleted: true })], { board: 'open' }),
    ],
    SOURCE,
  );
  await archive.expire(s.time);
  archive.configure({ policy: { exclude, dropDeletedText: true } });
  await archive.expire(s.time);
  archive.apply([s.reply('2', '21', 'Secret again')], SOURCE);
  assert.deepEqual(await textsIn(archive), [['10', 'Public'], ['11']]);
  await archive.expire(Date.now() + 8 * DAY);
  await assertGone(archive, /Secret/, /Public/);
});

test("a deleted post's text is dropped with its history, though moderators are still shown it", async () => {
  const s = new Script();
  const archive = await newArchive({ policy: { dropDeletedText: true } });
  const [thread, back] = [[block('20', 'Secret opening', { first: true })], block('12', 'Public again')];
  archive.apply(
    [
      s.reply('1', '11', 'Secret one'),
      s.edit('1', '11', 'Secret two'),
      s.view('2', thread, { title: 'Secret' }),
      s.view('1', [back]),
    ],
    SOURCE,
  );
  await archive.commit();
  archive.apply([s.delete('1', '11'), s.delete('1', '12'), s.delete('2', null)], SOURCE);
  await archive.commit();
  archive.apply(
    [
      s.view('1', [block('11', 'Secret two', { deleted: true }), back]),
      s.view('2', thread, { title: 'Secret', deleted: true }),
    ],
    SOURCE,
  );
  assert.deepEqual(await textsIn(archive), [['11'], ['20'], ['12', 'Public again']]);
  assert.deepEqual(await archive.expire(Date.now() + 6 * DAY), { posts: 0, threads: 0, texts: 0 });
  assert.deepEqual(await archive.expire(Date.now() + 8 * DAY), { posts: 0, threads: 0, texts: 2 });
  archive.apply([s.view('1', [block('11', 'Secret two', { deleted: true })])], SOURCE);
  await assertGone(archive, /Secret/, /Public/);
});

test('retention removes what has not changed for so long, and old captures do not bring it back', async () => {
  const s = new Script();
  const archive = await newArchive({ policy: { retentionDays: 30 } });
  const cutoffs: number[] = [];
  archive.follow({ expired: (cutoff) => void cutoffs.push(cutoff) });
  const old = [
    s.view('2', [block('20', 'Ancient')], { title: 'Ancient' }),
    s.edit('2', '20', 'Ancient too'),
    s.reply('1', '10', 'Kept'),
    s.reply('1', null, 'Ancient reply'),
  ];
  s.wait(29 * DAY);
  archive.apply([...old, s.edit('1', '10', 'Kept and edited')], SOURCE);
  await archive.expire(s.time + 3 * DAY);
  assert.deepEqual([archive.apply(old, { id: 'again' }), cutoffs], [[], [s.time - 27 * DAY]]);
  assert.deepEqual(await textsIn(archive), [['10', 'Kept', 'Kept and edited']]);
  const [{ threads, posts, versions, from }] = await collect(partOf(archive).ask(readTotals, {}));
  assert.equal(Date.parse(from), cutoffs[0]);
  assert.deepEqual(
    [threads, posts, versions, (await collect(partOf(archive).ask(readChanges, {}))).length],
    [1, 1, 2, 1],
  );
  await assertGone(archive, /Ancient/, /Kept and edited/);
});

test("an author's posts, name, title and quoted words leave every file, and stay out", async () => {
  const s = new Script();
  const archive = await newArchive();
  const quoting = content('Secret view\nI disagree', {
    quotes: [{ post: '10', author: 'Zebedee', text: 'Secret view' }],
  });
  const own = (post: string, text: string, first = false) => block(post, text, { author: 'Zebedee', first });
  const page = s.view('1', [own('10', 'Secret view', true), block('11', quoting)], { title: 'Secret title' });
  const written = s.reply('1', null, 'Secret reply');
  archive.apply(
    [
      page,
      s.edit('1', '11', { ...content(`${quoting.text}!`), quotes: quoting.quotes }),
      s.view('1', [own('12', 'Secret reply')]),
    ],
    SOURCE,
  );
  await archive.commit();
  assert.deepEqual(await archive.erase([{ host: SITE, authors: ['zebedee'] }]), [
    { host: SITE, posts: 2, versions: 2, threads: 0, quoting: 1 },
  ]);
  const events = archive.apply(
    [
      s.cached(page),
      s.view('1', [own('13', 'Secret and new'), block('14', quoting)], { title: 'Secret title' }),
      s.edit('1', '10', 'Secret edit'),
      written,
    ],
    SOURCE,
  );
  assert.deepEqual(
    events.map(({ behavior }) => behavior),
    ['GTB', 'GTB'],
  );
  assert.deepEqual(await textsIn(archive), [
    ['11', '[erased]\nI disagree', '[erased]\nI disagree!'],
    ['14', '[erased]\nI disagree'],
  ]);
  await assertGone(archive, new RegExp(`Secret|Zebedee|${md5('Secret view')}`, 'i'), /I disagree/);
});

test('an erased thread, and an erased post that had no id, stay out', async () => {
  const s = new Script();
  const archive = await newArchive();
  const page = s.view('2', [block('20', 'Secret')], { title: 'Secret' });
  archive.apply([s.reply('1', null, 'Secret reply'), page], SOURCE);
  await archive.erase([{ host: SITE, threads: ['2'], numbers: [1] }]);
  const shown = [block('10', 'Public'), block('11', 'Secret reply')];
  archive.apply(
    [s.cached(page), s.reply('2', '21', 'Secret'), s.view('1', shown), s.view('1', structuredClone(shown))],
    SOURCE,
  );
  assert.deepEqual(await textsIn(archive), [['10', 'Public']]);
  await assertGone(archive, /Secret/, /Public/);
});

test('capture goes on during an erasure, which cuts off a reader that outstays it', async () => {
  const s = new Script();
  const archive = await newArchive({ limits: { eraseWaitSeconds: 0.1 } });
  let count = 0;
  const more = (posts: number) =>
    archive.apply(
      [
        s.view(
          '1',
          Array.from({ length: posts }, () => block(String(++count), `Text ${count}`)),
        ),
      ],
      SOURCE,
    );
  more(1500);
  const snapshot = await archive.snapshot();
  let done = false;
  const erasing = archive.erase([{ host: SITE, posts: ['1'] }]).finally(() => (done = true));
  while (!done) {
    more(1);
    await archive.commit();
  }
  await erasing;
  assert.throws(() => new Reads(snapshot).post(1), { message: /erasure/ });
  await snapshot.close();
  assert.deepEqual(readdirSync(archive.dir).sort(), ['archive.json', 'level-2']);
  await archive.close();
  const again = await Archive.open(archive.dir);
  assert.deepEqual([(await exported(again)).length, await faultsOf(again)], [count - 1, []]);
  await again.close();
});

test('a quote that does not name its source is known by its words', async () => {
  const s = new Script();
  const archive = await newArchive();
  const text = 'Secret words that nobody else would write';
  archive.apply(
    [
      s.view('1', [
        block('10', text),
        block('11', content(`${text}\nNo`, { quotes: [{ post: null, author: null, text }] })),
      ]),
    ],
    SOURCE,
  );
  await archive.erase([{ host: SITE, posts: ['10'] }]);
  await assertGone(archive, /Secret/, /erased\]\\nNo/);
});

test('an erasure that was interrupted is finished by the next upkeep', async () => {
  const s = new Script();
  const archive = await newArchive();
  archive.apply(
    [
      s.view('1', [block('10', 'Secret'), block('11', 'Secret too')], { title: 'Secret' }),
      s.view('2', [block('20', 'Public')]),
    ],
    SOURCE,
  );
  await archive.commit();
  archive.follow({ postChanged: () => assert.fail('interrupted') });
  await assert.rejects(archive.erase([{ host: SITE, threads: ['1'] }]), /interrupted/);
  await archive.close();
  const again = await Archive.open(archive.dir);
  await again.expire(s.time);
  assert.ok(readdirSync(again.dir).includes('level-2'));
  await assertGone(again, /Secret/, /Public/);
});
