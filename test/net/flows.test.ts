import assert from 'node:assert/strict';
import { test } from 'node:test';
import { Capture, START, type Connection, type Frame } from '../../captures/generator/packets.js';
import { endpointOf, FlowKey } from '#src/net/endpoints.js';
import { get, isFromClient, ok, payloadOf, read, talk, Taps, TCP_AT } from '../support/wire.js';

const ask = (c: Connection, name: string) =>
  c
    .send('client', get(`/${name}`))
    .wait(5)
    .send('server', ok(name));
const two = (c: Connection) => ask(ask(c, 'a'), 'b');
const BOTH = ['/a 200 a', '/b 200 b'];
const later = (frames: Frame[], millis: number) => frames.map(({ time, data }) => ({ time: time + millis, data }));
const byTime = (frames: Frame[]) => frames.toSorted((a, b) => a.time - b.time);

test('an exchange is delivered with its last byte', () => {
  const frames = talk((c) => ask(c, 'a'));
  const taps = new Taps().feed(frames.slice(0, -1));
  assert.deepEqual([taps.lines, taps.taps[0]!.heldSince], [['/a 200 a'], Infinity]);
});

test('two handshakes under way in one slot are both remembered, so neither exchange waits', () => {
  const keyOf = (port: number) => new FlowKey().set([...endpointOf('10.0.0.7', port), ...endpointOf('10.0.0.80', 80)]);
  const bySlot = new Map<number, number>();
  let port = 1024;
  for (; !bySlot.has(keyOf(port).slot); port++) bySlot.set(keyOf(port).slot, port);
  const capture = new Capture(1);
  for (const [at, clientPort] of [bySlot.get(keyOf(port).slot), port].entries())
    ask(capture.connect({ client: '10.0.0.7', server: '10.0.0.80', clientPort, time: START }).wait(10), 'ab'[at]!);
  const taps = new Taps().feed(capture.frames());
  assert.deepEqual([taps.lines, taps.taps[0]!.heldSince], [BOTH, Infinity]);
});

test('copies, a missing handshake and a late one change neither the exchanges nor their identities', () => {
  const frames = talk((c) => two(c).close());
  const identities = read(frames).seen.map(({ identity }) => identity);
  assert.equal(new Set(identities).size, 2);
  for (const variant of [
    frames.flatMap((frame) => [frame, frame]),
    [...frames, ...later(frames.slice(3), 50)],
    frames.slice(3),
    frames.slice(1),
    [frames[3]!, frames[1]!, frames[0]!, ...frames.slice(4)],
  ]) {
    const taps = read(variant);
    assert.deepEqual([taps.lines, taps.unreadable, taps.count('tcp_lost_bytes')], [BOTH, {}, 0]);
    assert.deepEqual(
      taps.seen.map(({ identity }) => identity),
      identities,
    );
  }
  assert.equal(read(frames.flatMap((frame) => [frame, frame])).count('tcp_duplicate_segments'), 4);
});

test('the identity does not depend on the client address', () => {
  const [one, other] = ['198.51.100.7', '198.51.100.8'].map((client) => read(talk(two, { client })).seen[0]!);
  assert.notEqual(one!.client, other!.client);
  assert.equal(one!.identity, other!.identity);
});

test('on a tap, either direction may run ahead of the other', () => {
  const frames = talk((c) => two(c).close());
  for (const skew of [-300, 300]) {
    const taps = read(byTime(frames.flatMap((frame) => later([frame], isFromClient(frame) ? skew : 0))));
    assert.deepEqual([taps.lines, taps.unreadable], [BOTH, {}]);
  }
});

test('a segment that the network lost is waited for, however late it is sent again', () => {
  const frames = talk((c) => c.send('client', get('/a')).send('server', ok('x'.repeat(4000))));
  const [lost, ack] = [frames.at(-3)!, frames.at(-1)!];
  const taps = new Taps().feed(frames.filter((frame) => frame !== lost && frame !== ack));
  for (let seconds = 1; seconds < 30; seconds++) taps.advance(START + seconds * 1000);
  taps.feed(later([lost, ack], 30_000));
  assert.deepEqual([taps.lines, taps.unreadable], [[`/a 200 ${'x'.repeat(4000)}`], {}]);
});

test('after a gap, exchanges appear within a second on a quiet link, and not before the watermark', () => {
  const frames = talk((c) =>
    ask(c.send('client', get('/a')).send('server', ok('aaaa').slice(0, -2)).lose('server', 2), 'b'),
  );
  const taps = new Taps().feed(frames);
  const watermark = taps.taps[0]!.heldSince;
  assert.deepEqual(taps.lines, []);
  for (let millis = 100; millis <= 1000; millis += 100) taps.advance(START + millis);
  assert.deepEqual(taps.lines, ['/a 200 null', '/b 200 b']);
  assert.ok(taps.seen.every(({ time }) => time >= watermark));
  assert.equal(taps.taps[0]!.heldSince, Infinity);
});

