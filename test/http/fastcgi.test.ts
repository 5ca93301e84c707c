import assert from 'node:assert/strict';
import { test } from 'node:test';
import { Capture } from '../../captures/generator/packets.js';
import { ABORT, begin, call, end, output, pairs, PARAMS, record, STDERR, STDIN, STDOUT } from '../support/fastcgi.js';
import { hex, read, talk, type TapSetUp } from '../support/wire.js';

const PAGE = 'A page. '.repeat(400);
const BACKEND = { client: '127.0.0.1', server: '127.0.0.1', serverPort: 9000 };
const once = (up: Buffer, down: Buffer, setUp?: TapSetUp) =>
  read(
    talk((c) => c.send('client', up).send('server', down).close(), BACKEND),
    setUp,
  );

test('records may be cut and padded in any way, on a kept connection', () => {
  for (const [recordBytes, padding, segmentBytes] of [
    [8192, 0, 1460],
    [1, 7, 1460],
    [50, 255, 3],
  ] as const) {
    const cutting = { recordBytes, padding };
    const taps = read(
      talk(
        (c) =>
          c
            .send('client', call('/a', { HTTP_COOKIE: 'c'.repeat(300) }, '', cutting))
            .send('server', output('first', 'X-Note: n', cutting))
            .send('client', call('/b?c', {}, 'text=hello', cutting))
            .send('server', output('', 'Status: 303 See Other', cutting)),
        { segmentBytes },
      ),
    );
    assert.deepEqual(
      taps.seen.map(({ method, target, sent, status, note, body }) => [method, target, sent, status, note, body]),
      [
        ['GET', '/a', '', 200, 'n', 'first'],
        ['POST', '/b?c', 'text=hello', 303, undefined, ''],
      ],
    );
    assert.deepEqual([taps.unreadable, taps.count('fastcgi_flows'), taps.count('held_bytes')], [{}, 1, 0]);
  }
});

test('the status is that of Status, 302 for a bare Location, and else 200', () => {
  const status = (head: string) => once(call('/'), output('', head)).seen[0]!.status;
  assert.deepEqual(
    ['status: 404', 'Location: /t/1', 'Location: /t/1\nStatus: 301 Moved', 'HTTP/1.1 403 No', 'A: b'].map(status),
    [404, 302, 301, 403, 200],
  );
});

test('the host, the scheme and the reader come from the parameters', () => {
  const seen = (variables: Record<string, string>, setUp?: TapSetUp) => {
    const { hostname, scheme, client } = once(call('/', variables), output(''), setUp).seen[0]!;
    return `${scheme} ${hostname} ${client}`;
  };
  assert.equal(seen({ HTTP_HOST: 'Forum.Example:8443' }), 'https forum.example 203.0.113.9');
  assert.equal(seen({ HTTP_HOST: '', SERVER_NAME: 'b.example', REQUEST_SCHEME: 'http' }), 'http b.example 203.0.113.9');
  assert.equal(
    seen({ REQUEST_SCHEME: '', HTTPS: 'on', REMOTE_ADDR: '::ffff:192.0.2.4' }),
    'https forum.example 192.0.2.4',
  );

  const forwarding = { HTTP_X_FORWARDED_FOR: '192.0.2.1', HTTP_X_FORWARDED_HOST: 'c.example', HTTP_CF_IP: '192.0.2.2' };
  assert.equal(seen(forwarding), 'https forum.example 203.0.113.9');
  assert.equal(seen(forwarding, { trustedProxies: ['127.0.0.1'] }), 'https forum.example 203.0.113.9');
  assert.equal(seen({ ...forwarding, REMOTE_ADDR: '127.0.0.1' }), 'https forum.example 192.0.2.1');
  assert.equal(seen(forwarding, { trustedProxies: ['203.0.113.0/24'] }), 'https c.example 192.0.2.1');
  assert.equal(seen(forwarding, { clientAddressHeader: 'cf-ip' }), 'https forum.example 192.0.2.2');
});

test('multiplexed requests are told apart, and error output, management records and authorizers are left out', () => {
  const up = [
    record(9, 0, pairs({ FCGI_MPXS_CONNS: '' })),
    call('/a', {}, '', { id: 7 }),
    call('/b', {}, '', { id: 300 }),
  ];
  const authorizer = [begin(2, 2), record(PARAMS, 2, pairs({ REQUEST_METHOD: 'GET' })), record(PARAMS, 2)];
  const down = [
    record(10, 0, pairs({ FCGI_MPXS_CONNS: '1' })),
    record(STDOUT, 7, 'A: b\n\none '),
    record(STDERR, 7, 'PHP Warning'),
    output('other', 'A: b', { id: 300 }),
    record(STDOUT, 7, 'two'),
    end(7),
  ];
  const taps = once(Buffer.concat([...up, ...authorizer]), Buffer.concat(down));
  assert.deepEqual([taps.lines, taps.unreadable], [['/b 200 other', '/a 200 one two'], {}]);
});

