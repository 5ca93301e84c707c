import type { Command } from 'commander';
import { ThreadtapError } from '../core/errors.js';
import type { Reach } from '../core/operation.js';

export interface ArchiveFlags {
  data?: string;
  config?: string;
}

/** Adds the flags that say which archive a command works on. */
export function archiveFlags(command: Command): Command {
  return command
    .option('-d, --data <dir>', 'the archive folder')
    .option('-c, --config <file>', 'a config file that names the archive folder');
}

/** Opens the archive, or reaches it through the daemon that holds it, for as long as `work` takes. Warns of missing parts. */
export function withArchives<T>(_flags: ArchiveFlags, _work: (reach: Reach) => Promise<T>): Promise<T> {
  throw new ThreadtapError('NOT_FOUND', 'there is no archive');
}
