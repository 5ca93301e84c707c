// What live sensors say of their own health, so that a node's dashboard is not calm while one is blind.
import { hostname } from 'node:os';
import { LRUCache } from 'lru-cache';
import { z } from 'zod';
import { DAY } from '../core/time.js';
import { type Problem, PROBLEM_REASONS } from '../sensor/health/verdict.js';

const MAX_PROBLEMS = 20;
const MAX_TEXT_CHARS = 400;
const MAX_REPORT_BYTES = 4 * 2 ** 20;
/** A reader pastes this into a shell, so it never comes from the wire. */
const READ_LOG = 'journalctl -u threadtap-sensor';

const text = z.string().max(MAX_TEXT_CHARS);

export const reportSchema = z.object({
  machine: text,
  problems: z
    .array(
      z.object({
        reason: z.enum(PROBLEM_REASONS),
        severity: z.enum(['warning', 'fault']),
        site: text.nullable(),
        title: text,
      }),
    )
    .max(MAX_PROBLEMS),
});
type Report = z.output<typeof reportSchema>;

/** The advice stays with the sensor, since it may name hosts that are not listed. */
export function reportOf(problems: readonly Problem[]): Report {
  return {
    machine: hostname(),
    problems: problems.slice(0, MAX_PROBLEMS).map(({ reason, severity, site, title }) => ({
      reason,
      severity,
      site: site && site.slice(0, MAX_TEXT_CHARS),
      title: title.slice(0, MAX_TEXT_CHARS),
    })),
  };
}

export class SensorReports {
  /** A sensor that died and is not coming back is forgotten after a day. */
  private readonly latest = new LRUCache<string, Report>({
    ttl: DAY,
    maxSize: MAX_REPORT_BYTES,
    sizeCalculation: (report, sensor) => sensor.length + JSON.stringify(report).length,
  });

  /** No report comes from a replay, or from a sensor that is stopping as it was told to. */
  note(sensor: string, report: Report | undefined): void {
    this.latest.set(sensor, report);
  }

  problems(isHeard: (sensor: string) => boolean): Problem[] {
    return [...this.latest].flatMap(([sensor, { machine, problems }]): Problem[] => {
      const advice = `The sensor on ${machine} reports this. Its log says what to do.`;
      return isHeard(sensor) ? problems.map((one) => ({ ...one, advice, command: READ_LOG })) : [silence(machine)];
    });
  }
}

function silence(machine: string): Problem {
  return {
    reason: 'stalled',
    severity: 'fault',
    site: null,
    title: `The sensor on ${machine} has fallen silent`,
    advice: 'It has died, hangs, or cannot reach the broker. If it is only cut off, it spools what it reads.',
    command: READ_LOG,
  };
}