test('an aborted or cut-off exchange has no body', () => {
  const half = record(STDOUT, 1, 'A: b\n\nhalf');
  assert.deepEqual(once(Buffer.concat([call('/a'), record(ABORT, 1)]), Buffer.concat([half, end()])).lines, [
    '/a 200 null',
  ]);
  assert.deepEqual(once(call('/a'), half).lines, ['/a 200 null']);
  assert.equal(once(call('/a', { CONTENT_LENGTH: '99' }, 'text=he'), output('')).seen[0]!.sent, null);
});

test('a capture that joins midway reads from the next request', () => {
  for (const skipped of [0, 8, 700]) {
    const frames = talk(
      (c) => c.send('server', output(PAGE).subarray(skipped)).send('client', call('/b')).send('server', output('b')),
      { handshake: false },
    );
    assert.deepEqual(read(frames).lines, ['/b 200 b']);
  }
});

test('with any one packet lost, nothing is paired wrongly or given damaged, and the rest is read', () => {
  const targets = ['/a', '/b', '/c'];
  const frames = talk(
    (c) => {
      for (const target of targets) {
        c.send('client', call(target, {}, target.repeat(400), { recordBytes: 500 }));
        c.send('server', output(target + PAGE, 'A: b', { recordBytes: 900 }));
      }
      c.close();
    },
    { segmentBytes: 300 },
  );
  for (const at of frames.keys()) {
    const { seen } = read(frames.toSpliced(at, 1));
    for (const { target, sent, body } of seen) {
      assert.ok(sent === null || sent === target.repeat(400), `frame ${at}`);
      assert.ok(body === null || body === target + PAGE, `frame ${at}`);
    }
    assert.ok(seen.filter(({ sent, body }) => sent && body).length >= 2, `frame ${at}`);
  }
});

test('the limits of HTTP hold, and each fault is counted', () => {
  const reasons = (up: Buffer, down: Buffer, limits = {}) => once(up, down, { limits }).unreadable;
  assert.deepEqual(reasons(call('/', { A: PAGE }), output(''), { maxHeadBytes: 999 }), { head_too_large: 1 });
  assert.deepEqual(reasons(call('/'), output('', `A: ${PAGE}`), { maxHeadBytes: 999 }), { head_too_large: 1 });
  assert.deepEqual(reasons(call('/'), output(PAGE), { maxBodyBytes: 999 }), { body_too_large: 1 });
  const three = Buffer.concat([1, 2, 3].map((id) => call('/', {}, '', { id })));
  assert.deepEqual(reasons(three, output('', 'A: b', { id: 3 }), { maxOpenRequests: 2 }), { too_many_requests: 1 });
  const overlong = Buffer.concat([begin(), record(PARAMS, 1, hex('05 ffffffff')), record(STDIN, 1)]);
  assert.deepEqual(reasons(overlong, output('')), { bad_head: 1 });
  assert.deepEqual(reasons(call('/'), Buffer.from('no record')), { bad_fastcgi: 1 });
});

test('a request that is captured as HTTP and again as FastCGI is read once, by any number of workers', () => {
  for (const [client, server] of [
    ['198.51.100.7', '192.0.2.80'],
    ['2001:db8::7', '2001:db8::80'],
  ] as const) {
    const capture = new Capture();
    const front = capture.connect({ client, server, clientPort: 40_000 }).send('client', 'GET /a HTTP/1.1\r\n\r\n');
    const relayed = { REQUEST_SCHEME: 'http', REMOTE_ADDR: client, SERVER_ADDR: server, SERVER_PORT: '80' };
    for (const [target, port] of [
      ['/a', '40000'],
      ['/uncaptured', '40001'],
    ] as const) {
      capture
        .connect(BACKEND)
        .send('client', call(target, { ...relayed, REMOTE_PORT: port }))
        .send('server', output('cgi'));
    }
    front.wait(50).send('server', 'HTTP/1.1 200 OK\r\nContent-Length: 4\r\n\r\nhttp');
    for (const shares of [1, 3]) {
      const taps = read(capture.frames(), { shares });
      assert.deepEqual(
        [taps.lines.sort(), taps.count('relayed_requests')],
        [['/a 200 http', '/uncaptured 200 cgi'], 1],
      );
    }
  }
});
