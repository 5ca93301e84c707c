import assert from 'node:assert/strict';
import { test } from 'node:test';
import fc from 'fast-check';
import { collect } from '#src/core/operation.js';
import { askTree } from '#src/analysis/ask.js';
import { growTree } from '#src/analysis/tree.js';
import { analysed, HOST, MONDAY, view, write } from '../support/analysis.js';
import { scratch } from '../support/cli.js';

const link = (post: string, parent: string | null = null, author = post) => ({ post, parent, author });

test('a reply becomes a sub-event when it outgrows its root', async () => {
  const forum = await analysed(scratch());
  const reply = (post: number, parent?: string) =>
    write('RTB', MONDAY + post * 1000, '1', String(post), `Text ${post}`, { parent });
  const tree = async (page = {}) => (await askTree(forum.shards, { host: HOST, thread: '1', ...page }))!;
  await forum.apply([write('PNTB', MONDAY, '1', '1', 'Start'), reply(2, '1'), reply(3), reply(4, '2')]);
  assert.deepEqual(
    (await tree()).nodes.map(({ post, parent, depth, influence }) => [post, parent, depth, influence]),
    [
      ['1', null, 0, 2.5],
      ['2', null, 1, 1],
      ['4', '2', 2, 0],
      ['3', null, 1, 0],
    ],
  );
  await forum.apply([5, 6, 7].map((post) => reply(post, '2')));
  assert.deepEqual((await tree()).subEvents, []);
  await forum.apply([reply(8, '2')]);
  const page = await tree({ offset: 6, limit: 1 });
  assert.deepEqual([page.posts, page.nodes.map(({ excerpt }) => excerpt)], [8, ['Text 8']]);
  assert.deepEqual(
    page.subEvents.map(({ post, influence, descendants }) => [post, influence, descendants]),
    [['2', 5, 5]],
  );
  assert.equal(await askTree(forum.shards, { host: HOST, thread: '2' }), null);
  await forum.close();
});

test("a long thread's tree follows moves and erasure, as one read from the archive alone does", async () => {
  const replies = Array.from({ length: 400 }, (_, at) =>
    write('RTB', MONDAY + at + 1, '1', String(at + 2), `Text ${at}`, {
      parent: String((at >> 1) + 1),
      author: `a${at % 7}`,
    }),
  );
  const moved = view(MONDAY + 60_000, '2', 1, { blocks: [replies[300].shown!] });
  const seen = [write('PNTB', MONDAY, '1', '1', 'Start'), ...replies, moved];
  const trees = [];
  for (const enabled of [true, false]) {
    const forum = await analysed(scratch(), { settings: { enabled } });
    await forum.apply(seen);
    await forum.archive.erase([{ host: HOST, posts: ['250'] }]);
    const kept = (await collect(forum.analysis.tables.links.range())).flatMap(([, links]) =>
      links.map(({ post }) => post),
    );
    assert.deepEqual(
      ['250', '251', '302'].filter((post) => kept.includes(post)),
      enabled ? ['251'] : [],
    );
    trees.push(await askTree(forum.shards, { host: HOST, thread: '1', limit: 500 }));
    await forum.close();
  }
  assert.equal(trees[0]!.posts, 399);
  assert.deepEqual(trees[0], trees[1]);
});

test("a long thread's posts stand in the order of their ids, also when its last page was read first", async () => {
  const forum = await analysed(scratch());
  const ids = Array.from({ length: 1200 }, (_, at) => String(at + 1));
  const pages = [ids.slice(900), ids.slice(0, 900)].map((page, at) =>
    view(MONDAY + at * 60_000, '1', 1, {
      blocks: page.map((id) => write('RTB', MONDAY, '1', id, `Text ${id}`).shown!),
    }),
  );
  await forum.apply(pages);
  const nodes = [];
  for (const offset of [0, 500, 1000])
    nodes.push(...(await askTree(forum.shards, { host: HOST, thread: '1', offset, limit: 500 }))!.nodes);
  assert.deepEqual(
    nodes.map(({ post }) => post),
    ids,
  );
  await forum.close();
});

test('answering oneself gives no influence', () => {
  const replies = [link('2'), ...['3', '4', '5', '6'].map((post) => link(post, '2', '2'))];
  assert.deepEqual(
    growTree(link('1'), replies)
      .slice(0, 2)
      .map(({ influence }) => influence),
    [1, 0],
  );
});

test('a chain of any length fits', () => {
  const chain = Array.from({ length: 50_000 }, (_, at) => link(String(at + 2), String(at + 1)));
  assert.equal(growTree(link('1'), chain).at(-1)!.depth, 50_000);
});

test('every post stands once, below its parent, even with loops and unknown parents', () => {
  const property = fc.property(fc.array(fc.nat(25), { maxLength: 20 }), (parents) => {
    const [root, ...branches] = growTree(
      link('root'),
      parents.map((parent, at) => link(String(at), String(parent))),
    );
    assert.deepEqual(
      branches.map(({ link }) => Number(link.post)).sort((a, b) => a - b),
      [...parents.keys()],
    );
    assert.equal(root.descendants, parents.length);
    for (const [at, { above, link }] of branches.entries())
      if (above) assert.ok(above.link.post === link.parent && branches.indexOf(above) < at);
  });
  fc.assert(property, { seed: 3 });
});
