import assert from 'node:assert/strict';
import { test } from 'node:test';
import fc from 'fast-check';
import { requestBytes, responseBytes } from '../../captures/generator/packets.js';
import { get, hex, ok, read, talk, type TapSetUp } from '../support/wire.js';

/** The client and the server speak in turn. Every case is read in whole segments and byte by byte. */
function converse(turns: string[], setUp?: TapSetUp) {
  const [whole, bytewise] = [1460, 1].map((segmentBytes) =>
    read(
      talk((c) => turns.reduce((c, turn, i) => c.send(i % 2 ? 'server' : 'client', turn), c).close(), { segmentBytes }),
      setUp,
    ),
  );
  assert.deepEqual(bytewise!.lines, whole!.lines);
  assert.equal(whole!.count('held_bytes'), 0);
  return whole!;
}

const NEXT = [get('/next'), ok('next')];
const CHUNKED = 'HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n';
const post = (headers: string, body = '') => `POST / HTTP/1.1\r\nHost: forum.example\r\n${headers}\r\n\r\n${body}`;

const READABLE: Record<string, [request: string, response: string, line: string]> = {
  'a 304 with a length': [get('/'), 'HTTP/1.1 304 Not Modified\r\nContent-Length: 9\r\n\r\n', '/ 304 '],
  'a 204 with no length': [get('/'), 'HTTP/1.1 204 No Content\r\n\r\n', '/ 204 '],
  'the answer to HEAD': ['HEAD / HTTP/1.1\r\n\r\n', CHUNKED, '/ 200 '],
  'interim responses': [
    get('/'),
    `HTTP/1.1 100 Continue\r\n\r\nHTTP/1.1 103 Early Hints\r\nLink: x\r\n\r\n${ok('a')}`,
    '/ 200 a',
  ],
  'chunk extensions and trailers': [
    get('/'),
    `${CHUNKED}A ;x="1"\r\n0123456789\r\n1\r\n!\r\n00\r\nX: y\r\n\r\n`,
    '/ 200 0123456789!',
  ],
  'chunks beside a length': [
    get('/'),
    CHUNKED.replace('OK', 'OK\r\nContent-Length: 1') + '2\r\nab\r\n0\r\n\r\n',
    '/ 200 ab',
  ],
  'bare LF': ['GET / HTTP/1.0\n\n', 'HTTP/1.1 200 OK\ntransfer-encoding: Chunked\n\n1\na\n0\n\n', '/ 200 a'],
  'no reason phrase': [get('/'), 'HTTP/1.1 200\r\ncontent-length:1\r\n\r\na', '/ 200 a'],
  'blank lines between messages': [`\r\n${get('/')}\r\n`, `\r\n${ok('a')}\r\n`, '/ 200 a'],
  'a length given twice': [
    get('/'),
    'HTTP/1.1 200 OK\r\nContent-Length: 1, 1\r\nContent-Length: 01\r\n\r\na',
    '/ 200 a',
  ],
  'a line that is no header': [get('/'), ok('a').replace('OK', 'OK\r\nnonsense'), '/ 200 a'],
  'an unknown method, and a space in the target': ['FROB /a b HTTP/1.1\r\n\r\n', ok('a'), '/a b 200 a'],
  'a refused CONNECT': ['CONNECT a:443 HTTP/1.1\r\n\r\n', ok('no').replace('200', '403'), 'a:443 403 no'],
  'a body that looks like a message': [get('/'), ok(ok('x')), `/ 200 ${ok('x')}`],
};

for (const [name, [request, response, line]] of Object.entries(READABLE)) {
  test(`reads ${name}`, () => {
    const taps = converse([request, response, ...NEXT]);
    assert.deepEqual([taps.lines, taps.unreadable], [[line, '/next 200 next'], {}]);
  });
}

const UNREADABLE: Record<string, [response: string, reason: string]> = {
  'a negative length': ['HTTP/1.1 200 OK\r\nContent-Length: -1\r\n\r\nab', 'bad_length'],
  'conflicting lengths': ['HTTP/1.1 200 OK\r\nContent-Length: 1\r\nContent-Length: 2\r\n\r\nab', 'bad_length'],
  'a length past 2^53': [`HTTP/1.1 200 OK\r\nContent-Length: ${2n ** 64n + 2n}\r\n\r\nab`, 'bad_length'],
  'a negative chunk': [`${CHUNKED}-2\r\nab\r\n0\r\n\r\n`, 'bad_chunk'],
  'a chunk size that overflows': [`${CHUNKED}10000000000000002\r\nab\r\n0\r\n\r\n`, 'bad_chunk'],
  'a chunk longer than it says': [`${CHUNKED}1\r\nab\r\n0\r\n\r\n`, 'bad_chunk'],
  'a body past the limit': [ok('x'.repeat(101)), 'body_too_large'],
};

for (const [name, [response, reason]] of Object.entries(UNREADABLE)) {
  test(`drops the body, counts it and goes on after ${name}`, () => {
    const taps = converse([get('/'), response, ...NEXT], { limits: { maxBodyBytes: 100 } });
    assert.deepEqual([taps.lines, taps.unreadable], [['/ 200 null', '/next 200 next'], { [reason]: 1 }]);
  });
}

