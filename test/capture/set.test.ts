import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { test } from 'node:test';
import { gzipSync } from 'node:zlib';
import { FrameBatch } from '#src/capture/batch.js';
import { captureCounts } from '#src/capture/counts.js';
import { CaptureSet } from '#src/capture/set.js';
import { SharedCounters } from '#src/core/counters.js';
import { START, toPcap, type Frame } from '../../captures/generator/packets.js';
import { Random } from '../../captures/generator/random.js';
import { scratch } from '../support/cli.js';
import { lacking } from '../support/namespace.js';

const random = new Random(1);
const FRAMES: Frame[] = Array.from({ length: 2400 }, (_, i) => ({
  time: START + i,
  data: Buffer.from(`${i} ${random.hex(8).repeat(random.int(1, 120))}`),
}));
const numbers = (frames: Frame[]) => frames.map(({ data }) => parseInt(data.toString()));

function folderOf(files: Record<string, Buffer | string>) {
  const folder = scratch();
  for (const [name, bytes] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), bytes);
  }
  return { folder, paths: Object.keys(files).map((name) => join(folder, name)) };
}

async function readAll(paths: string[], frames: Frame[] = []) {
  const set = await CaptureSet.open(paths, new SharedCounters([captureCounts]));
  const batch = FrameBatch.allocate(1 << 18);
  try {
    while (await set.fill(batch)) {
      for (let i = 0; i < batch.count; i++) {
        const data = Buffer.from(batch.bytes.subarray(batch.offset[i], batch.offset[i]! + batch.length[i]!));
        frames.push({ time: batch.time[i]!, data });
      }
    }
  } finally {
    await set.close();
  }
  return { frames, set };
}

test('rotated files are read by their first packets, whatever their names and order', async () => {
  const parts = Array.from({ length: 12 }, (_, n) => [
    `cap.pcap${(n + 5) % 12 || ''}`,
    toPcap(FRAMES.slice(n * 200, n * 200 + 200)),
  ]);
  const { frames, set } = await readAll(folderOf(Object.fromEntries(parts)).paths.sort());
  assert.deepEqual(frames, FRAMES);
  assert.equal(set.position, set.size);
});

test('files that overlap are merged by time', async () => {
  for (let round = 0; round < 5; round++) {
    const parts: Frame[][] = [[], [], [], []];
    for (const [i, frame] of FRAMES.entries()) parts[random.int(0, Math.min(3, i >> (6 + round)))]!.push(frame);
    const { paths } = folderOf(Object.fromEntries(parts.map((part, n) => [`${9 - n}`, toPcap(part)])));
    assert.deepEqual((await readAll(paths)).frames, FRAMES);
  }
});

test('one timestamp far in the future holds nothing up', async () => {
  const frames = FRAMES.slice(0, 30).map((frame, i) =>
    i === 4 || i === 10 ? { ...frame, time: START + 1e11 } : frame,
  );
  const { paths } = folderOf({
    a: toPcap(frames.slice(0, 10)),
    b: toPcap(frames.slice(10, 20)),
    c: toPcap(frames.slice(20)),
  });
  assert.deepEqual(numbers((await readAll(paths)).frames), numbers(frames));
});

test('a folder gives the captures in it and under it, and names what it skips', async () => {
  const { folder } = folderOf({
    'b/log.pcap.gz': gzipSync(toPcap(FRAMES.slice(0, 9))),
    'a.pcap': toPcap(FRAMES.slice(9, 20)),
    'begun.pcap': '',
    'header.pcap': toPcap([]),
    'notes.txt': 'These captures are from the proxy.',
    '.hidden': toPcap(FRAMES.slice(0, 1)),
  });
  const { frames, set } = await readAll([folder]);
  assert.deepEqual(frames, FRAMES.slice(0, 20));
  assert.match(set.warnings.join(), /^skipped .*begun\.pcap and 1 more$/);
  await assert.rejects(readAll([scratch()]), { message: /there is no capture file$/ });
  await assert.rejects(readAll([join(folder, 'a.pcap'), join(folder, 'notes.txt')]), {
    message: /notes.txt is not a capture/,
  });
});

test('the files after a damaged one are read before its error is thrown', async () => {
  const damaged = Buffer.concat([toPcap(FRAMES.slice(0, 3)), Buffer.alloc(64, 0xff)]);
  const frames: Frame[] = [];
  await assert.rejects(
    readAll(folderOf({ a: damaged, b: toPcap(FRAMES.slice(3, 6)) }).paths, frames),
    /damaged after packet 3/,
  );
  assert.deepEqual(frames, FRAMES.slice(0, 6));
});

test('too many files that overlap are refused', async () => {
  const long = toPcap([FRAMES[0]!, FRAMES[1]!, FRAMES[99]!]);
  const { folder } = folderOf(Object.fromEntries(Array.from({ length: 257 }, (_, n) => [n, long])));
  await assert.rejects(readAll([folder]), { code: 'LIMIT' });
});

for (const [program, flags] of [
  ['zstd', []],
  ['lz4', ['-B4', '-BD']],
  ['lz4', ['-BX']],
] as const) {
  test(
    `reads what ${[program, ...flags].join(' ')} writes, whole, joined and cut off`,
    { skip: lacking(program) },
    async () => {
      const pack = (input: Buffer) => execFileSync(program, ['-c', ...flags], { input, maxBuffer: 2 ** 24 });
      const whole = toPcap(FRAMES);
      const joined = Buffer.concat([pack(whole.subarray(0, 70_000)), pack(whole.subarray(70_000))]);
      const read = (bytes: Buffer) => readAll(folderOf({ file: bytes }).paths);
      assert.deepEqual((await read(joined)).frames, FRAMES);
      const cut = await read(joined.subarray(0, -999));
      assert.ok(cut.frames.length > 50 && cut.set.cutShort.length === 1);
      await assert.rejects(read(Buffer.from(joined).fill(0xff, 4, 99)), /compression is damaged/);
    },
  );
}

test('a compression that is not read is named, with a way round', async () => {
  await assert.rejects(readAll(folderOf({ a: Buffer.from('fd377a585a00', 'hex') }).paths), /pipe "xz -dc FILE"/);
});
