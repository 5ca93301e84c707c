import { randomUUID } from 'node:crypto';
import { availableParallelism } from 'node:os';
import { type LinkReport, LiveCapture } from '../capture/live.js';
import { withRules } from '../config/sites.js';
import type { ProcessMetrics } from './process-metrics.js';
import type { SensorSettings } from '../sensor/protocol.js';
import { MOST_WORKERS_BY_DEFAULT, Sensor } from '../sensor/sensor.js';
import type { Sink } from '../sensor/sink.js';
import type { Lifetime } from './lifetime.js';

/** Batches come ten times a second, so a longer step of the clock was a suspended machine or a clock set forward. */
const LONGEST_WATCHED_STEP_MS = 60_000;

/** The live sensor: from the interfaces to a sink, until the daemon is told to stop. */
export class LiveSensor {
  /** Empty until the capture has begun and the workers have answered. */
  links: readonly LinkReport[] = [];
  private readonly sensor: Sensor;

  constructor(
    private readonly life: Lifetime,
    private readonly metrics: ProcessMetrics,
    private readonly sensorSettings: SensorSettings,
  ) {
    const { settings, log } = life;
    this.sensor = new Sensor({
      // One core is left for the kernel, the capture thread and the archive.
      workers: settings.workers ?? Math.max(1, Math.min(availableParallelism() - 1, MOST_WORKERS_BY_DEFAULT)),
      workerHeapBytes: settings.limits.maxWorkerHeapBytes,
      queueBatches: settings.limits.maxQueuedBatches,
      metrics,
      log,
    });
    life.onClose(() => this.sensor.close());
  }

  /** Opens the interfaces. Frames wait until `run`. */
  async open(): Promise<LiveCapture> {
    const { interfaces, filter, limits } = this.life.settings;
    const options = { interfaces, filter, bufferBytes: limits.captureBufferBytes, batches: limits.maxQueuedBatches };
    const capture = await LiveCapture.start(options);
    this.life.onClose(() => capture.abandon());
    return capture;
  }

  /** Ends once all that was captured before the stop is safe. Gives the requests seen for each host that is not listed. */
  async run(capture: LiveCapture, sink: Sink): Promise<Map<string, number>> {
    const { life, sensor } = this;
    sensor.configure(this.sensorSettings, sink);
    life.onReload(async (settings) => {
      if (settings.sites.length === 0) throw new Error('the config names no site');
      const reloaded = await withRules(settings);
      return () => sensor.configure(reloaded, sink);
    });
    void life.stopped.then(() => capture.stop());

    const source = `live-${randomUUID()}`;
    let from = Infinity;
    for await (const { batch, clock } of capture.batches()) {
      const watching = capture.links.some((link) => link.problem === null);
      const watched =
        watching && from <= clock && clock - from < LONGEST_WATCHED_STEP_MS ? ([from, clock] as const) : null;
      from = clock;
      void sensor
        .push(batch, { source, watched, clock })
        .then(
          () => this.note(capture.links),
          () => capture.stop(), // `finish` throws the cause
        )
        .finally(() => capture.release(batch));
    }
    const otherHosts = await sensor.finish(source);
    this.note(capture.links);
    return otherHosts;
  }

  private note(links: readonly LinkReport[]): void {
    if (links === this.links) return;
    for (const [at, { name, problem }] of links.entries()) {
      if (problem === this.links[at]?.problem) continue;
      if (problem === null) this.life.log.info({ interface: name }, 'capturing');
      else this.life.log.warn({ interface: name, cause: problem }, 'waiting for the interface');
    }
    this.links = links;
    this.metrics.own.set(
      'capture_dropped_packets',
      links.reduce((sum, link) => sum + link.dropped, 0),
    );
  }
}
