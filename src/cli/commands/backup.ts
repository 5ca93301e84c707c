import { join } from 'node:path';
import type { Command } from 'commander';
import { ThreadtapError } from '../../core/errors.js';
import { makeEmptyFolder, writeBackup } from '../../archive/maintenance/backup.js';
import { copy } from '../../archive/operations.js';
import { type ArchiveFlags, archiveFlags, readArchives } from '../archives.js';
import { examples } from '../flags.js';
import { tell, warn } from '../terminal.js';

export function define(command: Command): void {
  archiveFlags(command)
    .argument('<folder>', 'a new or empty folder, which becomes an archive of its own')
    .option('--salvage', 'copy the sound records of a damaged archive, and name what is left out')
    .addHelpText(
      'after',
      examples('threadtap backup /backups/monday --data ./data', 'threadtap verify --data /backups/monday'),
    )
    .action((folder: string, flags: ArchiveFlags & { salvage?: true }) =>
      readArchives(flags, async ({ members, missing }) => {
        await makeEmptyFolder(folder);
        for (const shard of members) {
          const dir = join(folder, shard.folder ?? '');
          const bytes = await writeBackup(dir, shard.ask(copy, { salvage: flags.salvage }), warn);
          tell(
            `Copied the archive to ${dir} (${bytes < 1e6 ? `${Math.ceil(bytes / 1e3)} kB` : `${(bytes / 1e6).toFixed(1)} MB`}).`,
          );
        }
        if (missing.length > 0) throw new ThreadtapError('NETWORK', 'a part of the cluster is not in the backup');
      }),
    );
}