test('a reused port is a new connection, with or without a FIN before it and a handshake', () => {
  for (const closes of [true, false]) {
    for (const handshake of [true, false]) {
      const first = talk((c) => (closes ? ask(c, 'a').close() : ask(c, 'a')));
      const taps = read([...first, ...talk((c) => ask(c, 'b'), { time: START + 100, handshake }, 2)]);
      assert.deepEqual([taps.lines, taps.count('flows'), taps.unreadable], [BOTH, 2, {}]);
    }
  }
});

test('a stray SYN, SYN-ACK or reset does not end a conversation', () => {
  const frames = talk(two);
  const strays = talk((c) => c.reset('server'), {}, 2).toSpliced(2, 1);
  for (const stray of strays) assert.deepEqual(read(frames.toSpliced(5, 0, stray)).lines, BOTH);
});

test('a reset ends a connection, but what was on its way is still read', () => {
  const taps = new Taps().feed(talk((c) => c.send('client', get('/a')).reset('client').send('server', ok('a'))));
  taps.advance(START + 500).advance(START + 1000);
  assert.deepEqual([taps.lines, taps.count('open_flows')], [['/a 200 a'], 0]);
});

test('data in a SYN is read', () => {
  const [syn, synAck, , request, ...rest] = talk((c) => ask(c, 'a'));
  const opener = Buffer.concat([syn!.data, Buffer.from(payloadOf(request!))]).fill(0, 16, 18);
  request!.data.subarray(TCP_AT + 4).copy(synAck!.data, TCP_AT + 8, 0, 4);
  assert.deepEqual(read([{ time: START, data: opener }, synAck!, ...rest]).lines, ['/a 200 a']);
});

test('one direction alone gives its requests, and is not taken for loss', () => {
  const frames = talk((c) => ask(ask(c, 'a').wait(2000), 'b').close());
  const up = read(frames.filter(isFromClient));
  const down = read(frames.filter((frame) => !isFromClient(frame)));
  assert.deepEqual([up.lines, down.lines], [['/a null null', '/b null null'], []]);
  for (const taps of [up, down])
    assert.deepEqual([taps.count('one_sided_flows'), taps.count('tcp_lost_bytes')], [1, 0]);
});

test('a clock that jumps either way neither ends connections nor stops timeouts', () => {
  const frames = talk(two);
  const lossy = talk((c) => ask(c.send('client', get('/c')).lose('server', 50), 'd'), { clientPort: 9 });
  for (const jump of [-86_400_000, 86_400_000]) {
    const taps = new Taps().feed([...frames.slice(0, 4), ...later([...frames.slice(4), ...lossy], jump)]);
    for (let millis = 100; millis <= 2500; millis += 100) taps.advance(START + jump + millis);
    assert.deepEqual(taps.lines, [...BOTH, '/c null null', '/d 200 d']);
  }
});

test('an idle connection is forgotten, and read again if it wakes', () => {
  const frames = talk((c) => ask(ask(c, 'a').wait(60_000), 'b'));
  const taps = new Taps({ limits: { flowIdleSeconds: 20 } }).feed(frames.slice(0, -4));
  for (let seconds = 1; seconds < 60; seconds++) taps.advance(START + seconds * 1000);
  assert.equal(taps.count('open_flows'), 0);
  assert.deepEqual(taps.feed(frames.slice(-4)).finish().lines, BOTH);
});

test('at maxFlows, connections that were never answered go before an older conversation', () => {
  const capture = new Capture();
  const real = capture.connect().send('client', get('/a'));
  const isReal = ({ data }: Frame) => [0, 2].some((at) => data.readUInt16BE(TCP_AT + at) === 20_000);
  for (let i = 0; i < 100; i++) capture.connect({ handshake: false }).send('client', 'GET /');
  real.wait(300).send('server', ok('a'));
  const taps = read(
    capture.frames().filter((frame) => isReal(frame) || isFromClient(frame)),
    { limits: { maxFlows: 10 } },
  );
  assert.deepEqual(taps.lines, ['/a 200 a']);
  assert.ok(taps.unreadable.too_many_flows! >= 90);
});

test('at maxHeldBytes, the largest holder goes and the rest go on', () => {
  const capture = new Capture();
  const small = capture.connect().send('client', get('/a'));
  capture
    .connect()
    .send('client', get('/big'))
    .send('server', ok('x'.repeat(500_000)));
  small.wait(100).send('server', ok('a'));
  const taps = read(capture.frames(), { limits: { maxHeldBytes: 200_000 } });
  assert.deepEqual([taps.lines, 'memory_full' in taps.unreadable], [['/big 200 null', '/a 200 a'], true]);
});

test('at maxFlowHeldBytes, a connection stops waiting for its hole', () => {
  const page = ok('x'.repeat(100_000));
  const frames = talk((c) =>
    ask(
      c.send('client', get('/a')).send('server', page.slice(0, 99)).lose('server', 1).send('server', page.slice(100)),
      'b',
    ),
  );
  const taps = new Taps({ limits: { maxFlowHeldBytes: 50_000 } }).feed(frames);
  assert.deepEqual([taps.lines, taps.unreadable.flow_backlog], [['/a 200 null', '/b 200 b'], 1]);
});
