import assert from 'node:assert/strict';
import { test } from 'node:test';
import { encapsulate, ENCAPSULATIONS, fragment, vxlan } from '../support/encapsulation.js';
import { get, hex, isFromClient, ok, read, talk } from '../support/wire.js';

const PAGE = 'page '.repeat(900);
const WHOLE = [`/a 200 ${PAGE}`];
const visit = (client: string) => talk((c) => c.send('client', get('/a')).send('server', ok(PAGE)).close(), { client });
const V4 = visit('198.51.100.7');
const V6 = visit('2001:db8:0:0:0:0:0:7');

for (const name of Object.keys(ENCAPSULATIONS)) {
  test(`${name} changes nothing`, () => {
    for (const frames of [V4, V6]) {
      const taps = read(encapsulate(frames, name), { shares: 3 });
      assert.deepEqual(taps.lines, WHOLE);
      assert.deepEqual([taps.seen, taps.unreadable], [read(frames).seen, {}]);
    }
  });
}

test('the client address is the innermost one', () => {
  assert.equal(read(encapsulate(V4, 'VXLAN')).seen[0]!.client, '198.51.100.7');
  assert.equal(read(encapsulate(V6, 'ERSPAN II')).seen[0]!.client, '2001:db8:0:0:0:0:0:7');
});

test('each direction may come with its own tags and link type', () => {
  const frames = V4.flatMap((frame) => encapsulate([frame], isFromClient(frame) ? 'QinQ' : 'SLL2'));
  assert.deepEqual(read(frames, { shares: 4 }).lines, WHOLE);
});

test('Teredo is known on any port', () => {
  const frames = visit('2001:0:5ef5:79fd::1').map(({ time, data }) => {
    const outer = vxlan(data.subarray(14 + 8));
    data.copy(outer, 42, 14);
    outer.writeUInt16BE(50_000, 36);
    return { time, data: outer };
  });
  assert.deepEqual(read(frames).lines, WHOLE);
});

test('fragments are joined in any order, with copies, also around a tunnel', () => {
  for (const frames of [V4, V6, encapsulate(V4, 'VXLAN')]) {
    const pieces = frames.flatMap((frame, id) => fragment(frame, id, 256).reverse());
    const taps = read(
      pieces.flatMap((piece) => [piece, piece]),
      { shares: 2 },
    );
    assert.deepEqual([taps.lines, taps.unreadable], [WHOLE, {}]);
  }
});

test('a packet that lacks a fragment is a gap, and is counted once for all workers', () => {
  const big = V4.findIndex(({ data }) => data.length > 1400) + 1;
  const frames = V4.flatMap((frame, id) => (id === big ? fragment(frame, id, 256).slice(1) : frame));
  const taps = read(frames, { shares: 3 });
  assert.deepEqual(taps.lines, ['/a 200 null']);
  assert.deepEqual(taps.unreadable, { fragments_incomplete: 1, tcp_gap: 1, body_gap: 1 });
});

test('an IP length of 0 means the whole frame, however large', () => {
  const page = 'x'.repeat(100_000);
  const frames = talk((c) => c.send('client', get('/a')).send('server', ok(page)), { segmentBytes: 60_000 });
  const [first, second] = frames.filter(({ data }) => data.length > 30_000);
  const offloaded = {
    time: first!.time,
    data: Buffer.concat([first!.data, second!.data.subarray(54)]).fill(0, 16, 18),
  };
  const rest = frames.filter((frame) => frame !== second).map((frame) => (frame === first ? offloaded : frame));
  assert.deepEqual(read(rest).lines, [`/a 200 ${page}`]);
});

test('what a snap length cut off is a gap, and the next exchange is read', () => {
  const frames = talk((c) =>
    c.send('client', get('/a')).send('server', ok(PAGE)).send('client', get('/b')).send('server', ok('b')),
  );
  const taps = read(frames.map(({ time, data }) => ({ time, data: data.subarray(0, 200), wireLength: data.length })));
  assert.deepEqual(taps.lines, ['/a 200 null', '/b 200 b']);
  assert.equal(taps.unreadable.truncated_frame, 4);
});

test('frames that cannot be read are counted by reason', () => {
  const { time, data } = V4[3]!;
  const nested = Array.from({ length: 9 }).reduce<Buffer>(vxlan, data);
  const arp = Buffer.concat([data.subarray(0, 12), hex('0806'), Buffer.alloc(28)]);
  const frames = [{ data, linkType: 147 }, { data: data.subarray(0, 40) }, { data: nested }, { data: arp }];
  const taps = read(
    frames.map((frame) => ({ time, ...frame })),
    { shares: 2 },
  );
  assert.deepEqual(taps.unreadable, { unknown_link_type: 1, bad_packet: 1, tunnel_too_deep: 1 });
  assert.equal(taps.count('other_packets'), 1);
});
