import assert from 'node:assert/strict';
import { test } from 'node:test';
import fc from 'fast-check';
import { askActivity, askEvents, askHot, askPeriod, askSpread, followFeed } from '#src/analysis/ask.js';
import { DAY_READERS, newCell } from '#src/analysis/counting/sheet.js';
import { addMark, markOf, newSketch } from '#src/analysis/counting/sketch.js';
import { DAY, HOUR, iso, MINUTE } from '#src/core/time.js';
import { analysed, HOST, MONDAY, removal, view, write } from '../support/analysis.js';
import { scratch } from '../support/cli.js';

const times = <T>(length: number, make: (at: number) => T) => Array.from({ length }, (_, at) => make(at));
const period = (from: number, to: number, stepSeconds?: 60 | 300 | 3600 | 86_400) => ({
  from: iso(from),
  to: iso(to),
  stepSeconds,
});

test('each behaviour is counted in its minute, with crawlers apart', async () => {
  const forum = await analysed(scratch());
  await forum.apply([
    write('PNTB', MONDAY, '1', '1', 'First'),
    view(MONDAY + 1000, '1', 1),
    view(MONDAY + 2000, '1', 1),
    view(MONDAY + MINUTE, '1', 1),
    view(MONDAY + MINUTE, '1', 2),
    view(MONDAY + MINUTE, '1', 3, { crawler: true }),
    write('RTB', MONDAY + MINUTE, '1', '2', 'Second'),
    write('ETB', MONDAY + 2 * MINUTE, '1', '2', 'Second, mended'),
    removal(MONDAY + 2 * MINUTE + 5000, '1', '2'),
    view(MONDAY + 2 * MINUTE, '9', 1),
  ]);
  const minutes = period(MONDAY, MONDAY + 3 * MINUTE);
  assert.deepEqual(await askActivity(forum.shards, { host: HOST, thread: '1', ...minutes }), {
    from: minutes.from,
    to: minutes.to,
    start: iso(MONDAY),
    stepSeconds: 60,
    series: {
      views: [2, 2, 0],
      crawlerViews: [0, 1, 0],
      readers: [1, 2, 0],
      threads: [1, 0, 0],
      replies: [0, 1, 0],
      edits: [0, 0, 1],
      deletions: [0, 0, 1],
    },
    totals: { views: 4, crawlerViews: 1, readers: 2, threads: 1, replies: 1, edits: 1, deletions: 1 },
  });
  const host = await askActivity(forum.shards, { host: HOST, ...minutes });
  assert.deepEqual([host.series.views, host.series.readers, host.totals.readers], [[2, 2, 1], [1, 2, 1], 2]);
  assert.equal(forum.counters.get('crawler_views'), 1);
  assert.deepEqual((await askPeriod(forum.shards))?.hosts, [
    { host: HOST, from: iso(MONDAY), to: iso(MONDAY + 125_000) },
  ]);
  const latest = await askEvents(forum.shards, { limit: 2 });
  assert.deepEqual(
    latest.map(({ behavior, post, author }) => [behavior, post, author]),
    [
      ['DTB', '2', 'author2'],
      ['GTB', null, null],
    ],
  );
  await forum.close();
});

test('views at every step equal a plain count, whatever the order and the batches', async () => {
  const event = fc.record({
    time: fc.integer({ min: 0, max: 2 * DAY - 1 }),
    thread: fc.constantFrom('1', '2'),
    commit: fc.boolean(),
  });
  const property = fc.asyncProperty(fc.array(event, { maxLength: 60, size: 'max' }), async (events) => {
    const forum = await analysed(scratch());
    for (const [who, { time, thread, commit }] of events.entries()) {
      forum.archive.apply([view(MONDAY + time, thread, who)], { id: 'any' });
      if (commit) await forum.archive.commit();
    }
    for (const step of [60, 300, 3600, 86_400] as const) {
      for (const thread of ['1', undefined]) {
        const plain = times((2 * DAY) / 1000 / step, () => 0);
        for (const seen of events)
          if (seen.thread === (thread ?? seen.thread)) plain[Math.floor(seen.time / 1000 / step)]++;
        const asked = { host: thread && HOST, thread, ...period(MONDAY, MONDAY + 2 * DAY - 1, step) };
        assert.deepEqual((await askActivity(forum.shards, asked)).series.views, plain);
      }
    }
    await forum.close();
  });
  await fc.assert(property, { seed: 5, numRuns: 12 });
});

