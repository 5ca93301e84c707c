import assert from 'node:assert/strict';
import { after, describe, test } from 'node:test';
import { querySchema } from '#src/query/ask.js';
import { searchPosts } from '#src/query/search/search.js';
import type { SearchHit } from '#src/query/results.js';
import { openIndexed, Script, smallForum } from '../support/query.js';

const [one, other] = [await openIndexed(), await openIndexed()];
const shards = { members: [one.part, other.part], missing: [] };
one.apply(smallForum().take());
const script = new Script();
script.site = 'other.example';
for (let n = 1; n <= 210; n++)
  script.write('RTB', '1', String(n), {
    text: `${'😀 lead '.repeat(n % 40)}FLOOR ${'tail '.repeat(n)}`,
    fields: { likes: 'many' },
  });
other.apply(script.take());
await other.index.catchUp(Infinity);
after(() => Promise.all([one.archive.close(), other.archive.close()]));

test('a hit says where the words stand', async () => {
  const found = async (words: string) =>
    (await searchPosts(one.shards, words)).hits.map(({ post, found, excerpt: { text, marks } }) => [
      post,
      found,
      ...marks.map((mark) => text.slice(...mark)),
    ]);
  assert.deepEqual(await found('whee* spare'), [
    ['58', 'text', 'Spare', 'Wheels'],
    ['55', 'text', 'spare', 'wheel'],
  ]);
  assert.deepEqual(await found('idiot'), [['57', 'earlier', 'idiot']]);
  assert.deepEqual(await found('轮胎'), [['100', 'text', '轮胎']]);
  assert.deepEqual(await found('deals4u'), [['58', 'author']]);
  assert.deepEqual(await found(' "" %* '), []);
});

test('pages give every hit of every archive once, the latest first', async () => {
  const hits: SearchHit[] = [];
  for (let cursor: string | null = null, first = true; first || cursor; first = false) {
    const page = await searchPosts(shards, 'floor', { limit: 53, cursor });
    assert.equal(page.total, 212);
    hits.push(...page.hits);
    ({ cursor } = page);
  }
  assert.equal(new Set(hits.map(({ host, post }) => `${host} ${post}`)).size, 212);
  const times = hits.map(({ time }) => time);
  assert.deepEqual(times, times.toSorted().reverse());
  for (const { text, marks } of hits.map(({ excerpt }) => excerpt)) {
    assert.equal(text.slice(...marks[0]!).toLowerCase(), 'floor');
    assert.ok(text.length < 250 && !/\p{Cs}/u.test(text));
  }
  assert.equal((await searchPosts(shards, 'floor', { host: 'forum.example' })).hits.length, 2);
  await assert.rejects(searchPosts(shards, 'floor', { cursor: 'nonsense' }), { code: 'BAD_INPUT' });
});

test('the schema merges versions and archives', async () => {
  const { fields } = await querySchema(shards);
  assert.deepEqual(
    fields.find(({ path }) => path === 'fields.likes'),
    {
      collection: 'post',
      path: 'fields.likes',
      also: ['versions.fields.likes'],
      types: ['number', 'text'],
      storage: 'graph',
      records: 212,
      indexes: [],
    },
  );
});

describe('a search', async () => {
  const forum = await openIndexed();
  after(() => forum.archive.close());
  const story = smallForum();
  story.write('RTB', '13', '102', { author: 'Zoë', text: 'Ein Café an der Straße, ＡＢＣ' });
  story.write('RTB', '12', '59', { author: 'Mira', text: 'Found it' });
  forum.apply(story.take());
  const posts = async (words: string, options = {}) =>
    (await searchPosts(forum.shards, words, options)).hits.map(({ post }) => post);

  for (const state of ['that is not indexed', 'that is indexed']) {
    test(`of an archive ${state} finds words spread over author, title and text`, async () => {
      if (state === 'that is indexed') await forum.index.catchUp(Infinity);
      assert.deepEqual(await posts('tobias manual'), ['56']);
      assert.deepEqual(await posts('wheel tobias floor'), ['56'], "a reply is under its thread's title");
      assert.deepEqual(await posts('wheel'), ['55'], 'but the title alone finds only the opening post');
      assert.deepEqual(await posts('idiot mine'), [], 'two versions are not mixed');
    });

    test(`of an archive ${state} folds accents and widths, and marks the words as written`, async () => {
      const [hit] = (await searchPosts(forum.shards, 'zoe cafe STRASSE abc')).hits;
      assert.deepEqual(
        hit!.excerpt.marks.map((mark) => hit!.excerpt.text.slice(...mark)),
        ['Café', 'Straße', 'ＡＢＣ'],
      );
      assert.deepEqual(await posts('ｍａｎｕａｌ'), ['56']);
    });

    test(`of an archive ${state} names the version, and tells quotes and links from own words`, async () => {
      const places = async (words: string) =>
        (await searchPosts(forum.shards, words)).hits.map(({ post, version, within, excerpt }) => [
          post,
          version,
          within,
          excerpt.text,
        ]);
      assert.deepEqual(await places('idiot'), [['57', 0, null, 'Wrong, idiot']]);
      assert.deepEqual(await places('floor'), [
        ['57', 1, 'quote', 'Under the floor'],
        ['56', 0, null, 'Under the floor, see the manual'],
      ]);
      assert.deepEqual(await places('shop.example.org'), [['58', 0, 'link', 'http://shop.example.org/w']]);
    });

    test(`of an archive ${state} filters and sorts`, async () => {
      assert.deepEqual(await posts('', { author: 'MIRA' }), ['59', '101', '55']);
      assert.deepEqual(await posts('', { author: 'mira', sort: 'oldest', board: '2' }), ['55', '59']);
      assert.deepEqual(await posts('', { author: 'mira', from: '2026-01-06' }), ['59', '101']);
      assert.deepEqual(await posts('', { author: 'mira', to: '2026-01-05T09:01' }), []);
      assert.deepEqual(await posts('', { state: 'edited' }), ['57']);
      assert.deepEqual(
        [await posts('spare', { state: 'deleted' }), await posts('spare', { state: 'visible' })],
        [['58'], ['55']],
      );
    });
  }
});

test('hits follow their times where the order of storing differs, page after page', async (t) => {
  const forum = await openIndexed();
  t.after(() => forum.archive.close());
  const story = new Script();
  const start = story.time;
  const minutes = Array.from({ length: 700 }, (_, n) => (n * 389) % 700);
  for (const [n, minute] of minutes.entries()) {
    story.time = start + minute * 60_000;
    story.write('RTB', String(1 + (n % 9)), String(n + 1), { text: `word ${minute}` });
    forum.archive.apply(story.take(), { id: `capture ${n}` });
    if (n === 600) await forum.index.catchUp(Infinity);
  }
  for (const sort of ['oldest', 'newest'] as const) {
    const found: number[] = [];
    for (let cursor: string | null = null, first = true; first || cursor; first = false) {
      const page = await searchPosts(forum.shards, 'word', { sort, limit: 150, cursor });
      found.push(...page.hits.map(({ excerpt }) => Number(excerpt.text.slice(5))));
      ({ cursor } = page);
    }
    assert.deepEqual(
      found,
      minutes.toSorted((a, b) => (sort === 'oldest' ? a - b : b - a)),
    );
  }
});
