import assert from 'node:assert/strict';
import { spawn, spawnSync } from 'node:child_process';
import { hash } from 'node:crypto';
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { brotliCompressSync, deflateRawSync, deflateSync, gzipSync } from 'node:zlib';
import { libdeflate } from '#src/http/libdeflate.js';
import { Capture, toPcap } from '../../captures/generator/packets.js';
import { Random } from '../../captures/generator/random.js';
import { attempt, jsonLines, PROGRAM, scratch, threadtap } from '../support/cli.js';
import { get, hex, ok, talk } from '../support/wire.js';

const PAGE = Buffer.from('<p>A page that repeats itself.</p>'.repeat(100));
const LARGE = Buffer.from(new Random(1).hex(1_500_000));
const gzipped = gzipSync(PAGE);
/** Two frames around a skippable one: a raw block, and a block of one repeated byte. */
const zstd = hex('28b52ffd 2002 110000 6162  502a4d18 01000000 00  28b52ffd 0000 1b0000 63');

const CODINGS: [coding: string, sent: Buffer, expected: Buffer | string][] = [
  ['gzip', gzipped, PAGE],
  ['X-GZIP', Buffer.concat([gzipped, gzipped]), Buffer.concat([PAGE, PAGE])],
  ['gzip', Buffer.concat([gzipped, Buffer.alloc(3)]), PAGE],
  ['gzip', gzipSync(LARGE), LARGE],
  ['gzip', Buffer.alloc(0), Buffer.alloc(0)],
  ['deflate', deflateSync(PAGE), PAGE],
  ['deflate', deflateRawSync(PAGE), PAGE],
  ['br', brotliCompressSync(PAGE), PAGE],
  ['zstd', zstd, Buffer.from('abccc')],
  ['deflate, gzip', gzipSync(deflateSync(PAGE)), PAGE],
  ['utf-8', PAGE, PAGE],
  ['gzip', gzipped.subarray(0, -12), 'bad_encoding'],
  ['gzip', Buffer.from(gzipped).fill(0, gzipped.length - 8, gzipped.length - 4), 'bad_encoding'],
  ['br', PAGE, 'bad_encoding'],
  ['zstd', zstd.subarray(0, -1), 'bad_encoding'],
  ['dcb', PAGE, 'bad_encoding'],
  ['gzip', gzipSync(Buffer.alloc(2 << 20)), 'inflation_limit'],
  ['br', brotliCompressSync(Buffer.alloc(2 << 20)), 'inflation_limit'],
  ['zstd', hex(`28b52ffd 0038 ${'020010 00'.repeat(16)} 010000`), 'inflation_limit'],
  ['zstd', hex('28b52ffd 00a0 010000'), 'inflation_limit'],
];

for (const library of ['libdeflate', 'zlib']) {
  test(
    `decodes content with ${library}`,
    { skip: library === 'libdeflate' && !libdeflate() && 'needs libdeflate' },
    () => {
      const capture = new Capture();
      const c = capture.connect();
      for (const [coding, body] of CODINGS)
        c.exchange({ target: '/' }, { headers: { 'Content-Encoding': coding }, body });
      const env = { ...process.env, THREADTAP_NO_LIBDEFLATE: library === 'zlib' ? '1' : '' };
      const { stdout } = spawnSync(process.execPath, [PROGRAM, 'http', '-'], {
        input: capture.pcap(),
        env,
        encoding: 'utf8',
      });
      assert.deepEqual(
        jsonLines(stdout).map((line) => line.responseBodyFault ?? line.responseBodySha256),
        CODINGS.map(([, , expected]) => (typeof expected === 'string' ? expected : hash('sha256', expected))),
      );
    },
  );
}

test('lists an exchange with all its fields, also from a compressed pipe', () => {
  const frames = talk((c) =>
    c.exchange(
      { target: '/a?b=\x9b', host: 'Forum.example:81', body: 'abc' },
      { body: PAGE, gzip: true, chunkBytes: 9 },
    ),
  );
  const { stdout, stderr } = attempt(['http', '-'], { input: gzipSync(toPcap(frames)) });
  assert.deepEqual(jsonLines(stdout), [
    {
      time: '2026-01-05T09:00:00.001Z',
      method: 'POST',
      host: 'Forum.example:81',
      target: '/a?b=\x9b',
      status: 200,
      requestBodyBytes: 3,
      responseBodyBytes: PAGE.length,
      responseBodySha256: hash('sha256', PAGE),
      responseBodyFault: null,
    },
  ]);
  assert.deepEqual([stdout.includes('\x9b'), stderr], [false, '']);
});

test('a connection goes on in the next rotated file, and a cut-off file is a warning', () => {
  const frames = talk((c) => c.exchange({ target: '/a' }, { body: PAGE }).exchange({ target: '/b' }, {}));
  const paths = [frames.slice(0, 6), frames.slice(6, -1)].map((part, i) => {
    const path = join(scratch(), 'part.pcap');
    writeFileSync(path, i === 0 ? toPcap(part) : toPcap(part).subarray(0, -9));
    return path;
  });
  const { stdout, stderr } = threadtap('http', ...paths);
  assert.deepEqual(
    jsonLines(stdout).map((line) => `${line.target} ${line.status} ${line.responseBodyBytes}`),
    [`/a 200 ${PAGE.length}`, '/b null null'],
  );
  assert.match(stderr, /warning: .*part.pcap ends in the middle of a packet/);
});

test('a pipe that stays open is listed as it goes', async () => {
  const child = spawn(process.execPath, [PROGRAM, 'http', '-']);
  child.stdin.write(
    toPcap(talk((c) => Array.from({ length: 30 }, () => c.send('client', get('/a')).send('server', ok('a'))))),
  );
  const [first] = await once(child.stdout, 'data');
  child.stdin.end();
  assert.match(String(first), /"target":"\/a"/);
  assert.deepEqual(await once(child, 'exit'), [0, null]);
});

test('a file that cannot be read gets one line and status 1', () => {
  const { status, stderr } = attempt(['http', 'package.json']);
  assert.deepEqual(
    [status, stderr],
    [1, 'threadtap: package.json is not a capture file: it is neither pcap nor pcapng\n'],
  );
});
