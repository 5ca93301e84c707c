import assert from 'node:assert/strict';
import { test } from 'node:test';
import { ForumClient } from '#src/coverage/client.js';
import { estimateCoverage } from '#src/coverage/coverage.js';
import { permalinkProtocol, sampleIds, SamplerBlocked } from '#src/coverage/ids.js';
import { samplerLimits } from '#src/coverage/limits.js';
import type { Hit, SearchForm } from '#src/coverage/search.js';
import { Random } from '../../captures/generator/random.js';
import { article, plainRules } from '../support/pages.js';
import { serve } from '../support/search-site.js';

/** A forum in which some ids are gone, whose pages show five posts. Newer threads are held more often. */
function forumOf(ids: number, seed: number) {
  const random = new Random(seed);
  const posts = new Map<number, Hit>();
  const held = new Set<string>();
  for (let id = 1, isHeld = false; id <= ids; id++) {
    if (id % 5 === 1) isHeld = random.int(0, ids) < id;
    if (random.int(0, 9) < 3) continue;
    const thread = String(Math.ceil(id / 5));
    posts.set(id, { id: String(id), terms: {}, numbers: {}, thread, board: null, boardName: null, day: id });
    if (isHeld) held.add(String(id));
  }
  const searchOf = (budget: number, blockedAfter = Infinity): SearchForm => {
    let asked = 0;
    return {
      shape: { attributes: [], reportsTotals: false, paged: false },
      get left() {
        return budget - asked;
      },
      ask({ terms }) {
        assert.ok(++asked <= budget);
        const id = Number(terms!.id);
        const page = Array.from({ length: 5 }, (_, at) => posts.get(Math.ceil(id / 5) * 5 - at) ?? []).flat();
        return Promise.resolve({
          hits: posts.has(id) && asked <= blockedAfter ? page : [],
          total: null,
          capped: false,
          options: {},
        });
      },
    };
  };
  return { posts, held, searchOf, chance: () => random.int(0, 2 ** 30 - 1) / 2 ** 30 };
}

test('intervals from random ids hold the true size and share in at least 90 of 100 runs', async () => {
  const hold = { size: 0, share: 0 };
  const forum = forumOf(8000, 1);
  const truth = { size: forum.posts.size, share: forum.held.size / forum.posts.size };
  for (let run = 0; run < 100; run++) {
    const drawn = await sampleIds(forum.searchOf(400), forum.chance, run % 2 === 0 ? 0 : 7000);
    assert.ok(drawn.isFair);
    const { overall } = estimateCoverage(drawn, forum.held);
    for (const key of ['size', 'share'] as const)
      if (overall[key]!.low <= truth[key] && truth[key] <= overall[key]!.high!) hold[key]++;
  }
  assert.ok(hold.size >= 90 && hold.share >= 90, JSON.stringify(hold));
});

test('a small forum is counted exactly, and too small a budget gives no estimate', async () => {
  const small = forumOf(200, 2);
  const { size } = await sampleIds(small.searchOf(1000), small.chance, 0);
  assert.deepEqual(size, { value: small.posts.size, low: small.posts.size, high: small.posts.size });
  const large = forumOf(50_000, 3);
  assert.equal((await sampleIds(large.searchOf(30), large.chance, 0)).isFair, false);
});

test('a forum that starts to refuse the sampler is not taken for an empty one', async () => {
  const forum = forumOf(5000, 4);
  await assert.rejects(sampleIds(forum.searchOf(400, 250), forum.chance, 5000), SamplerBlocked);
});

test('a post is asked for by its permalink and read by the rules, and a refusal means that it is not there', async (t) => {
  const site = await serve(t, ({ url }, response) => {
    if (url.pathname.endsWith('/t/3')) return article(7, 'Seven') + article(8, 'Eight');
    const location = { '/p/7': '../t/3', '/p/9': 'https://login.example/' }[url.pathname.slice(-4)];
    return response.writeHead(location ? 302 : 404, location ? { location } : {}).end();
  });
  const options = { url: site.url, rate: 1000, userAgent: 'test', limits: samplerLimits, onWait() {} };
  const client = new ForumClient(permalinkProtocol(plainRules), { ...options, signal: new AbortController().signal });
  const found = async (id: string) =>
    (await client.ask({ terms: { id } })).hits.map((hit) => `${hit.thread}/${hit.id}`);
  assert.deepEqual([await found('7'), await found('9'), await found('6')], [['3/7', '3/8'], [], []]);
});
