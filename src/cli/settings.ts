// The flags that override the config file.
import { type Command, InvalidArgumentError } from 'commander';
import {
  BROKER_FORM,
  HEADER_FORM,
  parseHeaderName,
  HOST_FORM,
  LISTEN_FORM,
  parseBroker,
  parseHost,
  parseListen,
  type ListenAddress,
} from '../core/addresses.js';
import { DEFAULT_SETTINGS, MAX_WORKERS, type Settings, type SiteSettings } from '../config/settings.js';
import { ThreadtapError } from '../core/errors.js';
import { bundledEngines } from '../rules/files.js';
import { wholeNumber } from './flags.js';
import { NETWORK_FORM, parseNetwork } from '../core/networks.js';
import { AUTO } from '../rules/format.js';

export interface SettingFlags {
  config?: string;
  data?: string;
  site?: SiteSettings[];
  workers?: number;
  trustedProxy?: string[];
  clientAddressHeader?: string;
  interface?: string[];
  filter?: string;
  listen?: ListenAddress;
  metricsListen?: ListenAddress;
  tokenFile?: string;
  nats?: string;
  spool?: string;
}

function refuse(form: string): never {
  throw new InvalidArgumentError(`Give ${form}.`);
}

export function addSite(text: string, earlier: SiteSettings[] = []): SiteSettings[] {
  const [, given, named = AUTO] =
    /^([^=]+)(?:=(.+))?$/.exec(text) ?? refuse('HOST or HOST=RULES, such as forum.example=phpbb');
  const rules = named.toLowerCase() === AUTO ? AUTO : named;
  const host = parseHost(given!) ?? refuse(HOST_FORM);
  if (earlier.some((site) => site.hosts.includes(host))) refuse(`${host} only once`);
  return [...earlier, { name: host.startsWith('*.') ? null : host, hosts: [host], pathPrefix: '/', rules }];
}

export const addNetwork = (text: string, earlier: string[] = []): string[] => [
  ...earlier,
  parseNetwork(text) ?? refuse(NETWORK_FORM),
];
export const listenAddress = (text: string): ListenAddress => parseListen(text) ?? refuse(LISTEN_FORM);

/** For the commands that read traffic. */
export function sensorFlags(command: Command): Command {
  return command
    .option(
      '-s, --site <host[=rules]>',
      `a forum's host, and auto (the default), its engine (${bundledEngines().join(', ')}) or a rule file; repeats`,
      addSite,
    )
    .option(
      '--trusted-proxy <network>',
      'believe the X-Forwarded and PROXY headers of these addresses; repeats',
      addNetwork,
    )
    .option(
      '--client-address-header <name>',
      "a header in which a trusted proxy or a CDN gives the reader's address",
      (text) => parseHeaderName(text) ?? refuse(HEADER_FORM),
    )
    .option(
      '-w, --workers <n>',
      'threads that read traffic (default: by the number of cores)',
      wholeNumber(1, MAX_WORKERS),
    )
    .option('--json', 'print every event as a line of JSON');
}

export function tokenFlag(command: Command): Command {
  return command.option(
    '--token-file <file>',
    "holds the server's token; or set THREADTAP_TOKEN (default: one is made in the data folder)",
  );
}

/** For the commands that serve. */
export function serverFlags(command: Command): Command {
  return tokenFlag(command)
    .option(
      '-l, --listen <address:port>',
      'where to serve the dashboard, /metrics and /healthz (default: 127.0.0.1:9464)',
      listenAddress,
    )
    .option(
      '--metrics-listen <address:port>',
      'also serve /metrics and /healthz alone here, with no token',
      listenAddress,
    );
}

export function natsFlag(command: Command, purpose: string): Command {
  return command.option('--nats <url>', `${purpose}; give several servers with commas between`);
}

/** Not a flag parser, whose error would repeat a password. */
function brokers(list: string): string[] {
  const servers = list.split(',').map(parseBroker);
  if (servers.every((server) => server !== null)) return servers;
  throw new ThreadtapError('USAGE', `--nats takes ${BROKER_FORM}`);
}

/** Whether a sensor publishes to a cluster, in place of storing. A flag decides over the config file. */
export function publishes(flags: SettingFlags, settings: Settings): boolean {
  if (flags.nats !== undefined && flags.data !== undefined) {
    throw new ThreadtapError(
      'USAGE',
      'give --data to store here, or --nats to publish for "threadtap archive", but not both',
    );
  }
  return settings.nats.servers.length > 0 && flags.data === undefined;
}

/** A flag that repeats replaces the file's whole list. */
export async function settingsFrom(flags: SettingFlags): Promise<Settings> {
  const base =
    flags.config === undefined ? DEFAULT_SETTINGS : (await import('../config/file.js')).readConfig(flags.config);
  return {
    ...base,
    data: flags.data ?? base.data,
    sites: flags.site ?? base.sites,
    workers: flags.workers ?? base.workers,
    trustedProxies: flags.trustedProxy ?? base.trustedProxies,
    clientAddressHeader: flags.clientAddressHeader ?? base.clientAddressHeader,
    interfaces: [...new Set(flags.interface ?? base.interfaces)],
    filter: flags.filter ?? base.filter,
    listen: flags.listen ?? base.listen,
    metricsListen: flags.metricsListen ?? base.metricsListen,
    tokenFile: flags.tokenFile ?? base.tokenFile,
    nats: {
      ...base.nats,
      servers: flags.nats === undefined ? base.nats.servers : brokers(flags.nats),
      spool: flags.spool ?? base.nats.spool,
    },
  };
}

export function dataFolder({ data }: Settings): string {
  if (data === null)
    throw new ThreadtapError('USAGE', 'name the archive folder: --data DIR, or "data" in the config file');
  return data;
}

export function requireSites({ sites }: Settings): void {
  if (sites.length > 0) return;
  throw new ThreadtapError(
    'USAGE',
    'name a forum, such as --site forum.example; "threadtap doctor" lists the hosts in your traffic',
  );
}
