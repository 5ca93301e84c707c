import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import iconv from 'iconv-lite';
import { FrameBatch } from '#src/capture/batch.js';
import { CaptureFile } from '#src/capture/file.js';
import { DEFAULT_SETTINGS } from '#src/config/settings.js';
import { ProcessMetrics } from '#src/daemon/process-metrics.js';
import type { Observation } from '#src/forum/observation.js';
import { parseRules } from '#src/rules/resolve.js';
import { Sensor } from '#src/sensor/sensor.js';
import { Capture, type Frame, toPcap } from '../../captures/generator/packets.js';
import { scratch } from '../support/cli.js';
import { article, PLAIN_RULES } from '../support/pages.js';

const rules = parseRules(
  PLAIN_RULES.replace('    title: h1\n', '    title: h1\n    anyAddress: main\n    thread: { css: main, attr: id }\n')
    .replace('request: POST t/{thread}', "request: ['POST t/{thread}', POST reply]")
    .replace(
      'accepted: { redirect: post }',
      'accepted: [{ redirect: post }, { redirect: thread }]\n    thread: { redirect: thread }',
    ),
  'plain.yaml',
);
const sites = [{ name: 'forum.example', hosts: ['forum.example'], pathPrefix: '/', rules }];
const fail = (_: object, message: string) => assert.fail(message);

async function observe(frames: Frame[], workers: number, folder = scratch()) {
  const metrics = new ProcessMetrics();
  const sensor = new Sensor({
    workers,
    workerHeapBytes: 2 ** 28,
    metrics,
    log: { info: fail, warn: fail, error: fail },
  });
  const seen: Observation[] = [];
  const sink = {
    readerKey: new Uint8Array(16),
    folder,
    accept: ({ observations }) => Promise.resolve(void seen.push(...observations)),
    flush: () => Promise.resolve(),
  };
  try {
    sensor.configure({ ...DEFAULT_SETTINGS, sites }, sink);
    const path = join(scratch(), 'a.pcap');
    writeFileSync(path, toPcap(frames));
    const [file, batch] = [await CaptureFile.open(path, metrics.own), FrameBatch.allocate(2 ** 20)];
    await file.fill(batch).finally(() => file.close());
    await sensor.push(batch, { source: 'test', watched: null, clock: null });
    await sensor.finish('test');
  } finally {
    await sensor.close();
  }
  return seen.map((one) =>
    one.kind === 'write' ? `${one.thread} ${one.content.text}${one.unproven ? '?' : ''}` : one.kind,
  );
}

function replies(capture: Capture, count: number) {
  const headers = { 'Content-Type': 'application/x-www-form-urlencoded' };
  for (let n = 1; n <= count; n++) {
    capture
      .connect()
      .exchange(
        { target: '/reply', headers, body: `text=%FEi%F0${n}` },
        { status: 302, headers: { Location: `/tea-talk-${n}.html`, 'Content-Type': 'text/html; charset=UTF-8' } },
      );
  }
  return capture.frames();
}
const written = (count: number) => Array.from({ length: count }, (_, n) => `${n + 1} şiğ${n + 1}`);

test("one worker's page gives the others the site's charset and address shape, also after a restart", async () => {
  const capture = new Capture();
  const body = iconv.encode(`<meta charset="ISO-8859-9"><main id="77">${article(1, 'ş')}</main>`, 'iso-8859-9');
  capture.connect().exchange({ target: '/green-tea-77.html' }, { headers: { 'Content-Type': 'text/html' }, body });
  const folder = scratch();
  assert.deepEqual(await observe(replies(capture, 8), 3, folder), ['view', ...written(8)]);
  assert.deepEqual(await observe(replies(new Capture(2), 2), 1, folder), written(2));
});

test('observations come in the order of capture, whatever the timestamps and workers', async () => {
  const capture = new Capture();
  for (let n = 1; n <= 8; n++) {
    const request = {
      target: `/t/${n}`,
      headers: { 'Content-Type': 'application/x-www-form-urlencoded' },
      body: 'text=a',
    };
    capture.connect().exchange(request, { status: 302, headers: { Location: `/p/${n}` } });
  }
  const frames = capture.frames();
  const steppedBack = frames.map((frame, at) =>
    at < frames.length / 2 ? frame : { ...frame, time: frame.time - 3_600_000 },
  );
  assert.deepEqual(
    await observe(steppedBack, 2),
    Array.from({ length: 8 }, (_, n) => `${n + 1} a`),
  );
});
