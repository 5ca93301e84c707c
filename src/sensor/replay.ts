import { BATCH_BYTES, FrameBatch } from '../capture/batch.js';
import { CaptureFile } from '../capture/file.js';
import type { CaptureCounters } from '../capture/counts.js';
import type { Sensor } from './sensor.js';

/** Enough that no worker waits for the disk or for a slower worker. */
const BATCHES_AHEAD = 6;

export interface ReplayWatcher {
  /** Bytes read of all the files. */
  progressed(bytes: number): void;
  cutShort(name: string): void;
}

/**
 * Reads the files as one stream, so that a connection may continue in the next. It waits for the sensor and so loses nothing.
 * What came before a damaged part is kept. Gives the requests seen for each host that is not listed.
 */
export async function replayFiles(
  paths: readonly string[],
  sensor: Sensor,
  counters: CaptureCounters,
  watcher: ReplayWatcher,
): Promise<Map<string, number>> {
  const inUse: Promise<FrameBatch>[] = [];
  const nextBatch = async (): Promise<FrameBatch> =>
    inUse.length < BATCHES_AHEAD ? FrameBatch.allocate(BATCH_BYTES) : inUse.shift()!;
  let source = '';
  let earlierBytes = 0;
  let frames = 0;

  async function read(file: CaptureFile): Promise<void> {
    source = file.fingerprint;
    let from: number | undefined;
    for (let batch = await nextBatch(); await file.fill(batch); batch = await nextBatch()) {
      const to = batch.time[batch.count - 1]!;
      from = Math.min(from ?? batch.time[0]!, to);
      batch.framesBefore = frames;
      frames += batch.count;
      const filled = batch;
      const done = sensor.push(filled, { source, watched: [from, to], clock: null }).then(() => filled);
      done.catch(() => undefined); // met again when its turn comes, or by `finish`
      inUse.push(done);
      from = to;
      watcher.progressed(earlierBytes + file.position);
    }
    earlierBytes += file.position;
    if (file.cutShort) watcher.cutShort(file.name);
  }

  try {
    for (const path of paths) {
      const file = await CaptureFile.open(path, counters);
      await read(file).finally(() => file.close());
    }
  } catch (error) {
    await sensor.finish(source);
    throw error;
  }
  return sensor.finish(source);
}
