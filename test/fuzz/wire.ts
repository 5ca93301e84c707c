import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { brotliCompressSync, deflateRawSync, deflateSync, gzipSync } from 'node:zlib';
import { FrameBatch } from '#src/capture/batch.js';
import { CaptureFile } from '#src/capture/file.js';
import { ThreadtapError } from '#src/core/errors.js';
import { ContentDecoder } from '#src/http/content.js';
import { httpLimits } from '#src/http/limits.js';
import { requestBytes, responseBytes, toPcap } from '../../captures/generator/packets.js';
import type { Random } from '../../captures/generator/random.js';
import { scratch } from '../support/cli.js';
import { encapsulate, ENCAPSULATIONS, fragment } from '../support/encapsulation.js';
import * as cgi from '../support/fastcgi.js';
import { fields, frame, PREFACE, request, response, SETTINGS } from '../support/http2.js';
import { pcapng } from '../support/pcapng.js';
import { get, hex, read, talk, TCP_AT, type WireFrame } from '../support/wire.js';
import { mutate } from './mutate.js';

const PAGE = '<p>A page</p>'.repeat(30);
const UNCOUNTED = { add() {}, set() {} };
const HTTP_WORDS = [
  '\r\n',
  '\n',
  '\r\n\r\n',
  ' ',
  '\t',
  ':',
  ',',
  '0\r\n\r\n',
  'ffffffffffffffff',
  '-1',
  'PROXY TCP4 ::1 ',
  'HTTP/1.1 100 ',
  'HTTP/1.1 101 ',
  'HTTP/1.1 204 ',
  'HEAD ',
  'CONNECT ',
  'http://[',
  get('/'),
  ...['Content-Length: 5', 'Transfer-Encoding: chunked', 'Expect: 100-continue', 'Content-Encoding: br'].map(
    (line) => `\r\n${line}`,
  ),
];

const HTTP1 = [
  Buffer.concat([
    hex('0d0a0d0a000d0a515549540a 2111 000c c6336409 c0000250 0001 0050'),
    requestBytes({
      target: 'http://a/b',
      body: 'a=1',
      headers: { 'X-Forwarded-For': '[::1]:1, 10.0.0.1', 'X-Forwarded-Host': 'c' },
    }),
  ]),
  responseBytes({ body: PAGE, gzip: true, chunkBytes: 20 }),
  Buffer.from(get('/c') + get('/d')),
  Buffer.concat([responseBytes({ body: PAGE }), Buffer.from('HTTP/1.0 200 OK\r\nX-Note: a\r\n b\r\n\r\nrest')]),
];
const HTTP2 = [
  Buffer.concat([PREFACE, SETTINGS, request(1, '/a')]),
  Buffer.concat([SETTINGS, frame(5, 4, 1, hex('00000002 82')), response(1, PAGE)]),
  Buffer.concat([
    frame(1, 0x28, 3, hex('01 0000000110 83 84 41 8cf1e3c2e5f23a6ba0ab90f4ff 00')),
    frame(9, 4, 3, fields({ a: 'b' })),
    frame(0, 9, 3, hex('02'), 'text', hex('0000')),
  ]),
  Buffer.concat([frame(1, 4, 3, hex('3f01 88')), frame(3, 0, 3, hex('00000008'))]),
];

const FASTCGI = [
  cgi.call('/a', { REQUEST_SCHEME: 'http', SERVER_ADDR: '::1', HTTP_FORWARDED: 'for="[::1]"' }, 'a=1', { padding: 3 }),
  Buffer.concat([cgi.record(cgi.STDERR, 1, 'warning'), cgi.output(PAGE, 'Status: 200 OK', { recordBytes: 90 })]),
  Buffer.concat([cgi.call('/b'), cgi.call('/c', {}, '', { id: 2, recordBytes: 20 }), cgi.record(cgi.ABORT, 2)]),
  Buffer.concat([cgi.output('', 'Location: /a', { id: 2 }), cgi.output(PAGE)]),
];
const UPGRADE = 'Upgrade: h2c\r\n\r\n';
const H2C = [
  Buffer.from(`GET /a HTTP/1.1\r\n${UPGRADE}`),
  Buffer.concat([Buffer.from(`HTTP/1.1 101 \r\n${UPGRADE}`), HTTP2[1]!]),
  Buffer.concat([PREFACE, HTTP2[2]!]),
  HTTP2[3]!,
];

function conversation(random: Random, turns: readonly Buffer[], client = '198.51.100.7') {
  const longest = Math.max(...turns.map(({ length }) => length));
  const segmentBytes = Math.max(random.pick([3, 40, 1460]), longest >> 8);
  return talk(
    (c) =>
      turns.reduce((c, turn, i) => c.send(i % 2 ? 'server' : 'client', turn).wait(random.pick([0, 600])), c).close(),
    { segmentBytes, client, handshake: random.chance(0.8) },
    random.int(0, 1e9),
  );
}

