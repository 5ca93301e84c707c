import assert from 'node:assert/strict';
import { after, test } from 'node:test';
import { querySchema, searchPosts } from '#src/query/ask.js';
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
