import { ThreadtapError } from '../core/errors.js';
import { collect, type Shard, type ShardSet } from '../core/operation.js';
import { readSites } from '../archive/operations.js';
import { findHeld, POSTS_PER_LOOKUP } from './operations.js';

/** The site to compare with, and the shard that holds it: the one named, or else the URL's, or else the only one. */
export async function findSite(shards: ShardSet, url: URL, named?: string): Promise<{ host: string; shard: Shard }> {
  const sites: { host: string; shard: Shard }[] = [];
  for (const shard of shards.members)
    for await (const { host } of shard.ask(readSites, {})) sites.push({ host, shard });
  const wanted = (named ?? url.hostname).toLowerCase();
  const site = sites.find(({ host }) => host.toLowerCase() === wanted);
  if (site) return site;
  if (named === undefined && sites.length === 1 && shards.missing.length === 0) return sites[0]!;
  if (sites.length === 0) throw new ThreadtapError('NOT_FOUND', 'the archive holds no posts yet');
  const hosts = sites.map(({ host }) => host).join(', ');
  throw new ThreadtapError('NOT_FOUND', `the archive has no site ${wanted}: name one with --host (${hosts})`);
}

export async function heldAmong(
  shard: Shard,
  host: string,
  ids: readonly string[],
  before: number,
): Promise<Set<string>> {
  const held = new Set<string>();
  for (let from = 0; from < ids.length; from += POSTS_PER_LOOKUP) {
    const posts = ids.slice(from, from + POSTS_PER_LOOKUP);
    for (const { post } of await collect(shard.ask(findHeld, { host, posts, before }))) held.add(post);
  }
  return held;
}
