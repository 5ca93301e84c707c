import type { Command } from 'commander';
import { codeOf } from '../core/errors.js';
import type { ShardSet } from '../core/operation.js';
import { processCounters } from '../config/layers.js';
import { KEEP_ALL } from '../archive/format/records.js';
import { dataFolder, settingsFrom } from './settings.js';
import { terminalLog, warn } from './terminal.js';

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

/** Opens the archive, or reaches it through the daemon that holds it, for as long as `work` takes. Warns of missing members. */
export async function withArchives<T>(
  flags: ArchiveFlags,
  work: (shards: ShardSet) => Promise<T>,
  readOnly = false,
): Promise<T> {
  const given = await settingsFrom({ data: flags.data, config: flags.config });
  // Retention and webhooks are for the commands that store or serve: asking must never remove or send anything.
  const settings = { ...given, policy: KEEP_ALL, analysis: { ...given.analysis, webhooks: [] } };
  const { openArchives } = await import('./open-archives.js');
  const { shards, close } = await openArchives(dataFolder(settings), settings, {
    counters: processCounters(),
    log: terminalLog,
    readOnly,
  });
  try {
    for (const missing of shards.missing) warn(`this answer lacks ${missing}`);
    return await work(shards);
  } finally {
    await close().catch((error: unknown) => {
      if (!readOnly || codeOf(error) !== 'ARCHIVE_WRITE') throw error;
    });
  }
}

/** The same for a command that stores nothing, which then works on a full disk and on a read-only backup too. */
export function readArchives<T>(flags: ArchiveFlags, work: (shards: ShardSet) => Promise<T>): Promise<T> {
  return withArchives(flags, work, true);
}