test('distinct readers are near the truth at any size, and two sketches of one crowd share no marks', () => {
  const sketchOf = (readers: number, salt: number) => {
    const [sketch, cell] = [newSketch(), newCell()];
    for (let visit = 0; visit < 2 * readers; visit++) {
      addMark(sketch, markOf(view(0, '', visit % readers).reader!.hash, [salt, 0]), MONDAY / MINUTE, cell);
      assert.ok(cell[DAY_READERS] <= visit + 1);
    }
    return { counted: cell[DAY_READERS], entries: sketch.entries };
  };
  for (const readers of [1, 10, 300, 5000, 100_000]) {
    const { counted } = sketchOf(readers, 7);
    assert.ok(Math.abs(counted - readers) <= 0.08 * readers, `${counted} for ${readers}`);
  }
  const [one, other] = [sketchOf(10, 1), sketchOf(10, 2)];
  assert.deepEqual(
    one.entries.filter((entry) => other.entries.includes(entry)),
    [],
  );
});

test("a day's sketches and salt go when the day is over, and its figures stay", async () => {
  const dir = scratch();
  const days = async (forum) =>
    (await askActivity(forum.shards, period(MONDAY, MONDAY + 2 * DAY, 86_400))).series.readers;
  let forum = await analysed(dir);
  await forum.apply([
    ...times(12, (who) => view(MONDAY, '1', who)),
    view(MONDAY + 5 * HOUR, '1', 1),
    view(MONDAY + DAY, '1', 1),
  ]);
  forum.analysis.advance(MONDAY + 2 * DAY + 2 * HOUR);
  await forum.close();
  forum = await analysed(dir);
  const { sketches, salts } = forum.analysis.tables;
  for (const table of [sketches, salts]) for await (const [key] of table.range()) assert.fail(key);
  assert.deepEqual(await days(forum), [12, 1]);
  await forum.close();
});

test('neither one client reloading nor a crawler makes a thread hot, and old heat fades', async () => {
  const forum = await analysed(scratch());
  const now = MONDAY + 20 * HOUR;
  await forum.apply([
    ...times(60, (who) => view(now - 15 * HOUR + who, 'morning', who)),
    ...times(2000, (at) => view(now - at * 30_000, 'reloaded', 1)),
    ...times(300, (who) => view(now - who * 1000, 'crawled', who, { crawler: true })),
    write('PNTB', now - 30 * MINUTE, 'fresh', '1', 'Text', { title: 'Fresh' }),
    write('RTB', now - 20 * MINUTE, 'fresh', '2', 'Answer'),
    ...times(12, (who) => view(now - 10 * MINUTE + who, 'fresh', who, { referrer: who < 9 ? 'news.example' : null })),
  ]);
  const hot = await askHot(forum.shards, {});
  assert.deepEqual(
    hot.map(({ thread }) => thread),
    ['fresh', 'morning', 'reloaded'],
  );
  assert.deepEqual(
    hot[0].reasons.map(({ text }) => text),
    ['12 readers in the last hour', '1 reply in the last hour', 'started 31 minutes ago', '75% came from news.example'],
  );
  assert.deepEqual(hot[0].sparkline.values.slice(-3), [0, 12, 0]);
  const before = await askHot(forum.shards, { at: iso(now - 31 * MINUTE) });
  assert.deepEqual(
    before.map(({ thread }) => thread),
    ['morning', 'reloaded'],
  );
  await forum.close();
});

test('the hottest of very many threads are found', async () => {
  const forum = await analysed(scratch());
  const crowd = times(1500, (at) => view(MONDAY + at * 2000, `small${at}`, at));
  await forum.apply([...crowd, ...times(5, (who) => view(MONDAY + who * 10 * MINUTE, 'steady', who))]);
  assert.equal((await askHot(forum.shards, { limit: 1 }))[0].thread, 'steady');
  await forum.close();
});

