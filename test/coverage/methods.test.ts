import assert from 'node:assert/strict';
import { test } from 'node:test';
import { amend } from '#src/coverage/amend.js';
import { estimateCoverage } from '#src/coverage/coverage.js';
import { LocalGraph } from '#src/coverage/graph.js';
import { seeded } from '#src/coverage/numbers.js';
import { sampleStrata } from '#src/coverage/strata.js';
import { sampleWalk, WALK_DEFAULTS } from '#src/coverage/walk.js';
import { biasOf, BOARD, DATE, engineOver, makePosts, searchOver, WORDS } from '../support/search-forum.js';

for (const [name, forum, engine, form] of [
  ['newest first', {}, {}, {}],
  ['oldest first', {}, { order: 'oldest' }, {}],
  ['an unrelated order', {}, { order: 'unrelated' }, {}],
  ['longer pages', {}, { k: 25 }, {}],
  ['crowded days', { days: 150 }, {}, {}],
  ['a fifth of the posts on one day', { imported: 0.2 }, {}, {}],
  ['the same, and later pages', { imported: 0.2 }, {}, { paged: true }],
  ['capped totals', {}, { cap: 500 }, {}],
] as const) {
  test(`strata give a fair sample with ${name}`, async () => {
    const posts = makePosts({ posts: 20_000, ...forum });
    const { sample, size } = await sampleStrata(searchOver(engineOver(posts, engine), 500, form), seeded(1));
    const bias = biasOf(sample, posts, 0.05);
    assert.ok(bias < 0.06, `bias ${bias}`);
    // Without later pages, a crowded day is reached only by keywords, whose pages overlap.
    const least = 'imported' in forum && !('paged' in form) ? 1700 : 2000;
    assert.ok(sample.length > least, `${sample.length} records`);
    assert.equal(new Set(sample.map(({ id }) => id)).size, sample.length);
    assert.ok(size!.low <= 20_000 && Math.abs(size!.value - 20_000) < 1000);
  });
}

test('no budget is overspent', async () => {
  const posts = makePosts({ posts: 5000 });
  for (const budget of [1, 2, 3, 7, 30])
    for (const cap of [Infinity, 40]) {
      const search = () => searchOver(engineOver(posts, { cap }), budget);
      assert.ok((await sampleStrata(search(), seeded(1))).sample.length > 0);
      assert.ok((await sampleWalk(search())).sample.length > 0);
    }
});

test('a small forum is fetched whole, and its coverage is exact', async () => {
  const posts = makePosts({ posts: 400 });
  const search = searchOver(engineOver(posts), 1000);
  const held = new Set(posts.slice(0, 100).map(({ id }) => id));
  const { overall } = estimateCoverage(await sampleStrata(search, seeded(1)), held);
  assert.deepEqual(overall.share, { value: 0.25, low: 0.25, high: 0.25 });
  assert.ok(search.sent.length < 120);
});

test('the walk asks by all three kinds of attribute, never twice, and is fair in an unrelated order', async () => {
  const posts = makePosts({ posts: 20_000 });
  const search = searchOver(engineOver(posts, { order: 'unrelated' }), 500);
  const bias = biasOf((await sampleWalk(search, { ...WALK_DEFAULTS, stopAfter: 50 })).sample, posts, 0.05);
  assert.ok(bias < 0.15, `bias ${bias}`);
  const names = search.sent.map(({ terms, ranges }) => Object.keys({ ...terms, ...ranges }).join());
  assert.deepEqual(new Set(names), new Set(['', 'words', 'date', 'board']));
  assert.equal(new Set(search.sent.map((query) => JSON.stringify(query))).size, search.sent.length);
});

test('the walk stops once its queries bring known records', async () => {
  const engine = engineOver(makePosts({ posts: 2000 }), { order: 'unrelated', k: 3 });
  const [stopping, endless] = [searchOver(engine, 600), searchOver(engine, 600)];
  await sampleWalk(stopping);
  await sampleWalk(endless, { ...WALK_DEFAULTS, stopShare: 1 });
  assert.ok(stopping.sent.length < 500);
  assert.equal(endless.sent.length, 600);
});

test('the amendment thins what the sample holds too much of, and nothing else', () => {
  const posts = makePosts({ posts: 8000, boards: 4 });
  const graph = new LocalGraph([WORDS, DATE, BOARD]);
  for (const [index, post] of posts.entries()) if (post.board === '3' || index % 5 === 0) graph.add(post, 0);
  const on = (board: string, hits: typeof posts) => hits.filter((hit) => hit.board === board).length;
  const sent = ['0', '1', '2', '3'].map((board) => ({
    query: { terms: { board } },
    total: on(board, posts),
  }));
  const kept = amend(graph, sent, 0.05).map(({ hit }) => hit);
  assert.ok(Math.abs(on('3', kept) / on('3', posts) - 0.22) < 0.03);
  assert.equal(on('0', kept), graph.with('board', '0').length);
});
