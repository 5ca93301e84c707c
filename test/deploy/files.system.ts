import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { ROOT, threadtap } from '../support/cli.js';
import { lacking } from '../support/namespace.js';

const deployed = (pattern: RegExp) =>
  readdirSync(join(ROOT, 'deploy'), { recursive: true, encoding: 'utf8' })
    .filter((file) => pattern.test(file))
    .map((file) => join(ROOT, 'deploy', file));

function passes(program: string, ...args: string[]) {
  const { status, stdout, stderr } = spawnSync(program, args, { encoding: 'utf8' });
  assert.equal(status, 0, stdout + stderr);
  return stdout + stderr;
}

test('the sample configs are good', () => {
  for (const name of ['threadtap', 'cluster'])
    assert.match(threadtap('check', `deploy/${name}.yaml`).stdout, /is good/);
});

test('systemd accepts each unit and finds it hardened', { skip: lacking('systemd-analyze') }, () => {
  for (const unit of deployed(/\.service$/)) {
    assert.equal(passes('systemd-analyze', 'verify', unit), '');
    passes('systemd-analyze', 'security', '--offline=true', '--threshold=25', unit);
    assert.match(readFileSync(unit, 'utf8'), /^CapabilityBoundingSet=(CAP_NET_RAW)?$/m);
  }
});

test('every alert has a case, and every case passes', { skip: lacking('promtool') }, () => {
  const names = (pattern: RegExp, key: RegExp) =>
    new Set(deployed(pattern).flatMap((file) => readFileSync(file, 'utf8').match(key) ?? []));
  assert.deepEqual(names(/\.test\.yaml$/, /(?<=alertname: )\w+/g), names(/\.rules\.yaml$/, /(?<=alert: )\w+/g));
  passes('promtool', 'check', 'config', ...deployed(/prometheus\/prometheus\.yaml$/));
  passes('promtool', 'test', 'rules', ...deployed(/\.test\.yaml$/));
});
