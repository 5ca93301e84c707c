import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { after, test } from 'node:test';
import { ThreadtapError } from '#src/core/errors.js';
import { collect } from '#src/core/operation.js';
import { keepCoverage } from '#src/coverage/operations.js';
import { serverLimits } from '#src/config/server-limits.js';
import { apiRoutes } from '#src/server/routes/api.js';
import { ROOT } from '../support/cli.js';
import { COVERAGE, cyclingForum, hour, openPart, serve, teaForum } from '../support/dashboard.js';

const whole = await openPart('whole', cyclingForum(), teaForum());
const [east, west, blank] = [
  await openPart('east', cyclingForum()),
  await openPart('west', teaForum()),
  await openPart('blank'),
];
const [one, cluster, empty] = [await serve([whole]), await serve([east, west]), await serve([blank])];
for (const part of [whole, east]) await collect(part.ask(keepCoverage, COVERAGE));
after(async () => {
  for (const thing of [one, cluster, empty, whole, east, west, blank]) await thing.close();
});

const HOST = 'host=cycling.example';
const data = async (path: string) => (await one.json(path)).data;
const post = (body: unknown) => ({ method: 'POST', body: JSON.stringify(body) });

async function everyPage(server: typeof one, path: string, rowsOf = (page) => page) {
  const rows: unknown[] = [];
  for (let cursor = ''; cursor !== null;) {
    const page = await server.json(cursor ? `${path}&cursor=${encodeURIComponent(cursor)}` : path);
    assert.ok(rowsOf(page.data).length > 0, 'no page is empty');
    rows.push(...rowsOf(page.data));
    cursor = page.next;
  }
  return rows;
}

test('the status gives the sites and the period that has data', async () => {
  const { period, sites, capturing } = await data('/status');
  assert.equal(period.from, hour(0));
  assert.ok(period.to > hour(47.9) && period.to < hour(48));
  assert.deepEqual(
    sites.map(({ host, posts }) => [host, posts]),
    [
      ['cycling.example', 68],
      ['tea.example', 1],
    ],
  );
  assert.equal(capturing, true);
});

test('downtime is null and listed, while a quiet hour is zero', async () => {
  const { series, totals, gaps } = await data(`/activity?${HOST}&thread=1&step=hour`);
  assert.deepEqual(gaps, [{ from: hour(20), to: hour(26) }]);
  assert.deepEqual(series.views.slice(19, 27), [10, null, null, null, null, null, null, 10]);
  assert.deepEqual(series.edits.slice(19, 21), [0, null]);
  assert.deepEqual([totals.views, totals.replies, totals.edits, totals.deletions], [420, 3, 13, 1]);
  assert.deepEqual(await data(`/gaps?to=${hour(48)}`), gaps);
  assert.equal((await data('/spread?step=hour')).referrers[0].series[22], null);
  assert.equal((await data('/watches?step=hour'))[0].series[22], null);
  assert.equal((await data('/topics?step=hour'))[0].timeline.series.views[22], null);
  assert.ok((await data(`/hot?at=${hour(30)}`))[0].sparkline.values.includes(null));
});

test('a period may be given as dates, with an offset, or by one end', async () => {
  const views = async (period: string) => (await data(`/activity?${HOST}&thread=1&${period}`)).totals.views;
  assert.equal(await views('from=2026-03-03'), 220);
  assert.equal(await views(`to=${encodeURIComponent('2026-03-02T12:00:00+02:00')}`), 100);
  assert.equal(await views('from=2030-01-01'), 0);
});

test('the hot list, the alerts and the spread agree on the burst', async () => {
  const [hottest] = await data('/hot');
  assert.deepEqual([hottest.thread, hottest.bursting], ['3', true]);
  assert.deepEqual(
    (await data(`/alerts?${HOST}&thread=3&kind=burst`)).map(({ title }) => title),
    [hottest.title],
  );
  const { referrers, zones } = await data(`/spread?${HOST}&thread=3`);
  assert.deepEqual([referrers[0].name, zones[0].name], ['news.example', 'campus']);
});

test('a total, the hot list and the report count the same minutes', async () => {
  const period = `${HOST}&from=${hour(46.5)}&to=${hour(47.75)}`;
  const [hottest] = await data(`/hot?${period}`);
  assert.deepEqual(hottest.totals, (await data(`/activity?${period}&thread=${hottest.thread}`)).totals);
  assert.deepEqual((await data(`/report?${period}`)).totals, (await data(`/activity?${period}`)).totals);
  const minute = await data(`/activity?${HOST}&from=${hour(8)}&to=${hour(8)}`);
  assert.deepEqual([minute.to, minute.totals.deletions], [hour(8 + 1 / 60), 1]);
  assert.equal((await data(`/changes?kind=delete&from=${hour(8)}&to=${hour(8)}`)).length, 1);
  assert.deepEqual(await data(`/changes?kind=delete&to=${hour(8)}`), []);
});

