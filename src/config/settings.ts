import type { SiteAddress } from '../core/site.js';
import { type ClusterSettings, DEFAULT_CLUSTER } from '../cluster/settings.js';
import { DEFAULT_LIMITS, type Limits } from './layers.js';
import type { ListenAddress } from '../core/addresses.js';
import { KEEP_ALL, type Policy } from '../archive/format/records.js';
import { type AnalysisSettings, defaultSettings } from '../analysis/settings.js';

export interface SiteSettings extends SiteAddress {
  /** `auto`, a bundled engine, or the path of a rule file. */
  readonly rules: string;
}

/** The defaults, the config file over them, and the flags over that. */
export interface Settings {
  readonly data: string | null;
  readonly sites: readonly SiteSettings[];
  readonly interfaces: readonly string[];
  readonly filter: string | null;
  /** Null leaves it to the command, which goes by the number of cores. */
  readonly workers: number | null;
  readonly trustedProxies: readonly string[];
  /** A header in which a trusted proxy or a CDN gives the reader's address. */
  readonly clientAddressHeader: string | null;
  readonly zones: Readonly<Record<string, readonly string[]>>;
  readonly listen: ListenAddress;
  readonly metricsListen: ListenAddress | null;
  readonly tokenFile: string | null;
  readonly allowedHosts: readonly string[];
  readonly policy: Policy;
  readonly analysis: AnalysisSettings;
  /** With no servers, there is no cluster. */
  readonly nats: ClusterSettings;
  readonly limits: Limits;
}

export const MAX_WORKERS = 64;

export const DEFAULT_SETTINGS: Settings = {
  data: null,
  sites: [],
  interfaces: [],
  filter: null,
  workers: null,
  trustedProxies: [],
  clientAddressHeader: null,
  zones: {},
  listen: { host: '127.0.0.1', port: 9464 },
  metricsListen: null,
  tokenFile: null,
  allowedHosts: [],
  policy: KEEP_ALL,
  analysis: defaultSettings,
  nats: DEFAULT_CLUSTER,
  limits: DEFAULT_LIMITS,
};
