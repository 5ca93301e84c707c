import { Hono } from 'hono';
import type { Probes } from './health.js';
import type { ListenAddress } from '../core/addresses.js';
import { listenOn, type RunningServer } from './listen.js';

/** These hold nothing from the archive, so they ask for neither the token nor a known Host. */
export function probeRoutes(probes: Probes): Hono {
  return new Hono()
    .get('/metrics', async (c) => c.body(await probes.metrics(), 200, { 'Content-Type': probes.metricsType }))
    .get('/healthz', (c) => {
      const { problem } = probes.health();
      return problem === null ? c.text('ok\n') : c.text(`${problem}\n`, 503);
    });
}

/** Serves `/metrics` and `/healthz` alone, on any address. */
export function startProbeServer(options: { listen: ListenAddress; probes: Probes }): Promise<RunningServer> {
  return listenOn(options.listen, probeRoutes(options.probes));
}
