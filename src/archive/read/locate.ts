import { ThreadtapError } from '../../core/errors.js';
import { askAll, collect, type ShardSet } from '../../core/operation.js';
import { bundledEngines, loadRules } from '../../rules/load.js';
import { ForumUrls, identifyUrl } from '../../rules/urls.js';
import { find, readSites } from '../operations.js';
import type { FoundRow, SiteRow } from './rows.js';

type Ids = { readonly thread: string | null; readonly post: string | null };

/** A host with a dot or a port, or any after a scheme, and then a path. */
const URL_LIKE = /^(?:(?:https?:)?\/\/([^/?#]+)|([^/?#]+[.:][^/?#]+))([/?].*)$/i;
const MD5_LIKE = /^[0-9a-f]{32}$/i;

/** The sites of the archive, or the one named, which must be among them. */
export async function sitesNamed(shards: ShardSet, host: string | undefined): Promise<SiteRow[]> {
  const all = await collect(askAll(shards, readSites, {}));
  const named = all.filter((site) => host === undefined || site.host.toLowerCase() === host.toLowerCase());
  if (host !== undefined && named.length === 0)
    throw new ThreadtapError(
      'NOT_FOUND',
      `the archive has no site ${host}${all.length > 0 ? `, only ${listHosts(all)}` : ''}`,
    );
  return named;
}

export function listHosts(rows: readonly { host: string }[]): string {
  const hosts = [...new Set(rows.map(({ host }) => host))];
  return hosts.slice(0, 5).join(', ') + (hosts.length > 5 ? ` and ${hosts.length - 5} more` : '');
}

/**
 * What a person means by an id, an address as a browser shows it, or a content MD5. An id or an address gives at most
 * one row. `kind` says what is wanted; without it an id is a thread's before it is a post's.
 */
export async function locate(
  shards: ShardSet,
  target: string,
  host: string | undefined,
  kind?: 'thread' | 'post',
): Promise<FoundRow[]> {
  const sites = await sitesNamed(shards, host);
  const only = host === undefined ? undefined : sites[0]?.host;
  const ask = (params: Parameters<typeof find.run>[1]): Promise<FoundRow[]> =>
    collect(askAll(shards, find, { host: only, ...params }));
  const fits = ({ thread, number }: FoundRow): boolean =>
    kind === 'post' ? number !== null : kind === undefined || thread !== null;
  const address = URL_LIKE.exec(target);
  if (!address) {
    const byText = kind !== 'thread' && MD5_LIKE.test(target) ? await ask({ md5: target.toLowerCase() }) : [];
    if (byText.length > 0) return byText;
    const threads = kind === 'post' ? [] : await ask({ thread: target });
    const found = threads.length > 0 || kind === 'thread' ? threads : await ask({ post: target });
    if (found.length > 1)
      throw new ThreadtapError('USAGE', `${target} is an id on ${listHosts(found)}: choose one with --host`);
    return found;
  }
  const name = (address[1] ?? address[2]!).toLowerCase().replace(/:\d+$/, '');
  const url = `//${name}${address[3]}`;
  const canonical = (await ask({ url })).filter(fits);
  if (canonical.length > 0) return canonical.slice(0, 1);
  for (const site of only === undefined ? sitesAt(sites, url) : sites) {
    const { thread, post } = idsIn(site, url);
    const found = [
      ...(post === null ? [] : await ask({ host: site.host, post })),
      ...(thread === null ? [] : await ask({ host: site.host, thread })),
    ].find(fits);
    if (found) return [found];
  }
  return [];
}

/** The sites on the address's host, those whose folder it is in first. */
function sitesAt(sites: SiteRow[], url: string): SiteRow[] {
  const bare = (address: string): string => address.replace(/^(\/\/)?(www\.)?/, '');
  const hostOf = (address: string): string => bare(address).replace(/[/?].*/s, '');
  const folderOf = ({ threadUrl }: SiteRow): string => bare(threadUrl ?? '').replace(/[^/]*([?#].*|\{id\}.*)$/, '');
  const here = sites.filter((site) => [site.host, site.threadUrl ?? ''].some((name) => hostOf(name) === hostOf(url)));
  const within = here
    .filter((site) => bare(url).startsWith(folderOf(site)))
    .sort((a, b) => folderOf(b).length - folderOf(a).length);
  return (within.length > 0 ? within : here).slice(0, 1);
}

/** By the bundled rules that give the site's canonical addresses, else by what stands before the id in those. */
function idsIn({ threadUrl, postUrl }: SiteRow, url: string): Ids {
  for (const rules of bundledEngines().map(loadRules)) {
    const canonical = new ForumUrls(rules).canonical('thread');
    const ids = canonical !== null && threadUrl?.endsWith(canonical) ? identifyUrl(rules, url) : null;
    if (ids) return ids;
  }
  const idAfter = (pattern: string | null): string | null => {
    const label = pattern?.match(/[\w-]+[=/]?(?=\{id\})/)?.[0];
    return label === undefined ? null : (new RegExp(`[/?&;#]${label}(\\w+)`).exec(url)?.[1] ?? null);
  };
  return { thread: idAfter(threadUrl), post: idAfter(postUrl) };
}
