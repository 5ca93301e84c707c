import { collectDefaultMetrics, Counter, Gauge, Registry } from 'prom-client';
import type { LinkReport } from '../capture/live.js';
import { VERSION } from '../core/version.js';
import { siteCounts } from '../forum/counts.js';
import { estimatedLoss } from '../net/counts.js';
import { type Count, LAYER_COUNTS } from '../config/layers.js';
import type { HealthState, Problem, Verdict } from '../sensor/health/verdict.js';
import type { SiteCount } from '../sensor/metrics.js';
import type { ProcessMetrics } from './process-metrics.js';

/** prom-client's gauges with a counter's name, which `promtool check metrics` refuses. */
const MISNAMED = ['handles', 'requests', 'resources'].map((kind) => `nodejs_active_${kind}_total`);

/** What the metrics and the health check read. */
export interface Vitals {
  readonly metrics: ProcessMetrics;
  /** Null in a process that does not capture. Its links are empty until the capture has begun. */
  readonly sensor: { readonly links: readonly LinkReport[]; readonly verdict: Verdict } | null;
  /** What is wrong with a process that does not capture; null if nothing is. */
  readonly problem: () => string | null;
  /** Those of the sensors that feed an archive node. */
  readonly remoteProblems: () => readonly Problem[];
  /** Why the latest reload was rejected, if it was. */
  readonly reloadError: () => string | null;
  /** Null in a process that holds no archive. */
  readonly archiveBytes: (() => Promise<number>) | null;
}

const PROBLEM_LEVELS: Record<HealthState, number> = { ok: 0, waiting: 0, warning: 1, fault: 2 };

type Sample = readonly [labelValue: string, value: number];

/** Every value is read from the counts when Prometheus asks: nothing on the capture path touches the registry. */
export function createMetrics({ metrics, sensor, reloadError, archiveBytes }: Vitals): Registry {
  const registry = new Registry();
  collectDefaultMetrics({ register: registry, eventLoopMonitoringPrecision: 100 });
  for (const name of MISNAMED) registry.removeSingleMetric(name);

  function define(name: string, help: string, label: string | null, read: () => Sample[] | Promise<Sample[]>): void {
    const Kind = name.endsWith('_total') ? Counter : Gauge;
    const metric: Counter | Gauge = new Kind({
      name: `threadtap_${name}`,
      help,
      labelNames: label === null ? [] : [label],
      registers: [registry],
      async collect() {
        const samples = await read();
        metric.reset();
        for (const [value, amount] of samples) metric.inc(label === null ? {} : { [label]: value }, amount);
      },
    });
  }
  const single = (name: string, help: string, read: () => number | Promise<number>): void =>
    define(name, help, null, async () => [['', await read()]]);
  const byLink = (name: string, help: string, read: (link: LinkReport) => number): void =>
    define(name, help, 'interface', () => (sensor?.links ?? []).map((link) => [link.name, read(link)]));

  for (const { totals, levels } of LAYER_COUNTS) {
    for (const [name, help] of Object.entries<string>(totals))
      single(`${name}_total`, help, () => metrics.get(name as Count));
    for (const [name, help] of Object.entries<string>(levels)) single(name, help, () => metrics.get(name as Count));
  }
  for (const [name, help] of Object.entries(siteCounts.totals)) {
    define(`${name}_total`, help, 'site', () =>
      metrics.sites.map((site) => [site, metrics.ofSite(site, name as SiteCount)]),
    );
  }
  define('events_total', 'Events that took effect.', 'behavior', () => Object.entries(metrics.events));
  define('unreadable_total', 'Traffic that was given up, by the reason.', 'reason', () =>
    metrics.unreadable().map(({ reason, count }) => [reason, count]),
  );
  byLink('interface_up', '1 while packets can be captured on the interface.', (link) => Number(link.problem === null));
  byLink('interface_packets_total', 'Packets captured on the interface.', (link) => link.packets);
  byLink('interface_dropped_packets_total', 'Packets that the network card dropped.', (link) => link.interfaceDropped);
  const siteProblem: Gauge = new Gauge({
    name: 'threadtap_site_problem',
    help: "The site's verdict: 0 for no problem, 1 while something is missed, and 2 while next to nothing is stored.",
    labelNames: ['site', 'reason'],
    registers: [registry],
    collect() {
      siteProblem.reset();
      for (const { site, state, reason } of sensor?.verdict.sites ?? []) {
        siteProblem.set({ site, reason: reason ?? state }, PROBLEM_LEVELS[state]);
      }
    },
  });
  single('capture_loss_ratio', 'The share of TCP payload that was sent but not captured, since the start.', () =>
    estimatedLoss(metrics),
  );
  single('config_current', '0 while a reload has been refused and older settings are in force.', () =>
    Number(reloadError() === null),
  );
  if (archiveBytes !== null) single('store_size_bytes', 'The size of the archive on disk.', archiveBytes);
  define('build_info', 'Always 1.', 'version', () => [[VERSION, 1]]);
  return registry;
}
