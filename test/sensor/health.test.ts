import assert from 'node:assert/strict';
import { test } from 'node:test';
import { logChanges } from '#src/daemon/health-log.js';
import type { Invocation } from '#src/sensor/health/commands.js';
import { HealthMonitor } from '#src/sensor/health/monitor.js';

const START = Date.UTC(2026, 0, 5, 9);
const site = (host: string, rules = 'phpbb') => ({
  name: host.startsWith('*') ? null : host,
  hosts: [host],
  pathPrefix: '/',
  rules,
});
const INVOCATION: Invocation = {
  files: [],
  interfaces: ['eth1'],
  filter: 'tcp port 80',
  trustedProxies: [],
  clientAddressHeader: null,
  sites: [site('forum.example')],
  data: './data',
  config: null,
};
const SOURCE = "--interface eth1 --filter 'tcp port 80'";
const BUSY = { capture_packets: 9, site_requests: 5, site_thread_pages: 2 };
const EMPTY = { ...BUSY, site_thread_pages_without_blocks: 2 };

/** A monitor whose counters, deliveries and seconds the test makes. Only the first site has traffic. */
function sensor(changes: Partial<Invocation> = {}) {
  const invocation = { ...INVOCATION, ...changes };
  const counts: Record<string, number> = {};
  const get = (name: string) => counts[name] ?? 0;
  const monitor = new HealthMonitor(
    { get, ofSite: (label, name) => (label === invocation.sites[0]!.hosts[0] ? get(name) : 0) },
    invocation,
  );
  const sink = monitor.watching({ readerKey: new Uint8Array(), accept: async () => {}, flush: async () => {} });
  const link = {
    name: 'eth1',
    problem: null as string | null,
    warning: null,
    packets: 0,
    dropped: 0,
    interfaceDropped: 0,
  };
  const survey = { otherHosts: new Map<string, number>(), chosen: new Map(), fits: new Map() };
  const state = { now: START, reloadError: null as string | null, delivers: true, logs: [] as string[] };
  const write = (_: object, message: string) => void state.logs.push(message);
  const deliver = (...observations) => sink.accept({ observations, source: '', watched: null, clock: null });
  /** Lets seconds pass, in each of which the counters gain this much. Gives the first site's reason or state. */
  async function pass(seconds: number, gains: Record<string, number> = {}) {
    for (let second = 0; second < seconds; second++) {
      state.now += 1000;
      for (const [name, gain] of Object.entries(gains)) counts[name] = get(name) + gain;
      if (state.delivers) await deliver();
      const before = monitor.verdict;
      const readings = { survey, links: [{ ...link }], reloadError: state.reloadError };
      logChanges({ info: write, warn: write, error: write }, before, monitor.tick(readings));
    }
    return monitor.verdict.sites[0]!.reason ?? monitor.verdict.sites[0]!.state;
  }
  const show = (posts: number[], block: object = {}) =>
    deliver({
      kind: 'view',
      site: 'forum.example',
      thread: '1',
      time: state.now,
      blocks: posts.map((post) => ({ post: String(post), content: {}, author: 'mira', posted: null, ...block })),
    });
  return { monitor, link, survey, state, pass, show, deliver, worst: () => monitor.verdict.problems[0]! };
}

test('a site is ok only while its posts are being read, and a lull is no problem', async () => {
  const { pass, state, worst } = sensor();
  assert.equal(await pass(3), 'waiting');
  assert.equal(await pass(2, BUSY), 'ok');
  assert.equal(await pass(500), 'ok');
  assert.equal(await pass(500), 'waiting');
  assert.deepEqual(state.logs, ['reading posts']);
  assert.deepEqual([await pass(3000), worst().severity], ['no_packets', 'warning']);
});

test('no packets, from the start or after steady traffic', async () => {
  const { pass, worst, state } = sensor();
  assert.equal(await pass(10), 'no_packets');
  assert.deepEqual(
    [worst().title, worst().command],
    ['No packets arrive on eth1', 'threadtap doctor --interface eth1'],
  );
  assert.equal(await pass(40, BUSY), 'ok');
  assert.match(state.logs.join('\n'), /^No packets arrive on eth1\. .*\nthe problem has cleared\nreading posts$/);
  assert.deepEqual([await pass(20), worst().severity], ['no_packets', 'fault']);
});

test('a wrong host gets the hosts that were seen, and only plain names among them', async () => {
  const { pass, survey, worst } = sensor();
  survey.otherHosts.set('www.forum.example', 7).set('$(reboot)', 99);
  assert.equal(await pass(10, { capture_packets: 1 }), 'no_requests');
  assert.match(worst().advice, /^The traffic is for www\.forum\.example \(7 requests\)\./);
  assert.equal(worst().command, `threadtap run ${SOURCE} --site www.forum.example=phpbb --data ./data`);
  assert.equal(await pass(1, BUSY), 'ok');
});

