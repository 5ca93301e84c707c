import type { LinkReport } from '../capture/live.js';
import { estimatedLoss } from '../net/counts.js';
import { rejectedReload } from '../sensor/health/monitor.js';
import { type Verdict, worstFirst } from '../sensor/health/verdict.js';
import type { CaptureHealth, Probes } from '../server/health.js';
import { createMetrics, type Vitals } from './metrics.js';
import type { ProcessMetrics } from './process-metrics.js';

/** Only what a restart or the operator's hand on this machine can mend. A wrong rule must not get a container killed. */
function captureProblem(links: readonly LinkReport[], { problems }: Verdict): string | null {
  if (links.length === 0) return 'the capture is starting';
  if (problems.some(({ reason }) => reason === 'stalled')) return 'the sensor hangs';
  return links.flatMap(({ name, problem }) => (problem === null ? [] : `${name}: ${problem}`)).join('; ') || null;
}

function captureHealth(metrics: ProcessMetrics, links: readonly LinkReport[]): CaptureHealth {
  return {
    interfaces: links.map(({ name, problem, warning, packets, dropped, interfaceDropped }) => ({
      name,
      up: problem === null,
      warning,
      packets,
      dropped: dropped + interfaceDropped,
    })),
    estimatedLoss: estimatedLoss(metrics),
    viewsShed: metrics.get('shed_views'),
    unreadable: metrics.unreadable().filter(({ count }) => count > 0),
    sites: metrics.sites.map((host) => ({
      host,
      requests: metrics.ofSite(host, 'site_requests'),
      threadPages: metrics.ofSite(host, 'site_thread_pages'),
      pagesWithoutBlocks: metrics.ofSite(host, 'site_thread_pages_without_blocks'),
      writes: metrics.ofSite(host, 'site_writes_accepted'),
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
      const { sensor, metrics } = vitals;
      if (sensor !== null) {
        const { links, verdict } = sensor;
        return { problem: captureProblem(links, verdict), verdict, started, capture: captureHealth(metrics, links) };
      }
      const cause = vitals.reloadError();
      const problems = worstFirst([
        ...vitals.remoteProblems(),
        ...(cause === null ? [] : [rejectedReload(cause, null)]),
      ]);
      const verdict = { state: problems[0]?.severity ?? 'ok', problems, sites: [] } as const;
      return { problem: vitals.problem(), verdict, started, capture: null };
    },
  };
}
