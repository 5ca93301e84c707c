import { BATCH_BYTES, FrameBatch } from '../capture/batch.js';
import type { CaptureSet } from '../capture/set.js';
import type { Sensor } from './sensor.js';

/** Enough that no worker waits for the disk or for a slower worker. */
const BATCHES_AHEAD = 4;

/**
 * Feeds the captures to the sensor. It waits for the sensor and so loses nothing, and what could be read of a damaged
 * file is kept. `progressed` hears how many bytes have been read.
 */
export async function replayFiles(
  captures: CaptureSet,
  sensor: Sensor,
  progressed: (bytes: number) => void,
): Promise<void> {
  const inUse: Promise<FrameBatch>[] = [];
  const nextBatch = async (): Promise<FrameBatch> =>
    inUse.length < BATCHES_AHEAD ? FrameBatch.allocate(BATCH_BYTES) : inUse.shift()!;
  let source = '';
  let watchedUntil = 0;
  let frames = 0;
  try {
    for (let batch = await nextBatch(); await captures.fill(batch); batch = await nextBatch()) {
      const to = batch.time[batch.count - 1]!;
      // Nobody may have watched the time between two files.
      const from = Math.min(source === captures.fingerprint ? watchedUntil : batch.time[0]!, to);
      source = captures.fingerprint;
      watchedUntil = to;
      batch.framesBefore = frames;
      frames += batch.count;
      const filled = batch;
      const done = sensor.push(filled, { source, watched: [from, to], clock: null }).then(() => filled);
      done.catch(() => undefined); // The failure is met again when the batch's turn comes, or by `finish`.
      inUse.push(done);
      progressed(captures.position);
    }
  } catch (error) {
    await sensor.finish(source);
    throw error;
  }
  await sensor.finish(source);
}
