/** The flags that narrow the analysis' answers, for `alerts` and `top`. */
import { type Command, InvalidArgumentError } from 'commander';
import { ThreadtapError } from '../../core/errors.js';
import type { ShardSet } from '../../core/operation.js';
import { iso, parseTime, TIME_EXAMPLES } from '../../core/time.js';
import { askPeriod } from '../../analysis/ask.js';

export interface FilterFlags {
  host?: string | undefined;
  board?: string | undefined;
  from?: string | undefined;
  to?: string | undefined;
}

const NAMED_HOSTS = 10;

export function timeFlag(text: string): string {
  const time = parseTime(text);
  if (Number.isNaN(time)) throw new InvalidArgumentError(`Give ${TIME_EXAMPLES}.`);
  return iso(time);
}

export function filterFlags(command: Command): Command {
  return command
    .option('--host <name>', 'only this site')
    .option('--board <id>', 'only this board and its sub-boards')
    .option('--from <time>', 'from this minute on, in UTC unless it has an offset', timeFlag)
    .option('--to <time>', 'up to but not including this minute', timeFlag);
}

/** Finds the site in any letter case. A board needs none where the archive has only one. */
export async function checkFilter(shards: ShardSet, { host, board }: FilterFlags): Promise<FilterFlags> {
  const names = (await askPeriod(shards))?.hosts.map((known) => known.host) ?? [];
  const among = `among its hosts are ${names.slice(0, NAMED_HOSTS).join(', ')}`;
  if (names.length === 0 || (host ?? board) === undefined) return {};
  if (host === undefined && names.length > 1) throw new ThreadtapError('USAGE', `--board needs --host; ${among}`);
  const found = names.includes(host ?? '')
    ? host
    : names.find((name) => name.toLowerCase() === (host ?? name).toLowerCase());
  if (found === undefined) throw new ThreadtapError('NOT_FOUND', `the archive has no host ${host}; ${among}`);
  return { host: found, board };
}
