/** Holds every total, series and list to a plain list of the events, over random periods. */
import assert from 'node:assert/strict';
import { test } from 'node:test';
import * as ask from '#src/analysis/ask.js';
import { DAY, HOUR, iso, MINUTE } from '#src/core/time.js';
import type { Observation } from '#src/forum/observation.js';
import { Random } from '../../captures/generator/random.js';
import { analysed, HOST, MONDAY, removal, view, write } from '../support/analysis.js';
import { scratch } from '../support/cli.js';

const HOSTS = [HOST, 'other.example'];
/** Board 3 lies under board 1. */
const CHAINS = { 1: ['1'], 2: ['2'], 3: ['1', '3'] };
const SPAN = 5 * DAY;
const sum = (values: number[]) => values.reduce((total, value) => total + value, 0);

interface Plain {
  time: number;
  host: string;
  thread: string;
  kind: 'views' | 'crawlerViews' | 'threads' | 'replies' | 'edits' | 'deletions';
  who?: number;
  isMatch?: boolean;
}

function traffic(random: Random) {
  const [seen, plain] = [[] as Observation[], [] as Plain[]];
  const boards = new Map<string, string>();
  const posts: { host: string; thread: string; post: string }[] = [];
  const rush = MONDAY + DAY + 9.3 * HOUR;
  const times = Array.from({ length: 4000 }, (_, at) =>
    at % 3 ? MONDAY + random.next() * SPAN : rush + random.next() * HOUR,
  );
  for (const [at, time] of times
    .map(Math.floor)
    .sort((a, b) => a - b)
    .entries()) {
    const [site, thread] = [random.pick(HOSTS), String(Math.floor(random.next() ** 2 * 8))];
    const note = (kind: Plain['kind'], more = {}) => plain.push({ time, host: site, thread, kind, ...more });
    const dice = random.next();
    const known = boards.get(site + thread);
    if (!known || dice < 0.06) {
      const [post, isMatch] = [String(at), random.chance(0.3)];
      const board = known ?? String(1 + (Number(thread) % 3));
      seen.push(write(known ? 'RTB' : 'PNTB', time, thread, post, isMatch ? 'A crack' : 'Fine', { site, board }));
      note(known ? 'replies' : 'threads', { isMatch });
      boards.set(site + thread, board);
      if (known) posts.push({ host: site, thread, post });
    } else if (dice < 0.09 && posts.length > 0) {
      const [{ post, ...where }] = posts.splice(random.int(0, posts.length - 1), 1);
      const isEdit = dice < 0.075;
      seen.push(
        isEdit
          ? write('ETB', time, where.thread, post, `Text ${at}`, { site: where.host })
          : removal(time, where.thread, post, where.host),
      );
      note(isEdit ? 'edits' : 'deletions', where);
    } else {
      // Thread 5 of each host is moved from board 3 to board 2 on the third day.
      const board = thread === '5' && time > MONDAY + 2.5 * DAY ? '2' : known;
      boards.set(site + thread, board);
      const [who, crawler] = [Math.floor(random.next() ** 2 * 600), dice > 0.85];
      const more = {
        site,
        crawler,
        crawlerName: random.pick(['a', 'b']),
        referrer: random.pick([null, site, 'news.example']),
      };
      seen.push(view(time, thread, who, { ...more, boards: CHAINS[board].map((id) => ({ id, name: null })) }));
      note(crawler ? 'crawlerViews' : 'views', { who });
    }
  }
  return { seen, plain, boards, rush };
}

function totalsOf(events: Plain[]) {
  const of = (kind: Plain['kind']) => events.filter((event) => event.kind === kind);
  const readers = new Set(of('views').map(({ time, host, who }) => `${Math.floor(time / DAY)} ${host} ${who}`)).size;
  const kinds = ['views', 'crawlerViews', 'threads', 'replies', 'edits', 'deletions'] as const;
  return { ...Object.fromEntries(kinds.map((kind) => [kind, of(kind).length])), readers } as Record<string, number>;
}

