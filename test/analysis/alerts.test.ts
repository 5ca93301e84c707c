import assert from 'node:assert/strict';
import { test } from 'node:test';
import { askActivity, askAlert, askAlerts, askBurstThreads } from '#src/analysis/ask.js';
import { defaultSettings } from '#src/analysis/settings.js';
import { DAY, HOUR, iso, MINUTE } from '#src/core/time.js';
import { analysed, HOST, MONDAY, removal, view, write } from '../support/analysis.js';
import { scratch } from '../support/cli.js';

const times = <T>(length: number, make: (at: number) => T) => Array.from({ length }, (_, at) => make(at));
const linking = (author: string, ...hrefs: string[]) => ({
  author,
  content: { links: hrefs.map((href) => ({ href, text: 'here' })) },
});
const REVIEW =
  'I left my wheel at the shop for three weeks and they swapped my hub for a cheaper one. The bill was 85 euros.';

test('a link that an edit brings to an old post alerts, unless other members link there too', async () => {
  const forum = await analysed(scratch());
  const later = MONDAY + 2 * DAY;
  await forum.apply([
    write('PNTB', MONDAY, '1', '1', 'See here', { title: 'Spokes', ...linking('mira', 'https://spokes.example/a') }),
    ...[2, 3].map((post) =>
      write('RTB', MONDAY + post, '1', String(post), 'Or here', linking(`fan${post}`, 'https://wiki.example/')),
    ),
    ...[4, 5, 6, 7, 8].map((post) => write('RTB', MONDAY + post, '1', String(post), 'See https://bare.example/x')),
    write('ETB', MONDAY + HOUR, '1', '4', 'Young, and here', linking('author4', 'https://pills.example/')),
    write('ETB', later, '1', '1', 'See here!', linking('mira', 'https://pills.example/a')),
    write('ETB', later + 1, '1', '5', 'Also here', linking('author5', 'https://casino.example/')),
    write('ETB', later + 2, '1', '6', 'Also here', linking('author6', 'https://www.wiki.example/page')),
    write('ETB', later + 3, '1', '7', 'Also here', linking('author7', `https://${HOST}/t/9`, '/t/10')),
    write('ETB', later + 4, '1', '8', 'See https://bare.example/x too', linking('author8', 'https://bare.example/x')),
  ]);
  const [added, swapped, ...others] = await askAlerts(forum.shards, { kind: 'link' });
  assert.deepEqual([added.post, added.added, added.removed, others], ['5', ['https://casino.example/'], [], []]);
  assert.deepEqual(swapped, {
    id: swapped.id,
    time: iso(later),
    kind: 'link',
    host: HOST,
    thread: '1',
    title: 'Spokes',
    board: null,
    author: 'mira',
    excerpt: 'See here!',
    state: 'visible',
    url: null,
    post: '1',
    number: 1,
    version: 1,
    summary: 'A link was swapped in a post in thread 1 on forum.example that was 2 days old.',
    added: ['https://pills.example/a'],
    removed: ['https://spokes.example/a'],
    ageSeconds: 2 * 86_400,
  });
  assert.doesNotMatch(JSON.stringify(forum.logged), /pills|mira|Spokes/);

  const now = () => askAlert(forum.shards, { id: swapped.id });
  await forum.apply([write('ETB', later + HOUR, '1', '1', 'See here!, cleaned', linking('mira'))]);
  assert.deepEqual([(await now())?.state, (await now())?.excerpt], ['edited', 'See here!']);
  await forum.apply([removal(later + 2 * HOUR, '1', '1')]);
  assert.equal((await now())?.state, 'deleted');
  await forum.archive.erase([{ host: HOST, authors: ['mira'] }]);
  assert.equal(await now(), null);
  await forum.close();
});

test('an edit alerts if it changes what others quoted or answered, and not for spelling or an addition', async () => {
  const forum = await analysed(scratch());
  const cases = [
    ['quoted', REVIEW.replace('85', '850'), true],
    ['quoted', REVIEW.replace('they swapped', 'they never swapped'), true],
    ['quoted', `${REVIEW} Edit: they have apologised.`, false],
    ['quoted', `Solved! ${REVIEW.replace('cheaper', 'chaeper').replace('weeks', 'weeks,')}`, false],
    ['answered', 'I left my wheel at the shop, and all went well as it always does.', true],
    ['answered', REVIEW.replace('three', 'four'), false],
    ['by its author', 'I left my wheel at the shop, and all went well as it always does.', false],
    ['afterwards', 'I left my wheel at the shop, and all went well as it always does.', false],
  ] as const;
  await forum.apply(
    cases.flatMap(([how, edited], at) => {
      const [thread, post] = [String(at), `${at}1`];
      const quotes = how === 'quoted' ? [{ post, author: 'mira', text: REVIEW }] : [];
      const answer = { parent: post, author: how === 'by its author' ? 'mira' : 'tobias', content: { quotes } };
      return [
        write('PNTB', MONDAY + at, thread, `${at}0`, 'Any good shops?'),
        write('RTB', MONDAY + MINUTE + at, thread, post, REVIEW, { author: 'mira' }),
        write(
          'RTB',
          MONDAY + (how === 'afterwards' ? 3 : 1) * HOUR,
          thread,
          `${at}2`,
          `${quotes[0]?.text ?? ''}\nReally?`,
          answer,
        ),
        write('ETB', MONDAY + 2 * HOUR + at, thread, post, edited, { author: 'mira' }),
      ];
    }),
  );
  await forum.apply([
    write('ETB', MONDAY + 4 * HOUR, '4', '41', 'Quite another text again, within the day.', { author: 'mira' }),
  ]);
  const alerts = await askAlerts(forum.shards, { kind: 'rewrite' });
  assert.deepEqual(
    alerts.map(({ thread, answers, version }) => [thread, answers, version]).reverse(),
    cases.flatMap(([, , isAlert], at) => (isAlert ? [[String(at), 1, 1]] : [])),
  );
  await forum.close();
});

