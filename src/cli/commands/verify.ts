import type { Command } from 'commander';
import { counted } from '../../core/numbers.js';
import { ThreadtapError } from '../../core/errors.js';
import { verify } from '../../archive/operations.js';
import { type ArchiveFlags, archiveFlags, readArchives } from '../archives.js';
import { examples } from '../flags.js';
import { jsonLine, print, printable } from '../terminal.js';

export function define(command: Command): void {
  archiveFlags(command)
    .option('--json', 'print one JSON object for each fault, and one for the summary')
    .addHelpText('after', examples('threadtap verify --data ./data', 'threadtap verify --data /backups/monday'))
    .action((flags: ArchiveFlags & { json?: true }) =>
      readArchives(flags, async ({ members, missing }) => {
        let faults = 0;
        for (const shard of members) {
          for await (const row of shard.ask(verify, {})) {
            if ('faults' in row) faults += row.faults;
            const text =
              'fault' in row
                ? row.fault
                : `Checked ${counted(row.versions, 'version')} of ${counted(row.posts, 'post')} in ${counted(row.threads, 'thread')}: ${row.faults === 0 ? 'no faults' : counted(row.faults, 'fault')}.`;
            await print(
              flags.json
                ? jsonLine({ archive: shard.name, ...row })
                : `${printable(members.length > 1 ? `${shard.name}: ${text}` : text)}\n`,
            );
          }
        }
        if (faults > 0)
          throw new ThreadtapError(
            'ARCHIVE_DAMAGED',
            'the archive is damaged: restore a backup and replay the captures made since, or keep what is sound with "backup --salvage"',
          );
        if (missing.length > 0) throw new ThreadtapError('NETWORK', 'a part of the cluster could not be checked');
      }),
    );
}
