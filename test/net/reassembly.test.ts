import assert from 'node:assert/strict';
import { test } from 'node:test';
import fc from 'fast-check';
import { FrameBatch } from '#src/capture/batch.js';
import { SharedCounters } from '#src/core/counters.js';
import { netCounts } from '#src/net/counts.js';
import { netLimits } from '#src/net/limits.js';
import { Reassembler } from '#src/net/reassembler.js';
import { addressBytes, FLAGS, tcpFrame } from '../../captures/generator/frames.js';

const LENGTH = 200;
const STREAM = Buffer.from(Array.from({ length: LENGTH }, (_, i) => i));
const batch = FrameBatch.allocate(1 << 16);

/** What the reader is given for these pieces of STREAM: each byte, or null for one in a gap. */
function reassemble(start: number, pieces: readonly (readonly [number, number])[]) {
  const sender = (offset: number) => ({ address: addressBytes('192.0.2.1'), port: 1, next: (start + offset) >>> 0 });
  const receiver = (next: number) => ({ address: addressBytes('192.0.2.2'), port: 2, next });
  const none = Buffer.alloc(0);
  const frames = [
    tcpFrame(sender(-1), receiver(0), FLAGS.syn, none),
    tcpFrame(receiver(0), sender(0), FLAGS.syn | FLAGS.ack, none),
    ...pieces.map(([at, size]) => tcpFrame(sender(at), receiver(1), FLAGS.ack, STREAM.subarray(at, at + size))),
    tcpFrame(receiver(1), sender(LENGTH), FLAGS.ack, none),
  ];
  const given: (number | null)[] = [];
  const counters = new SharedCounters([netCounts]);
  const reassembler = new Reassembler({
    share: 0,
    shares: 1,
    limits: netLimits,
    counters,
    open: () => ({
      data: (_, { bytes, at, end }) => void given.push(...bytes.subarray(at, end)),
      gap: (_, length) => void given.push(...Array<null>(length).fill(null)),
      end() {},
      close() {},
    }),
  });
  batch.clear();
  frames.reduce((at, frame) => (batch.add(0, at, frame.length, frame.length, 1), at + frame.copy(batch.bytes, at)), 0);
  reassembler.feed(batch);
  reassembler.finish();
  return { given, counters };
}

test('any order, overlap, repetition and loss of segments gives what a flat array holds', () => {
  const start = fc.oneof(
    fc.integer({ min: 0, max: 2 ** 32 - 1 }),
    ...[2 ** 31, 2 ** 32].map((edge) => fc.integer({ min: edge - LENGTH, max: edge })),
  );
  const piece = fc.tuple(fc.nat(LENGTH - 1), fc.integer({ min: 1, max: 40 }));
  fc.assert(
    fc.property(start, fc.array(piece, { minLength: 1, maxLength: 60, size: 'max' }), (start, pieces) => {
      const flat = [...STREAM].map((i) => (pieces.some(([at, size]) => i >= at && i < at + size) ? i : null));
      const { given, counters } = reassemble(start, pieces);
      assert.deepEqual(given, flat);
      const lost = flat.filter((byte) => byte === null).length;
      assert.deepEqual([counters.get('tcp_lost_bytes'), counters.get('tcp_bytes')], [lost, LENGTH - lost]);
      assert.equal(counters.get('held_bytes'), 0);
    }),
    { seed: 1, numRuns: 400 },
  );
});
