import { setTimeout as sleep } from 'node:timers/promises';
import { type Command, Option } from 'commander';
import { truncated } from '../../core/truncate.js';
import type { ShardSet } from '../../core/operation.js';
import { askHot, askPeriod, askWords } from '../../analysis/ask.js';
import type { HotThread } from '../../analysis/results.js';
import { type ArchiveFlags, archiveFlags, readArchives } from '../archives.js';
import { examples, wholeNumber } from '../flags.js';
import { siteAndBoard, timeFlag } from '../output/selection.js';
import { jsonLine, print, printable, tell } from '../terminal.js';
import { type FilterFlags, filterFlags } from './alerts-filter.js';

interface Flags extends ArchiveFlags, FilterFlags {
  at?: string;
  limit: number;
  every?: number;
  json?: true;
}

const BARS = ' ▁▂▃▄▅▆▇█';
const MAX_BARS = 30;
const CLEAR_SCREEN = '\x1b[H\x1b[2J';

const minute = (time: string): string => `${time.slice(0, 16)}Z`;

/** Each bar is the highest of as many points as it takes to fit. */
function sparkline(points: number[]): string {
  const each = Math.ceil(points.length / MAX_BARS);
  const values = points.flatMap((_, at) => (at % each === 0 ? Math.max(...points.slice(at, at + each)) : []));
  const most = Math.max(1, ...values);
  return values.map((value) => BARS.charAt(Math.ceil((value / most) * (BARS.length - 1)))).join('');
}

function linesOf(
  { host, thread, title, score, reasons, sparkline: { values }, deleted }: HotThread,
  rank: number,
): string[] {
  const indent = ' '.repeat(11);
  return [
    `${String(rank + 1).padStart(3)} ${score.toFixed(0).padStart(5)}  ${title ?? '(title not seen yet)'}${deleted ? ' [deleted]' : ''}`,
    `${indent}${sparkline(values)}  ${host} thread ${thread}`,
    indent + reasons.map(({ text }) => text).join(' · '),
  ];
}

async function report(shards: ShardSet, { limit, json, at, from, to, ...flags }: Flags): Promise<string> {
  const within = await siteAndBoard(shards, flags);
  const threads = await askHot(shards, { ...within, at, from, to, limit });
  const all = await askPeriod(shards);
  const data = all?.hosts.find(({ host }) => host === within.host) ?? all;
  if (!threads[0]) {
    const span = data && `No thread was active in that period. The archive runs from ${data.from} to ${data.to}.`;
    tell(span ?? 'The archive has no events yet.');
    return '';
  }
  const time = at ?? to ?? data?.to;
  if (json) return threads.map((thread, rank) => jsonLine({ rank: rank + 1, time, ...thread })).join('');
  const words = await askWords(shards, { ...within, to: threads[0].to, limit: 8 });
  const lines = [
    `Hot threads from ${minute(threads[0].from)} to ${minute(threads[0].to)}, with their readers over time`,
    '',
    '  #  heat',
    ...threads.flatMap(linesOf),
  ];
  if (words.length > 0) lines.push('', `Rising words: ${words.map(({ word }) => word).join(', ')}`);
  return lines
    .map((line) => `${truncated(printable(line.replace(/[\n\t]/g, ' ')), process.stdout.columns || 200)}\n`)
    .join('');
}

export function define(command: Command): void {
  filterFlags(archiveFlags(command))
    .addOption(
      new Option('--at <time>', 'the 24 hours up to this time (default: the latest event)')
        .argParser(timeFlag)
        .conflicts('to'),
    )
    .option('-n, --limit <n>', 'how many threads', wholeNumber(1, 100), 10)
    .option('--every <seconds>', 'print the list again and again, until interrupted', wholeNumber(1, 86_400))
    .option('--json', 'print one JSON object for each thread')
    .addHelpText(
      'after',
      examples(
        'threadtap top --data ./data',
        'threadtap top --data ./data --host forum.example --at 2026-01-05T18:00',
        'threadtap top --config /etc/threadtap/threadtap.yaml --every 5',
      ),
    )
    .action(async (flags: Flags) => {
      const redraws = flags.every !== undefined && !flags.json && process.stdout.isTTY;
      for (;;) {
        // The archive is let go between rounds, so that a daemon can start meanwhile.
        const text = await readArchives(flags, (shards) => report(shards, flags));
        if (!(await print(redraws && text ? CLEAR_SCREEN + text : text)) || flags.every === undefined) return;
        await sleep(flags.every * 1000);
      }
    });
}
