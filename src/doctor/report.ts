import { counted } from '../core/numbers.js';
import { doctorCommand, eachFlag, learnCommand, PLAIN_HOST, shell, sourceFlags } from '../sensor/health/commands.js';
import type { CaptureInput } from '../sensor/health/commands.js';
import { checksOf, type Check, type Severity } from './checks.js';
import type { HostReport, Measures } from './examination.js';
import { filterFor, isInner } from './legs.js';
import type { SocketLine } from './servers.js';

const HOSTS_SHOWN = 12;
const SOCKETS_SHOWN = 12;

export interface Report extends Measures {
  /** The worst status among the checks. */
  readonly verdict: Severity;
  readonly checks: readonly Check[];
  /** What to change so that the forum's traffic can be captured. */
  readonly sockets: readonly SocketLine[];
  /** A shell command. */
  readonly next: string;
}

/** What `doctor` with no flags has done beside listening. */
export interface HostSurvey {
  readonly interfaces: readonly string[];
  readonly sockets: readonly SocketLine[];
}

function searchChecks({ requests }: Measures, source: CaptureInput, search: HostSurvey): Check[] {
  const searched = search.interfaces.join(', ');
  const where: Check =
    requests > 0
      ? {
          check: 'interface',
          status: 'ok',
          text: `Of ${searched}, the one to tap is ${source.interfaces[0]!}.`,
          advice: null,
        }
      : {
          check: 'interface',
          status: 'fault',
          text: `No HTTP or FastCGI request crossed ${searched}.`,
          advice:
            search.sockets.length > 0
              ? null
              : 'Open a thread while it listens. If the forum is in a container with its web server, see docs/tapping.md.',
        };
  if (search.sockets.length === 0) return [where];
  const text = 'The web server reaches its back end through a Unix socket, which no capture can see.';
  const advice = "If that is the forum's, change the lines below and reload the servers.";
  return [where, { check: 'sockets', status: requests > 0 ? 'warning' : 'fault', text, advice }];
}

export function reportOf(measures: Measures, source: CaptureInput, search?: HostSurvey): Report {
  // A socket that a forum's pages do not pass is some other site's.
  const sockets = measures.hosts.some(({ threadPages }) => threadPages > 0) ? [] : (search?.sockets ?? []);
  const found = search ? searchChecks(measures, source, { ...search, sockets }) : [];
  // When nothing was found, the rest would describe an interface that has nothing to do with the forum.
  const checks = [
    ...found,
    ...checksOf(measures).filter(({ check }) => !search || measures.requests > 0 || check === 'protocols'),
  ];
  const has = (status: Severity): boolean => checks.some((check) => check.status === status);
  const verdict = has('fault') ? 'fault' : has('warning') ? 'warning' : 'ok';
  const next = search && measures.requests === 0 ? 'threadtap doctor' : nextCommand(measures, verdict, source);
  return { verdict, checks, ...measures, sockets, next };
}

/** The source with a filter that drops the legs which repeat another. */
function withoutRepeats({ legs }: Measures, source: CaptureInput): CaptureInput {
  if (source.files.length > 0 || !legs.some(isInner)) return source;
  return {
    ...source,
    filter: filterFor(
      legs.filter((leg) => !isInner(leg)),
      legs,
    ),
  };
}

function nextCommand(measures: Measures, verdict: Severity, given: CaptureInput): string {
  const source = withoutRepeats(measures, given);
  const isLive = source.files.length === 0;
  const plain = measures.hosts.filter(({ host }) => PLAIN_HOST.test(host));
  if (!isLive && measures.legs.some(isInner)) {
    const filter = filterFor(
      measures.legs.filter((leg) => !isInner(leg)),
      measures.legs,
    );
    return `${shell('tcpdump', '-r', source.files[0]!, '-w', 'one-leg.pcap', filter)} && ${doctorCommand({ ...source, files: ['one-leg.pcap'] })}`;
  }
  if (verdict === 'fault' || plain.length === 0) return doctorCommand(source);
  const sites = plain.flatMap(({ host, engine }) => (engine === null ? [] : `${host}=${engine}`)).slice(0, HOSTS_SHOWN);
  if (sites.length === 0 && !isLive) return learnCommand(source, plain[0]!.host);
  const flags = eachFlag('--site', sites.length > 0 ? sites : [plain[0]!.host]);
  return shell('threadtap', isLive ? 'run' : 'replay', ...sourceFlags(source), ...flags, '--data', './data');
}

const VERDICTS: Record<Severity, string> = {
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

function socketLines(sockets: readonly SocketLine[]): string[] {
  const lines = sockets
    .slice(0, SOCKETS_SHOWN)
    .flatMap(({ file, line, text, change }) => [`  ${file}:${line}`, `    - ${text}`, `    + ${change}`]);
  if (sockets.length > SOCKETS_SHOWN) lines.push(`  and ${sockets.length - SOCKETS_SHOWN} more, which --json lists`);
  return ['Lines to change:', ...lines];
}

export function reportText({ verdict, checks, sockets, hosts, unreadable, next }: Report): string {
  const reasons = Object.entries(unreadable).map(([reason, count]) => `${reason} ${count}`);
  const paragraphs = [
    checks.flatMap(({ check, status, text, advice }) => [
      `${(status === 'ok' ? status : status.toUpperCase()).padEnd(9)}${check.padEnd(12)}${text}`,
      ...(advice === null ? [] : [`${' '.repeat(21)}${advice}`]),
    ]),
    sockets.length > 0 ? socketLines(sockets) : [],
    hosts.length > 0 ? hostLines(hosts) : [],
    reasons.length > 0 ? [`Unreadable: ${reasons.join(', ')} (docs/wire.md explains each)`] : [],
    [VERDICTS[verdict], `  ${next}`],
  ];
  return `${paragraphs.flatMap((lines) => (lines.length > 0 ? lines.join('\n') : [])).join('\n\n')}\n`;
}