test('an export comes as a file, and one that fails midway never seems whole', async (t) => {
  const answer = await one.api(`/export?${HOST}&thread=1&at=${hour(2.6)}`);
  assert.equal(
    answer.headers.get('Content-Disposition'),
    'attachment; filename="cycling.example-thread-1-2026-03-02T023600.json"',
  );
  assert.equal((await answer.json()).posts.length, 3);

  const failing = await serve([
    {
      name: 'failing',
      async *ask(operation, params, signal) {
        for (let round = 0; round < 3; round++) yield* whole.ask(operation, params, signal);
        throw new ThreadtapError('ARCHIVE_DAMAGED', 'a record is damaged');
      },
    },
  ]);
  t.after(failing.close);
  await assert.rejects(async () => (await failing.api('/export')).text(), /terminated|fetch failed/);
});

test('a post gives its latest versions, or any run of them', async () => {
  const latest = await data(`/post?${HOST}&post=12&limit=2`);
  assert.deepEqual([latest.versionCount, latest.from, latest.versions.length], [14, 12, 2]);
  const first = await data(`/post?${HOST}&number=${latest.number}&offset=0&limit=1`);
  assert.equal((await data(`/post?${HOST}&post=11&number=${latest.number}`)).post, '11');
  assert.equal(first.versions[0].text, 'Slicks on ice are madness.');
});

for (const [name, server] of Object.entries({ 'one archive': one, 'a cluster': cluster })) {
  test(`small pages add up to one large page, on ${name}`, async () => {
    const paged = [
      ['/changes?', 16],
      ['/changes?kind=delete,restore', 1],
      ['/alerts?kind=watch', 2],
      ['/events?behavior=ETB,DTB', 16],
      [`/moments?${HOST}&thread=1`, 18, (page) => page.moments],
      [`/posts?${HOST}&thread=3`, 61],
      [`/tree?${HOST}&thread=3`, 61, (tree) => tree.nodes],
      ['/search?q=velora', 62, (page) => page.hits],
    ] as const;
    for (const [path, count, rowsOf] of paged) {
      const all = await everyPage(server, `${path}&limit=100`, rowsOf);
      assert.equal(all.length, count, path);
      assert.deepEqual(await everyPage(server, `${path}&limit=${count > 20 ? 9 : 2}`, rowsOf), all, path);
    }
  });
}

test('a cluster answers as one archive would', async () => {
  // Each archive keys its readers' hashes differently, so their estimates differ a little.
  const comparable = (answer: unknown) =>
    JSON.stringify(answer, (key, value) => (/number$|readers|score|reasons|sparkline/i.test(key) ? undefined : value));
  for (const path of [
    '/status',
    '/activity',
    '/hot',
    '/changes',
    '/crawling',
    '/boards',
    '/coverage',
    '/post?host=tea.example&post=1',
  ])
    assert.equal(comparable(await cluster.json(path)), comparable(await one.json(path)), path);
  assert.deepEqual((await cluster.json('/query', post({ query: 'select count(*) from post p' }))).data.rows, [[69]]);
});

test('a missing part is named, and what may lie in it is not called absent', async (t) => {
  const partial = await serve([east]);
  t.after(partial.close);
  partial.state.missing = ['west does not answer'];
  for (const path of ['/status', '/hot', '/search?q=ice'])
    assert.deepEqual((await partial.json(path)).missing, ['west does not answer']);
  const query = 'select p.post from post p';
  assert.deepEqual((await partial.json('/query', post({ query }))).missing, ['west does not answer']);
  assert.equal((await partial.api('/query', post({ query, format: 'csv' }))).status, 503);
  assert.equal((await partial.api('/export')).status, 503);
  assert.equal((await partial.api(`/export?${HOST}&thread=1&format=html`)).status, 200);
  assert.equal((await partial.api('/thread?host=tea.example&thread=1')).status, 503);
});

test('an empty archive gives empty answers', async () => {
  assert.equal((await empty.json('/status')).data.period, null);
  for (const path of ['/hot', '/words', '/topics', '/alerts', '/events', '/changes', '/coverage', '/gaps'])
    assert.deepEqual((await empty.json(path)).data, [], path);
  assert.equal((await empty.json('/activity')).data.totals.views, 0);
});

test('a query binds parameters, says when it is cut short, and explains itself', async () => {
  const question = {
    query: 'select p.post from post p where p.author = $who order by p.post',
    params: { who: '<b>eve</b>' },
  };
  assert.deepEqual((await one.json('/query', post(question))).data, {
    columns: ['p.post'],
    rows: [['20'], ['21']],
    truncated: false,
  });
  assert.equal((await one.json('/query', post({ ...question, limit: 2 }))).data.truncated, false);
  assert.deepEqual((await one.json('/query', post({ ...question, limit: 1 }))).data, {
    columns: ['p.post'],
    rows: [['20']],
    truncated: true,
  });
  assert.equal(await (await one.api('/query', post({ ...question, format: 'csv' }))).text(), 'p.post\r\n20\r\n21\r\n');
  assert.match((await one.json('/explain', post(question))).data.join('\n'), /author/);
});

