// Each attack runs while a real exchange is under way, in a process with a small heap whose peak memory is then checked.
import assert from 'node:assert/strict';
import { appendFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { constants, deflateRawSync } from 'node:zlib';
import { pcapRecords } from '../../captures/generator/frames.js';
import { Capture, START, type Frame } from '../../captures/generator/packets.js';
import { attempt, jsonLines, scratch } from '../support/cli.js';
import { get, hex, ok, talk, TCP_AT } from '../support/wire.js';

const REPORT_PEAK = `import{readFileSync as r}from'node:fs';process.on('exit',()=>console.error(r('/proc/self/status','utf8')))`;
const skip = process.platform !== 'linux' && 'reads its memory from /proc';

function survive(attack: (capture: Capture, path: string) => void, maxMegabytes: number) {
  const path = join(scratch(), 'attack.pcap');
  const capture = new Capture().streamTo(path);
  const real = capture.connect().send('client', get('/real'));
  capture.flush();
  attack(capture, path);
  real.wait(60_000).send('server', ok('page'));
  capture.flush();
  const nodeFlags = [`--max-old-space-size=${maxMegabytes / 2}`, `--import=data:text/javascript,${REPORT_PEAK}`];
  const { status, stdout, stderr } = attempt(['http', path], { nodeFlags });
  rmSync(path);
  assert.equal(status, 0, stderr);
  const lines = jsonLines(stdout);
  assert.equal(lines.find(({ target }) => target === '/real').responseBodyBytes, 4);
  const megabytes = Number(/VmHWM:\s+(\d+)/.exec(stderr)![1]) / 1024;
  assert.ok(megabytes < maxMegabytes, `it took ${megabytes} MB`);
  return { unreadable: /Unreadable: (.*)/.exec(stderr)?.[1] ?? '', lines };
}

/** Appends `count` copies of a client's frame, each from another address and with another sequence number. */
function flood(path: string, { data }: Frame, count: number) {
  const record = pcapRecords([{ time: START + 10, data }]);
  const records = Buffer.alloc(record.length * count, record);
  for (let i = 0; i < count; i++) {
    records.writeUInt32LE(Math.floor((i * 1e6) / count), i * record.length + 4);
    records.writeUInt32BE(0x0a000000 + i, i * record.length + 16 + 26);
    for (const number of [4, 8])
      records.writeInt32BE(Math.imul(i + number, 0x2c1b3c6d) ^ number, i * record.length + 16 + TCP_AT + number);
  }
  appendFileSync(path, records);
}

test('a million half-open connections', { skip }, () => {
  const [syn] = talk(() => {});
  assert.equal(survive((_, path) => flood(path, syn!, 1_000_000), 128).unreadable, '');
});

test('a flood of first segments from forged addresses', { skip }, () => {
  const [segment] = talk((c) => c.send('client', 'GET /'), { handshake: false });
  assert.match(survive((_, path) => flood(path, segment!, 150_000), 256).unreadable, /^too_many_flows \d+$/);
});

test('a gzip bomb of 10 GB', { skip }, () => {
  const zeros = deflateRawSync(Buffer.alloc(16 << 20), { finishFlush: constants.Z_FULL_FLUSH });
  const body = Buffer.concat([
    hex('1f8b0800000000000003'),
    ...Array<Buffer>(640).fill(zeros),
    hex('0300 00000000 00000080'),
  ]);
  const response = { headers: { 'Content-Encoding': 'gzip' }, body };
  assert.equal(
    survive((capture) => capture.connect().exchange({ target: '/' }, response), 200).unreadable,
    'inflation_limit 1',
  );
});

test('an endless header, an endless line of headers and an endless body', { skip }, () => {
  const { unreadable } = survive((capture) => {
    for (const [start, filler] of [
      ['GET / HTTP/1.1\r\nX: ', 'x'],
      ['GET / HTTP/1.1\r\n', 'X: x\r\n'],
      ['POST / HTTP/1.1\r\nContent-Length: 999999999999\r\n\r\n', 'x'],
    ]) {
      capture
        .connect({ segmentBytes: 60_000 })
        .send('client', start!)
        .send('client', Buffer.alloc(40 << 20, filler));
      capture.flush();
    }
  }, 128);
  assert.equal(unreadable, 'head_too_large 2');
});

test('many connections that each fall silent after a huge head', { skip }, () => {
  const request = { target: '/', headers: { X: 'x'.repeat(200_000) } };
  const { lines } = survive((capture) => {
    for (let i = 0; i < 500; i++) capture.connect({ segmentBytes: 60_000 }).exchange(request, {}, 0);
  }, 128);
  assert.equal(lines.length, 501);
});

test('negative and conflicting lengths', { skip }, () => {
  const { unreadable, lines } = survive((capture) => {
    for (const lengths of [['-5'], ['3', '4'], ['1e3'], ['9'.repeat(30)]]) {
      const headers = lengths.map((length) => `Content-Length: ${length}\r\n`).join('');
      capture
        .connect()
        .send('client', `POST / HTTP/1.1\r\n${headers}\r\nabcd`)
        .send('server', `HTTP/1.1 200 OK\r\n${headers}\r\nabcd`);
    }
  }, 128);
  assert.equal(unreadable, 'bad_length 8');
  assert.equal(lines.filter(({ responseBodyFault }) => responseBodyFault === 'bad_length').length, 4);
});
