import { ThreadtapError } from '../../core/errors.js';
import { askAll, collect, type Shard } from '../../core/operation.js';
import { readPeriods, readSites } from '../../archive/operations.js';
import type { SiteRow } from '../../archive/read/rows.js';
import { boundsOf, endOfMinute, iso, MINUTE, periodOf } from '../../core/time.js';
import type { Gap, TimeSpan } from '../answers.js';
import { gapsIn } from '../gaps.js';
import { host as siteName, name, type RequestContext, time } from './route.js';

export const span = { from: time.optional(), to: time.optional() };
/** What most routes can be narrowed by. */
export const scope = { host: siteName.optional(), board: name.optional(), ...span };

export async function askSites({ shards, signal }: RequestContext): Promise<SiteRow[]> {
  const sites = await collect(askAll(shards, readSites, {}, signal));
  return sites.sort((a, b) => a.host.localeCompare(b.host));
}

export function dataSpan(sites: readonly SiteRow[]): TimeSpan | null {
  const ends = sites.flatMap(({ from, to }) => [from, to]).sort();
  return ends.length === 0 ? null : { from: ends[0]!, to: ends.at(-1)! };
}

/** The period in whole minutes. An end that is left out is that of the data. */
export async function spanOf({ from, to }: Partial<TimeSpan>, request: RequestContext): Promise<TimeSpan> {
  if (from !== undefined && to !== undefined) {
    if (from > to) throw new ThreadtapError('BAD_INPUT', 'from is later than to');
    return boundsOf(periodOf({ from, to }));
  }
  const now = iso(Date.now());
  const data = dataSpan(await askSites(request)) ?? { from: now, to: now };
  const end = to ?? [iso(endOfMinute(Date.parse(data.to))), from ?? ''].sort()[1]!;
  return boundsOf(periodOf({ from: from ?? [data.from, end].sort()[0]!, to: end }));
}

async function shardsHolding(host: string | undefined, { shards, signal }: RequestContext): Promise<readonly Shard[]> {
  if (host === undefined || shards.members.length < 2) return shards.members;
  for (const shard of shards.members)
    for await (const site of shard.ask(readSites, {}, signal)) if (site.host === host) return [shard];
  return shards.members;
}

/** When nothing watched the site or, without one, any site. */
export async function askGaps(within: TimeSpan, host: string | undefined, request: RequestContext): Promise<Gap[]> {
  const members = await shardsHolding(host, request);
  const watched = await collect(askAll({ members, missing: [] }, readPeriods, within, request.signal));
  // A period has whole minutes, so it may reach some seconds past the data at either end.
  const isRounding = ({ from, to }: Gap): boolean =>
    (from === within.from) !== (to === within.to) && Date.parse(to) - Date.parse(from) <= MINUTE;
  return gapsIn(within, watched).filter((gap) => !isRounding(gap));
}