test('a quiet site among busy ones waits before it warns', async () => {
  const { pass, monitor } = sensor({ sites: [site('forum.example'), site('quiet.example')] });
  const states = () => [monitor.verdict.state, ...monitor.verdict.sites.map(({ state }) => state)];
  await pass(60, BUSY);
  assert.deepEqual(states(), ['ok', 'ok', 'waiting']);
  await pass(600, BUSY);
  assert.deepEqual(states(), ['warning', 'ok', 'warning']);
});

test('rules that fit nothing get the engine that does, and a reload starts afresh', async () => {
  const { pass, survey, worst, monitor } = sensor();
  assert.equal(await pass(10, { capture_packets: 9, site_requests: 5 }), 'no_rule_fits');
  survey.fits.set('forum.example', 'smf');
  assert.equal(await pass(1), 'wrong_engine');
  assert.equal(worst().command, `threadtap run ${SOURCE} --site forum.example=smf --data ./data`);
  monitor.configure({ ...INVOCATION, sites: [site('forum.example', 'smf')] });
  assert.equal(await pass(1), 'waiting');
});

test('pages without posts show after any number of good ones, last through a lull, and clear with good ones', async () => {
  const { pass, worst } = sensor();
  await pass(5000, BUSY);
  assert.equal(await pass(3, EMPTY), 'pages_without_posts');
  assert.equal(
    worst().command,
    "timeout 60 tcpdump -i eth1 -U -w - 'tcp port 80' | threadtap rules explain - --site forum.example=phpbb",
  );
  await pass(450, EMPTY);
  await pass(10, { capture_packets: 9, site_requests: 5 });
  assert.equal(worst().severity, 'fault');
  assert.equal(await pass(10, BUSY), 'ok');
  assert.equal(await pass(100, { ...EMPTY, site_thread_pages: 7 }), 'pages_without_posts');
  assert.equal(worst().severity, 'warning');
  assert.equal(await pass(10, { ...EMPTY, site_thread_pages: 200 }), 'ok');
});

test("posts without authors, under a wildcard's site", async () => {
  const { pass, show } = sensor({ sites: [site('*.example')] });
  for (let page = 0; page < 3; page++) await show([1], { author: null });
  assert.equal(await pass(1, BUSY), 'posts_without_authors');
  for (let page = 0; page < 10; page++) await show([1]);
  assert.equal(await pass(1, BUSY), 'ok');
});

test('new posts with no write are a problem, and old ones that a crawler finds are not', async () => {
  const { pass, show, deliver, state } = sensor();
  await show([1, 2]);
  await show([1, 2, 3, 4, 5], { posted: '2020-01-01T00:00:00.000Z' });
  await show([11, 12, 13]);
  assert.equal(await pass(1, BUSY), 'ok');
  await show([11, 12, 13, 14, 15]);
  assert.equal(await pass(1, BUSY), 'ok');
  await show([21], { posted: new Date(state.now).toISOString() });
  assert.equal(await pass(1, BUSY), 'writes_unrecognised');
  await deliver({ kind: 'write', site: 'forum.example', time: state.now });
  await show([21, 22, 23, 24]);
  assert.equal(await pass(1, BUSY), 'ok');
});

test("the sensor's own problems come and go", async () => {
  const { pass, link, state, worst } = sensor({ config: '/etc/my forum.yaml' });
  link.problem = 'the link is down';
  assert.deepEqual([await pass(1), worst().command], ['link_down', 'ip link set eth1 up']);
  link.problem = null;
  state.reloadError = 'unknown engine';
  assert.equal(await pass(1, BUSY), 'reload_rejected');
  assert.equal(worst().command, `threadtap check '/etc/my forum.yaml' && kill -HUP ${process.pid}`);
  Object.assign(state, { reloadError: null, delivers: false });
  assert.equal(await pass(15), 'stalled');
  state.delivers = true;
  link.interfaceDropped = 4;
  assert.deepEqual([await pass(1, BUSY), worst().command], ['packets_dropped', 'ethtool -g eth1']);
  assert.equal(await pass(60, { ...BUSY, tcp_bytes: 50_000, tcp_lost_bytes: 1000 }), 'capture_loss');
  assert.equal(await pass(60, { ...BUSY, exchanges: 5, unanswered_requests: 5 }), 'one_direction');
  assert.equal(await pass(60, { ...BUSY, exchanges: 5 }), 'ok');
});
