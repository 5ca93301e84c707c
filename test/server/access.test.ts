import assert from 'node:assert/strict';
import { get } from 'node:http';
import { after, test } from 'node:test';
import { checkExposure } from '#src/server/access.js';
import { serverLimits } from '#src/config/server-limits.js';
import { startProbeServer } from '#src/server/probes.js';
import { CAPTURING, openPart, serve, teaForum, TOKEN } from '../support/dashboard.js';

const part = await openPart('here', teaForum());
const open = await serve([part], { allowedHosts: ['Tap.Example:8443'] });
const guarded = await serve([part], { token: TOKEN });
after(() => Promise.all([open.close(), guarded.close(), part.close()]));

const bearer = (token: string) => ({ Authorization: `Bearer ${token}` });

/** Unlike fetch, this may set any header. */
const statusOf = (url: string, headers: Record<string, string>) =>
  new Promise((resolve, reject) =>
    get(url, { headers }, (answer) => resolve(answer.resume().statusCode)).on('error', reject),
  );

async function signIn(server: typeof guarded, headers = {}) {
  const answer = await server.api('/session', { method: 'POST', headers: { ...bearer(TOKEN), ...headers } });
  return answer.headers.get('Set-Cookie')!;
}

test('an address beyond loopback is refused without a token, and so is a weak token', async () => {
  for (const host of ['0.0.0.0', '::', '192.0.2.7', 'tap.example', 'localhost.example', '']) {
    assert.throws(() => checkExposure({ host, port: 0 }, null), { code: 'USAGE', message: /needs a token/ });
    checkExposure({ host, port: 0 }, TOKEN);
  }
  for (const host of ['127.0.0.1', '127.8.9.1', '::1', 'LOCALHOST']) checkExposure({ host, port: 0 }, null);
  for (const token of ['', 'short', 'long enough but with spaces'])
    await assert.rejects(serve([], { token }), { code: 'USAGE', message: /16 or more/ });
});

test('without a token, only loopback names and allowed hosts are answered', async () => {
  for (const path of ['', 'api/v1/status', 'api/v1/stream']) {
    for (const Host of ['rebound.example', '127.0.0.1.rebound.example', 'localhost.rebound.example:80'])
      assert.equal(await statusOf(open.url + path, { Host }), 403, `${Host} /${path}`);
  }
  for (const Host of ['localhost:9', '127.0.0.1', '[::1]:9464', 'tap.example', 'TAP.example:443'])
    assert.equal(await statusOf(`${open.url}api/v1/status`, { Host }), 200, Host);
});

test("another site's page may link to the dashboard but not call the API", async () => {
  for (const site of ['cross-site', 'same-site']) {
    assert.equal(await statusOf(`${open.url}api/v1/status`, { 'Sec-Fetch-Site': site }), 403);
    assert.equal(await statusOf(open.url, { 'Sec-Fetch-Site': site }), 200);
  }
});

test('with a token, every route of the archive needs it in a header', async () => {
  for (const path of ['/status', '/health', '/stream', '/search?q=a', '/nothing', `/status?token=${TOKEN}`]) {
    for (const headers of [{}, bearer(`${TOKEN}x`), { Authorization: TOKEN }]) {
      const answer = await guarded.api(path, { headers });
      assert.equal(answer.status, 401, path);
      assert.match(answer.headers.get('WWW-Authenticate')!, /^Bearer/);
    }
  }
  assert.equal((await guarded.api('/query', { method: 'POST', body: '{}' })).status, 401);
  assert.equal((await fetch(guarded.url)).status, 401);
  assert.equal(await statusOf(`${guarded.url}api/v1/status`, { ...bearer(TOKEN), Host: 'any.example' }), 200);
  assert.deepEqual(guarded.state.logged, []);
});

test('a browser trades the token for a cookie that does not hold it', async () => {
  assert.equal((await guarded.api('/session', { method: 'POST', headers: bearer('wrong') })).status, 401);
  const cookie = await signIn(guarded);
  assert.match(cookie, /HttpOnly; SameSite=Strict/);
  assert.ok(!cookie.includes(TOKEN));
  assert.match(await signIn(guarded, { Origin: 'https://tap.example' }), /; Secure/);

  const Cookie = cookie.split(';')[0]!;
  assert.equal((await guarded.api('/status', { headers: { Cookie } })).status, 200);
  assert.equal((await guarded.api('/status', { headers: { Cookie: Cookie.replace('=', '=9') } })).status, 401);
  assert.equal(
    (await guarded.api('/session', { method: 'POST', headers: { Cookie } })).status,
    401,
    'it cannot renew itself',
  );
});

test('a session ends when its time is up', async (t) => {
  const brief = await serve([part], { token: TOKEN, limits: { ...serverLimits, sessionSeconds: 0 } });
  t.after(brief.close);
  const Cookie = (await signIn(brief)).split(';')[0]!;
  assert.equal((await brief.api('/status', { headers: { Cookie } })).status, 401);
});

test('the probes need neither the token nor a known host', async () => {
  const metrics = await fetch(`${guarded.url}metrics`);
  assert.equal(metrics.headers.get('Content-Type'), 'text/plain; version=0.0.4');
  assert.equal(await metrics.text(), 'threadtap_up 1\n');
  assert.equal(await statusOf(`${open.url}healthz`, { Host: 'prometheus.example' }), 200);
});

test('a server of probes alone says why it is unhealthy, and shows nothing else', async (t) => {
  const probes = {
    metrics: async () => '',
    metricsType: 'text/plain',
    health: () => ({ ...CAPTURING, problem: 'eth1 is down' }),
  };
  const server = await startProbeServer({ listen: { host: '127.0.0.1', port: 0 }, probes });
  t.after(() => server.close());
  const health = await fetch(`${server.url}healthz`);
  assert.deepEqual([health.status, await health.text()], [503, 'eth1 is down\n']);
  for (const path of ['', 'api/v1/status']) assert.equal((await fetch(server.url + path)).status, 404);
});

test('a port that is taken gets a clear error', async () => {
  const listen = { host: '127.0.0.1', port: Number(new URL(open.url).port) };
  await assert.rejects(serve([], { listen }), { code: 'NETWORK', message: /another program listens there/ });
});

test('pages carry a strict policy, and only the bundle may be cached', async () => {
  const page = await fetch(`${open.url}threads/tea.example/1`);
  const policy = page.headers.get('Content-Security-Policy')!;
  assert.match(policy, /default-src 'none'.*require-trusted-types-for 'script'/);
  assert.doesNotMatch(policy, /unsafe|\*|data:|https?:/);
  assert.equal(page.headers.get('Referrer-Policy'), 'no-referrer');
  for (const path of ['/status', '/nothing'])
    assert.equal((await open.api(path)).headers.get('Cache-Control'), 'no-store');

  const script = await fetch(new URL(/src="(.*?)"/.exec(await page.text())![1]!, open.url));
  assert.match(script.headers.get('Content-Type')!, /javascript/);
  assert.match(script.headers.get('Cache-Control')!, /immutable/);
  for (const path of ['assets/gone.js', 'assets/..%2f..%2fserver/server.js'])
    assert.equal((await fetch(open.url + path)).status, 404);
});
