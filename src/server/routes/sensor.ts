import { collect } from '../../core/operation.js';
import { readTotals } from '../../archive/operations.js';
import { askGaps, askSites, periodOf, span, spanOf } from './period.js';
import { get, host, type Route } from './route.js';

export const sensorRoutes: readonly Route[] = [
  get('/status', {}, async (_, asking, { probes, needsToken }) => {
    const sites = await askSites(asking);
    const { capture, problem } = probes.health();
    return { data: { period: periodOf(sites), sites, capturing: capture !== null, problem, needsToken } };
  }),

  get('/health', {}, async (_, { shards, signal }, { probes }) => {
    const parts = await Promise.all(
      shards.members.map(async (part) => {
        const totals = await collect(part.ask(readTotals, {}, signal));
        return totals.map(({ sites, posts, bytes }) => ({ name: part.name, sites, posts, bytes }));
      }),
    );
    return { data: { ...probes.health(), parts: parts.flat() } };
  }),

  get('/gaps', { host: host.optional(), ...span }, async (params, asking) => ({
    data: await askGaps(await spanOf(params, asking), params.host, asking),
  })),
];
