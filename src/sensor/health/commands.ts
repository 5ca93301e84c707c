// Shell commands that an operator can paste, with this sensor's own interfaces, files and sites.
import type { SiteAddress } from '../../core/site.js';

/** Strangers write the Host header, so only a plain name goes into a command or a log. */
export const PLAIN_HOST = /^[a-z\d][a-z\d._-]{0,252}$/;

/** Where traffic comes from. Either `files` or `interfaces` is empty. */
export interface CaptureInput {
  readonly files: readonly string[];
  readonly interfaces: readonly string[];
  readonly filter: string | null;
  readonly trustedProxies: readonly string[];
  readonly clientAddressHeader: string | null;
}

export interface WatchedSite extends SiteAddress {
  /** A bundled engine, `auto`, or the path of a rule file. */
  readonly rules: string;
}

/** How a sensor was started. */
export interface Invocation extends CaptureInput {
  readonly sites: readonly WatchedSite[];
  /** Null if it publishes to a cluster. */
  readonly data: string | null;
  /** The config file, if that is where the sites are listed. */
  readonly config: string | null;
}

export function shell(...words: string[]): string {
  return words.map((word) => (/^[\w./:=@+-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`)).join(' ');
}

export const eachFlag = (flag: string, values: readonly string[]): string[] => values.flatMap((value) => [flag, value]);

export function sourceFlags(source: CaptureInput): string[] {
  const { files, interfaces, filter, trustedProxies, clientAddressHeader } = source;
  return [
    ...files,
    ...eachFlag('--interface', interfaces),
    ...eachFlag('--filter', filter === null ? [] : [filter]),
    ...eachFlag('--trusted-proxy', trustedProxies),
    ...eachFlag('--client-address-header', clientAddressHeader === null ? [] : [clientAddressHeader]),
  ];
}

export const doctorCommand = (source: CaptureInput): string => shell('threadtap', 'doctor', ...sourceFlags(source));

export const siteFlag = ({ hosts, rules }: WatchedSite): string => `${hosts[0]!}=${rules}`;

/** The sensor's own command with one site changed. Null if flags cannot say it all. */
export function restartCommand(invocation: Invocation, site: WatchedSite, changed: WatchedSite): string | null {
  const { files, sites, data, config } = invocation;
  if (config !== null || data === null) return null;
  const flags = eachFlag(
    '--site',
    sites.map((one) => siteFlag(one === site ? changed : one)),
  );
  return shell('threadtap', files.length > 0 ? 'replay' : 'run', ...sourceFlags(invocation), ...flags, '--data', data);
}

/** Runs a command of `threadtap rules` on the same traffic. On a live link, a minute of it is recorded first. */
export function rulesCommand({ files, interfaces, filter }: CaptureInput, verb: string, ...flags: string[]): string {
  if (files.length > 0) return shell('threadtap', 'rules', verb, ...files, ...flags);
  // The sensor keeps its interfaces promiscuous meanwhile, which tcpdump on "any" cannot.
  const device = interfaces.length > 1 ? 'any' : interfaces[0]!;
  const record = shell('timeout', '60', 'tcpdump', '-i', device, '-U', '-w', '-', ...(filter === null ? [] : [filter]));
  return `${record} | ${shell('threadtap', 'rules', verb, '-', ...flags)}`;
}

export const learnCommand = (source: CaptureInput, host: string): string =>
  `${rulesCommand(source, 'suggest', '--host', host)} > forum.yaml`;
