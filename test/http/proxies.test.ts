import assert from 'node:assert/strict';
import { test } from 'node:test';
import { httpLimits } from '#src/http/limits.js';
import { netLimits } from '#src/net/limits.js';
import { requestBytes, type Request } from '../../captures/generator/packets.js';
import { get, hex, ok, read, talk, Taps, type TapSetUp } from '../support/wire.js';

const PEER = '198.51.100.7';
const seenOf = (request: Request, trustedProxies: string[] = []) =>
  read(
    talk((c) => c.exchange(request, {})),
    { trustedProxies },
  ).seen[0]!;

test('the host name is in lower case and without port, and an absolute target stands over Host', () => {
  const named = (target: string, host: string) => {
    const seen = seenOf({ target, host });
    assert.deepEqual([seen.target, seen.host], [target, host]);
    return [seen.hostname, seen.path];
  };
  assert.deepEqual(named('/a?b', 'Forum.Example.:8080'), ['forum.example', '/a?b']);
  assert.deepEqual(named('/', '[2001:DB8::1]:80'), ['[2001:db8::1]', '/']);
  assert.deepEqual(named('HTTP://me:pw@Other.example:81?b', 'forum.example'), ['other.example', '/?b']);
  assert.deepEqual(named('//other.example/a', 'forum.example'), ['forum.example', '//other.example/a']);
  assert.deepEqual(named('/', ''), [null, '/']);
});

test('forwarding headers are believed from trusted proxies only, and only as far as the chain is trusted', () => {
  const headers = {
    'X-Forwarded-For': ['192.0.2.1, [2001:db8::5]:4711', '10.1.1.1:80'],
    'X-Forwarded-Host': 'forged.example, Real.example:443',
  };
  const by = (...trusted: string[]) => {
    const { client, hostname } = seenOf({ target: '/', headers }, trusted);
    return [client, hostname];
  };
  assert.deepEqual(by(), [PEER, 'forum.example']);
  assert.deepEqual(by('10.0.0.0/8'), [PEER, 'forum.example']);
  assert.deepEqual(by('198.51.100.0/24'), ['10.1.1.1', 'real.example']);
  assert.deepEqual(by(PEER, '10.0.0.0/8'), ['2001:db8::5', 'real.example']);
  assert.deepEqual(by(PEER, '10.0.0.0/8', '2001:db8::/32'), ['192.0.2.1', 'real.example']);
  assert.equal(seenOf({ target: '/', headers: { 'X-Forwarded-For': 'unknown' } }, [PEER]).client, PEER);
});

const V2 = '0d0a0d0a000d0a515549540a';
const PROXY_HEADERS: Record<string, [Buffer, client: string]> = {
  'version 1': [Buffer.from('PROXY TCP4 203.0.113.5 192.0.2.80 1 80\r\n'), '203.0.113.5'],
  'version 1 with no address': [Buffer.from('PROXY UNKNOWN\r\n'), PEER],
  'version 2 with a TLV': [hex(`${V2} 2111 0011 cb007105 c0000250 0001 0050 04 0002 0a0a`), '203.0.113.5'],
  'version 2 for IPv6': [
    hex(`${V2} 2121 0024 20010db8${'00'.repeat(11)}05 ${'00'.repeat(20)}`),
    '2001:db8:0:0:0:0:0:5',
  ],
  'version 2 for a health check': [hex(`${V2} 2000 0000`), PEER],
};

for (const [name, [header, client]] of Object.entries(PROXY_HEADERS)) {
  test(`PROXY protocol ${name} is stepped over, and believed from a trusted proxy`, () => {
    const request = requestBytes({ target: '/a', headers: client === PEER ? {} : { 'X-Forwarded-For': '192.0.2.66' } });
    for (const segmentBytes of [1460, 5, 1]) {
      const frames = talk((c) => c.send('client', Buffer.concat([header, request])).send('server', ok('a')), {
        segmentBytes,
      });
      const [wary, trusting] = [read(frames), read(frames, { trustedProxies: [PEER] })];
      assert.deepEqual([wary.lines, wary.seen[0]!.client, trusting.seen[0]!.client], [['/a 200 a'], PEER, client]);
    }
  });
}

test('new settings hold for connections that are open', () => {
  const forwarded = get('/').replace('Host', 'X-Forwarded-For: 192.0.2.1\r\nHost');
  const frames = talk((c) => [0, 1].forEach(() => c.send('client', forwarded).send('server', ok('page'))));
  const taps = new Taps().feed(frames.slice(0, -4));
  taps.taps[0]!.configure({ limits: { ...netLimits, ...httpLimits, maxBodyBytes: 3 }, trustedProxies: [PEER] });
  assert.deepEqual(
    taps.feed(frames.slice(-4)).seen.map(({ client, body }) => [client, body]),
    [
      [PEER, 'page'],
      ['192.0.2.1', null],
    ],
  );
});

function readerOf(headers: Request['headers'], client: string, setUp: TapSetUp = {}) {
  const seen = read(
    talk((c) => c.exchange({ target: '/', headers }, {}), { client }),
    setUp,
  ).seen[0]!;
  return `${seen.scheme} ${seen.hostname} ${seen.client}`;
}

test('Forwarded and then X-Real-IP count where there is no X-Forwarded-For', () => {
  const by = (headers: Request['headers']) => readerOf(headers, PEER, { trustedProxies: [PEER] });
  const Forwarded = 'for=192.0.2.66, By=_a;For="[2001:db8::5]:80";proto=https;host="real.example:443"';
  assert.equal(by({ 'X-Real-IP': '192.0.2.3' }), 'null forum.example 192.0.2.3');
  assert.equal(by({ 'X-Real-IP': '192.0.2.3', Forwarded }), 'https real.example 2001:db8::5');
  assert.equal(by({ 'X-Forwarded-For': '192.0.2.1', Forwarded: 'for=192.0.2.2' }), 'null forum.example 192.0.2.1');
  assert.equal(by({ Forwarded: 'for=_hidden' }), `null forum.example ${PEER}`);
  assert.equal(readerOf({ 'X-Real-IP': '192.0.2.3', Forwarded }, PEER), `null forum.example ${PEER}`);
});

test('a proxy on loopback is believed about the reader, and about the host only if it is listed', () => {
  const headers = { 'X-Forwarded-For': '192.0.2.66, 192.0.2.1, 127.0.0.1', 'X-Forwarded-Host': 'other.example' };
  for (const loopback of ['127.0.0.1', '::1'])
    assert.equal(readerOf(headers, loopback), 'null forum.example 192.0.2.1');
  assert.equal(readerOf(headers, '127.0.0.1', { trustedProxies: ['127.0.0.1'] }), 'null other.example 192.0.2.1');
});

test("a CDN's own header stands over the others, from a trusted proxy only", () => {
  const setUp = { clientAddressHeader: 'cf-connecting-ip' };
  const headers = { 'CF-Connecting-IP': '192.0.2.9', 'X-Forwarded-For': '192.0.2.1' };
  assert.match(readerOf(headers, '127.0.0.1', setUp), / 192.0.2.9$/);
  assert.match(readerOf({ ...headers, 'CF-Connecting-IP': 'none' }, '127.0.0.1', setUp), / 192.0.2.1$/);
  assert.match(readerOf(headers, PEER, setUp), / 198.51.100.7$/);
});
