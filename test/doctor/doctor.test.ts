import assert from 'node:assert/strict';
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { test } from 'node:test';
import { Capture, toPcap, type Frame } from '../../captures/generator/packets.js';
import { sampleForum } from '../../captures/sample.js';
import { attempt, jsonLines, PROGRAM, scratch, threadtap } from '../support/cli.js';
import { namespace, noNamespace } from '../support/namespace.js';
import { hex, isFromClient, talk } from '../support/wire.js';

const FORUM = sampleForum().capture.frames();

function doctor(input: Buffer | readonly Frame[]) {
  const run = attempt(['doctor', '-', '--json'], { input: Buffer.isBuffer(input) ? input : toPcap(input) });
  assert.equal(run.status, 0, run.stderr);
  const [report] = jsonLines(run.stdout);
  const troubles = report.checks.filter(({ status }) => status !== 'ok');
  return {
    ...report,
    troubles: Object.fromEntries(troubles.map((c) => [c.check, `${c.status}: ${c.text} ${c.advice}`])),
  };
}

test('a sound capture gets its engine named, and a next command that works in a shell', () => {
  const folder = scratch();
  const path = join(folder, "it's a capture.pcap");
  writeFileSync(path, toPcap(FORUM));
  const { stdout } = threadtap('doctor', path);
  assert.match(stdout, /forum\.example +\d+ requests, phpbb, posts found on \d+ pages/);
  assert.doesNotMatch(stdout, /WARNING|FAULT/);
  const script = `node=$0 program=$1; threadtap() { "$node" "$program" "$@"; }; ${stdout.trim().split('\n').at(-1)} 2>&1`;
  const summary = execFileSync('sh', ['-c', script, process.execPath, PROGRAM], { cwd: folder, encoding: 'utf8' });
  assert.match(summary, /2 new threads/);
});

test('tells which direction is missing', () => {
  const up = doctor(FORUM.filter(isFromClient));
  assert.match(up.troubles.directions, /^fault: 100.0% .* the responses are missing/);
  assert.deepEqual([up.verdict, up.next], ['fault', 'threadtap doctor -']);
  assert.match(doctor(FORUM.filter((frame) => !isFromClient(frame))).troubles.directions, /the requests are missing/);
});

test('measures duplicates and loss', () => {
  const doubled = doctor(FORUM.flatMap((frame) => [frame, frame]));
  assert.deepEqual(
    [doubled.duplicates, doubled.verdict, Object.keys(doubled.troubles)],
    [0.5, 'warning', ['duplicates']],
  );

  const payload = (frames: Frame[]) => frames.reduce((sum, { data }) => sum + data.length - 54, 0);
  const lost = FORUM.filter(({ data }) => data.length > 1400).slice(3, 5);
  const lossy = doctor(FORUM.filter((frame) => !lost.includes(frame)));
  assert.deepEqual([lossy.loss, Object.keys(lossy.troubles)], [payload(lost) / payload(FORUM), ['loss']]);
});

test('tells truncation from loss', () => {
  const cut = FORUM.map(({ time, data }) => {
    const record = toPcap([{ time, data: data.subarray(0, 96) }]).subarray(24);
    record.writeUInt32LE(data.length, 12);
    return record;
  });
  const { troubles } = doctor(Buffer.concat([toPcap([]), ...cut]));
  assert.match(troubles.truncation, /^fault: .*tcpdump -s 0/);
  assert.equal(troubles.loss, undefined);
});

test('says what to do when there is only TLS, only FastCGI or nothing', () => {
  const only = (bytes: string) => doctor(talk((c) => c.send('client', hex(bytes)))).troubles.protocols;
  assert.match(only('16 0301 0200 01 0001fc 0303'), /^fault: Connections: 1 TLS.*behind your TLS terminator/);
  assert.match(only('0101 0001 0008 0000 0001 00 0000000000'), /^fault: Connections: 1 FastCGI.*php-fpm/);
  assert.match(doctor([]).troubles.traffic, /^fault: No packet/);
});

test("a stranger's host name reaches neither the terminal nor the next command as it is", () => {
  const capture = new Capture();
  for (const host of ['$(reboot)', '$(reboot)', '\x1b[2j', '\x1b[2j', 'board.example']) {
    capture.connect().exchange({ target: '/', host, headers: { 'X-Forwarded-For': '203.0.113.5' } }, {});
  }
  const { stdout } = attempt(['doctor', '-'], { input: capture.pcap() });
  assert.ok(stdout.endsWith('\n  threadtap rules suggest - --host board.example > forum.yaml\n'), stdout);
  assert.match(stdout, /--trusted-proxy/);
  assert.ok(!stdout.includes('\x1b') && !stdout.includes('203.0.113.5'));
});

test('wrong flags are a usage error', () => {
  for (const args of [
    [],
    ['a.pcap', '-i', 'lo'],
    ['a.pcap', '--filter', 'tcp'],
    ['a.pcap', '--trusted-proxy', 'proxy'],
  ]) {
    assert.equal(attempt(['doctor', ...args]).status, 2);
  }
});

test('examines an interface until it is interrupted', { skip: noNamespace('tcpreplay') }, async (t) => {
  const network = namespace(t);
  network.cable('tap0');
  const [command, ...prefix] = network.prefix;
  const child = spawn(command!, [
    ...prefix,
    process.execPath,
    PROGRAM,
    'doctor',
    '-i',
    'tap0',
    '--seconds',
    '300',
    '--json',
  ]);
  t.after(() => child.kill());
  assert.match(String(await once(child.stderr, 'data')), /^Listening on tap0/);
  network.play('tap0', sampleForum().save(join(scratch(), 'forum.pcap')));
  child.kill('SIGINT');
  const [report] = jsonLines(await text(child.stdout));
  assert.deepEqual(
    [report.verdict, report.packets, report.next],
    ['ok', FORUM.length, 'threadtap run --interface tap0 --site forum.example=phpbb --data ./data'],
  );
});
