import type { Command } from 'commander';
import { givenToken } from '../../server/token.js';
import { Lifetime } from '../../daemon/lifetime.js';
import { serveArchives } from '../../daemon/serve.js';
import { ArchiveManager } from '../../service/archive-manager.js';
import { refuseHeldFolder } from '../../service/held-folder.js';
import { archivesIn } from '../open-archives.js';
import { ProcessMetrics } from '../../daemon/process-metrics.js';
import { REPLAY_OPERATIONS } from '../../service/operations.js';
import { archiveFlags } from '../archives.js';
import { daemonLog } from '../daemon-log.js';
import { examples } from '../flags.js';
import { dataFolder, serverFlags, type SettingFlags, settingsFrom } from '../settings.js';

async function serve(life: Lifetime): Promise<void> {
  const token = givenToken(life.settings);
  const metrics = new ProcessMetrics();
  const archiveManager = new ArchiveManager(life, dataFolder(life.settings), metrics);
  await refuseHeldFolder(archiveManager.dir);
  const { folders, missing } = archivesIn(archiveManager.dir);
  for (const folder of folders) await archiveManager.open(folder, false);
  const { shards: members } = archiveManager;
  const shards = { members, missing };
  await serveArchives(life, {
    archiveManager,
    metrics,
    token,
    shards: async () => shards,
    self: members[0] ?? null,
    selfOperations: REPLAY_OPERATIONS,
  });
  await life.stopped;
}

export function define(command: Command): void {
  serverFlags(archiveFlags(command))
    .addHelpText(
      'after',
      examples('threadtap serve --data ./data', 'threadtap serve --data ./data --listen 0.0.0.0:8080'),
    )
    .action((flags: SettingFlags) => Lifetime.live(() => settingsFrom(flags), daemonLog(), serve));
}
