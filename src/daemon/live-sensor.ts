import { randomUUID } from 'node:crypto';
import { isIP } from 'node:net';
import { availableParallelism } from 'node:os';
import { type LinkReport, LiveCapture } from '../capture/live.js';
import type { Settings } from '../config/settings.js';
import { withRules } from '../config/sites.js';
import type { ProcessMetrics } from './process-metrics.js';
import type { Invocation } from '../sensor/health/commands.js';
import { HealthMonitor } from '../sensor/health/monitor.js';
import type { Verdict } from '../sensor/health/verdict.js';
import type { SensorSettings } from '../sensor/protocol.js';
import { MOST_WORKERS_BY_DEFAULT, Sensor, type Survey } from '../sensor/sensor.js';
import type { Sink } from '../sensor/sink.js';
import { logChanges } from './health-log.js';
import type { Lifetime } from './lifetime.js';

/** Batches come ten times a second, so a longer step of the clock was a suspended machine or a clock set forward. */
const LONGEST_WATCHED_STEP_MS = 60_000;

const HEALTH_TICK_MS = 1000;

/** The daemon's own dashboard and metrics, as a filter. They would pass for traffic, and hide that the forum's is missing. */
function ownTraffic({ listen, metricsListen }: Settings): string | null {
  const filters = [listen, metricsListen].flatMap((address) => {
    if (address === null || address.port === 0) return [];
    const isOneHost = isIP(address.host) !== 0 && address.host !== '0.0.0.0' && address.host !== '::';
    const hosts = isOneHost ? `host ${address.host}` : '(host 127.0.0.1 or host ::1)';
    return `(tcp port ${address.port} and ${hosts})`;
  });
  return filters.join(' or ') || null;
}

/** The live sensor: from the interfaces to a sink, until the daemon is told to stop. */
export class LiveSensor {
  /** Empty until the capture has begun and the workers have answered. */
  links: readonly LinkReport[] = [];
  private readonly sensor: Sensor;
  private readonly health: HealthMonitor;

  constructor(
    private readonly life: Lifetime,
    private readonly metrics: ProcessMetrics,
    private readonly sensorSettings: SensorSettings,
    /** What the settings do not tell of how the sensor was started. */
    private readonly started: Pick<Invocation, 'config' | 'data'>,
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
    this.health = new HealthMonitor(metrics, this.invocation(settings));
    life.onClose(() => this.sensor.close());
  }

  get verdict(): Verdict {
    return this.health.verdict;
  }

  /** Opens the interfaces. Frames wait until `run`. */
  async open(): Promise<LiveCapture> {
    const { interfaces, filter, limits } = this.life.settings;
    const options = { interfaces, filter, bufferBytes: limits.captureBufferBytes, batches: limits.maxQueuedBatches };
    const capture = await LiveCapture.start({ ...options, ownTraffic: ownTraffic(this.life.settings) });
    this.life.onClose(() => capture.abandon());
    return capture;
  }

  /** Ends once all that was captured before the stop is safe. */
  async run(capture: LiveCapture, destination: Sink): Promise<Survey> {
    const { life, sensor, health } = this;
    const sink = health.watching(destination);
    sensor.configure(this.sensorSettings, sink);
    life.onReload(async (settings) => {
      if (settings.sites.length === 0) throw new Error('the config names no site');
      const reloaded = await withRules(settings);
      return () => {
        sensor.configure(reloaded, sink);
        health.configure(this.invocation(settings));
      };
    });
    const ticker = setInterval(() => logChanges(life.log, health.verdict, this.judge(false)), HEALTH_TICK_MS);
    life.onClose(() => clearInterval(ticker));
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
    clearInterval(ticker);
    await sensor.finish(source);
    this.note(capture.links);
    this.judge(true);
    return sensor.survey();
  }

  private invocation({ sites, trustedProxies, clientAddressHeader }: Settings): Invocation {
    const { interfaces, filter } = this.life.settings;
    return { ...this.started, files: [], interfaces, filter, trustedProxies, clientAddressHeader, sites };
  }

  private judge(isFinal: boolean): Verdict {
    const { links, sensor, life } = this;
    return this.health.tick({ survey: sensor.survey(), links, reloadError: life.reloadError }, isFinal);
  }

  private note(links: readonly LinkReport[]): void {
    if (links === this.links) return;
    for (const [at, { name, problem, warning }] of links.entries()) {
      if (problem === this.links[at]?.problem) continue;
      if (problem === null) this.life.log.info({ interface: name }, 'capturing');
      else this.life.log.warn({ interface: name, cause: problem }, 'waiting for the interface');
      if (problem === null && warning !== null)
        this.life.log.warn({ interface: name, cause: warning }, 'libpcap warns');
    }
    this.links = links;
    this.metrics.own.set(
      'capture_dropped_packets',
      links.reduce((sum, link) => sum + link.dropped, 0),
    );
  }
}
