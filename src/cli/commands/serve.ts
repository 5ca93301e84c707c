import type { Command } from 'commander';
import { serverToken } from '../../config/token.js';
import { keepArchive } from '../../daemon/keep.js';
import { Lifetime } from '../../daemon/lifetime.js';
import { createProbes } from '../../daemon/probes.js';
import { serve } from '../../daemon/serve.js';
import { Ledger } from '../../pipeline/ledger.js';
import { archiveFlags } from '../archives.js';
import { daemonLog } from '../daemon-log.js';
import { examples } from '../flags.js';
import { dataFolder, serverFlags, type SettingFlags, settingsFrom } from '../settings.js';

async function serveArchive(life: Lifetime): Promise<void> {
  const token = serverToken(life.settings);
  const ledger = new Ledger();
  const holder = await keepArchive(life, dataFolder(life.settings), false, ledger);
  const probes = createProbes({
    ledger,
    links: () => null,
    settingsAreCurrent: () => life.settingsAreCurrent,
    archiveBytes: () => holder.archive.size(),
  });
  await serve(life, token, probes, () => Promise.resolve({ parts: [holder.part], missing: [] }));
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
    .action((flags: SettingFlags) => Lifetime.live(() => settingsFrom(flags), daemonLog(), serveArchive));
}
