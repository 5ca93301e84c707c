import { once } from 'node:events';
import type { Command } from 'commander';
import { HEADER_FORM, parseHeaderName } from '../../core/addresses.js';
import { ThreadtapError } from '../../core/errors.js';
import { Examination } from '../../doctor/examination.js';
import { bestOf, listen, searchableInterfaces } from '../../doctor/listen.js';
import { reportOf, reportText, type Report } from '../../doctor/report.js';
import { unixSocketLines } from '../../doctor/servers.js';
import type { CaptureInput } from '../../sensor/health/commands.js';
import { examples, repeated, wholeNumber } from '../flags.js';
import { addNetwork } from '../settings.js';
import { jsonLine, print, printable, tell, warn } from '../terminal.js';

interface Flags {
  interface?: string[];
  filter?: string;
  seconds: number;
  trustedProxy?: string[];
  clientAddressHeader?: string;
  json?: boolean;
}

export function define(command: Command): void {
  command
    .argument('[file...]', 'pcap or pcapng files, compressed or not, or folders of them; "-" is standard input')
    .option(
      '-i, --interface <name>',
      'listen here; repeats, as a tap has one for each direction (default: search all)',
      repeated,
    )
    .option('--filter <bpf>', 'on an interface, look only at what this tcpdump filter passes')
    .option('--seconds <n>', 'how long to listen; Ctrl-C ends it sooner', wholeNumber(1, 86_400), 10)
    .option('--trusted-proxy <network>', 'believe the forwarding headers of these addresses; repeats', addNetwork)
    .option('--client-address-header <name>', "a header in which a trusted proxy or a CDN gives the reader's address")
    .option('--json', 'print the report as one line of JSON')
    .addHelpText(
      'after',
      examples(
        'threadtap doctor',
        'threadtap doctor forum.pcap',
        'threadtap doctor --interface eth1',
        "threadtap doctor -i lo --filter 'tcp port 8080' --seconds 60 --json",
      ),
    )
    .action(examine);
}

async function examine(files: string[], flags: Flags): Promise<void> {
  const { filter = null, trustedProxy: trustedProxies = [] } = flags;
  const interfaces = [...new Set(flags.interface)];
  const clientAddressHeader =
    flags.clientAddressHeader === undefined ? null : parseHeaderName(flags.clientAddressHeader);
  if (flags.clientAddressHeader !== undefined && clientAddressHeader === null) {
    throw new ThreadtapError('USAGE', `--client-address-header takes ${HEADER_FORM}`);
  }
  if (files.length > 0 && (interfaces.length > 0 || filter !== null)) {
    throw new ThreadtapError('USAGE', 'capture files go with neither --interface nor --filter');
  }
  const source = { files, interfaces, filter, trustedProxies, clientAddressHeader };
  const report = await (files.length > 0 ? read(source) : watch(source, flags.seconds));
  await print(flags.json ? jsonLine(report) : printable(reportText(report)));
}

async function read(source: CaptureInput): Promise<Report> {
  const examination = new Examination(source);
  for await (const batch of examination.tap.play(source.files)) examination.count(batch);
  for (const warning of examination.tap.warnings) warn(warning);
  return reportOf(examination.conclude([]), source);
}

/** With no interface given, it listens on each and reports on the best. */
async function watch(source: CaptureInput, seconds: number): Promise<Report> {
  const isSearch = source.interfaces.length === 0;
  const interfaces = isSearch ? searchableInterfaces() : source.interfaces;
  const sources = isSearch ? interfaces.map((name) => ({ ...source, interfaces: [name] })) : [source];
  const all = await listen(sources, async () => {
    const interrupted = once(process, 'SIGINT', { signal: AbortSignal.timeout(seconds * 1000) });
    tell(`Listening on ${interfaces.join(', ')} for ${seconds} s. Open a thread of the forum now.`);
    await interrupted.catch(() => undefined);
  });
  const best = bestOf(all);
  return reportOf(all[best]!, sources[best]!, isSearch ? { interfaces, sockets: unixSocketLines() } : undefined);
}
