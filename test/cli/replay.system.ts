import assert from 'node:assert/strict';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { gzipSync } from 'node:zlib';
import { Archive } from '#src/archive/archive.js';
import { Capture, toPcap } from '../../captures/generator/packets.js';
import { busyForum } from '../support/busy-forum.js';
import { attempt, jsonLines, scratch, threadtap } from '../support/cli.js';

const SITE = ['--site', 'forum.example=phpbb'];
const forum = busyForum(8, { pace: 3 });
const capture = forum.save(join(scratch(), 'forum.pcap'));

function saved(name: string, bytes: Buffer | string) {
  const path = join(scratch(), name);
  writeFileSync(path, bytes);
  return path;
}

function replayed(args: string[], input?: Buffer) {
  const data = scratch();
  const run = attempt(['replay', ...args, '--data', data, '--json'], { input });
  assert.equal(run.status, 0, run.stderr);
  return { events: run.stdout, posts: threadtap('export', '--data', data).stdout };
}

const plain = replayed([capture, ...SITE, '--workers', '1']);

test('every behaviour is found', () => {
  const behaviors = (events) => events.map(({ behavior }) => behavior).sort();
  assert.deepEqual(behaviors(jsonLines(plain.events)), behaviors(forum.truth.events));
  assert.equal(jsonLines(plain.posts).length, 32);
});

test('the result is the same for any number of workers', () => {
  for (const workers of ['2', '5']) assert.deepEqual(replayed([capture, ...SITE, '--workers', workers]), plain);
});

test('standard input and a gzipped file read like the file', () => {
  assert.deepEqual(replayed(['-', ...SITE], readFileSync(capture)), plain);
  assert.deepEqual(replayed([saved('a.pcap.gz', gzipSync(readFileSync(capture))), ...SITE]), plain);
});

test('a connection continues in the next rotated file, in whatever order the files are given', () => {
  const frames = forum.capture.frames();
  const files = Array.from({ length: Math.ceil(frames.length / 37) }, (_, n) =>
    saved(`${n}.pcap`, toPcap(frames.slice(n * 37, n * 37 + 37))),
  );
  assert.deepEqual(replayed([...files.reverse(), ...SITE]), plain);
});

test("a host's letter case and port do not matter, and a wildcard covers it", () => {
  for (const site of ['Forum.EXAMPLE:8080=phpbb', '*.example=phpBB'])
    assert.deepEqual(replayed([capture, '--site', site]), plain);
});

test('when nothing matched, it says why', () => {
  const told = (file: string, site: string) => threadtap('replay', file, '--site', site, '--data', scratch()).stderr;
  assert.match(
    told(capture, 'other.example=phpbb'),
    /FAULT: No request for other\.example.*\n.*forum\.example \(\d+ requests\).*\n  threadtap replay \S+ --site forum\.example=phpbb --data/,
  );
  assert.match(told(capture, 'forum.example=smf'), /FAULT: forum\.example runs phpbb, but is read as smf/);
  const tls = new Capture();
  tls
    .connect()
    .send('client', Buffer.concat([Buffer.from('16030100c8010000c40303', 'hex'), Buffer.alloc(194)]))
    .close();
  assert.match(told(saved('tls.pcap', tls.pcap()), 'forum.example=phpbb'), /The traffic is TLS/);
  assert.match(told(saved('none.pcap', toPcap([])), 'forum.example=phpbb'), /no packets/);
});

test('the summary names what auto chose, and what retention left out', () => {
  const config = saved('threadtap.yaml', 'sites: [{ host: forum.example }]\nretention: { days: 1 }');
  const { stderr } = threadtap('replay', capture, '--config', config, '--data', scratch());
  assert.match(stderr, /^Detected +forum\.example runs phpbb$/m);
  assert.match(stderr, /^Skipped +\d+ exchanges older than retention allows$/m);
});

test('a file cut off in its last packet is read up to there, with a warning', () => {
  const { stderr } = threadtap(
    'replay',
    saved('cut.pcap', readFileSync(capture).subarray(0, -9)),
    ...SITE,
    '--data',
    scratch(),
  );
  assert.match(stderr, /warning: .*cut\.pcap ends in the middle of a packet/);
  assert.match(stderr, /32 new posts/);
});

test('what came before the damage in a file is kept', () => {
  const data = scratch();
  const run = attempt([
    'replay',
    saved('a.pcap', Buffer.concat([readFileSync(capture), Buffer.alloc(99, 0xff)])),
    ...SITE,
    '--data',
    data,
  ]);
  assert.equal(run.status, 1);
  assert.match(run.stderr, /a\.pcap is damaged after packet/);
  assert.equal(threadtap('export', '--data', data).stdout, plain.posts);
});

test('what an operator can put right gets one line, and makes no archive', () => {
  const data = join(scratch(), 'data');
  const cases: [string[], number, RegExp][] = [
    [['replay', 'missing.pcap', ...SITE, '--data', data], 1, /missing\.pcap: no such file/],
    [['replay', 'package.json', ...SITE, '--data', data], 1, /package\.json is not a capture file/],
    [['replay', capture, '--site', 'forum.example=nosuch', '--data', data], 1, /unknown engine "nosuch".*phpbb/],
    [['replay', capture, '--site', 'https://forum.example/=phpbb', '--data', data], 2, /no scheme or path/],
    [['replay', capture, '--data', data], 2, /name a forum/],
    [['replay', capture, ...SITE], 2, /name the archive folder/],
    [['replay', capture, ...SITE, '--data', data, '--workers', '0'], 2, /from 1 to 64/],
    [['export', '--data', data], 1, /no archive/],
    [['run', ...SITE, '--data', data], 2, /--interface/],
  ];
  for (const [args, status, message] of cases) {
    const run = attempt(args);
    assert.match(run.stderr, message);
    assert.deepEqual([run.status, run.stdout, run.stderr.trim().split('\n').length], [status, '', 1], run.stderr);
    assert.ok(!existsSync(data), args.join(' '));
  }
});

test('an archive that another program holds is refused in one line', async () => {
  const data = scratch();
  const archive = await Archive.open(data, { create: true });
  const run = attempt(['replay', capture, ...SITE, '--data', data]);
  await archive.close();
  assert.equal(run.status, 1);
  assert.match(run.stderr, /^threadtap: .*held by another process\n$/);
});
