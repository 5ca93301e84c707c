import type { Command } from 'commander';
import { readConfig } from '../../config/file.js';
import { withRules } from '../../config/sites.js';
import { givenToken } from '../../server/token.js';
import { ThreadtapError } from '../../core/errors.js';
import { siteLabel } from '../../core/site.js';
import { examples } from '../flags.js';
import { print, printable, warn } from '../terminal.js';
import { AUTO } from '../../rules/format.js';

async function check(path: string): Promise<void> {
  const settings = readConfig(path);
  const { sites } = await withRules(settings);
  try {
    givenToken(settings);
  } catch (error) {
    throw error instanceof ThreadtapError ? new ThreadtapError('BAD_CONFIG', `${path}: ${error.message}`) : error;
  }
  if (sites.length === 0) warn(`${path} has no "sites", so run and replay need --site`);
  if (settings.interfaces.length === 0) warn(`${path} has no "interfaces", so run needs --interface`);
  const lines = sites.map(
    (site) =>
      `  ${siteLabel(site)}: ${site.rules === AUTO ? AUTO : site.rules.name} at ${site.hosts.map((host) => host + site.pathPrefix).join(', ')}\n`,
  );
  await print(printable(`${path} is good.\n${lines.join('')}`));
}

export function define(command: Command): void {
  command
    .argument('[file]', 'the config file')
    .option('-c, --config <file>', 'the same, as the other commands take it')
    .addHelpText('after', examples('threadtap check /etc/threadtap/threadtap.yaml && systemctl reload threadtap'))
    .action((file: string | undefined, { config }: { config?: string }) => {
      const path = file ?? config;
      if (path === undefined) throw new ThreadtapError('USAGE', 'name the config file to check');
      return check(path);
    });
}
