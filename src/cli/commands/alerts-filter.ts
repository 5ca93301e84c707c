/** The flags that narrow the analysis' answers, for `alerts` and `top`. */
import type { Command } from 'commander';
import { timeFlag } from '../output/selection.js';

export interface FilterFlags {
  host?: string | undefined;
  board?: string | undefined;
  from?: string | undefined;
  to?: string | undefined;
}

export function filterFlags(command: Command): Command {
  return command
    .option('--host <name>', 'only this site')
    .option('--board <name>', 'only this board, by name or id, and its sub-boards')
    .option('--from <time>', 'from this minute on, in UTC unless it has an offset', timeFlag)
    .option('--to <time>', 'up to but not including this minute', timeFlag);
}
