import assert from 'node:assert/strict';
import { test } from 'node:test';
import { Capture, type Frame } from '../../captures/generator/packets.js';
import { get, isFromClient, ok, read, talk, TCP_AT } from '../support/wire.js';

const script = (c) =>
  c.send('client', get('/a')).send('server', ok('a')).send('client', get('/b')).send('server', ok('b'));
const FRAMES = talk((c) => script(c).close());
const LINES = ['/a 200 a', '/b 200 b'];

/** The frame with another address and port at one of its ends. */
function translated(frame: Frame, end: 'client' | 'server', host: number, port?: number, hops = 0) {
  const data = Buffer.from(frame.data);
  const isSource = isFromClient(frame) === (end === 'client');
  data.set([172, 17, 0, host], isSource ? 26 : 30);
  if (port !== undefined) data.writeUInt16BE(port, TCP_AT + (isSource ? 0 : 2));
  data[22]! -= hops;
  return { time: frame.time, data };
}

const SIGHTS: Record<string, (frame: Frame) => Frame[]> = {
  'a published port': (frame) => [frame, translated(frame, 'server', 2, 8080)],
  'masquerading that keeps the port': (frame) => [frame, translated(frame, 'client', 1)],
  'masquerading that changes the port': (frame) => [frame, translated(frame, 'client', 1, 999, 1)],
  'three sights of one packet': (frame) => [
    frame,
    translated(frame, 'server', 2, 8080),
    translated(frame, 'server', 3, 81),
  ],
  'another server in each direction': (frame) => [isFromClient(frame) ? frame : translated(frame, 'server', 2, 8080)],
  'another client in each direction': (frame) => [isFromClient(frame) ? frame : translated(frame, 'client', 1)],
};

for (const [name, sights] of Object.entries(SIGHTS)) {
  test(`NAT with ${name} is one connection, with or without its handshake`, () => {
    for (const frames of [FRAMES, FRAMES.slice(3)]) {
      for (const shares of [1, 4]) {
        const taps = read(frames.flatMap(sights), { shares });
        assert.deepEqual([taps.lines, taps.unreadable, taps.count('flows')], [LINES, {}, 1]);
        assert.equal(taps.seen[0]!.client, '198.51.100.7');
      }
    }
  });
}

test('clients that start at the same sequence number stay apart', () => {
  const frames = ['198.51.100.7', '198.51.100.8'].flatMap((client, at) => {
    const capture = new Capture();
    script(capture.connect({ client, clientPort: 30_000 + at }));
    return capture.frames();
  });
  assert.deepEqual(read(frames.toSorted((a, b) => a.time - b.time)).lines.sort(), [...LINES, ...LINES].sort());
});

test('two directions that share neither end are two connections', () => {
  const apart = (frame: Frame) => translated(translated(frame, 'client', 1), 'server', 2);
  assert.equal(read(FRAMES.map((frame) => (isFromClient(frame) ? frame : apart(frame)))).count('flows'), 2);
});