for (const seed of [1, 2]) {
  test(`every total, series and list agrees with the events of random periods (seed ${seed})`, async () => {
    const random = new Random(seed);
    const { seen, plain, boards, rush } = traffic(random);
    const watches = [{ name: 'safety', keywords: ['crack'], sites: [] }];
    const forum = await analysed(scratch(), { settings: { watches } });
    const { shards } = forum;
    while (seen.length > 0) await forum.apply(seen.splice(0, random.int(1, 400)));

    for (let round = 0; round < 40; round++) {
      const length = random.pick([1, 7, 60, 200, 1440, 3000, 6000]) * MINUTE;
      const near = random.chance(0.5)
        ? rush + (random.next() - 0.3) * HOUR
        : MONDAY + random.next() * SPAN - length / 2;
      const start = near - (near % random.pick([MINUTE, MINUTE, 5 * MINUTE, HOUR]));
      const bounds = { from: iso(start), to: iso(start + length) };
      const host = random.pick([undefined, ...HOSTS, ...HOSTS]);
      const board = host && random.pick([undefined, undefined, '1', '2', '3']);
      const filter = { host, board, ...bounds };
      const label = JSON.stringify(filter);
      const events = plain.filter(
        (event) =>
          event.time >= start &&
          event.time < start + length &&
          event.host === (host ?? event.host) &&
          (!board || CHAINS[boards.get(event.host + event.thread)!].includes(board)),
      );
      const ofThread = (name: { host: string; thread: string }) =>
        events.filter((event) => event.host === name.host && event.thread === name.thread);
      const hold = ({ readers, ...counts }, of: Plain[], isMoved = false) => {
        const { readers: exact, ...expected } = totalsOf(of);
        assert.deepEqual(counts, expected, label);
        assert.ok(readers <= counts.views && readers > 0 === exact > 0, label);
        // Three standard errors. Before a thread's move, both of its boards have only an upper bound.
        const error = isMoved ? exact - readers : Math.abs(readers - exact);
        assert.ok(error <= 1 + 0.08 * exact, `${readers} readers for ${exact}: ${label}`);
      };

      const activity = await ask.askActivity(shards, filter);
      const isMoved = board !== undefined && start < MONDAY + 3 * DAY;
      assert.deepEqual([activity.from, activity.to], [bounds.from, bounds.to]);
      hold(activity.totals, events, isMoved);
      const [origin, step] = [Date.parse(activity.start), activity.stepSeconds * 1000];
      const inPoint = (point: number) => events.filter(({ time }) => Math.floor((time - origin) / step) === point);
      const pointOf = (point: number) =>
        Object.fromEntries(Object.entries(activity.series).map(([name, values]) => [name, values[point]]));
      for (const point of activity.series.views.keys()) hold(pointOf(point), inPoint(point), isMoved);
      const point = random.pick([0, random.int(0, activity.series.views.length - 1)]);
      const from = iso(Math.max(start, origin + point * step));
      const to = iso(Math.min(start + length, origin + (point + 1) * step));
      assert.deepEqual((await ask.askActivity(shards, { ...filter, from, to })).totals, pointOf(point), label);
      if (!host) {
        const each = await Promise.all(HOSTS.map((site) => ask.askActivity(shards, { ...bounds, host: site })));
        assert.equal(sum(each.map(({ totals }) => totals.readers)), activity.totals.readers, label);
      }

      const { referrers, zones } = await ask.askSpread(shards, filter);
      for (const sources of [referrers, zones])
        assert.equal(sum(sources.flatMap(({ series }) => series)), activity.totals.readers, label);

      const active = events.filter(({ kind }) => kind !== 'crawlerViews' && kind !== 'deletions');
      for (const list of [await ask.askHot(shards, filter), await ask.askTopThreads(shards, filter)]) {
        assert.equal(list.length, new Set(active.map((event) => event.host + event.thread)).size, label);
        for (const thread of list) hold(thread.totals, ofThread(thread));
        const [first] = list;
        const page = first && (await ask.askActivity(shards, { ...bounds, host: first.host, thread: first.thread }));
        assert.deepEqual(page?.totals, first?.totals, label);
      }

      const crawling = await ask.askCrawling(shards, filter);
      assert.deepEqual(crawling.series, activity.series.crawlerViews, label);
      for (const parts of [[crawling], crawling.crawlers, crawling.threads])
        assert.equal(sum(parts.map(({ views }) => views)), activity.totals.crawlerViews, label);

      const feed = await ask.askEvents(shards, { ...filter, limit: 100 });
      assert.deepEqual(
        feed.map(({ time }) => time),
        events
          .map(({ time }) => iso(time))
          .reverse()
          .slice(0, 100),
        label,
      );
      const deletions = await ask.askEvents(shards, { ...filter, behaviors: ['DTB'], limit: 200 });
      assert.equal(deletions.length, activity.totals.deletions, label);

      const [watch] = await ask.askWatches(shards, filter);
      const matches = events.filter(({ isMatch }) => isMatch).length;
      const listed = await ask.askAlerts(shards, { ...filter, watch: 'safety', limit: 200 });
      const preview = await ask.askWatchPreview(shards, { ...filter, keywords: ['crack'] });
      assert.deepEqual(
        [watch.matches, sum(watch.series), listed.length, preview.matches],
        Array(4).fill(matches),
        label,
      );
    }
    await forum.close();
  });
}

