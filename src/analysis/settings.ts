import { type SiteAddress, siteLabel } from '../core/site.js';
import { hostSpecificity } from '../core/wildcard.js';
import { DEFAULT_TUNING, type Tuning } from './bursts/tuning.js';
import type { AlertKind } from './results.js';

export interface WatchSettings {
  name: string;
  /** Words or phrases, of which any one matches. A `*` at the end stands for the rest of a word. */
  keywords: string[];
  /** Site names in any letter case, which may start with `*.`; none means all. */
  sites: string[];
}

export const WEBHOOK_FORMATS = ['json', 'slack', 'alertmanager'] as const;

export interface WebhookSettings {
  /** Often a secret, so it is never logged or stored. */
  url: string;
  format: (typeof WEBHOOK_FORMATS)[number];
  headers: Record<string, string>;
  kinds: AlertKind[];
  /** Whether threads' titles, authors' names and passages of posts may leave the machine. */
  titles: boolean;
  authors: boolean;
  excerpts: boolean;
}

export const BUILT_IN_KINDS = ['link', 'rewrite', 'deletions', 'blanking', 'crawl'] as const;

export interface BuiltInAlerts {
  off: (typeof BUILT_IN_KINDS)[number][];
  /** From this age on, a link that an edit brings is an alert. */
  oldPostHours: number;
  /** The least that is a wave: in ten minutes, but for one member's emptied posts in a day. */
  deletions: number;
  crawlViews: number;
  blankedPosts: number;
}

export interface AnalysisSettings extends Tuning {
  enabled: boolean;
  /** Whether to look for crawlers that pose as browsers. */
  disguisedCrawlers: boolean;
  alerts: BuiltInAlerts;
  /** Where people reach the dashboard, for links in webhooks. */
  dashboardUrl: string | null;
  watches: WatchSettings[];
  webhooks: WebhookSettings[];
}

export const defaultSettings: AnalysisSettings = {
  enabled: true,
  disguisedCrawlers: true,
  ...DEFAULT_TUNING,
  alerts: { off: [], oldPostHours: 6, deletions: 10, crawlViews: 50, blankedPosts: 5 },
  dashboardUrl: null,
  watches: [],
  webhooks: [],
};

export const coversSite = (entry: string, site: string): boolean =>
  hostSpecificity(entry.toLowerCase(), site.toLowerCase()) > 0;

/** One message for each entry of a watch's `sites` that none of these sites could match. With no sites, there is none. */
export function unknownWatchSites({ watches }: AnalysisSettings, sites: readonly SiteAddress[]): string[] {
  // A site without a name of its own is named after whichever of its hosts was asked for.
  const names = sites.flatMap(({ name, hosts }) => (name === null ? hosts : [name]));
  const isKnown = (entry: string): boolean => names.some((name) => coversSite(entry, name) || coversSite(name, entry));
  return (sites.length === 0 ? [] : watches).flatMap((watch) =>
    watch.sites
      .filter((entry) => !isKnown(entry))
      .map(
        (entry) => `watch "${watch.name}": "${entry}" names no site; the sites are ${sites.map(siteLabel).join(', ')}`,
      ),
  );
}
