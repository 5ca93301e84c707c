import assert from 'node:assert/strict';
import { readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { busyForum } from '../support/busy-forum.js';
import { attempt, jsonLines, scratch, threadtap } from '../support/cli.js';
import { startDaemon, until } from '../support/daemon.js';

const SITE = ['--site', '*.example=phpbb'];
const newer = busyForum(2, { time: Date.now() - 86_400_000 }).save(join(scratch(), 'newer.pcap'));
const older = busyForum(1, { firstId: 500, seed: 2, time: Date.now() - 40 * 86_400_000 }).save(
  join(scratch(), 'older.pcap'),
);
const exported = (data: string) => threadtap('export', '--data', data).stdout;

function archiveOf(data: string, ...captures: string[]) {
  for (const capture of captures) threadtap('replay', capture, ...SITE, '--data', data);
  return data;
}

test('other commands work through the daemon that holds the archive, however deep its folder lies', async (t) => {
  const data = archiveOf(join(scratch(), 'deep'.repeat(30), 'data'), newer);
  const daemon = await startDaemon(t, ['serve', '--data', data]);

  assert.ok(jsonLines(threadtap('replay', older, ...SITE, '--data', data, '--json').stdout).length > 0);
  assert.equal(threadtap('replay', older, ...SITE, '--data', data, '--json').stdout, '');
  const expected = exported(archiveOf(scratch(), newer, older));
  assert.equal(exported(data), expected);
  assert.match(threadtap('show', '500', '--data', data).stdout, /Better/);
  assert.match(attempt(['show', '404', '--data', data]).stderr, /^threadtap: .*404.*\n$/);
  threadtap('verify', '--data', data);
  const copy = join(scratch(), 'copy');
  threadtap('backup', copy, '--data', data);
  assert.equal(exported(copy), expected);
  assert.equal(await daemon.stop(), 0);
});

test('the socket of a killed daemon stands in nobody’s way', async (t) => {
  const data = archiveOf(scratch(), newer);
  const expected = exported(data);
  await (await startDaemon(t, ['serve', '--data', data])).stop('SIGKILL');
  assert.equal(exported(data), expected);
  await startDaemon(t, ['serve', '--data', data]);
  assert.equal(exported(data), expected);
});

test('the probes listen apart and need no token, while the archive does', async (t) => {
  const env = { THREADTAP_TOKEN: 'a-token-of-enough-length' };
  const daemon = await startDaemon(
    t,
    ['serve', '--data', archiveOf(scratch(), newer), '--metrics-listen', '127.0.0.1:0'],
    { env },
  );
  const apart = (await daemon.logged(/serving metrics/)).url;
  const status = async (path: string, base: string) => (await fetch(new URL(path, base))).status;
  assert.match(await (await fetch(apart)).text(), /^threadtap_store_size_bytes [1-9]/m);
  assert.deepEqual([await status('/healthz', apart), await status('/', apart)], [200, 404]);
  assert.deepEqual([await status('/metrics', daemon.url), await status('/api/v1/status', daemon.url)], [200, 401]);
  assert.ok(!daemon.output.stderr.includes(env.THREADTAP_TOKEN));
});

test('by default the data folder gets a token, which lasts, is needed on loopback, and stays out of the log', async (t) => {
  const data = archiveOf(scratch(), newer);
  const start = () => startDaemon(t, ['serve', '--data', data], { env: { THREADTAP_TOKEN: '' } });
  const daemon = await start();
  const token = readFileSync(join(data, 'token'), 'utf8').trim();
  const status = async (url: string, headers = {}) => (await fetch(`${url}api/v1/status`, { headers })).status;
  assert.equal(statSync(join(data, 'token')).mode & 0o777, 0o600);
  assert.equal(await status(daemon.url), 401);
  assert.ok(!(daemon.output.stderr + daemon.output.stdout).includes(token));
  const { signIn } = await daemon.logged(/serving the dashboard/);
  assert.equal(threadtap(...signIn.split(' ').slice(1)).stdout, `${daemon.url}#token=${token}\n`);
  await daemon.stop();
  assert.equal(await status((await start()).url, { Authorization: `Bearer ${token}` }), 200);
});

test('retention applies at a reload, and never because someone only asked', async (t) => {
  const data = archiveOf(scratch(), newer, older);
  const config = join(scratch(), 'threadtap.yaml');
  writeFileSync(config, `data: ${data}\nretention: { days: 30 }`);
  assert.equal(jsonLines(threadtap('export', '--config', config).stdout).length, 12);

  writeFileSync(config, `data: ${data}`);
  const daemon = await startDaemon(t, ['serve', '--config', config]);
  writeFileSync(config, `data: ${data}\nretention: { days: 30 }`);
  daemon.child.kill('SIGHUP');
  await until('the old thread to go', () => jsonLines(exported(data)).length === 8);
});
