import type { SiteAddress } from '../core/site.js';
import type { Rules } from '../rules/format.js';
import { detach } from '../core/memoize.js';
import { pathOf } from '../rules/url-shape.js';
import type { SiteCounters } from './counts.js';
import { Engine } from './engine.js';
import { hostSpecificity } from '../core/wildcard.js';
import { AddressMemory } from './address-memory.js';

export interface ConfiguredSite extends SiteAddress {
  readonly rules: Rules;
  readonly counters: SiteCounters;
}

const MAX_REMEMBERED_HOSTS = 10_000;

/** A configured site as reached through one host. */
export class Site {
  readonly name: string;
  readonly counters: SiteCounters;
  private readonly folder: string;
  readonly addresses = new AddressMemory();
  private urls: { folder: string; threadUrl: string | null; postUrl: string | null } | undefined;

  constructor(
    private readonly configured: ConfiguredSite,
    private readonly host: string,
    readonly engine: Engine,
  ) {
    this.name = configured.name ?? host;
    this.counters = configured.counters;
    this.folder = configured.pathPrefix.replace(/\/?$/, '/');
  }

  holds(url: string): boolean {
    return url.startsWith(this.folder) || `${pathOf(url)}/` === this.folder;
  }

  readonly isOwnHost = (host: string): boolean =>
    host === this.host || (this.configured.name !== null && specificity(this.configured, host) > 0);

  /** The canonical addresses of a forum in this folder. Every alias gives the same. Null is for the folder last seen. */
  canonical(folder: string | null): { readonly threadUrl: string | null; readonly postUrl: string | null } {
    if (folder === null) return this.urls ?? { threadUrl: null, postUrl: null };
    if (this.urls?.folder !== folder) {
      const { name, hosts } = this.configured;
      const host = name === null ? this.host : (hosts.find((one) => !one.startsWith('*.')) ?? this.host);
      // A folder with other characters is more likely a stranger's invention, or a session id in the path.
      const plain = /^[\w./~%-]{1,200}$/.test(folder) ? folder : null;
      const url = (kind: 'thread' | 'post'): string | null => {
        const rest = this.engine.urls.canonical(kind);
        return rest === null || plain === null ? null : detach(`//${host}${rest.startsWith('/') ? '' : plain}${rest}`);
      };
      this.urls = { folder: detach(folder), threadUrl: url('thread'), postUrl: url('post') };
    }
    return this.urls;
  }
}

/** How closely a site names a host; 0 if it does not. The diagnostics use `*`, for any host. */
export function specificity({ hosts }: Pick<SiteAddress, 'hosts'>, host: string): number {
  return Math.max(0, ...hosts.map((pattern) => hostSpecificity(pattern, host)));
}

/** Finds a request's site: an exact host before a wildcard, then the longest path prefix. */
export class Sites {
  private readonly engines = new Map<string, Engine>();
  private readonly enginesByRules = new Map<Rules, Engine>();
  private readonly byHost = new Map<string, readonly Site[]>();

  constructor(private readonly configured: readonly ConfiguredSite[]) {}

  /** Compiled when first needed, and once for all sites that have the same rules. */
  private engineOf(rules: Rules): Engine {
    let engine = this.enginesByRules.get(rules);
    if (!engine) {
      const key = JSON.stringify(rules);
      engine = this.engines.get(key) ?? new Engine(rules);
      this.engines.set(key, engine);
      this.enginesByRules.set(rules, engine);
    }
    return engine;
  }

  on(host: string): readonly Site[] {
    let sites = this.byHost.get(host);
    if (!sites) {
      if (this.byHost.size >= MAX_REMEMBERED_HOSTS) this.byHost.clear();
      const own = detach(host);
      sites = this.configured
        .filter((site) => specificity(site, host) > 0)
        .sort((a, b) => specificity(b, host) - specificity(a, host) || b.pathPrefix.length - a.pathPrefix.length)
        .map((site) => new Site(site, own, this.engineOf(site.rules)));
      this.byHost.set(own, sites);
    }
    return sites;
  }
}
