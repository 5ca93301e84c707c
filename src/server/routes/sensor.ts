import { askAll, collect } from '../../core/operation.js';
import { readPeriods, readTotals } from '../../archive/operations.js';
import { iso } from '../../core/time.js';
import type { Gap } from '../answers.js';
import { gapsIn } from '../gaps.js';
import { askGaps, askSites, dataSpan, span, spanOf } from './period.js';
import { get, host, type RequestContext, type Route } from './route.js';

/** A running sensor's record of what it has watched lags by a batch and a commit. */
const WATCH_LAG_MS = 5000;

/** The gaps up to the last moment that was watched or, while capturing, up to now: downtime needs no event to show. */
async function openEndedGaps(from: string | undefined, request: RequestContext, isCapturing: boolean): Promise<Gap[]> {
  const watched = await collect(askAll(request.shards, readPeriods, {}, request.signal));
  const ends = watched.flatMap((period) => [period.from, period.to]).sort();
  if (ends.length === 0) return [];
  const to = [ends.at(-1)!, isCapturing ? iso(Date.now() - WATCH_LAG_MS) : ''].sort()[1]!;
  return gapsIn({ from: from ?? ends[0]!, to }, watched);
}

export const sensorRoutes: readonly Route[] = [
  get('/status', {}, async (_, request, { probes }) => {
    const sites = await askSites(request);
    const { capture, problem, verdict } = probes.health();
    const data = { period: dataSpan(sites), sites, capturing: capture !== null, problem, verdict, needsToken: true };
    return { data };
  }),

  get('/health', {}, async (_, { shards, signal }, { probes }) => {
    const parts = await Promise.all(
      shards.members.map(async (shard) => {
        const totals = await collect(shard.ask(readTotals, {}, signal));
        return totals.map(({ sites, posts, bytes }) => ({ name: shard.name, sites, posts, bytes }));
      }),
    );
    return { data: { ...probes.health(), parts: parts.flat() } };
  }),

  get('/gaps', { host: host.optional(), ...span }, async (params, request, { probes }) => {
    // In a cluster, only the node that holds a site knows when that was watched.
    const isOpenEnded = params.to === undefined && (params.host === undefined || request.shards.members.length < 2);
    if (isOpenEnded) return { data: await openEndedGaps(params.from, request, probes.health().capture !== null) };
    return { data: await askGaps(await spanOf(params, request), params.host, request) };
  }),
];
