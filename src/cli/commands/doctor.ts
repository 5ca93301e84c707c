import type { Command } from 'commander';
import { LiveCapture } from '../../capture/live.js';
import { ThreadtapError } from '../../core/errors.js';
import { Examination, type Measures } from '../../doctor/examination.js';
import { reportOf, reportText, type Origin } from '../../doctor/report.js';
import { examples, repeated, wholeNumber } from '../flags.js';
import { addNetwork } from '../settings.js';
import { jsonLine, print, printable, tell, warn } from '../terminal.js';

const RING_BYTES = 64 << 20;
const BATCHES = 4;

interface Flags {
  interface?: string[];
  filter?: string;
  seconds: number;
  trustedProxy?: string[];
  json?: boolean;
}

export function define(command: Command): void {
  command
    .argument('[file...]', 'pcap or pcapng, gzip-compressed or not; "-" is standard input')
    .option('-i, --interface <name>', 'listen here instead; repeats, as a tap has one for each direction', repeated)
    .option('--filter <bpf>', 'on an interface, look only at what this tcpdump filter passes')
    .option('--seconds <n>', 'how long to listen; Ctrl-C ends it sooner', wholeNumber(1, 86_400), 10)
    .option('--trusted-proxy <network>', 'believe the X-Forwarded-Host of these addresses; repeats', addNetwork)
    .option('--json', 'print the report as one line of JSON')
    .addHelpText(
      'after',
      examples(
        'threadtap doctor forum.pcap',
        'threadtap doctor --interface eth1',
        "threadtap doctor -i lo --filter 'tcp port 8080' --seconds 60 --json",
      ),
    )
    .action(examine);
}

async function examine(files: string[], flags: Flags): Promise<void> {
  const origin: Origin = {
    files,
    interfaces: [...new Set(flags.interface)],
    filter: flags.filter ?? null,
    trustedProxies: flags.trustedProxy ?? [],
  };
  if (files.length > 0 === origin.interfaces.length > 0) {
    throw new ThreadtapError('USAGE', 'give either capture files or --interface NAME');
  }
  if (files.length > 0 && origin.filter !== null) throw new ThreadtapError('USAGE', '--filter needs --interface');
  const examination = new Examination(origin.trustedProxies);
  const measures = await (files.length > 0 ? read(examination, files) : listen(examination, origin, flags.seconds));
  const report = reportOf(measures, origin);
  await print(flags.json ? jsonLine(report) : printable(reportText(report)));
}

async function read(examination: Examination, files: string[]): Promise<Measures> {
  for await (const batch of examination.tap.play(files)) examination.count(batch);
  for (const name of examination.tap.cutShort) warn(`${name} ends in the middle of a packet; it was read up to there`);
  return examination.conclude(0);
}

async function listen(examination: Examination, { interfaces, filter }: Origin, seconds: number): Promise<Measures> {
  const capture = await LiveCapture.start({ interfaces, filter, bufferBytes: RING_BYTES, batches: BATCHES });
  const stop = (): void => capture.stop();
  const timer = setTimeout(stop, seconds * 1000);
  process.once('SIGINT', stop);
  tell(`Listening on ${interfaces.join(' and ')} for ${seconds} s. Open a thread of the forum now.`);
  try {
    for await (const { batch, clock } of capture.batches()) {
      examination.tap.feed(batch);
      examination.tap.advance(clock);
      examination.count(batch);
      capture.release(batch);
    }
  } finally {
    clearTimeout(timer);
    process.off('SIGINT', stop);
  }
  for (const { name, problem } of capture.links) if (problem !== null) warn(`${name}: ${problem}`);
  return examination.conclude(capture.links.reduce((sum, { dropped }) => sum + dropped, 0));
}
