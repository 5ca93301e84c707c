import assert from 'node:assert/strict';
import { join } from 'node:path';
import { test } from 'node:test';
import { FrameBatch } from '#src/capture/batch.js';
import { CaptureFile } from '#src/capture/file.js';
import { DEFAULT_SETTINGS } from '#src/config/settings.js';
import { withRules } from '#src/config/sites.js';
import { ProcessMetrics } from '#src/daemon/process-metrics.js';
import { Sensor } from '#src/sensor/sensor.js';
import { busyForum } from '../support/busy-forum.js';
import { scratch } from '../support/cli.js';

const sites = [{ name: 'forum.example', hosts: ['forum.example'], pathPrefix: '/', rules: 'phpbb' }];
const origin = { source: 'test', watched: null, clock: null };

async function rig(t, options = {}) {
  const metrics = new ProcessMetrics();
  const logged: string[] = [];
  const note = (_fields, message) => void logged.push(message);
  const log = { info: note, warn: note, error: note };
  const sensor = new Sensor({ workers: 1, workerHeapBytes: 2 ** 28, metrics, log, ...options });
  t.after(() => sensor.close());
  const kinds: string[] = [];
  const sink = {
    readerKey: new Uint8Array(16),
    accept: ({ observations }) => Promise.resolve(void kinds.push(...observations.map(({ kind }) => kind))),
    flush: () => Promise.resolve(),
  };
  sensor.configure(await withRules({ ...DEFAULT_SETTINGS, sites }), sink);

  const forum = busyForum(12, { gzip: false, padding: 20_000 });
  const file = await CaptureFile.open(forum.save(join(scratch(), 'a.pcap')), metrics.own);
  const batches: FrameBatch[] = [];
  for (let batch; await file.fill((batch = FrameBatch.allocate(2 ** 18)));) batches.push(batch);
  await file.close();
  const count = (kind: string) => kinds.filter((one) => one === kind).length;
  const happened = (...behaviors) => forum.truth.events.filter(({ behavior }) => behaviors.includes(behavior)).length;
  return { sensor, sink, metrics, logged, batches, count, happened };
}

test('a sensor that is behind sheds views, counts them, keeps every write, and recovers', async (t) => {
  const { sensor, metrics, logged, batches, count, happened } = await rig(t, { queueBatches: 4 });
  await Promise.all(batches.map((batch) => sensor.push(batch, origin)));
  await sensor.finish('test');
  assert.equal(count('write'), happened('PNTB', 'RTB', 'ETB'));
  assert.equal(count('delete'), happened('DTB'));
  assert.ok(metrics.get('shed_views') > 0);
  assert.equal(count('view') + metrics.get('shed_views'), happened('GTB'));
  assert.deepEqual([metrics.get('shedding'), metrics.get('queued_batches')], [0, 0]);
  assert.match(logged.join('\n'), /sheds views.*\n.*caught up/);
});

test('a sensor with no queue limit, as in a replay, sheds nothing', async (t) => {
  const { sensor, batches, count, happened } = await rig(t);
  await Promise.all(batches.map((batch) => sensor.push(batch, origin)));
  await sensor.finish('test');
  assert.equal(count('view'), happened('GTB'));
});

test('a worker that dies is replaced and counted, and the batches that waited for it are read', async (t) => {
  const { sensor, metrics, logged, batches, count, happened } = await rig(t);
  await sensor.push(batches[0]!, origin);
  const dying = sensor.workers[0]!['thread']!.terminate();
  await Promise.all([dying, ...batches.slice(1).map((batch) => sensor.push(batch, origin))]);
  await sensor.finish('test');
  assert.equal(metrics.get('worker_restarts'), 1);
  assert.match(logged[0]!, /worker died/);
  // Only the one exchange that was under way can be lost.
  assert.ok(count('view') + count('write') + count('delete') >= happened('PNTB', 'RTB', 'ETB', 'DTB', 'GTB') - 1);
});

test('a sink that fails stops everything after it', async (t) => {
  const { sensor, sink, batches } = await rig(t);
  let offered = 0;
  sink.accept = () => Promise.reject(new Error(`refusal ${++offered}`));
  await Promise.allSettled(batches.map((batch) => sensor.push(batch, origin)));
  await assert.rejects(sensor.finish('test'), /refusal 1/);
  assert.equal(offered, 1);
});