test('the labels are the paths of the schema', async () => {
  const paths = Object.entries<string[]>((await cluster.json('/labels')).data).flatMap(([collection, all]) =>
    all.map((path) => `${collection}.${path}`),
  );
  assert.ok(paths.includes('post.links.href'));
  assert.deepEqual(
    paths.sort(),
    (await data('/schema')).fields.map(({ collection, path }) => `${collection}.${path}`).sort(),
  );
});

test('an answer keeps to its limit in bytes, and a file is never cut short', async (t) => {
  const tight = await serve([whole], { limits: { ...serverLimits, maxAnswerBytes: 200 } });
  t.after(tight.close);
  const query = 'select p.text from post p';
  const { rows, truncated } = (await tight.json('/query', post({ query }))).data;
  assert.ok(truncated && rows.length > 0 && JSON.stringify(rows).length < 220);
  assert.equal((await tight.json('/query', post({ query, format: 'csv' }))).error.code, 'LIMIT');
});

test('bad input is refused with its cause', async () => {
  const chunked = (text: string) => ({ method: 'POST', body: new Blob([text]).stream(), duplex: 'half' });
  const cases: [string, number, RegExp, RequestInit?][] = [
    ['/hot?limit=0', 400, /^limit must be a whole number from 1 to 100$/],
    ['/hot?hots=a', 400, /^unknown parameter hots \(this route takes host, board, from, to, at, limit\)$/],
    ['/activity?from=yesterday', 400, /^from must be a time such as/],
    ['/activity?from=2026-03-03&to=2026-03-02', 400, /^from is later than to$/],
    ['/changes?board=2', 400, /^board needs a host$/],
    ['/alert?id=1', 404, /no such alert/],
    ['/preview?keywords=a*b', 400, /only at its end/],
    ['/export?format=html', 400, /needs a thread/],
    [`/export?${HOST}&thread=1&format=csv&at=2026-03-02`, 400, /holds every version/],
    [`/export?${HOST}&thread=99`, 404, /no thread 99/],
    ['/activity?thread=1', 400, /^thread needs a host$/],
    ['/activity?from=2020-01-01&step=minute', 422, /shorter/],
    ['/changes?kind=edit,rename', 400, /^kind must be one of edit, delete/],
    ['/thread?thread=1', 400, /^host is required$/],
    [`/post?${HOST}`, 400, /^give post or number$/],
    [`/tree?${HOST}&thread=99`, 404, /no thread 99 of cycling.example/],
    [`/posts?${HOST}&thread=99`, 404, /no thread 99/],
    ['/search?q=a&cursor=nonsense', 400, /not a cursor/],
    ['/nothing', 404, /no route GET/],
    ['/query', 400, /must be JSON/, { method: 'POST', body: 'select' }],
    ['/query', 400, /^query must be the text of a query$/, chunked('{}')],
    ['/query', 400, /^params may hold only/, post({ query: 'x', params: { a: [] } })],
    ['/query', 413, /at most 65536 bytes/, post({ query: 'x'.repeat(70_000) })],
    ['/query', 413, /at most 65536 bytes/, chunked('x'.repeat(70_000))],
  ];
  for (const [path, status, message, init] of cases) {
    const answer = await one.api(path, init);
    assert.match((await answer.json()).error.message, message, path);
    assert.equal(answer.status, status, path);
  }
  const { error } = await one.json('/query', post({ query: 'select p.post\nfrom post p where p.athor = 1' }));
  assert.deepEqual([error.code, error.line, error.column], ['BAD_QUERY', 2, 21]);
  assert.deepEqual(one.state.logged, []);
});

test('a fault of the server is logged without the search, and not shown to the client', async (t) => {
  const broken = await serve([], { shards: () => Promise.reject(new Error('disk on fire')) });
  t.after(broken.close);
  const answer = await broken.api('/search?q=private');
  assert.equal(answer.status, 500);
  assert.doesNotMatch(await answer.text(), /fire/);
  assert.deepEqual(broken.state.logged, ['a request failed {"path":"/api/v1/search","error":"disk on fire"}']);
});

test('the manual lists every route and limit', () => {
  const manual = readFileSync(join(ROOT, 'docs/api.md'), 'utf8');
  const { routes } = apiRoutes({ limits: serverLimits } as never);
  const names = [...routes.map(({ method, path }) => `${method} ${path}`), ...Object.keys(serverLimits)];
  assert.deepEqual(
    names.filter((name) => !manual.includes(`\`${name}\``)),
    [],
  );
});