/** Nothing is thrown, nothing stays held, and the number of workers changes nothing. */
function check(random: Random, frames: readonly WireFrame[]) {
  const trustedProxies = ['198.51.100.0/24'];
  const limits = random.chance(0.2)
    ? { maxHeadBytes: 90, maxBodyBytes: 90, maxOpenRequests: 1, maxFlowHeldBytes: 2000 }
    : {};
  const runs = [1, 2].map((shares) =>
    read(frames, { shares, trustedProxies, limits, framesPerBatch: random.int(1, 99) }),
  );
  for (const taps of runs) assert.deepEqual([taps.count('held_bytes'), taps.count('open_flows')], [0, 0]);
  const [one, two] = runs.map((taps) => [taps.seen.map((seen) => JSON.stringify(seen)).sort(), taps.unreadable]);
  assert.deepEqual(two, one);
}

const someMutated = (random: Random, turns: Buffer[], words?: string[]) =>
  turns.map((turn) => (random.chance(0.5) ? mutate(random, turn, words) : turn));

export function http1(random: Random) {
  check(random, conversation(random, someMutated(random, HTTP1, HTTP_WORDS)));
}

export function http2(random: Random) {
  check(random, conversation(random, someMutated(random, random.pick([HTTP2, H2C]))));
}

export function fastcgi(random: Random) {
  check(random, conversation(random, someMutated(random, FASTCGI, ['\n\n', 'Status: ', '\x01\x01\0\x01\0\x08\0\0'])));
}

export function layers(random: Random) {
  let frames = conversation(random, HTTP1, random.pick(['198.51.100.7', '2001:db8::7'])).slice(0, 40);
  if (random.chance(0.3)) frames = frames.flatMap((frame, id) => fragment(frame, id % 4, 24));
  const wrapped = encapsulate(frames, random.pick(Object.keys(ENCAPSULATIONS)));
  const damaged = ({ data, ...frame }: WireFrame) => ({
    ...frame,
    data: Buffer.concat([mutate(random, data.subarray(0, 120)), data.subarray(120)]),
    wireLength: random.pick([0, data.length, 2 ** 32 - 1]),
  });
  check(
    random,
    wrapped.map((frame) => (random.chance(0.4) ? damaged(frame) : frame)),
  );
}

/** Sound frames whose numbers, flags, times and order are not. */
export function tcp(random: Random) {
  const frames: WireFrame[] = [];
  for (const { time, data } of [HTTP1, random.pick([HTTP1, HTTP2, FASTCGI])].flatMap((turns) =>
    conversation(random, turns),
  )) {
    const copy = { time, data: Buffer.from(data) };
    const shift = (at: number) =>
      copy.data.writeInt32BE((data.readInt32BE(at) + random.pick([-1, 1]) * 2 ** random.int(0, 31)) | 0, at);
    if (random.chance(0.03)) shift(TCP_AT + 4);
    if (random.chance(0.03)) shift(TCP_AT + 8);
    if (random.chance(0.03)) copy.data[TCP_AT + 13] = random.int(0, 31);
    if (random.chance(0.02)) copy.time += random.pick([-1, 1]) * 10 ** random.int(1, 9);
    for (let copies = random.pick([0, 2, ...Array<number>(18).fill(1)]); copies > 0; copies--) {
      frames.splice(Math.max(0, frames.length + 1 - Math.floor(random.pareto(2))), 0, copy);
    }
  }
  check(random, frames);
}

const decoder = new ContentDecoder(UNCOUNTED);
const CODED = Object.entries({
  gzip: gzipSync(PAGE),
  deflate: deflateSync(PAGE),
  'x-deflate': deflateRawSync(PAGE),
  br: brotliCompressSync(PAGE),
  zstd: hex('28b52ffd 0000 100000 6162 1a0000 63 a50000 683c703e4120706167653c2f703e0100 50aa0d'),
});

export function content(random: Random) {
  const [coding, coded] = random.pick(CODED);
  const decoded = decoder.decode(mutate(random, coded), [coding], { ...httpLimits, maxDecodedBytes: 100_000 });
  assert.ok(typeof decoded === 'string' || decoded.length <= 100_000);
}

const FRAMES = talk((c) => c.send('client', get('/')));
const FILES = [true, false].map((little) => {
  const { section, describe, packet, block, u32 } = pcapng(little);
  const packets = FRAMES.map(({ data }) => packet(1, 10n ** 18n, data));
  return Buffer.concat([section(), describe(1), describe(1, 9), ...packets, block(3, u32(4), hex('01020304'))]);
});
const path = join(scratch(), 'fuzz.pcap');
const batch = FrameBatch.allocate(1 << 18);

export async function file(random: Random) {
  const bytes = mutate(random, random.pick([...FILES, toPcap(FRAMES)]));
  writeFileSync(path, random.chance(0.9) ? bytes : mutate(random, gzipSync(bytes)));
  let capture: CaptureFile | undefined;
  try {
    capture = await CaptureFile.open(path, UNCOUNTED);
    while (await capture.fill(batch)) {
      for (let i = 0; i < batch.count; i++) {
        assert.ok(batch.offset[i]! + batch.length[i]! <= batch.bytes.length);
        assert.match(new Date(batch.time[i]!).toISOString(), /^\d{4}-/);
      }
    }
  } catch (error) {
    // Any other error that the reader has put into words would be a fault of its own.
    if (!(error instanceof ThreadtapError) || error.message.includes('cannot be read')) throw error;
  } finally {
    await capture?.close();
  }
}