test('spread credits each reader once, and a large source that comes late keeps its name', async () => {
  const forum = await analysed(scratch(), { limits: { maxReferrers: 6 } });
  await forum.apply([
    ...times(8, (who) => view(MONDAY + who, '1', who, { referrer: `blog${who}.example` })),
    view(MONDAY + 100, '1', 0, { referrer: HOST }),
    view(MONDAY + 100, '1', 8, { referrer: HOST }),
    view(MONDAY + 100, '1', 9),
    ...times(9, (who) => view(MONDAY + MINUTE, '1', 100 + who, { referrer: 'news.example', zone: 'asia' })),
  ]);
  const { referrers, zones } = await askSpread(forum.shards, {
    host: HOST,
    thread: '1',
    ...period(MONDAY, MONDAY + 2 * MINUTE),
  });
  assert.deepEqual(referrers[0], { kind: 'site', name: 'news.example', readers: 9, series: [0, 9] });
  const total = (kind: string) =>
    referrers.filter((source) => source.kind === kind).reduce((sum, { readers }) => sum + readers, 0);
  assert.deepEqual([total('site') + total('other'), total('internal'), total('none')], [17, 1, 1]);
  assert.ok(referrers.filter(({ name }) => name).length <= 6);
  assert.deepEqual(
    zones.map(({ name, readers }) => [name, readers]),
    [
      [null, 10],
      ['asia', 9],
    ],
  );
  await forum.close();
});

test('wild timestamps are counted, and leave every answer whole', async () => {
  const forum = await analysed(scratch());
  for (const time of [MONDAY, 5000, Date.UTC(2106, 1, 7), MONDAY + 1000, Date.UTC(4000, 0)])
    await forum.apply([view(time, '1', 1)]);
  const { totals, series, stepSeconds } = await askActivity(forum.shards, {});
  assert.deepEqual([totals.views, totals.readers, series.views.filter(Boolean)], [5, 4, [1, 2, 1, 1]]);
  assert.ok(series.views.length < 800 && stepSeconds % 86_400 === 0);
  assert.equal((await askEvents(forum.shards, {})).length, 5);
  assert.equal((await askHot(forum.shards, { from: '1970' }))[0].totals.views, 5);
  await forum.archive.erase([{ host: HOST, threads: ['1'] }]);
  assert.deepEqual(await askHot(forum.shards, { from: '1970' }), []);
  await forum.close();
});

test('a busy minute is paged through whole', async () => {
  const forum = await analysed(scratch());
  for (let batch = 0; batch < 9; batch++) await forum.apply(times(200, (who) => view(MONDAY + batch, '1', who)));
  const ids = new Set<string>();
  for (let page = await askEvents(forum.shards, { limit: 200 }); page.length > 0;) {
    for (const { id } of page) ids.add(id);
    page = await askEvents(forum.shards, { limit: 200, before: page.at(-1)!.id });
  }
  assert.equal(ids.size, 1800);
  await forum.close();
});

test('a period that is backwards or too long is refused', async () => {
  const forum = await analysed(scratch());
  await assert.rejects(askActivity(forum.shards, period(MONDAY, MONDAY - 1)), { code: 'BAD_INPUT' });
  await assert.rejects(askActivity(forum.shards, period(MONDAY, MONDAY + 30 * DAY, 60)), { code: 'LIMIT' });
  assert.deepEqual([await askPeriod(forum.shards), await askHot(forum.shards, {})], [null, []]);
  await forum.close();
});

test('the feed gives events as they come, skips for a slow reader, and ends on its signal', async () => {
  const forum = await analysed(scratch(), { limits: { maxFeedItems: 10 } });
  const stop = new AbortController();
  const feed = followFeed(forum.shards, { host: HOST }, stop.signal);
  const first = feed.next();
  await forum.archive.commit();
  await forum.apply([
    view(MONDAY, '5', 1, { site: 'other.example' }),
    write('PNTB', MONDAY + 1, '1', '1', 'Hi', { title: 'Hello' }),
  ]);
  const expected = {
    id: (await askEvents(forum.shards, { host: HOST }))[0].id,
    time: iso(MONDAY + 1),
    crawler: false,
    number: 1,
    board: null,
    behavior: 'PNTB',
    host: HOST,
    thread: '1',
    post: '1',
    title: 'Hello',
    author: 'author1',
  };
  assert.deepEqual((await first).value, { type: 'event', ...expected });
  await forum.apply(times(100, (who) => view(MONDAY + 2 + who, '1', who)));
  assert.ok(forum.counters.get('feed_skipped_events') >= 90);
  let last;
  for await (const item of feed) if ((last = item.time) === iso(MONDAY + 101)) stop.abort();
  assert.equal(last, iso(MONDAY + 101));
  await forum.close();
});
