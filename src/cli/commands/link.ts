import type { Command } from 'commander';
import { serverUrl } from '../../server/listen.js';
import { givenToken, signInLink, storedToken } from '../../server/token.js';
import { archiveFlags } from '../archives.js';
import { examples } from '../flags.js';
import { dataFolder, listenAddress, type SettingFlags, settingsFrom, tokenFlag } from '../settings.js';
import { print } from '../terminal.js';

export function define(command: Command): void {
  tokenFlag(archiveFlags(command))
    .option('-l, --listen <address:port>', 'where the dashboard is served (default: 127.0.0.1:9464)', listenAddress)
    .addHelpText(
      'after',
      examples('threadtap link --data ./data', 'sudo threadtap link --config /etc/threadtap/threadtap.yaml'),
    )
    .action(async (flags: SettingFlags) => {
      const settings = await settingsFrom(flags);
      const token = givenToken(settings) ?? storedToken(dataFolder(settings));
      await print(`${signInLink(serverUrl(settings.listen), token)}\n`);
    });
}
