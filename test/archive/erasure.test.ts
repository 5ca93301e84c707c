import assert from 'node:assert/strict';
import fs from 'node:fs/promises';
import { syncBuiltinESMExports } from 'node:module';
import { test } from 'node:test';
import { collect } from '#src/core/operation.js';
import { exportPosts } from '#src/archive/operations.js';
import {
  assertGone,
  block,
  content,
  exported,
  newArchive,
  partOf,
  Script,
  SITE,
  SOURCE,
} from '../support/observations.js';

const WORDS = 'Secret words that nobody else in the world would ever write';
const quote = (text: string, more = {}) => ({ post: null, author: null, text, ...more });

test('an erased author leaves no word, name or address in any key or value, whatever they were called and however they were quoted', async () => {
  const s = new Script();
  const archive = await newArchive();
  const own = (post: string, text, more = {}) => block(post, text, { author: 'Zebedee', authorId: '7', ...more });
  const links = [{ href: '//secret.example/blog', text: '' }];
  const nested = content('Secret nine\nNo\nPublic answer', {
    quotes: [quote('Secret nine\nNo', { post: '31', author: 'yuki', quotes: [quote('Secret nine', { post: '10' })] })],
    links,
    media: [{ href: '//secret.example/me.png' }],
  });
  const byName = content('Secret aside\nPublic too', { quotes: [quote('Secret aside', { author: 'Quill' })] });
  const unnamed = content(`${WORDS.slice(2, 45)}\nPublic also`, { quotes: [quote(WORDS.slice(2, 45))] });
  const others = [block('32', nested), block('33', byName), block('34', unnamed)];
  archive.apply(
    [
      s.view('2', [
        own('20', 'Secret, under the old name', { author: 'Quill' }),
        own('21', 'Secret, no id', { author: 'Quill', authorId: undefined }),
      ]),
      s.start('1', '10', 'Secret nine', { title: 'Secret title', source: '[b]Secret nine[/b]' }),
      s.view('1', [own('10', 'Secret nine', { first: true }), own('11', content(WORDS, { links }))], {
        title: 'Secret title',
      }),
      s.view('1', [own('10', 'Secret for guests', { first: true })], { audience: 'guest' }),
      s.rename('1', 'Secret second title'),
      s.reply('3', '33', content('Secret aside\nPublic too'), {
        source: '[quote=Quill]Secret aside[/quote]Public too',
      }),
      s.view('3', others, { title: 'Public title' }),
      s.edit(
        '3',
        '34',
        { ...unnamed, text: `${unnamed.text}!` },
        { actor: 'Zebedee', source: `[quote]${WORDS.slice(2, 45)}[/quote]` },
      ),
      s.delete('3', '34', { actor: 'Zebedee' }),
      s.rename('3', 'Secret renaming', { actor: 'Zebedee' }),
    ].map((seen) =>
      'content' in seen ? { ...seen, content: content(seen.content.text, { quotes: seen.content.quotes }) } : seen,
    ),
    SOURCE,
  );
  const held = await collect(partOf(archive).ask(exportPosts, { author: 'ZEBEDEE' }));
  assert.deepEqual(
    held.map(({ post }) => post),
    ['20', '21', '10', '11'],
  );
  const [{ posts, quoting }] = await archive.erase([{ host: SITE, authors: ['zebedee'] }]);
  assert.deepEqual([posts, quoting], [4, 3]);
  const before = await exported(archive);
  archive.apply(
    [
      s.view('3', others.slice(0, 2), { title: 'Secret renaming' }),
      s.view('2', [own('22', 'Secret again', { author: 'Third name' })]),
    ],
    SOURCE,
  );
  assert.deepEqual(await exported(archive), before);
  await assertGone(archive, /Secret|Zebedee|Quill|Third name/i, /Public answer/);
});

test("a name that passed to another member, or that all deleted accounts get, does not take others' posts along", async () => {
  const s = new Script();
  const archive = await newArchive();
  const by = (post: string, text: string, author: string, authorId?: string) =>
    s.view('1', [block(post, text, { author, authorId })]);
  archive.apply(
    [
      by('10', 'Secret', 'ada', '1'),
      by('10', 'Secret', 'Guest'),
      by('11', 'Public', 'Guest'),
      by('12', 'Public', 'bo', '2'),
    ],
    SOURCE,
  );
  const [{ posts }] = await archive.erase([{ host: SITE, authors: ['ada'] }]);
  archive.apply([by('13', 'Public', 'Guest')], SOURCE);
  assert.deepEqual([posts, (await exported(archive)).length], [1, 3]);
  await assertGone(archive, /Secret/, /Public/);
});

test("the id of an erased, deleted post is free for the forum's next post", async () => {
  const s = new Script();
  const archive = await newArchive();
  archive.apply([s.view('1', [block('11', 'Secret')]), s.delete('1', '11')], SOURCE);
  await archive.erase([{ host: SITE, posts: ['11'] }]);
  archive.apply([s.reply('1', '11', 'Public')], SOURCE);
  await assertGone(archive, /Secret/, /Public/);
});

test('an erasure that lacks room is refused before it changes anything, and capture goes on', async (t) => {
  const s = new Script();
  const warnings: string[] = [];
  const archive = await newArchive({
    log: { info() {}, error() {}, warn: (_, message) => void warnings.push(message) },
  });
  archive.apply(
    [s.view('1', [block('10', 'Secret'), block('11', 'Public')]), s.view('2', [block('20', 'Secret')]), s.conceal('2')],
    SOURCE,
  );
  const full = t.mock.method(fs, 'statfs', () => Promise.resolve({ bavail: 1, bsize: 4096 }));
  syncBuiltinESMExports();
  await assert.rejects(archive.erase([{ host: SITE, posts: ['10'] }]), {
    code: 'ARCHIVE_WRITE',
    message: /Free some space/,
  });
  await archive.expire(s.time);
  archive.apply([s.reply('1', '12', 'Public too')], SOURCE);
  assert.deepEqual([(await exported(archive)).length, warnings.length], [3, 1]);
  full.mock.restore();
  syncBuiltinESMExports();
  await archive.erase([{ host: SITE, posts: ['10'] }]);
  await assertGone(archive, /Secret/, /Public too/);
});
