import { setTimeout as sleep } from 'node:timers/promises';
import { type Command, InvalidArgumentError } from 'commander';
import { ThreadtapError } from '../../core/errors.js';
import { truncated } from '../../core/truncate.js';
import type { ShardSet } from '../../core/operation.js';
import { askHot, askPeriod, askWords } from '../../analysis/ask.js';
import { parseTime } from '../../analysis/parse-time.js';
import type { HotThread } from '../../analysis/results.js';
import { iso } from '../../analysis/time.js';
import { type ArchiveFlags, archiveFlags, withArchives } from '../archives.js';
import { examples, wholeNumber } from '../flags.js';
import { jsonLine, print, printable, tell } from '../terminal.js';

interface Flags extends ArchiveFlags {
  host?: string;
  at?: string;
  limit: number;
  every?: number;
  json?: true;
}

const BARS = ' ▁▂▃▄▅▆▇█';
const CLEAR_SCREEN = '\x1b[H\x1b[2J';

function timeFlag(text: string): string {
  const time = parseTime(text);
  if (Number.isNaN(time)) throw new InvalidArgumentError('Give a time such as 2026-01-05T09:30, in UTC.');
  return iso(time);
}

function sparkline(values: number[]): string {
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

async function report(shards: ShardSet, { host, limit, json, ...flags }: Flags): Promise<string> {
  const period = await askPeriod(shards);
  const shown = host === undefined ? period : period?.hosts.find((known) => known.host === host);
  if (period && !shown) {
    const names = period.hosts.slice(0, 10).map((known) => known.host);
    throw new ThreadtapError('NOT_FOUND', `the archive has no host ${host}; among its hosts are ${names.join(', ')}`);
  }
  const at = flags.at ?? shown?.to;
  const threads = await askHot(shards, { host, at, limit });
  if (threads.length === 0) {
    const span =
      shown && `No thread was active in the 24 hours before ${at}. The archive runs from ${shown.from} to ${shown.to}.`;
    tell(span ?? 'The archive has no events yet.');
    return '';
  }
  if (json) return threads.map((thread, rank) => jsonLine({ rank: rank + 1, time: at, ...thread })).join('');
  const words = await askWords(shards, { host, at, limit: 8 });
  const lines = [`Hot threads at ${at}, with readers by the hour`, '', '  #  heat', ...threads.flatMap(linesOf)];
  if (words.length > 0) lines.push('', `Rising words: ${words.map(({ word }) => word).join(', ')}`);
  return lines
    .map((line) => `${truncated(printable(line.replace(/[\n\t]/g, ' ')), process.stdout.columns || 200)}\n`)
    .join('');
}

export function define(command: Command): void {
  archiveFlags(command)
    .option('--host <name>', 'only this site', (name) => name.toLowerCase())
    .option('--at <time>', 'as of this time, in UTC unless it has a zone (default: the latest event)', timeFlag)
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
        const text = await withArchives(flags, (shards) => report(shards, flags));
        if (!(await print(redraws && text ? CLEAR_SCREEN + text : text)) || flags.every === undefined) return;
        await sleep(flags.every * 1000);
      }
    });
}
