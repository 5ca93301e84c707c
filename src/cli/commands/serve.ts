import type { Command } from 'commander';
import { serverToken } from '../../server/token.js';
import { Lifetime } from '../../daemon/lifetime.js';
import { serveArchives } from '../../daemon/serve.js';
import { Shelf } from '../../service/archive-manager.js';
import { refuseHeldFolder } from '../../service/held-folder.js';
import { archivesIn } from '../open-archives.js';
import { Ledger } from '../../daemon/process-metrics.js';
import { REPLAY_OPERATIONS } from '../../service/operations.js';
import { archiveFlags } from '../archives.js';
import { daemonLog } from '../daemon-log.js';
import { examples } from '../flags.js';
import { dataFolder, serverFlags, type SettingFlags, settingsFrom } from '../settings.js';

async function serve(life: Lifetime): Promise<void> {
  const token = serverToken(life.settings);
  const ledger = new Ledger();
  const shelf = new Shelf(life, dataFolder(life.settings), ledger);
  await refuseHeldFolder(shelf.dir);
  const { folders, missing } = archivesIn(shelf.dir);
  for (const folder of folders) await shelf.open(folder, false);
  const { parts } = shelf;
  const reach = { parts, missing };
  await serveArchives(life, {
    shelf,
    ledger,
    token,
    reach: async () => reach,
    self: parts[0] ?? null,
    selfOperations: REPLAY_OPERATIONS,
  });
  await life.stopped;
}

export function define(command: Command): void {
  serverFlags(archiveFlags(command))
    .addHelpText(
      'after',
      examples(
        'threadtap serve --data ./data',
        'threadtap serve --data ./data --listen 0.0.0.0:8080 --token-file ./token',
      ),
    )
    .action((flags: SettingFlags) => Lifetime.live(() => settingsFrom(flags), daemonLog(), serve));
}
