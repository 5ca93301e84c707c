import { LRUCache } from 'lru-cache';
import { detach } from '../core/memoize.js';
import type { SiteAddress } from '../core/site.js';
import { hostSpecificity } from '../core/wildcard.js';
import { AUTO, FORMAT_VERSION, type Rules } from '../rules/format.js';
import { loadRules } from '../rules/load.js';
import { pathOf } from '../rules/url-shape.js';
import { AddressMemory } from './address-memory.js';
import type { SiteCounters } from './counts.js';
import { Engine } from './engine.js';
import type { Choice, FactBook } from './site-facts.js';

export interface ConfiguredSite extends SiteAddress {
  readonly rules: Rules | typeof AUTO;
  readonly counters: SiteCounters;
}

const MAX_REMEMBERED_HOSTS = 10_000;
/** By the size of their rules as JSON. */
const ENGINE_CACHE_BYTES = 2 * 2 ** 20;
const NO_RULES: Rules = { format: FORMAT_VERSION, name: AUTO };

const engines = new LRUCache<string, Engine>({ maxSize: ENGINE_CACHE_BYTES, sizeCalculation: (_, key) => key.length });
const enginesByRules = new WeakMap<Rules, Engine>();
const bundled = new Map<string, Rules>();

/** Compiled when first needed, and once for all sites that have equal rules. */
export function engineOf(rules: Rules): Engine {
  let engine = enginesByRules.get(rules);
  if (!engine) {
    const key = JSON.stringify(rules);
    engines.set(key, (engine = engines.get(key) ?? new Engine(rules)));
    enginesByRules.set(rules, engine);
  }
  return engine;
}

export function chosenEngine({ engine, rules }: Pick<Choice, 'engine' | 'rules'>): Engine {
  if (!rules && !bundled.has(engine)) bundled.set(engine, loadRules(engine));
  return engineOf(rules ?? bundled.get(engine)!);
}

/** A configured site as reached through one host. */
export class Site {
  readonly name: string;
  readonly counters: SiteCounters;
  readonly addresses: AddressMemory;
  private readonly folder: string;
  private urls: { engine: Engine; folder: string; threadUrl: string | null; postUrl: string | null } | undefined;

  constructor(
    readonly configured: ConfiguredSite,
    private readonly host: string,
    readonly book: FactBook,
    addresses?: AddressMemory,
  ) {
    this.name = configured.name ?? host;
    this.counters = configured.counters;
    this.addresses = addresses ?? new AddressMemory(book, this.name);
    this.folder = configured.pathPrefix.replace(/\/?$/, '/');
  }

  get isAuto(): boolean {
    return this.configured.rules === AUTO;
  }

  get choice(): Choice | undefined {
    return this.isAuto ? this.book.of(this.name)?.choice : undefined;
  }

  /** It has no rules while `auto` has not chosen. */
  get engine(): Engine {
    const { rules } = this.configured;
    if (rules !== AUTO) return engineOf(rules);
    const { choice } = this;
    return choice ? chosenEngine(choice) : engineOf(NO_RULES);
  }

  /** The charset of its thread pages, once one has named it. */
  get charset(): string | undefined {
    return this.book.of(this.name)?.charset;
  }

  /** The same site, read with other rules and counted elsewhere. */
  using({ rules }: Engine, counters: SiteCounters): Site {
    return new Site({ ...this.configured, rules, counters }, this.host, this.book, this.addresses);
  }

  holds(url: string): boolean {
    return url.startsWith(this.folder) || `${pathOf(url)}/` === this.folder;
  }

  readonly isOwnHost = (host: string): boolean =>
    host === this.host || (this.configured.name !== null && specificity(this.configured, host) > 0);

  /** The canonical addresses of a forum in this folder. Every alias gives the same. Null is for the folder last seen. */
  canonical(folder: string | null): { readonly threadUrl: string | null; readonly postUrl: string | null } {
    const { engine } = this;
    folder ??= this.urls?.folder ?? this.choice?.folder ?? null;
    if (folder === null) return { threadUrl: null, postUrl: null };
    if (this.urls?.folder !== folder || this.urls.engine !== engine) {
      const { name, hosts } = this.configured;
      const host = name === null ? this.host : (hosts.find((one) => !one.startsWith('*.')) ?? this.host);
      // A folder with other characters is more likely a stranger's invention, or a session id in the path.
      const plain = /^[\w./~%-]{1,200}$/.test(folder) ? folder : null;
      const url = (kind: 'thread' | 'post'): string | null => {
        const rest = engine.urls.canonical(kind);
        return rest === null || plain === null ? null : detach(`//${host}${rest.startsWith('/') ? '' : plain}${rest}`);
      };
      this.urls = { engine, folder: detach(folder), threadUrl: url('thread'), postUrl: url('post') };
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
  private readonly byHost = new LRUCache<string, readonly Site[]>({
    maxSize: MAX_REMEMBERED_HOSTS,
    sizeCalculation: () => 1,
  });

  constructor(
    private readonly configured: readonly ConfiguredSite[],
    private readonly book: FactBook,
  ) {}

  on(host: string): readonly Site[] {
    let sites = this.byHost.get(host);
    if (!sites) {
      const own = detach(host);
      sites = this.configured
        .filter((site) => specificity(site, host) > 0)
        .sort((a, b) => specificity(b, host) - specificity(a, host) || b.pathPrefix.length - a.pathPrefix.length)
        .map((site) => new Site(site, own, this.book));
      this.byHost.set(own, sites);
    }
    return sites;
  }
}
