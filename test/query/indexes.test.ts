import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test, type TestContext } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import { askAll, collect } from '#src/core/operation.js';
import { explainQuery, querySchema, runQuery } from '#src/query/ask.js';
import { associationRules, maximalFrequentPaths } from '#src/query/index/max-min.js';
import { updateIndexes } from '#src/query/operations.js';
import { Archive } from '#src/archive/archive.js';
import { META } from '#src/archive/format/schema.js';
import { scratch } from '../support/cli.js';
import { openIndexed, Script, smallForum, type IndexedOptions } from '../support/query.js';

type Forum = Awaited<ReturnType<typeof openIndexed>>;

async function indexed(t: TestContext, script: Script, options?: IndexedOptions) {
  const forum = await openIndexed(options);
  t.after(() => forum.archive.close());
  forum.apply(script.take());
  await forum.index.catchUp(Infinity);
  return forum;
}

function manyPosts(count: number, script = new Script()) {
  for (let from = 0; from < count; from += 10) {
    const said = (n: number) => ({
      text: `word${n} common`,
      author: `a${n % 7}`,
      parent: String(n),
      fields: n % 2 ? { likes: n } : {},
    });
    script.view(
      `t${from}`,
      Array.from({ length: 10 }, (_, i) => script.block(String(from + i + 1), said(from + i))),
    );
  }
  return script;
}

const plan = async ({ shards }: Forum, text: string) => (await explainQuery(shards, text)).join('\n');

/** The decoded entries of the indexes. */
async function stored({ archive }: Forum, tables = /^q/) {
  const snapshot = await archive.snapshot();
  const entries = (await collect(snapshot.everything())).flat();
  await snapshot.close();
  return entries.filter(([key]) => tables.test(key)).map(([key, value]) => `${key} ${value.toString('latin1')}`);
}

test('a selective query reads only its candidates', async (t) => {
  const forum = await indexed(t, smallForum());
  const where = (condition: string) => plan(forum, `select p.post from post p where ${condition}`);
  assert.match(await where('p.author = "yuki"'), /1 of 6 .*\n.*value index.*\n.*typed rows alone/);
  assert.match(await where('p.#.href like "%shop.exam%"'), /1 of 6/);
  assert.match(await where('p.text like "%轮胎%"'), /1 of 6/);
  assert.match(await where('exists p.code'), /1 of 6 .*\n.*path index/);
  assert.match(
    await plan(forum, 'select p.post from post p, post q where p.parent = q.post and q.author = "lin"'),
    /^read post q: 1 of/,
  );
});

test('what a thread says of its posts is followed, across a restart too', async (t) => {
  const script = smallForum();
  const before = await openIndexed();
  before.apply(script.take());
  await before.index.catchUp(Infinity);
  script.view('13', [], { title: 'Renamed', board: '9' });
  script.remove('13', null);
  before.apply(script.take());
  await before.archive.close();
  const forum = await openIndexed({ dir: before.dir });
  t.after(() => forum.archive.close());
  for (let pass = 0; pass < 2; pass++) {
    assert.deepEqual(await forum.values('select p.title from post p where p.board = 9 and p.deleted'), [
      'Renamed',
      null,
    ]);
    assert.deepEqual(await forum.values('select t.thread from thread t where t.views = 2'), ['13']);
    await forum.index.catchUp(Infinity);
  }
  assert.deepEqual(await stored(forum, /^qj/), []);
});

test('an archive without indexes gets them, and capture into it writes none', async (t) => {
  const dir = join(scratch(), 'data');
  const bare = await Archive.open(dir, { create: true });
  bare.apply(manyPosts(300).take(), { id: 'test' });
  await bare.close();
  const forum = await openIndexed({ dir });
  t.after(() => forum.archive.close());
  forum.apply(smallForum().take());
  assert.deepEqual(await stored(forum), []);
  assert.deepEqual(await forum.values('select p.post from post p where p.text matches "word7"'), ['8']);
  await forum.index.catchUp(Infinity);
  assert.match(await plan(forum, 'select p.post from post p where p.text matches "word7"'), /1 of 30\d/);
});