test('a head past the limit is dropped, and its response goes to no other request', () => {
  const taps = converse([post(`X: ${'x'.repeat(300)}`), ok('lost'), ...NEXT], { limits: { maxHeadBytes: 200 } });
  assert.deepEqual([taps.lines, taps.unreadable], [['/next 200 next'], { head_too_large: 1, unpaired_response: 1 }]);
});

test('bytes after the end of a body do not shift the pairs', () => {
  const taps = converse([post('Content-Length: 1', 'a=1'), `${ok('a')}<!-- more -->`, ...NEXT]);
  assert.deepEqual([taps.lines, taps.unreadable], [['/ 200 a', '/next 200 next'], { bad_head: 2 }]);
});

test('a body with no length ends with its connection, and only so', () => {
  const response = 'HTTP/1.0 200 OK\r\n\r\nto the end';
  assert.deepEqual(converse([get('/'), response]).lines, ['/ 200 to the end']);
  const open = read(talk((c) => c.send('client', get('/')).send('server', response)));
  assert.deepEqual([open.lines, open.unreadable], [['/ 200 null'], { body_unfinished: 1 }]);
});

test('a message that its connection cuts off is listed without its body', () => {
  assert.deepEqual(converse([get('/'), ok('abc').slice(0, -1)]).lines, ['/ 200 null']);
  assert.deepEqual(converse([get('/'), 'HTTP/1.1 200 OK\r\nServer: a']).lines, ['/ 200 null']);
});

test('a body that waits for 100 Continue is read, or not expected once it is refused', () => {
  const head = post('Expect: 100-continue\r\nContent-Length: 4');
  assert.equal(converse([head, 'HTTP/1.1 100 Continue\r\n\r\n', 'text', ok('a')]).seen[0]!.sent, 'text');
  assert.deepEqual(converse([head, ok('').replace('200', '417'), ...NEXT]).lines, ['/ 417 ', '/next 200 next']);
});

test('folded headers are joined, and the first of two counts', () => {
  const response = ok('').replace('OK', 'OK\r\nX-NOTE: caf\xe9\r\n\tau lait \r\nX-Note: second');
  assert.equal(converse([get('/'), response]).seen[0]!.note, 'caf\xe9 au lait');
});

test('nothing after an upgrade or a CONNECT is read', () => {
  assert.deepEqual(converse([get('/ws'), 'HTTP/1.1 101 Switching Protocols\r\n\r\n', ...NEXT]).lines, ['/ws 101 ']);
  assert.deepEqual(converse(['CONNECT a:80 HTTP/1.1\r\n\r\n', 'HTTP/1.1 200 OK\r\n\r\n', ...NEXT]).lines, [
    'a:80 200 ',
  ]);
});

test('HTTP is found after the prelude of another protocol', () => {
  const socks = ['0401 0050 c0000250 00', '005a 0000 00000000'].map((bytes) => hex(bytes).toString('latin1'));
  assert.deepEqual(converse([...socks, ...NEXT]).lines, ['/next 200 next']);
});

test('TLS and FastCGI are counted, and left alone', () => {
  const opening = (bytes: string) => converse([hex(bytes).toString('latin1'), '', ...NEXT]);
  const [tls, fastcgi] = [opening('16 0301 0200 01 0001fc 0303'), opening('0101 0001 0008 0000 0001 00 0000000000')];
  assert.deepEqual([tls.lines, tls.count('tls_flows'), fastcgi.lines, fastcgi.count('fastcgi_flows')], [[], 1, [], 1]);
});

test('past maxOpenRequests the oldest request is given up, and no response goes astray', () => {
  const taps = converse([get('/a') + get('/b') + get('/c'), ok('a') + ok('b') + ok('c')], {
    limits: { maxOpenRequests: 2 },
  });
  assert.deepEqual(taps.lines, ['/a null null', '/b null null', '/c null null']);
  assert.equal(taps.unreadable.too_many_requests, 1);
});

test('any messages, cut into segments anywhere and pipelined or not, are read as they were written', () => {
  const body = fc
    .array(fc.constantFrom('\r\n', '\n', '0', 'é', ' ', 'HTTP/1.1 200 OK', get('/fake')), { maxLength: 12 })
    .map((parts) => parts.join(''));
  const pair = fc.record({ sent: fc.option(body), body, chunkBytes: fc.nat(20), gzip: fc.boolean() });
  const latin1 = (text: string) => Buffer.from(text, 'latin1');
  fc.assert(
    fc.property(
      fc.array(pair, { minLength: 1, maxLength: 5 }),
      fc.integer({ min: 1, max: 200 }),
      fc.boolean(),
      fc.boolean(),
      (pairs, segmentBytes, pipelined, handshake) => {
        const requests = pairs.map(({ sent }, i) =>
          requestBytes({ target: `/${i}`, body: sent === null ? undefined : latin1(sent) }),
        );
        const responses = pairs.map((pair) => responseBytes({ ...pair, body: latin1(pair.body) }));
        const frames = talk(
          (c) => {
            if (pipelined) c.send('client', Buffer.concat(requests)).send('server', Buffer.concat(responses));
            else requests.forEach((request, i) => c.send('client', request).send('server', responses[i]!));
          },
          { segmentBytes, handshake },
        );
        assert.deepEqual(
          read(frames, { framesPerBatch: 7 }).seen.map(({ target, sent, body }) => [target, sent, body]),
          pairs.map(({ sent, body }, i) => [`/${i}`, sent ?? '', body]),
        );
      },
    ),
    { seed: 1, numRuns: 300 },
  );
});
