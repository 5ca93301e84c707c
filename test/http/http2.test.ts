import assert from 'node:assert/strict';
import { test } from 'node:test';
import { gzipSync } from 'node:zlib';
import type { Connection } from '../../captures/generator/packets.js';
import { fields, frame, PREFACE, request, response, SETTINGS } from '../support/http2.js';
import { hex, read, talk } from '../support/wire.js';

const open = (c: Connection) => c.send('client', Buffer.concat([PREFACE, SETTINGS])).send('server', SETTINGS);
const join = (...parts: Buffer[]) => Buffer.concat(parts);

test('reads interleaved streams with padding, priority, continuations, trailers and pushes, however they are cut', () => {
  const post = fields({ ':method': 'POST', ':path': '/b', ':authority': 'Forum.example:81' });
  const page = gzipSync('page');
  const up = join(
    request(1, '/a'),
    frame(1, 0x28, 3, hex('02 0000000110'), post.subarray(0, 9), hex('0000')),
    frame(9, 4, 3, post.subarray(9)),
    frame(0, 0x08, 3, hex('03'), 'text', hex('000000')),
    frame(0, 1, 3),
  );
  const down = join(
    frame(1, 4, 3, fields({ ':status': '103' })),
    frame(5, 4, 1, hex('00000002'), fields({ ':method': 'GET', 'content-encoding': 'gzip' })),
    // The coding is the entry that the promise has just put into the table.
    frame(1, 4, 1, hex('88 be')),
    frame(0, 0, 1, page.subarray(0, 5)),
    response(3, 'b'),
    response(2, 'pushed'),
    frame(0, 0, 1, page.subarray(5)),
    frame(1, 5, 1, fields({ 'grpc-status': '0' })),
  );
  for (const segmentBytes of [1460, 7, 1]) {
    const taps = read(talk((c) => open(c).send('client', up).send('server', down), { segmentBytes }));
    assert.deepEqual([taps.lines, taps.unreadable], [['/b 200 b', '/a 200 page'], {}]);
    assert.deepEqual(
      [taps.seen[0]!.sent, taps.seen[0]!.host, taps.seen[0]!.hostname],
      ['text', 'Forum.example:81', 'forum.example'],
    );
  }
});

test('reads the Huffman-coded requests of RFC 7541, appendix C.4', () => {
  const first = frame(1, 5, 1, hex('8286 8441 8cf1 e3c2 e5f2 3a6b a0ab 90f4 ff'));
  const second = frame(1, 5, 3, hex('8286 84be 5886 a8eb 1064 9cbf'));
  const { seen } = read(talk((c) => open(c).send('client', join(first, second))));
  assert.deepEqual(
    seen.map(({ method, host, target }) => `${method} ${host}${target}`),
    ['GET www.example.com/', 'GET www.example.com/'],
  );
  assert.notEqual(seen[0]!.identity, seen[1]!.identity);
});

test('the server may speak first, and a PROXY header may come before the preface', () => {
  const frames = talk((c) =>
    c
      .send('server', SETTINGS)
      .send('client', 'PROXY TCP4 203.0.113.5 192.0.2.80 1 80\r\n')
      .send('client', join(PREFACE, SETTINGS, request(1, '/a')))
      .send('server', response(1, 'a')),
  );
  const taps = read(frames, { trustedProxies: ['198.51.100.7'] });
  assert.deepEqual([taps.lines, taps.seen[0]!.client], [['/a 200 a'], '203.0.113.5']);
});

test('a reset stream ends without its body', () => {
  const down = join(
    frame(1, 4, 1, hex('88')),
    frame(0, 0, 1, 'half'),
    frame(3, 0, 1, hex('00000008')),
    response(3, 'b'),
  );
  const taps = read(
    talk((c) =>
      open(c)
        .send('client', join(request(1, '/a'), request(3, '/b')))
        .send('server', down),
    ),
  );
  assert.deepEqual(taps.lines, ['/a 200 null', '/b 200 b']);
});

test('a gap in a body costs that body, and any other gap the connection', () => {
  const first = response(1, 'aaaaaaaa');
  const losing = (from: number, to: number) =>
    read(
      talk((c) =>
        open(c)
          .send('client', join(request(1, '/a'), request(3, '/b')))
          .send('server', first.subarray(0, from))
          .lose('server', to - from)
          .send('server', join(first.subarray(to), response(3, 'b'))),
      ),
    );
  assert.deepEqual(losing(21, 24).lines, ['/a 200 null', '/b 200 b']);
  const inHeader = losing(2, 5);
  assert.deepEqual([inHeader.lines, inHeader.unreadable.http2_gap], [['/a null null', '/b null null'], 1]);
});

test('a malformed header block ends the connection, and one that expands past the limit only its stream', () => {
  const broken = read(talk((c) => open(c).send('client', join(frame(1, 5, 1, hex('ff7f')), request(3, '/b')))));
  assert.deepEqual([broken.lines, broken.unreadable], [[], { bad_http2: 1 }]);
  const bomb = frame(1, 5, 1, fields({ x: 'x'.repeat(120) }), Buffer.alloc(10_000, 0xbe));
  const taps = read(
    talk((c) =>
      open(c)
        .send('client', join(bomb, request(3, '/b')))
        .send('server', response(3, 'b')),
    ),
  );
  assert.deepEqual([taps.lines, taps.unreadable], [['/b 200 b'], { head_too_large: 1 }]);
});

test('after Upgrade: h2c the first response comes on stream 1, even in the segment of the 101', () => {
  const upgrade = 'Connection: Upgrade\r\nUpgrade: h2c\r\n';
  const switched = Buffer.from(`HTTP/1.1 101 Switching Protocols\r\n${upgrade}\r\n`);
  for (const segmentBytes of [1460, 7]) {
    const frames = talk(
      (c) =>
        c
          .send('client', `POST /a HTTP/1.1\r\nHost: forum.example\r\nContent-Length: 2\r\n${upgrade}\r\nhi`)
          .send('server', Buffer.concat([switched, SETTINGS, response(1, 'first')]))
          .send('client', Buffer.concat([PREFACE, SETTINGS, request(3, '/b')]))
          .send('server', response(3, 'second')),
      { segmentBytes },
    );
    const taps = read(frames);
    assert.deepEqual([taps.lines, taps.seen[0]!.sent, taps.unreadable], [['/a 200 first', '/b 200 second'], 'hi', {}]);
  }
});