test('erasure takes the words off the disk, and leaves those that other posts have', async (t) => {
  const script = smallForum();
  const secret = {
    author: 'qzxauthor',
    links: [{ href: '//qzxsite.example', text: 'floor' }],
    fields: { qzxlabel: 1 },
  };
  script.write('PNTB', '20', '200', { ...secret, text: 'qzxfirst floor' }, 'qzxtitle');
  script.write('ETB', '20', '200', { ...secret, text: 'qzxsecond floor' });
  const forum = await indexed(t, script);
  assert.equal(new Set((await stored(forum)).join().match(/qzx[a-z]+/g)).size, 6);
  await forum.archive.erase([{ host: 'forum.example', threads: ['20'] }]);
  assert.doesNotMatch((await stored(forum)).join(), /qzx/);
  for (const file of readdirSync(forum.dir, { recursive: true, withFileTypes: true }))
    if (file.isFile()) assert.ok(!readFileSync(join(file.parentPath, file.name)).includes('qzx'), file.name);
  assert.deepEqual(await forum.values('select p.post from post p where p.text like "%loo%"'), ['56', '57']);
});

test('retention and the dropping of deleted text empty the indexes too', async (t) => {
  const script = smallForum();
  const forum = await indexed(t, script, { policy: { retentionDays: 1, dropDeletedText: true } });
  assert.match((await stored(forum)).join(), /idiot/);
  script.remove('12', '57');
  forum.apply(script.take());
  await forum.index.catchUp(Infinity);
  assert.doesNotMatch((await stored(forum)).join(), /idiot/);
  await forum.archive.expire(script.time + 9 * 86_400_000);
  assert.deepEqual(await stored(forum, /^q[ivrlj]/), []);
});

for (const rebuild of [false, true])
  test(`cut off at any point of ${rebuild ? 'a rebuild' : 'an update'}, answers are right and erasure is whole`, async () => {
    let cuts = 0;
    for (let steps = 1, more = true; more; steps *= 3, cuts++) {
      const script = manyPosts(20);
      const forum = await openIndexed();
      forum.apply(script.take());
      const indexer = await forum.index.indexer();
      await indexer.catchUp(Infinity);
      script.write('ETB', 't0', '3', { text: 'qzxedited' });
      script.write('RTB', 't0', '900', { text: Array.from({ length: 60 }, (_, i) => `qzxnew${i}`).join(' ') });
      forum.apply(script.take());
      await forum.archive.close();
      // Closing drops the job in hand, and so leaves on disk what a crash after that commit would.
      const cut = await openIndexed({ dir: forum.dir });
      if (rebuild) (await cut.index.indexer()).rebuild();
      for (let step = 0; step < steps && more; step++) more = await cut.index.catchUp(0);
      await cut.archive.close();

      const revived = await openIndexed({ dir: forum.dir });
      assert.deepEqual(await revived.values('select p.post from post p where p.text like "%qzx%"'), ['3', '900']);
      await revived.archive.erase([{ host: 'forum.example', posts: ['3', '900'] }]);
      assert.doesNotMatch((await stored(revived)).join(), /qzx/);
      await revived.index.catchUp(Infinity);
      assert.deepEqual(await revived.values('select count(*) from post p where p.text matches "common"'), [19]);
      await revived.archive.close();
    }
    assert.ok(cuts > 4);
  });

test('a rebuild gives the pages that were kept up change by change', async (t) => {
  const forum = await indexed(t, new Script());
  for (const observation of smallForum().take()) {
    forum.apply([observation]);
    await forum.index.catchUp(Infinity);
  }
  const keptUp = await stored(forum, /^q[irl]/);
  await collect(askAll(forum.shards, updateIndexes, { rebuild: true }));
  assert.deepEqual(await stored(forum, /^q[irl]/), keptUp);
});

