import assert from 'node:assert/strict';
import { test } from 'node:test';
import { askActivity, askAlerts, askCrawling } from '#src/analysis/ask.js';
import { HOUR, MINUTE } from '#src/core/time.js';
import { isPerfect, simulateScrapers } from '../../bench/scrapers-simulation.js';
import { analysed, MONDAY, view } from '../support/analysis.js';
import { scratch } from '../support/cli.js';

const times = <T>(length: number, make: (at: number) => T) => Array.from({ length }, (_, at) => make(at));

test('scrapers raise no burst of readers, and crowds are found as often as without the test', async () => {
  const run = (disguisedCrawlers: boolean) => simulateScrapers({ seed: 1, waves: 42, disguisedCrawlers }, scratch());
  const [on, off] = [await run(true), await run(false)];
  const bursts = (outcomes: typeof on, ofScrapers: boolean) =>
    outcomes.filter((outcome) => outcome.burst && outcome.isScraper === ofScrapers && !isPerfect(outcome)).length;
  assert.ok(bursts(off, true) >= 12 && bursts(off, false) >= 15);
  assert.deepEqual([bursts(on, true), bursts(on, false)], [0, bursts(off, false)]);
});

test('a flood of direct visitors is no burst where it scatters, and is one where it gathers', async () => {
  const start = MONDAY + 2 * HOUR;
  const direct = (length: number, first: number, threadOf: (at: number) => number) =>
    times(length, (at) =>
      view(start + (at * 5 * MINUTE) / length, String(threadOf(at)), first + at, { profile: first + at }),
    );
  const [crawl, link, newsletter] = [
    direct(300, 1000, (at) => at),
    direct(40, 2000, () => 7),
    direct(60, 3000, (at) => at % 6),
  ];
  const burstsOf = async (visitors: typeof crawl, disguisedCrawlers = true) => {
    const forum = await analysed(scratch(), { settings: { disguisedCrawlers } });
    await forum.apply([...times(125, (who) => view(MONDAY + who * MINUTE, String(who % 50), who)), ...visitors]);
    assert.equal((await askActivity(forum.shards, {})).totals.views, 125 + visitors.length);
    const alerts = await askAlerts(forum.shards, {});
    await forum.close();
    return alerts.map(({ thread }) => thread);
  };
  assert.deepEqual([await burstsOf(crawl), await burstsOf(crawl, false)], [[], [null]]);
  assert.ok((await burstsOf([...crawl, ...link])).includes('7'));
  assert.ok((await burstsOf(newsletter)).includes(null));
  const searched = crawl.map((seen) => ({ ...seen, reader: { ...seen.reader!, referrer: 'www.google.com' } }));
  assert.deepEqual(await burstsOf(searched), [null]);
});

test('a disguised wave is a crawl with its own figures, and nothing of its clients is stored', async () => {
  const forum = await analysed(scratch());
  await forum.apply([
    ...times(60, (who) =>
      view(MONDAY + who * 100, who < 40 ? '1' : '2', who, { misfits: 3, profile: 2999, referrer: 'forged.example' }),
    ),
    ...times(15, (at) => view(MONDAY + at * MINUTE, '2', 0, { crawler: true, crawlerName: 'ExampleBot' })),
    ...times(5, (who) => view(MONDAY + who * MINUTE, '3', who)),
  ]);
  const [alert, ...others] = await askAlerts(forum.shards, {});
  assert.deepEqual(
    [alert.summary, others],
    ['Crawl of forum.example: 60 views in 1 minute by crawlers that pose as browsers.', []],
  );
  const { views, share, crawlers, threads } = await askCrawling(forum.shards, {});
  assert.deepEqual([views, share], [75, 75 / 80]);
  assert.deepEqual(
    [...crawlers, ...threads].map((each) => `${each.name ?? each.thread} ${each.views}`),
    ['disguised 60', 'ExampleBot 15', '1 40', '2 35'],
  );
  assert.equal((await askActivity(forum.shards, {})).totals.readers, 5);
  for (const table of Object.values(forum.analysis.tables))
    for await (const entry of table.range()) assert.doesNotMatch(JSON.stringify(entry), /\b2999\b|forged/);
  await forum.close();
});

test("a declared crawler alerts once it does far more than the site's crawlers usually do", async () => {
  const forum = await analysed(scratch());
  const crawl = (crawlerName: string, from: number, minutes: number, perMinute: number) =>
    times(minutes * perMinute, (at) => view(from + (at * MINUTE) / perMinute, '1', 0, { crawler: true, crawlerName }));
  await forum.apply([...crawl('Steadybot', MONDAY, 240, 6), ...crawl('Greedybot', MONDAY + 2 * HOUR, 20, 60)]);
  const [alert, ...others] = await askAlerts(forum.shards, {});
  assert.deepEqual([alert.kind, alert.crawler, others], ['crawl', 'Greedybot', []]);
  assert.equal((await askCrawling(forum.shards, { from: alert.from, to: alert.to })).views, alert.count);
  await forum.close();
});

test("a test of headers that the site's members fail too is switched off, since a proxy must be the cause", async () => {
  const forum = await analysed(scratch());
  await forum.apply([
    ...times(2, (who) => view(MONDAY + who, '1', who, { misfits: 1, audience: 'member' })),
    view(MONDAY + 10, '1', 10, { misfits: 1 }),
    view(MONDAY + 11, '1', 11, { misfits: 3 }),
    view(MONDAY + 12, '1', 12, { misfits: 1, site: 'other.example' }),
  ]);
  const { totals } = await askActivity(forum.shards, {});
  assert.deepEqual([totals.readers, totals.crawlerViews], [3, 2]);
  await forum.close();
});