test('a member who empties many posts is one alert, which grows and follows erasure', async () => {
  const forum = await analysed(scratch());
  const notice = 'This post was wiped with a tool by its author, who has left the forum for good and will not return.';
  const posts = (author: string, first: number, text: (at: number) => string, count = 7) =>
    times(count, (at) => [
      write('PNTB', MONDAY + first + at, String(first + at), String(first + at), `${at} ${REVIEW}`, { author }),
      write('ETB', MONDAY + DAY + first + at * MINUTE, String(first + at), String(first + at), text(at), { author }),
    ]).flat();
  await forum.apply([
    ...posts('leaver', 100, (at) => '.'.repeat(at + 1)),
    ...posts('wiper', 200, () => notice),
    ...posts('seller', 300, () => 'Sold', 4),
    ...posts(
      'reviser',
      400,
      (at) => `Take ${at}: the shop was slow and mixed up my hub, but made good in the end, I must say ${at}.`,
    ),
  ]);
  const found = async () =>
    (await askAlerts(forum.shards, {})).map(({ kind, author, count, thread }) => [kind, author, count, thread]);
  assert.deepEqual(await found(), [
    ['blanking', 'wiper', 7, '200'],
    ['blanking', 'leaver', 7, '100'],
  ]);
  const [, alert] = await askAlerts(forum.shards, {});
  assert.deepEqual(
    [alert.excerpt, alert.from, alert.to],
    [`0 ${REVIEW}`, iso(MONDAY + DAY), iso(MONDAY + DAY + 7 * MINUTE)],
  );
  await forum.archive.erase([{ host: HOST, posts: ['100'], authors: ['wiper'] }]);
  assert.deepEqual(await found(), [['blanking', 'leaver', 6, '101']]);
  await forum.close();
});

test('many deletions in a short time are one alert, whose count is that of its period', async () => {
  const forum = await analysed(scratch());
  const deleting = (first: number, from: number, count: number, gap: number) =>
    times(count, (at) => [
      write('RTB', MONDAY + first + at, '1', String(first + at), 'Text'),
      removal(from + at * gap, '1', String(first + at)),
    ]).flat();
  await forum.apply([
    ...deleting(100, MONDAY + HOUR, 30, 20 * MINUTE),
    ...deleting(200, MONDAY + DAY + 90_000, 40, 30_000),
  ]);
  const [alert, ...others] = await askAlerts(forum.shards, { kind: 'deletions' });
  assert.deepEqual([alert.summary, others], ['40 deletions on forum.example in 21 minutes.', []]);
  assert.equal((await askActivity(forum.shards, { host: HOST, from: alert.from, to: alert.to })).totals.deletions, 40);
  await forum.analysis.configure({ settings: { alerts: { ...defaultSettings.alerts, off: ['deletions'] } } });
  await forum.apply(deleting(300, MONDAY + 9 * DAY, 40, 1000));
  assert.equal(forum.counters.get('deletions_alerts'), 1);
  await forum.close();
});

test('a site-wide burst leads to the threads that gained most in its own minutes', async () => {
  const forum = await analysed(scratch());
  let strangers = 0;
  const crowd = (thread: string, from: number, minutes: number, perMinute: number) =>
    times(minutes * perMinute, (at) => view(from + (at * MINUTE) / perMinute, thread, strangers++));
  const start = MONDAY + 3 * HOUR;
  await forum.apply([
    ...crowd('steady', MONDAY, 240, 3),
    ...crowd('first', start, 10, 20),
    ...crowd('second', start, 10, 8),
    ...crowd('later', start + 30 * MINUTE, 10, 60),
  ]);
  const alert = (await askAlerts(forum.shards, { kind: 'burst' })).findLast(({ thread }) => thread === null)!;
  const { threads } = (await askBurstThreads(forum.shards, { id: alert.id }))!;
  assert.deepEqual(
    threads.map(({ thread, before }) => [thread, before > 0]),
    [
      ['first', false],
      ['second', false],
      ['steady', true],
    ],
  );
  const page = await askActivity(forum.shards, { host: HOST, thread: 'first', from: alert.from, to: alert.to });
  assert.deepEqual(threads[0].totals, page.totals);
  assert.equal(await askBurstThreads(forum.shards, { id: 'none' }), null);
  await forum.close();
});
