import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import {
  chmodSync,
  copyFileSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { test } from 'node:test';
import { ROOT, threadtap } from '../support/cli.js';
import { lacking, noNamespace } from '../support/namespace.js';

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

test(
  "Alertmanager takes its config, and Prometheus scrapes each of the cluster's processes",
  { skip: lacking('amtool') },
  () => {
    passes('amtool', 'check-config', ...deployed(/alertmanager\.yaml$/));
    const ports = (pattern: RegExp, port: RegExp) =>
      new Set(deployed(pattern).flatMap((file) => readFileSync(file, 'utf8').match(port) ?? []));
    assert.deepEqual(
      ports(/cluster\.targets/, /(?<=:)\d+/g),
      ports(/(?:compose\.|\/|^)cluster\.yaml$/, /(?<=listen:? (?:[\d.]+:)?)\d+$/gm),
    );
  },
);

test(
  "the image's entry point lets a plain user capture, and Node still reads its environment",
  { skip: noNamespace('setcap', 'setpriv') },
  (t) => {
    const home = mkdtempSync(join(tmpdir(), 'threadtap-image-'));
    t.after(() => rmSync(home, { recursive: true }));
    chmodSync(home, 0o755);
    copyFileSync('/usr/bin/setpriv', join(home, 'setpriv'));
    const [, capability] = /setcap (\S+) setpriv/.exec(readFileSync(deployed(/Dockerfile$/)[0]!, 'utf8'))!;
    passes('setcap', capability!, join(home, 'setpriv'));
    mkdirSync(join(home, 'dist/bin'), { recursive: true });
    const showCapabilities =
      "console.log(/CapEff:\\s*(.*)/.exec(require('fs').readFileSync('/proc/self/status', 'utf8'))[1])";
    writeFileSync(join(home, 'dist/bin/threadtap.js'), `require('tls').createSecureContext(); ${showCapabilities}`);
    const script = readFileSync(deployed(/entrypoint\.sh$/)[0]!, 'utf8').replace('/opt/threadtap', home);
    const asNobody = [
      '--reuid=65534',
      '--regid=65534',
      '--clear-groups',
      'env',
      `NODE_EXTRA_CA_CERTS=${home}/missing.pem`,
    ];
    const start = (command: string) => passes('setpriv', ...asNobody, 'sh', '-c', script, 'threadtap', command);
    assert.match(start('run'), /^0000000000002000\n.*Ignoring extra certs from .*missing\.pem/);
    assert.match(start('archive'), /^0000000000000000\n/);
  },
);
