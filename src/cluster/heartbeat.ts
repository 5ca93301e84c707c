// Sensors tell how far they have come, so that a node can put the observations of several in order.
import { z } from 'zod';
import type { Problem } from '../sensor/health/verdict.js';
import type { Broker } from './broker.js';
import { span } from './message-schema.js';
import { reportSchema, SensorReports } from './sensor-reports.js';

export const HEARTBEAT_MS = 400;
const MOST_SENSORS = 10_000;

const heartbeatSchema = z.object({
  sensor: z.string().max(200),
  /** All that it saw before this capture time is in the stream. Null in its last heartbeat. */
  clock: z.number().nullable(),
  /** The period in which it has watched without a break, and the partitions that it has sent to. */
  watched: span,
  partitions: z.array(z.number()),
  report: reportSchema.optional(),
});
export type Heartbeat = z.output<typeof heartbeatSchema>;

/** The sensors that a node has heard from lately. */
export class Sensors {
  private readonly heard = new Map<string, Heartbeat & { at: number }>();
  private readonly reports = new SensorReports();
  private listeningSince = performance.now();

  constructor(
    broker: Broker,
    private readonly silenceMs: () => number,
  ) {
    broker.connection.subscribe(broker.heartbeatSubject, {
      callback: (_error, message) => {
        try {
          const { report, ...heartbeat } = heartbeatSchema.parse(message.json());
          this.reports.note(heartbeat.sensor, report);
          if (heartbeat.clock === null) this.heard.delete(heartbeat.sensor);
          else if (this.heard.size < MOST_SENSORS || this.heard.has(heartbeat.sensor))
            this.heard.set(heartbeat.sensor, { ...heartbeat, at: performance.now() });
        } catch {
          // Without it, the node only waits for one sensor less.
        }
      },
    });
  }

  /** Sensors cannot be heard while the broker is away, so their silence starts over when it is back. */
  listenAnew(): void {
    this.listeningSince = performance.now();
  }

  /** No sensor that is still heard has anything older to send. */
  watermark(): number {
    if (performance.now() - this.listeningSince < 2 * HEARTBEAT_MS) return -Infinity;
    this.forgetSilent();
    return Math.min(...[...this.heard.values()].map(({ clock }) => clock!));
  }

  /** The periods in which the partition's sensors have been watching. */
  watching(partition: number): (readonly [number, number])[] {
    return [...this.heard.values()].flatMap(({ watched, partitions }) =>
      watched && partitions.includes(partition) ? [watched] : [],
    );
  }

  /** What the live sensors report, and which of them have fallen silent. */
  problems(): Problem[] {
    this.forgetSilent();
    return this.reports.problems((sensor) => this.heard.has(sensor));
  }

  private forgetSilent(): void {
    for (const [sensor, { at }] of this.heard) {
      if (performance.now() - Math.max(at, this.listeningSince) > this.silenceMs()) this.heard.delete(sensor);
    }
  }
}
