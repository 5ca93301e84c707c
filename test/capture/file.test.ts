import assert from 'node:assert/strict';
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { test } from 'node:test';
import { gzipSync } from 'node:zlib';
import { BATCH_FRAMES, FrameBatch } from '#src/capture/batch.js';
import { captureCounts } from '#src/capture/counts.js';
import { CaptureFile } from '#src/capture/file.js';
import { SharedCounters } from '#src/core/counters.js';
import { START, toPcap, type Frame } from '../../captures/generator/packets.js';
import { Random } from '../../captures/generator/random.js';
import { scratch } from '../support/cli.js';
import { pcapng } from '../support/pcapng.js';

const random = new Random(1);
const someFrames = (count: number, maxBytes: number): Frame[] =>
  Array.from({ length: count }, (_, i) => ({ time: START + i * 0.25, data: random.bytes(random.int(1, maxBytes)) }));

function saved(bytes: Buffer | string) {
  const path = join(scratch(), 'capture');
  writeFileSync(path, bytes);
  return path;
}

async function readAll(bytes: Buffer, frames: Frame[] = []) {
  const counters = new SharedCounters([captureCounts]);
  const file = await CaptureFile.open(saved(bytes), counters);
  const batch = FrameBatch.allocate(1 << 18);
  const linkTypes: number[] = [];
  try {
    while (await file.fill(batch)) {
      for (let i = 0; i < batch.count; i++) {
        const data = Buffer.from(batch.bytes.subarray(batch.offset[i], batch.offset[i]! + batch.length[i]!));
        frames.push({ time: Math.round(batch.time[i]! * 1000) / 1000, data });
        linkTypes.push(batch.linkType[i]!);
      }
    }
  } finally {
    await file.close();
  }
  return { frames, linkTypes, file, counters };
}

test('gives the same frames as pcap-parser, across many batches', async () => {
  const bytes = toPcap(someFrames(1500, 1600));
  const parser = createRequire(import.meta.url)('pcap-parser').parse(saved(bytes));
  const expected: Frame[] = [];
  parser.on('packet', ({ header, data }) =>
    expected.push({ time: header.timestampSeconds * 1000 + header.timestampMicroseconds / 1000, data }),
  );
  await once(parser, 'end');
  const { frames, file } = await readAll(bytes);
  assert.equal(frames.length, 1500);
  assert.deepEqual(frames, expected);
  assert.deepEqual([file.size, file.position, file.cutShort], [bytes.length, bytes.length, false]);
});

for (const [name, frames] of [
  ['more frames than a batch can index', someFrames(BATCH_FRAMES * 2 + 5, 1)],
  ['frames over 65,535 bytes', someFrames(6, 200_000)],
  ['no frames', []],
] as const) {
  test(`reads ${name}, plain and compressed`, async () => {
    assert.deepEqual((await readAll(toPcap(frames))).frames, frames);
    assert.deepEqual((await readAll(gzipSync(toPcap(frames)))).frames, frames);
  });
}

for (const little of [true, false]) {
  const order = little ? 'little-endian' : 'big-endian';
  const { u16, u32, block, section, describe, packet } = pcapng(little);
  const data = Buffer.from('frame');

  test(`reads ${order} pcap in microseconds and nanoseconds`, async () => {
    for (const [magic, fraction] of [
      [0xa1b2c3d4, 250_000],
      [0xa1b23c4d, 250_000_000],
    ] as const) {
      const header = [u32(magic), u16(2), u16(4), u32(0), u32(0), u32(65_535), u32(0x1000_0000 + 113)];
      const { frames, linkTypes } = await readAll(Buffer.concat([...header, ...[7, fraction, 5, 5].map(u32), data]));
      assert.deepEqual([frames, linkTypes], [[{ time: 7250, data }], [113]]);
    }
  });

  test(`reads ${order} pcapng with several interfaces, resolutions and sections`, async () => {
    const other = pcapng(!little);
    const { frames, linkTypes } = await readAll(
      Buffer.concat([
        section(),
        describe(1),
        describe(276, 9),
        describe(101, 0x8a),
        block(0xbad, Buffer.alloc(40)),
        packet(1, BigInt(START) * 1_000_000n, data),
        packet(0, 2_000_000n, data),
        packet(2, 3n * 1024n, data),
        block(3, u32(5), data),
        other.section(),
        other.describe(113),
        other.packet(0, 4_000_000n, data),
      ]),
    );
    assert.deepEqual(linkTypes, [276, 1, 101, 1, 113]);
    assert.deepEqual(
      frames,
      [START, 2000, 3000, 3000, 4000].map((time) => ({ time, data })),
    );
  });
}

test('reads a file that is cut off up to the cut, wherever that is', async () => {
  const frames = [0, 1].map((i) => ({ time: START + i, data: Buffer.alloc(10, i) }));
  const bytes = toPcap(frames);
  for (let cut = 1; cut < 26; cut++) {
    const read = await readAll(bytes.subarray(0, -cut));
    assert.deepEqual([read.frames, read.file.cutShort, read.counters.get('file_cut_short')], [[frames[0]], true, 1]);
  }
  const packed = gzipSync(toPcap(someFrames(100, 1000)));
  const read = await readAll(packed.subarray(0, packed.length / 2));
  assert.ok(read.frames.length > 30 && read.file.cutShort);
});

test('steps over a frame that no batch can hold', async () => {
  const [first, last] = someFrames(2, 50);
  const { frames, counters } = await readAll(toPcap([first!, { time: START, data: Buffer.alloc(700_000) }, last!]));
  assert.deepEqual([frames, counters.get('frame_too_large')], [[first, last], 1]);
});

test('gives the frames before a damaged record, and then says where it is', async () => {
  const good = someFrames(3, 50);
  const frames: Frame[] = [];
  const bytes = Buffer.concat([toPcap(good), Buffer.alloc(64, 0xff)]);
  await assert.rejects(readAll(bytes, frames), { code: 'BAD_CAPTURE', message: /is damaged after packet 3$/ });
  assert.deepEqual(frames, good);
});

test('the fingerprint survives growth and compression, and tells captures apart', async () => {
  const frames = someFrames(300, 200);
  const of = async (bytes: Buffer) => (await readAll(bytes)).file.fingerprint;
  const early = await of(toPcap(frames.slice(0, 150)));
  assert.equal(await of(toPcap(frames)), early);
  assert.equal(await of(gzipSync(toPcap(frames))), early);
  assert.notEqual(await of(toPcap(frames.toSpliced(50, 1))), early);
});

test('names what is wrong with a file in one line', async () => {
  const open = (path: string) => CaptureFile.open(path, new SharedCounters([captureCounts]));
  await assert.rejects(open('nowhere.pcap'), { code: 'NO_FILE', message: 'nowhere.pcap: no such file' });
  await assert.rejects(open(saved('')), { code: 'BAD_CAPTURE', message: /not a capture file: it is empty$/ });
  await assert.rejects(open(saved('text '.repeat(20))), { message: /neither pcap nor pcapng$/ });
  await assert.rejects(open(saved(gzipSync('text '.repeat(20)))), { message: /neither pcap nor pcapng$/ });
  await assert.rejects(open(saved(Buffer.from('1f8b'.repeat(20), 'hex'))), { message: /gzip compression is damaged/ });
});
