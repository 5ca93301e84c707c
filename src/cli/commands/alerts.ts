import { type Command, Option } from 'commander';
import { ThreadtapError } from '../../core/errors.js';
import { counted } from '../../core/numbers.js';
import { ALERT_KINDS } from '../../analysis/alerts/kinds.js';
import { sendTestAlert } from '../../analysis/alerts/test-alert.js';
import { askAlerts, askWatchPreview } from '../../analysis/ask.js';
import { keyword } from '../../analysis/params.js';
import type { Alert, AlertKind, WatchMatch } from '../../analysis/results.js';
import { type ArchiveFlags, archiveFlags, readArchives } from '../archives.js';
import { examples, wholeNumber } from '../flags.js';
import { siteAndBoard } from '../output/selection.js';
import { settingsFrom } from '../settings.js';
import { jsonLines, print, printable, tell } from '../terminal.js';
import { type FilterFlags, filterFlags } from './alerts-filter.js';

type ListFlags = ArchiveFlags & FilterFlags & { limit: number; json?: true };

function listFlags(command: Command): Command {
  return filterFlags(archiveFlags(command))
    .option('-n, --limit <n>', 'how many to print, newest first', wholeNumber(1, 100), 20)
    .option('--json', 'print one JSON object for each');
}

function linesOf({ time, author, excerpt, state, url }: Alert | WatchMatch, headline: string): string {
  const said = [author, excerpt].filter(Boolean).join(': ');
  const lines = [`${time.slice(0, 16)}Z  ${headline}${state === 'edited' || state === 'deleted' ? ` [${state}]` : ''}`];
  for (const line of [said, url && `https:${url}`]) if (line) lines.push(`    ${line}`);
  return lines.map((line) => `${printable(line.replace(/[\n\t]/g, ' '))}\n`).join('');
}

async function list({
  host,
  board,
  from,
  to,
  kind,
  limit,
  json,
  ...flags
}: ListFlags & { kind?: AlertKind }): Promise<void> {
  const alerts = await readArchives(flags, async (shards) =>
    askAlerts(shards, { ...(await siteAndBoard(shards, { host, board })), from, to, kind, limit }),
  );
  await print(json ? jsonLines(alerts) : alerts.map((alert) => linesOf(alert, alert.summary)).join(''));
  if (alerts.length === 0) tell('No alerts.');
}

async function preview(keywords: string[], { host, board, from, to, limit, json, ...flags }: ListFlags): Promise<void> {
  const wrong = keywords.find((given) => !keyword.safeParse(given.trim()).success);
  if (wrong !== undefined)
    throw new ThreadtapError('USAGE', `"${wrong}" is no keyword: give a word or phrase, with a * only at its end`);
  const { matches, searched, complete, latest } = await readArchives(flags, async (shards) =>
    askWatchPreview(shards, { ...(await siteAndBoard(shards, { host, board })), from, to, keywords, limit }),
  );
  const headline = (match: WatchMatch): string =>
    `${match.host} thread ${match.thread ?? 'unknown'}: "${match.keyword}" in its ${match.field}`;
  await print(json ? jsonLines(latest) : latest.map((match) => linesOf(match, headline(match))).join(''));
  tell(
    `${counted(matches, 'match', 'matches')} in ${complete ? '' : 'the newest '}${counted(searched, 'post')} written or edited.`,
  );
}

async function test({ config }: { config: string }): Promise<void> {
  const { analysis, limits } = await settingsFrom({ config });
  if (analysis.webhooks.length === 0)
    throw new ThreadtapError('BAD_CONFIG', `${config} has no webhooks: add one under "analysis", as "webhooks"`);
  const outcomes = await sendTestAlert(analysis, limits);
  for (const { webhook, cause } of outcomes)
    await print(printable(`${webhook}: ${cause === null ? 'delivered' : `failed (${cause})`}\n`));
  const failed = outcomes.filter(({ cause }) => cause !== null).length;
  if (failed > 0) throw new ThreadtapError('NETWORK', `${counted(failed, 'webhook')} did not take the test alert`);
}

export function define(command: Command): void {
  listFlags(command.command('list', { isDefault: true }).description('print the latest alerts'))
    .addOption(new Option('--kind <kind>', 'only this kind').choices(ALERT_KINDS))
    .action(list);
  listFlags(command.command('preview').description('print what a watch with these keywords would have matched'))
    .argument('<keywords...>', 'words, phrases or domains; a * at the end stands for the rest of a word')
    .action(preview);
  command
    .command('test')
    .description("send a made-up alert to each of a config file's webhooks")
    .requiredOption('-c, --config <file>', 'the config file')
    .action(test);
  command.addHelpText(
    'after',
    examples(
      'threadtap alerts --data ./data --kind link',
      'threadtap alerts preview pills.example "class action" --data ./data --from 2026-01-05',
      'threadtap alerts test --config /etc/threadtap/threadtap.yaml',
    ),
  );
}
