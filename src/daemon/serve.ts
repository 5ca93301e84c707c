import type { Reach } from '../core/operation.js';
import type { Probes } from '../server/health.js';
import { startProbeServer } from '../server/probes.js';
import { startServer } from '../server/server.js';
import type { Lifetime } from './lifetime.js';

/** Serves the dashboard and the probes for a daemon's life. */
export async function serve(
  life: Lifetime,
  token: string | null,
  probes: Probes,
  reach: () => Promise<Reach>,
): Promise<void> {
  const { log, settings } = life;
  if (settings.metricsListen !== null) {
    const apart = await startProbeServer({ listen: settings.metricsListen, probes });
    life.onClose(() => apart.close());
    log.info({ url: `${apart.url}metrics` }, 'serving metrics');
  }
  const server = await startServer({ ...settings, token, probes, reach, log });
  life.onClose(() => server.close());
  log.info({ url: server.url }, 'serving the dashboard');
}
