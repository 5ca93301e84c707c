import { counted } from '../core/numbers.js';
import { checksOf, type Check, type Status } from './checks.js';
import type { HostReport, Measures } from './examination.js';

const HOSTS_SHOWN = 12;
/** Strangers write the Host header, so only a plain name goes into a command. */
const PLAIN_HOST = /^[a-z\d][a-z\d._-]*$/;

/** Where the traffic came from, as the flags that the next command needs too. */
export interface Origin {
  readonly files: readonly string[];
  readonly interfaces: readonly string[];
  readonly filter: string | null;
  readonly trustedProxies: readonly string[];
}

export interface Report extends Measures {
  /** The worst status among the checks. */
  readonly verdict: Status;
  readonly checks: readonly Check[];
  /** A shell command. */
  readonly next: string;
}

export function reportOf(measures: Measures, origin: Origin): Report {
  const checks = checksOf(measures);
  const has = (status: Status): boolean => checks.some((check) => check.status === status);
  const verdict = has('fault') ? 'fault' : has('warning') ? 'warning' : 'ok';
  return { verdict, checks, ...measures, next: nextCommand(measures.hosts, verdict, origin) };
}

function shell(...words: string[]): string {
  return words.map((word) => (/^[\w./:=@+-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`)).join(' ');
}

function nextCommand(hosts: readonly HostReport[], verdict: Status, origin: Origin): string {
  const { files, interfaces, filter, trustedProxies } = origin;
  const each = (flag: string, values: readonly string[]): string[] => values.flatMap((value) => [flag, value]);
  const filters = filter === null ? [] : [filter];
  const source = [
    ...files,
    ...each('--interface', interfaces),
    ...each('--filter', filters),
    ...each('--trusted-proxy', trustedProxies),
  ];
  const plain = hosts.filter(({ host }) => PLAIN_HOST.test(host));
  if (verdict === 'fault' || plain.length === 0) return shell('threadtap', 'doctor', ...source);

  const sites = plain.flatMap(({ host, engine }) => (engine === null ? [] : `${host}=${engine}`)).slice(0, HOSTS_SHOWN);
  const command = files.length > 0 ? 'replay' : 'run';
  if (sites.length > 0) return shell('threadtap', command, ...source, ...each('--site', sites), '--data', './data');

  const captures = files.length > 0 ? files : ['forum.pcap'];
  const learn = `${shell('threadtap', 'rules', 'suggest', ...captures, '--host', plain[0]!.host)} > forum.yaml`;
  if (files.length > 0) return learn;
  const device = interfaces.length > 1 ? 'any' : interfaces[0]!;
  return `${shell('tcpdump', '-i', device, '-w', 'forum.pcap', ...filters)}; ${learn}`;
}

const VERDICTS: Record<Status, string> = {
  ok: 'This traffic is fit for threadtap. Next:',
  warning: 'This traffic can be read, but see the warnings. Next:',
  fault: 'This traffic is not fit for threadtap. Put the faults right, capture again, and repeat:',
};

function hostLines(hosts: readonly HostReport[]): string[] {
  const shown = hosts.slice(0, HOSTS_SHOWN);
  const width = Math.min(40, Math.max(...shown.map(({ host }) => host.length)));
  const lines = shown.map(({ host, requests, engine, threadPages }) => {
    const runs = engine === null ? '' : `, ${engine}, posts found on ${counted(threadPages, 'page')}`;
    return `  ${host.replace(/\s/g, ' ').padEnd(width)}  ${counted(requests, 'request')}${runs}`;
  });
  if (hosts.length > shown.length) lines.push(`  and ${hosts.length - shown.length} more, which --json lists`);
  return ['Hosts:', ...lines];
}

export function reportText({ verdict, checks, hosts, unreadable, next }: Report): string {
  const reasons = Object.entries(unreadable).map(([reason, count]) => `${reason} ${count}`);
  const paragraphs = [
    checks.flatMap(({ check, status, text, advice }) => [
      `${(status === 'ok' ? status : status.toUpperCase()).padEnd(9)}${check.padEnd(12)}${text}`,
      ...(advice === null ? [] : [`${' '.repeat(21)}${advice}`]),
    ]),
    hosts.length > 0 ? hostLines(hosts) : [],
    reasons.length > 0 ? [`Unreadable: ${reasons.join(', ')} (docs/wire.md explains each)`] : [],
    [VERDICTS[verdict], `  ${next}`],
  ];
  return `${paragraphs.flatMap((lines) => (lines.length > 0 ? lines.join('\n') : [])).join('\n\n')}\n`;
}
