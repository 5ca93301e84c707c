import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import { test, type TestContext } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import { askAlerts } from '#src/analysis/ask.js';
import { analysisSchema } from '#src/analysis/settings-schema.js';
import { defaultSettings } from '#src/analysis/settings.js';
import { DAY, iso } from '#src/core/time.js';
import { analysed, HOST, MONDAY, write } from '../support/analysis.js';
import { scratch } from '../support/cli.js';

const TITLE = '<!channel> & <https://evil.example|click>';
const limits = { webhookRetrySeconds: 0.005, webhookTimeoutSeconds: 5 };
const match = (post: number, time = MONDAY + post) =>
  write('PNTB', time, String(post), String(post), 'A crack', { title: TITLE });
const settingsFor = (...webhooks: object[]) =>
  analysisSchema.parse({ watches: [{ name: 'safety', keywords: ['crack'] }], webhooks });

/** Answers with each of `statuses` in turn, and then with `usual`. 0 is no answer at all. */
async function receiver(t: TestContext, statuses: number[] = []) {
  const state = {
    url: '',
    usual: 200,
    requests: [] as { path?: string; token?: string; body: ReturnType<typeof JSON.parse>; status: number }[],
  };
  const server = createServer((request, response) => {
    void json(request).then((body) => {
      const status = statuses.shift() ?? state.usual;
      state.requests.push({ path: request.url, token: request.headers.authorization, body, status });
      if (status) response.writeHead(status, { location: '/elsewhere', 'retry-after': '0.01' }).end();
    });
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  t.after(() => server.close().closeAllConnections());
  state.url = `http://127.0.0.1:${(server.address() as { port: number }).port}`;
  return state;
}

async function until(done: () => boolean) {
  for (let tries = 0; !done(); tries++) {
    assert.ok(tries < 2000, 'waited in vain');
    await sleep(10);
  }
}

test('each format carries the alert, and a title stays text', async (t) => {
  const { url, requests } = await receiver(t);
  const settings = settingsFor(
    { url: `${url}/json`, titles: false, headers: { Authorization: 'Bearer x' } },
    { url: `${url}/slack`, format: 'slack' },
    { url: `${url}/api/v2/alerts`, format: 'alertmanager' },
    { url: `${url}/bursts`, kinds: ['burst'] },
  );
  const forum = await analysed(scratch(), { settings, limits });
  await forum.apply([match(1)]);
  const [alert] = await askAlerts(forum.shards, {});
  await forum.close();
  const [alertmanager, plain, slack, ...others] = requests.sort((a, b) => a.path!.localeCompare(b.path!));
  assert.deepEqual([plain.body, plain.token, others], [{ version: 1, ...alert, title: null }, 'Bearer x', []]);
  assert.deepEqual(
    [slack.body.text, slack.body.blocks[1].text.text],
    [alert.summary, '&lt;!channel&gt; &amp; &lt;https://evil.example|click&gt;'],
  );
  assert.deepEqual(alertmanager.body, [
    {
      labels: { alertname: 'ForumWatch', severity: 'info', host: HOST, thread: '1', watch: 'safety', post: '1' },
      annotations: { summary: alert.summary, title: TITLE, id: alert.id },
      startsAt: iso(MONDAY + 1),
    },
  ]);
});

test('failures are retried in order, refusals and redirects are not, and the address stays out of the log', async (t) => {
  const { url, requests } = await receiver(t, [0, 503, 429, 200, 400, 302]);
  const forum = await analysed(scratch(), {
    settings: settingsFor({ url: `${url}/T0KEN` }),
    limits: { ...limits, webhookTimeoutSeconds: 1 },
  });
  await forum.apply([1, 2, 3, 4].map((post) => match(post)));
  await until(() => forum.counters.get('webhook_queued_alerts') === 0);
  assert.deepEqual(
    requests.map(({ body }) => body.post),
    ['1', '1', '1', '1', '2', '3', '4'],
  );
  const counts = (['webhook_deliveries', 'webhook_failures', 'webhook_dropped_alerts'] as const).map((name) =>
    forum.counters.get(name),
  );
  assert.deepEqual(counts, [2, 5, 2]);
  assert.doesNotMatch(JSON.stringify(forum.logged), /T0KEN/);
  await forum.close();
});

test('what waits outlives a restart, but neither its limit nor an erasure', async (t) => {
  const hook = await receiver(t);
  const [dir, settings] = [scratch(), settingsFor({ url: hook.url })];
  hook.usual = 500;
  let forum = await analysed(dir, { settings, limits: { ...limits, maxQueuedAlerts: 3 } });
  t.after(() => forum.analysis.close());
  await forum.apply([1, 2, 3, 4].map((post) => match(post)));
  await forum.archive.erase([{ host: HOST, posts: ['3'] }]);
  await until(() => hook.requests.length > 0);
  await forum.close();
  await sleep(50);
  hook.usual = 204;
  for (let restart = 0; restart < 2; restart++) await (forum = await analysed(dir, { settings, limits })).close();
  assert.deepEqual(
    hook.requests.filter(({ status }) => status === 204).map(({ body }) => body.post),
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

const ALERTMANAGER = '/usr/bin/prometheus-alertmanager';

test(
  'a real Alertmanager takes an alert',
  { skip: !existsSync(ALERTMANAGER) && 'prometheus-alertmanager is not installed' },
  async (t) => {
    const dir = scratch();
    writeFileSync(join(dir, 'config.yml'), 'route: { receiver: nobody }\nreceivers: [{ name: nobody }]\n');
    const flags = [
      `--config.file=${dir}/config.yml`,
      `--storage.path=${dir}`,
      '--web.listen-address=127.0.0.1:0',
      '--cluster.listen-address=',
    ];
    const server = spawn(ALERTMANAGER, flags);
    t.after(() => server.kill());
    let printed = '';
    server.stderr.on('data', (chunk) => (printed += chunk));
    const address = () => /address=(127\.0\.0\.1:[1-9]\d*)/.exec(printed)?.[1];
    await until(() => address() !== undefined);
    const url = `http://${address()}/api/v2/alerts`;
    const forum = await analysed(scratch(), { settings: settingsFor({ url, format: 'alertmanager' }), limits });
    await forum.apply([match(1)]);
    await forum.close();
    const held = await (await fetch(url)).json();
    assert.deepEqual(
      held.map(({ labels, annotations }) => [labels.alertname, annotations.title]),
      [['ForumWatch', TITLE]],
    );
  },
);
