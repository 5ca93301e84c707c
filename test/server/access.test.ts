import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { get } from 'node:http';
import { join } from 'node:path';
import { after, test } from 'node:test';
import { serverLimits } from '#src/config/server-limits.js';
import { startProbeServer } from '#src/server/probes.js';
import { scratch } from '../support/cli.js';
import { CAPTURING, openPart, serve, teaForum, TOKEN } from '../support/dashboard.js';

const part = await openPart('here', teaForum());
const named = await serve([part], { token: TOKEN, allowedHosts: ['Tap.Example:8443'] });
const guarded = await serve([part], { token: TOKEN });
after(() => Promise.all([named.close(), guarded.close(), part.close()]));

/** Sends only the headers that it is given. */
const call = (server: typeof guarded, path: string, init?: RequestInit) => fetch(`${server.url}api/v1${path}`, init);
const bearer = (token: string) => ({ Authorization: `Bearer ${token}` });

/** Unlike fetch, this may set any header. */
const statusOf = (url: string, headers: Record<string, string>) =>
  new Promise((resolve, reject) =>
    get(url, { headers }, (answer) => resolve(answer.resume().statusCode)).on('error', reject),
  );

async function signIn(server: typeof guarded, headers = {}) {
  const answer = await call(server, '/session', { method: 'POST', headers: { ...bearer(TOKEN), ...headers } });
  return answer.headers.get('Set-Cookie')!;
}

test("with a list of hosts, only those and loopback's names are answered", async () => {
  for (const path of ['', 'api/v1/status', 'api/v1/stream']) {
    for (const Host of ['rebound.example', '127.0.0.1.rebound.example', 'localhost.rebound.example:80'])
      assert.equal(await statusOf(named.url + path, { Host }), 403, `${Host} /${path}`);
  }
  for (const Host of ['localhost:9', '127.0.0.1', '[::1]:9464', 'tap.example', 'TAP.example:443'])
    assert.equal(await statusOf(`${named.url}api/v1/status`, { ...bearer(TOKEN), Host }), 200, Host);
});

test("another site's page may link to the dashboard but not call the API", async () => {
  for (const site of ['cross-site', 'same-site']) {
    assert.equal(await statusOf(`${named.url}api/v1/status`, { 'Sec-Fetch-Site': site }), 403);
    assert.equal(await statusOf(named.url, { ...bearer(TOKEN), 'Sec-Fetch-Site': site }), 200);
  }
});

test('every route of the archive needs the token in a header', async () => {
  for (const path of ['/status', '/health', '/stream', '/search?q=a', '/nothing', `/status?token=${TOKEN}`]) {
    for (const headers of [{}, bearer(`${TOKEN}x`), { Authorization: TOKEN }]) {
      const answer = await call(guarded, path, { headers });
      assert.equal(answer.status, 401, path);
      assert.match(answer.headers.get('WWW-Authenticate')!, /^Bearer/);
    }
  }
  assert.equal((await call(guarded, '/query', { method: 'POST', body: '{}' })).status, 401);
  assert.equal((await fetch(guarded.url)).status, 401);
  assert.equal(await statusOf(`${guarded.url}api/v1/status`, { ...bearer(TOKEN), Host: 'any.example' }), 200);
  assert.deepEqual(guarded.state.logged, []);
});

test('a browser trades the token for a cookie that does not hold it', async () => {
  assert.equal((await call(guarded, '/session', { method: 'POST', headers: bearer('wrong') })).status, 401);
  const cookie = await signIn(guarded);
  assert.match(cookie, /HttpOnly; SameSite=Strict/);
  assert.ok(!cookie.includes(TOKEN));
  assert.match(await signIn(guarded, { Origin: 'https://tap.example' }), /; Secure/);

  const Cookie = cookie.split(';')[0]!;
  assert.equal((await call(guarded, '/status', { headers: { Cookie } })).status, 200);
  assert.equal((await call(guarded, '/status', { headers: { Cookie: Cookie.replace('=', '=9') } })).status, 401);
  assert.equal(
    (await call(guarded, '/session', { method: 'POST', headers: { Cookie } })).status,
    401,
    'it cannot renew itself',
  );
});

test('signing out ends the session on the server, with its open stream and for good, and no other', async (t) => {
  const sessionFile = join(scratch(), 'sessions.json');
  const first = await serve([part], { token: TOKEN, sessionFile });
  t.after(first.close);
  const [leaving, staying] = [await signIn(first), await signIn(first)].map((cookie) => ({
    Cookie: cookie.split(';')[0]!,
  }));
  const stream = await call(first, '/stream', { headers: leaving });
  assert.equal((await call(first, '/session', { method: 'DELETE', headers: leaving })).status, 204);
  await assert.rejects(stream.text());
  assert.ok(!readFileSync(sessionFile, 'utf8').includes(staying!.Cookie.split('=')[1]!));

  const statuses = (server: typeof first) =>
    Promise.all(
      [leaving!, staying!].map(async ({ Cookie }) => {
        const headers = { Cookie: Cookie.replace(/\d+=/, `${new URL(server.url).port}=`) };
        return (await call(server, '/status', { headers })).status;
      }),
    );
  assert.deepEqual(await statuses(first), [401, 200]);
  const restarted = await serve([part], { token: TOKEN, sessionFile });
  const rekeyed = await serve([part], { token: `${TOKEN}-2`, sessionFile });
  t.after(() => Promise.all([restarted.close(), rekeyed.close()]));
  assert.deepEqual(
    [await statuses(restarted), await statuses(rekeyed)],
    [
      [401, 200],
      [401, 401],
    ],
  );
});

test('a session ends when its time is up', async (t) => {
  const brief = await serve([part], { token: TOKEN, limits: { ...serverLimits, sessionSeconds: 0 } });
  t.after(brief.close);
  const Cookie = (await signIn(brief)).split(';')[0]!;
  assert.equal((await call(brief, '/status', { headers: { Cookie } })).status, 401);
});

test('the probes need neither the token nor a known host', async () => {
  const metrics = await fetch(`${guarded.url}metrics`);
  assert.equal(metrics.headers.get('Content-Type'), 'text/plain; version=0.0.4');
  assert.equal(await metrics.text(), 'threadtap_up 1\n');
  assert.equal(await statusOf(`${named.url}healthz`, { Host: 'prometheus.example' }), 200);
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
  const listen = { host: '127.0.0.1', port: Number(new URL(named.url).port) };
  await assert.rejects(serve([], { listen }), { code: 'NETWORK', message: /another program listens there/ });
});

test('pages carry a strict policy, and only the bundle may be cached', async () => {
  const page = await fetch(`${named.url}threads/tea.example/1`);
  const policy = page.headers.get('Content-Security-Policy')!;
  assert.match(policy, /default-src 'none'.*require-trusted-types-for 'script'/);
  assert.doesNotMatch(policy, /unsafe|\*|data:|https?:/);
  assert.equal(page.headers.get('Referrer-Policy'), 'no-referrer');
  for (const path of ['/status', '/nothing'])
    assert.equal((await call(named, path, { headers: bearer(TOKEN) })).headers.get('Cache-Control'), 'no-store');

  const script = await fetch(new URL(/src="(.*?)"/.exec(await page.text())![1]!, named.url));
  assert.match(script.headers.get('Content-Type')!, /javascript/);
  assert.match(script.headers.get('Cache-Control')!, /immutable/);
  for (const path of ['assets/gone.js', 'assets/..%2f..%2fserver/server.js'])
    assert.equal((await fetch(named.url + path)).status, 404);
});
