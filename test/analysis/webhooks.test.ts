import assert from 'node:assert/strict';
import { EventEmitter, once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';
import { test } from 'node:test';
import { sendTestAlert } from '#src/analysis/alerts/test-alert.js';
import { askAlerts } from '#src/analysis/ask.js';
import { analysisLimits } from '#src/analysis/limits.js';
import { analysisSchema } from '#src/analysis/settings-schema.js';
import { defaultSettings } from '#src/analysis/settings.js';
import { DAY, HOUR, iso } from '#src/core/time.js';
import { analysed, HOST, MONDAY, receiver, write } from '../support/analysis.js';
import { scratch } from '../support/cli.js';

const TITLE = '<!channel> & <https://evil.example|click>';
const limits = { webhookRetrySeconds: 0.005, webhookTimeoutSeconds: 5 };
const match = (post: number, time = MONDAY + post) => ({
  ...write('PNTB', time, String(post), String(post), 'A crack', { title: TITLE }),
  postUrl: `//${HOST}/p/{id}`,
});
const settingsFor = (...webhooks: object[]) =>
  analysisSchema.parse({
    dashboardUrl: 'https://tap.example/',
    watches: [{ name: 'safety', keywords: ['crack'] }],
    webhooks,
  });

test("each format carries the alert and its links, users' text stays text, and goes only where asked", async (t) => {
  const { url, requests } = await receiver(t);
  const settings = settingsFor(
    { url: `${url}/1`, format: 'alertmanager' },
    { url: `${url}/2`, titles: false, headers: { Authorization: 'Bearer x' } },
    { url: `${url}/3`, authors: true, excerpts: true },
    { url: `${url}/4`, format: 'slack' },
    { url: `${url}/5`, format: 'slack', authors: true, excerpts: true },
    { url: `${url}/6`, kinds: ['burst'] },
  );
  const forum = await analysed(scratch(), { settings, limits });
  await forum.apply([match(1)]);
  const [alert] = await askAlerts(forum.shards, {});
  await forum.close();
  const [alertmanager, plain, full, slack, fullSlack, ...others] = requests.sort((a, b) =>
    a.path.localeCompare(b.path),
  );
  const links = { dashboard: `https://tap.example/alerts/${alert.id}`, forum: `https://${HOST}/p/1` };
  const { author, excerpt, ...impersonal } = { ...alert, version: 1, postVersion: 0, links };
  assert.deepEqual([plain.body, plain.token, others], [{ ...impersonal, title: null }, 'Bearer x', []]);
  assert.deepEqual(full.body, { ...impersonal, author: 'author1', excerpt: 'A crack' });
  const escaped = '&lt;!channel&gt; &amp; &lt;https://evil.example|click&gt;';
  const linked = `mrkdwn <${links.dashboard}|Open the dashboard> · <${links.forum}|Open the forum>`;
  const blocksOf = ({ body }) => body.blocks.map(({ text }) => `${text.type} ${text.text}`);
  assert.deepEqual(blocksOf(slack), [`plain_text ${alert.summary}`, `plain_text ${escaped}`, linked]);
  assert.equal(blocksOf(fullSlack)[2], `plain_text ${author}: ${excerpt}`);
  const [{ endsAt, ...sent }] = alertmanager.body;
  assert.deepEqual(sent, {
    labels: {
      alertname: 'ForumWatch',
      severity: 'info',
      host: HOST,
      thread: '1',
      watch: 'safety',
      post: '1',
      id: alert.id,
    },
    annotations: { summary: alert.summary, title: TITLE, id: alert.id, ...links },
    startsAt: iso(MONDAY + 1),
    generatorURL: links.dashboard,
  });
  assert.ok(Date.parse(endsAt) > Date.now() + HOUR / 2);
});

test("a link's addresses are part of the post, and stay on this machine unless excerpts may leave", async (t) => {
  const { url, requests } = await receiver(t);
  const forum = await analysed(scratch(), {
    settings: settingsFor({ url: `${url}/1` }, { url: `${url}/2`, excerpts: true }),
  });
  const content = { links: [{ href: 'https://pills.example/', text: 'this' }] };
  await forum.apply([
    write('RTB', MONDAY, '1', '1', 'Fine'),
    write('ETB', MONDAY + DAY, '1', '1', 'See this', { content }),
  ]);
  await forum.close();
  const told = requests.filter(({ body }) => JSON.stringify(body).includes('pills'));
  assert.deepEqual([requests.length, told.map(({ path }) => path)], [2, ['/2']]);
});

test('Alertmanager is sent its firing alerts again, without those that were erased', async (t) => {
  const { url, received } = await receiver(t);
  const settings = settingsFor({ url, format: 'alertmanager' });
  const forum = await analysed(scratch(), { settings, limits: { ...limits, alertmanagerResendSeconds: 0.02 } });
  await forum.apply([1, 2, 3].map((post) => match(post)));
  const posts = ({ body }) => body.map(({ labels }) => labels.post).join();
  const first = await received((request) => posts(request) === '1');
  await received((request) => posts(request) === '1,2,3');
  await forum.archive.erase([{ host: HOST, posts: ['2'] }]);
  assert.deepEqual((await received((request) => posts(request) === '1,3')).body[0], first.body[0]);
  await forum.close();
});

test('a test alert goes to every webhook, and each answer is told', async (t) => {
  const [good, bad] = [await receiver(t), await receiver(t, [403])];
  const settings = settingsFor({ url: `${good.url}/T0KEN`, kinds: ['burst'] }, { url: bad.url, format: 'slack' });
  assert.deepEqual(await sendTestAlert(settings, analysisLimits), [
    { webhook: `webhook 1 (json, ${new URL(good.url).host})`, cause: null },
    { webhook: `webhook 2 (slack, ${new URL(bad.url).host})`, cause: 'HTTP 403' },
  ]);
  assert.match(good.requests[0].body.summary, /test alert/);
});

test('failures are retried in order, refusals and redirects are not, and the address stays out of the log', async (t) => {
  const { url, requests, received } = await receiver(t, [0, 503, 429, 200, 400, 302]);
  const forum = await analysed(scratch(), {
    settings: settingsFor({ url: `${url}/T0KEN` }),
    limits,
  });
  await forum.apply([1, 2, 3, 4].map((post) => match(post)));
  await received(({ body }) => body.post === '4');
  await forum.close();
  assert.deepEqual(
    requests.map(({ body }) => body.post),
    ['1', '1', '1', '1', '2', '3', '4'],
  );
  const counts = (['webhook_deliveries', 'webhook_failures', 'webhook_dropped_alerts'] as const).map((name) =>
    forum.counters.get(name),
  );
  assert.deepEqual(counts, [2, 5, 2]);
  assert.doesNotMatch(JSON.stringify(forum.logged), /T0KEN/);
});

test('a webhook that never answers is hung up on, and offered the same alert again', { timeout: 8000 }, async (t) => {
  const seen = new EventEmitter();
  const posts: string[] = [];
  const server = createServer((request, response) => {
    const take = (body) => {
      if (posts.push(body.post) === 1) response.on('close', () => seen.emit('hung up'));
      else response.end();
      seen.emit(`post ${body.post}`);
    };
    json(request).then(take, () => response.destroy());
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  t.after(() => server.close().closeAllConnections());
  const forum = await analysed(scratch(), {
    settings: settingsFor({ url: `http://127.0.0.1:${(server.address() as AddressInfo).port}` }),
    limits: { ...limits, webhookTimeoutSeconds: 0.3 },
  });
  t.after(forum.close);
  await Promise.all([once(seen, 'hung up'), once(seen, 'post 2'), forum.apply([match(1), match(2)])]);
  // On a busy machine, an answered try may time out too.
  assert.match(posts.join(), /^1(,1)+,2$/);
  assert.equal(forum.logged.find(({ cause }) => cause)?.cause, 'no answer');
  assert.equal(forum.counters.get('webhook_dropped_alerts'), 0);
});

test('what waits outlives a restart, but neither its limit nor an erasure', async (t) => {
  const hook = await receiver(t);
  const [dir, settings] = [scratch(), settingsFor({ url: hook.url })];
  hook.token = 'Bearer unknown';
  let forum = await analysed(dir, { settings, limits: { ...limits, maxQueuedAlerts: 3 } });
  t.after(() => forum.analysis.close());
  await forum.apply([1, 2, 3, 4].map((post) => match(post)));
  await forum.archive.erase([{ host: HOST, posts: ['3'] }]);
  await hook.received(() => true);
  await forum.close();
  hook.token = 'Bearer new';
  settings.webhooks[0].headers = { Authorization: hook.token };
  for (let restart = 0; restart < 2; restart++) await (forum = await analysed(dir, { settings, limits })).close();
  assert.deepEqual(
    hook.requests.filter(({ status }) => status === 200).map(({ body }) => body.post),
    ['2', '4'],
  );
});

test('a flood, and the matches of an old file, are stored but not announced', async () => {
  const forum = await analysed(scratch(), { settings: settingsFor(), limits: { maxAlertsPerHour: 2 } });
  await forum.apply([match(1)]);
  await forum.apply([match(2, MONDAY - DAY), match(3), match(4), match(5, MONDAY + DAY)]);
  assert.deepEqual(
    forum.logged.map(({ post }) => post),
    ['1', '3', '5'],
  );
  assert.deepEqual([forum.counters.get('muted_alerts'), (await askAlerts(forum.shards, {})).length], [2, 5]);
  await forum.close();
});

test('settings have defaults, and a wrong one is named', () => {
  assert.deepEqual(analysisSchema.parse({}), defaultSettings);
  assert.deepEqual(analysisSchema.parse({ watches: [{ name: 'errors', keywords: [404] }] }).watches[0].keywords, [
    '404',
  ]);
  const watch = { name: 'a', keywords: ['b'] };
  for (const [settings, path] of [
    [{ sensitivity: 'extreme' }, 'sensitivity'],
    [{ watches: [watch, watch] }, 'watches'],
    [{ watches: [{ name: 'a', keywords: ['*b'] }] }, 'watches.0.keywords.0'],
    [{ webhooks: [{ url: 'ftp://hooks.example' }] }, 'webhooks.0.url'],
    [{ webhooks: [{ url: 'https://me:secret@hooks.example' }] }, 'webhooks.0.url'],
  ])
    assert.equal(analysisSchema.safeParse(settings).error?.issues[0].path.join('.'), path);
});