test('lookups, joins and erasure reach across chunks', async (t) => {
  const script = new Script();
  const forum = await indexed(t, manyPosts(300, script));
  const meta = forum.archive.table(META);
  meta.put('', { ...meta.get('')!, posts: 16_382 });
  script.view(
    'far',
    ['a', 'b', 'c'].map((id) => script.block(id, { text: 'word7 qzxfar', parent: '8' })),
  );
  forum.apply(script.take());
  await forum.index.catchUp(Infinity);
  assert.deepEqual(await forum.values('select count(*) from post p, post q where p.parent = q.post'), [302]);
  await forum.archive.erase([{ host: 'forum.example', posts: ['b', 'c'] }]);
  assert.deepEqual(await forum.values('select p.post from post p where p.text like "%ord7 %"'), ['8', 'a']);
  assert.deepEqual(await forum.values('select p.post from post p where p.text like "%zxfa%"'), ['a']);
});

test('Max-Min keeps the longest frequent paths, and finds what rare ones share', () => {
  const log = ['a.b.c', 'a.b.c', 'a.b.c', 'a.b', 'x.y.1', 'x.y.2', 'x.y.3', 'w.x.y', 'z'].map((path) =>
    path.split('.'),
  );
  const found = maximalFrequentPaths(log, 3);
  assert.deepEqual(found, [
    { path: ['x', 'y'], uses: 4 },
    { path: ['a', 'b', 'c'], uses: 3 },
  ]);
  assert.deepEqual(
    associationRules(log, found[1]!).map(({ confidence }) => confidence),
    [0.75, 0.75],
  );
});

test('a path earns an index by use, and loses it to others', async (t) => {
  const forum = await indexed(t, manyPosts(100), { limits: { frequentPathUses: 3, maxEarnedIndexes: 1 } });
  const text = 'select p.post from post p where p.#.likes > 95';
  const askOften = async (asked: string, times: number) => {
    for (let i = 0; i < times; i++) await forum.rows(asked);
    await forum.index.catchUp(Infinity);
    const { fields } = await querySchema(forum.shards);
    return fields.filter(({ indexes }) => indexes.join().includes('earned')).map(({ path }) => path);
  };
  assert.deepEqual(await askOften(text, 2), []);
  assert.match(await plan(forum, text), /50 of 100/);
  assert.deepEqual(await askOften(text, 1), ['fields.likes']);
  assert.match(await plan(forum, text), /3 of 100 .*\n.*range index/);
  assert.deepEqual(await forum.values(text), ['98', '100']);
  assert.deepEqual(await askOften('select p.post from post p where p.md5 = "qzxvalue"', 6), ['md5']);
  assert.deepEqual(await forum.values(text), ['98', '100']);
  assert.doesNotMatch((await stored(forum)).join(), /qzx/);
});

test('a query stops at its limits, and lets other work run meanwhile', async (t) => {
  const forum = await indexed(t, manyPosts(200), { limits: { maxQueryBytes: 20_000, maxRunningQueries: 1 } });
  await assert.rejects(forum.rows('select p from post p order by p.author'), {
    code: 'LIMIT',
    message: /maxQueryBytes/,
  });
  await assert.rejects(forum.rows('select count(distinct p) from post p'), { code: 'LIMIT', message: /maxQueryBytes/ });
  assert.equal((await forum.rows('select p from post p order by p.author limit 2')).length, 2);

  const endless = 'from post a, post b, post c, post d, post e';
  const stop = new AbortController();
  const running = assert.rejects(forum.rows(`select count(*) ${endless}`, { signal: stop.signal }), {
    name: 'AbortError',
  });
  // This timer fires only if the query yields.
  await sleep(20);
  await assert.rejects(forum.rows('select 1 from post p'), { code: 'LIMIT', message: /maxRunningQueries/ });
  stop.abort();
  await running;

  const { rows } = await runQuery(forum.shards, `select a.post ${endless}`);
  for await (const row of rows) if (row) break;
  forum.index.configure({ maxQuerySeconds: 0.05, maxRunningQueries: 1 });
  await assert.rejects(forum.rows(`select count(*) ${endless}`), { code: 'LIMIT', message: /maxQuerySeconds/ });
});
