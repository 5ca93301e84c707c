import { type Command, Option } from 'commander';
import { ThreadtapError } from '../../core/errors.js';
import type { ShardSet } from '../../core/operation.js';
import { exportText, type ExportSelection } from '../../export/export.js';
import { type ExportFormat, FORMAT_NAMES, isOfOneThread } from '../../export/formats.js';
import { type ArchiveFlags, archiveFlags, readArchives } from '../archives.js';
import { examples } from '../flags.js';
import { siteAndBoard, timeFlag } from '../output/selection.js';
import { print, printable, warn } from '../terminal.js';

interface Flags extends ArchiveFlags, Omit<ExportSelection, 'number'> {
  format?: ExportFormat;
  json?: true;
}

/** Only an id may be on several sites at once, and only the formats of many posts can hold them all. */
async function selectionOf(shards: ShardSet, format: ExportFormat, flags: Flags): Promise<ExportSelection> {
  const { thread, author, at } = flags;
  const selection = { ...(await siteAndBoard(shards, flags)), thread, author, at };
  if (thread === undefined || !(isOfOneThread(format, at) || /[/?]/.test(thread))) return selection;
  const { locate } = await import('../../archive/read/locate.js');
  const [found] = await locate(shards, thread.trim(), selection.host, 'thread');
  if (!found) throw new ThreadtapError('NOT_FOUND', `the archive has no thread ${thread}`);
  return { ...selection, host: found.host, thread: found.thread! };
}

export function define(command: Command): void {
  archiveFlags(command)
    .addOption(
      new Option('--format <format>', 'see below (default: jsonl, or json with --at)')
        .choices(FORMAT_NAMES)
        .conflicts('json'),
    )
    .option('--json', 'the default format')
    .option('--host <name>', 'only this site')
    .option('--board <name or id>', 'only this board, with its sub-boards')
    .option('--author <name>', "only this member's posts")
    .option('--thread <id or address>', 'only this thread')
    .option('--at <time>', 'the thread as it stood at this moment, in UTC unless it has an offset', timeFlag)
    .addHelpText(
      'after',
      `
Formats:
  jsonl   a line for each post, with its whole history
  csv     a row for each version
  mbox    a mail message for each post
  json    one thread as one document
  html    one thread as a page that needs no other file
  markup  one thread, with each post as it was submitted
${examples(
  'threadtap export --data ./data > posts.jsonl',
  'threadtap export --data ./data --author mira --format csv > mira.csv',
  'threadtap export --data ./data --thread 12 --at 2026-01-05T09:30 --format html > thread.html',
)}`,
    )
    .action((flags: Flags) =>
      readArchives(flags, async (shards) => {
        const format = flags.format ?? (flags.at === undefined ? 'jsonl' : 'json');
        let isEmpty = true;
        for await (const text of exportText(shards, format, await selectionOf(shards, format, flags))) {
          isEmpty &&= format === 'csv' && text.indexOf('\n') === text.length - 1;
          if (!(await print(process.stdout.isTTY ? printable(text.replaceAll('\r\n', '\n')) : text))) return;
        }
        if (isEmpty && (flags.author ?? flags.thread ?? flags.board) !== undefined) warn('no post matches');
      }),
    );
}
