/** The CPU time of `replay` with the analysis on and off, on a generated capture or on `--capture` with its `--site`s. */
import { execFile } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgs, promisify } from 'node:util';
import { Forum } from '../captures/generator/forum.js';
import { Capture } from '../captures/generator/packets.js';
import { PROGRAM, scratch } from '../test/support/cli.js';

const { values } = parseArgs({
  options: {
    runs: { type: 'string', default: '7' },
    capture: { type: 'string' },
    site: { type: 'string', multiple: true, default: ['*.example=phpbb'] },
  },
});

/** 40 forums with 15,000 views of 32 KB pages, and 1,500 writes. */
function generate(path: string): string {
  const capture = new Capture().streamTo(path);
  for (let site = 0; site < 40; site += 1) {
    const forum = new Forum({
      capture,
      host: `f${site}.example`,
      seed: site + 1,
      gzip: true,
      padding: 32_000,
      pace: 0,
      time: Date.UTC(2026, 0, 5) + site * 60_000,
    });
    for (let n = 0; n < 5; n += 1) {
      const thread = forum.start('mira', `Question ${site}x${n}`, `Which spare wheel fits model ${site}x${n}?`);
      for (let reply = 0; reply < 6 + (n % 2); reply += 1)
        forum.reply(
          'tobias',
          thread,
          reply % 4 ? `Answer ${reply} is wheel ${site}y${n}z${reply}.` : `备胎的质量很好 ${reply}`,
        );
      for (let view = 0; view < 68; view += 1) forum.view(thread, { client: `10.${site}.${n}.${view + 1}` });
    }
    capture.flush();
  }
  return path;
}

const capture = values.capture ?? generate(join(scratch(), 'load.pcap'));
const REPORT_CPU = `data:text/javascript,import { isMainThread } from 'node:worker_threads';
  if (isMainThread) process.on('exit', () => console.log(JSON.stringify(process.cpuUsage())));`;

async function cpuSeconds(enabled: boolean): Promise<number> {
  const config = join(scratch(), 'threadtap.yaml');
  writeFileSync(config, `analysis: { enabled: ${enabled} }\n`);
  const flags = [
    ...values.site.flatMap((site) => ['--site', site]),
    '--config',
    config,
    '--data',
    scratch(),
    '--json',
    '--workers',
    '1',
  ];
  const args = ['--import', REPORT_CPU, PROGRAM, 'replay', capture, ...flags];
  const run = await promisify(execFile)(process.execPath, args, { maxBuffer: 2 ** 30 });
  const { user, system } = JSON.parse(run.stdout.trimEnd().split('\n').at(-1)!) as NodeJS.CpuUsage;
  return (user + system) / 1e6;
}

const median = (numbers: number[]): number => numbers.sort((a, b) => a - b)[numbers.length >> 1]!;
const pairs: { on: number; off: number }[] = [];
while (pairs.length < Number(values.runs)) {
  // Side by side, since a shared machine's speed drifts by more than the difference.
  const [on, off] = await Promise.all([cpuSeconds(true), cpuSeconds(false)]);
  pairs.push({ on, off });
}
const shares = pairs.map(({ on, off }) => (100 * (on - off)) / on);
const cells = [
  median(pairs.map(({ on }) => on)).toFixed(2),
  median(pairs.map(({ off }) => off)).toFixed(2),
  `${median(shares).toFixed(1)}%`,
  `${Math.min(...shares).toFixed(1)}% to ${Math.max(...shares).toFixed(1)}%`,
];
console.log('| CPU s with analysis | without | its share, median | range |\n| --: | --: | --: | --: |');
console.log(`| ${cells.join(' | ')} |`);
