import { ThreadtapError } from '../../core/errors.js';
import { askAll, collect, type Shard } from '../../core/operation.js';
import { readPeriods, readSites } from '../../archive/operations.js';
import type { SiteRow } from '../../archive/read/rows.js';
import type { Gap, Span } from '../answers.js';
import { gapsIn } from '../gaps.js';
import { type Asking, time } from './route.js';

export const span = { from: time.optional(), to: time.optional() };

export async function askSites({ shards, signal }: Asking): Promise<SiteRow[]> {
  const sites = await collect(askAll(shards, readSites, {}, signal));
  return sites.sort((a, b) => a.host.localeCompare(b.host));
}

export function periodOf(sites: readonly SiteRow[]): Span | null {
  const ends = sites.flatMap(({ from, to }) => [from, to]).sort();
  return ends.length === 0 ? null : { from: ends[0]!, to: ends.at(-1)! };
}

/** An end that is left out is that of the data. */
export async function spanOf({ from, to }: Partial<Span>, asking: Asking): Promise<Span> {
  if (from !== undefined && to !== undefined) {
    if (from > to) throw new ThreadtapError('BAD_INPUT', 'from is later than to');
    return { from, to };
  }
  const now = new Date().toISOString();
  const data = periodOf(await askSites(asking)) ?? { from: now, to: now };
  if (from !== undefined) return { from, to: data.to > from ? data.to : from };
  const end = to ?? data.to;
  return { from: data.from < end ? data.from : end, to: end };
}

async function partsHolding(host: string | undefined, { shards, signal }: Asking): Promise<readonly Shard[]> {
  if (host === undefined || shards.members.length < 2) return shards.members;
  for (const part of shards.members)
    for await (const site of part.ask(readSites, {}, signal)) if (site.host === host) return [part];
  return shards.members;
}

/** When nothing watched the site or, without one, any site. */
export async function askGaps(within: Span, host: string | undefined, asking: Asking): Promise<Gap[]> {
  const parts = await partsHolding(host, asking);
  return gapsIn(within, await collect(askAll({ members: parts, missing: [] }, readPeriods, within, asking.signal)));
}
