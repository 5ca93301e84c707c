import { dirname, resolve } from 'node:path';
import { unknownWatchSites } from '../analysis/settings.js';
import { messageOf, ThreadtapError } from '../core/errors.js';
import { readSmallText } from '../core/text-file.js';
import { excludedIds } from './exclusions.js';
import { DEFAULT_LIMITS } from './layers.js';
import { siteLabel } from '../core/site.js';
import { locateRules } from '../rules/files.js';
import { YamlFile } from '../rules/yaml-file.js';
import { type ConfigFile, configSchema } from './schema.js';
import { DEFAULT_SETTINGS, type Settings, type SiteSettings } from './settings.js';
import { AUTO } from '../rules/format.js';

function sitesOf(file: YamlFile, config: ConfigFile): SiteSettings[] {
  const taken = new Set<string>();
  return config.sites.map(({ host, name, aliases, pathPrefix, rules }, at) => {
    const refuse = (key: string, cause: string): never => {
      throw file.error(['sites', at, key], cause);
    };
    const site = { name: name ?? (host.startsWith('*.') ? null : host), hosts: [host, ...aliases], pathPrefix };
    if (taken.has(siteLabel(site)))
      refuse('host', `two sites are called ${siteLabel(site)}; give one a name of its own`);
    taken.add(siteLabel(site));
    for (const place of new Set(site.hosts.map((one) => one + pathPrefix.replace(/\/?$/, '/')))) {
      if (taken.has(place)) refuse('host', `two sites are at ${place}`);
      taken.add(place);
    }
    try {
      return { ...site, rules: rules.toLowerCase() === AUTO ? AUTO : locateRules(rules, dirname(file.path)) };
    } catch (error) {
      return refuse('rules', messageOf(error));
    }
  });
}

function settingsOf(file: YamlFile): Settings {
  const config = file.read(configSchema);
  const beside = (path: string | undefined): string | null =>
    path === undefined ? null : resolve(dirname(file.path), path);
  const sites = sitesOf(file, config);
  const exclude = sites.map((site, at) => {
    const ids = (kind: 'boards' | 'threads'): string[] =>
      config.sites[at]!.exclude[kind].flatMap((entry, place) =>
        excludedIds(kind, entry, site.rules, (cause) => {
          throw file.error(['sites', at, 'exclude', kind, place], cause);
        }),
      );
    return { site: siteLabel(site), boards: ids('boards'), threads: ids('threads') };
  });
  const excludesAny = exclude.some(({ boards, threads }) => boards.length + threads.length > 0);
  const [unknownSite] = config.analysis ? unknownWatchSites(config.analysis, sites) : [];
  if (unknownSite !== undefined) throw file.error(['analysis', 'watches'], unknownSite);
  const { nats } = config;
  const tlsFiles = Object.entries(nats.tls).map(([key, path]) => [key, beside(path)!] as const);
  return {
    data: beside(config.data),
    sites,
    interfaces: config.interfaces,
    filter: config.filter ?? null,
    workers: config.workers ?? null,
    trustedProxies: config.trustedProxies,
    clientAddressHeader: config.clientAddressHeader ?? null,
    zones: config.zones,
    listen: config.listen ?? DEFAULT_SETTINGS.listen,
    metricsListen: config.metricsListen ?? null,
    tokenFile: beside(config.tokenFile),
    allowedHosts: config.allowedHosts,
    policy: {
      retentionDays: config.retention.days ?? null,
      dropDeletedText: config.retention.dropDeletedText,
      // An empty entry shields its site from a wildcard's.
      exclude: excludesAny ? exclude : [],
    },
    analysis: config.analysis ?? DEFAULT_SETTINGS.analysis,
    nats: {
      ...nats,
      credentialsFile: beside(nats.credentialsFile),
      tls: tlsFiles.length === 0 ? null : Object.fromEntries(tlsFiles),
      readerKeyFile: beside(nats.readerKeyFile),
      spool: beside(nats.spool),
    },
    limits: { ...DEFAULT_LIMITS, ...config.limits },
  };
}

/** Paths in the file are taken from its own folder. An error names the file, line and cause. */
export function readConfig(path: string): Settings {
  const text = readSmallText(path, 'config file');
  try {
    return settingsOf(new YamlFile(path, text));
  } catch (error) {
    throw error instanceof ThreadtapError ? new ThreadtapError('BAD_CONFIG', error.message) : error;
  }
}
