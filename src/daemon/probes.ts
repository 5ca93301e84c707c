import type { LinkReport } from '../capture/live.js';
import { estimatedLoss } from '../net/counts.js';
import type { ProcessMetrics } from './process-metrics.js';
import type { CaptureHealth, Probes } from '../server/health.js';
import { createMetrics, type Vitals } from './metrics.js';

function problemOf(links: readonly LinkReport[]): string | null {
  if (links.length === 0) return 'the capture is starting';
  return links.flatMap(({ name, problem }) => (problem === null ? [] : `${name}: ${problem}`)).join('; ') || null;
}

function captureHealth(metrics: ProcessMetrics, links: readonly LinkReport[]): CaptureHealth {
  return {
    interfaces: links.map(({ name, problem, packets, dropped }) => ({ name, up: problem === null, packets, dropped })),
    estimatedLoss: estimatedLoss(metrics),
    viewsShed: metrics.get('shed_views'),
    unreadable: metrics.unreadable().filter(({ count }) => count > 0),
    sites: metrics.sites.map((host) => ({
      host,
      threadPages: metrics.ofSite(host, 'site_thread_pages'),
      pagesWithoutBlocks: metrics.ofSite(host, 'site_thread_pages_without_blocks'),
    })),
  };
}

export function createProbes(vitals: Vitals): Probes {
  const registry = createMetrics(vitals);
  const started = new Date(performance.timeOrigin).toISOString();
  return {
    metrics: () => registry.metrics(),
    metricsType: registry.contentType,
    health() {
      const links = vitals.links();
      if (links === null) return { problem: vitals.problem(), started, capture: null };
      return { problem: problemOf(links), started, capture: captureHealth(vitals.metrics, links) };
    },
  };
}