test('readers who came earlier in the day are readers of a later period too', async () => {
  const forum = await analysed(scratch());
  const visits = (time: number) => [1, 2, 3].map((who) => view(time + who * MINUTE, '1', who));
  await forum.apply([...visits(MONDAY + HOUR), ...visits(MONDAY + 9 * HOUR), ...visits(MONDAY + 11 * HOUR)]);
  const period = { from: iso(MONDAY + 8.5 * HOUR), to: iso(MONDAY + 12 * HOUR) };
  const { totals } = await ask.askActivity(forum.shards, period);
  assert.deepEqual([totals.views, totals.readers], [6, 3]);
  const { referrers } = await ask.askSpread(forum.shards, period);
  assert.deepEqual(
    referrers.map(({ kind, readers }) => [kind, readers]),
    [['earlier', 3]],
  );
  await forum.close();
});

test('a thread counts its own deletion, and events that came before it was known', async () => {
  const forum = await analysed(scratch());
  const edit = write('ETB', MONDAY, '1', '7', 'Changed');
  await forum.apply([{ ...edit, thread: null }]);
  await forum.apply([
    view(MONDAY + HOUR, '1', 1, { board: '4', blocks: [edit.shown!] }),
    removal(MONDAY + 2 * HOUR, '1', null),
  ]);
  for (const filter of [{ thread: '1' }, { board: '4' }]) {
    const { totals } = await ask.askActivity(forum.shards, { host: HOST, ...filter });
    assert.deepEqual([totals.edits, totals.views, totals.deletions], [1, 1, 1]);
    assert.equal((await ask.askEvents(forum.shards, { host: HOST, ...filter })).length, 3);
  }
  await forum.close();
});

test('the top threads of each board are found, however small beside the others', async () => {
  const forum = await analysed(scratch());
  const read = (thread: string, board: string, readers: number) =>
    Array.from({ length: readers }, (_, who) => view(MONDAY + Number(thread) * 1000 + who, thread, who, { board }));
  const large = Array.from({ length: 250 }, (_, at) => read(String(at + 10), 'large', at < 2 ? 9 - at : 3));
  await forum.apply([...large.flat(), ...read('1', 'small', 1), ...read('2', 'small', 2), ...read('3', 'small', 1)]);
  const top = await ask.askTopThreads(forum.shards, { perBoard: 2 });
  assert.deepEqual(
    top.map(({ thread }) => thread),
    ['10', '11', '2', '1'],
  );
  await forum.close();
});
