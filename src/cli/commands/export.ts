import { type Command, Option } from 'commander';
import { askAll } from '../../core/operation.js';
import { exportPosts } from '../../archive/operations.js';
import type { ExportRow } from '../../archive/read/rows.js';
import { type ArchiveFlags, archiveFlags, withArchives } from '../archives.js';
import { examples } from '../flags.js';
import { jsonLine, print, printable } from '../terminal.js';

interface Flags extends ArchiveFlags {
  format: 'jsonl' | 'csv';
  host?: string;
  thread?: string;
}

const PRINT_CHARS = 2 ** 16;

export function define(command: Command): void {
  archiveFlags(command)
    .addOption(
      new Option('--format <format>', 'JSON lines with a line for each post, or CSV with a row for each version')
        .choices(['jsonl', 'csv'])
        .default('jsonl'),
    )
    .addOption(new Option('--json', 'the same as --format jsonl').conflicts('format'))
    .option('--host <name>', 'only this site')
    .option('--thread <id>', 'only this thread')
    .addHelpText(
      'after',
      examples(
        'threadtap export --data ./data > posts.jsonl',
        'threadtap export --data ./data --format csv > posts.csv',
        'threadtap export --data ./data --host forum.example --thread 12',
      ),
    )
    .action(async ({ format, host, thread, ...flags }: Flags) => {
      const csv = format === 'csv' ? await import('../output/csv.js') : null;
      const line = csv?.csvRows ?? jsonPiece;
      const safe =
        csv && process.stdout.isTTY ? (text: string): string => printable(text.replaceAll('\r\n', '\n')) : String;
      await withArchives(flags, async (shards) => {
        // The rules that `locate` loads are not needed for a plain export.
        const [site] =
          host === undefined ? [] : await (await import('../../archive/read/locate.js')).sitesNamed(shards, host);
        let text = csv?.CSV_HEAD ?? '';
        for await (const post of askAll(shards, exportPosts, { host: site?.host, thread, inPieces: true })) {
          text += line(post);
          if (text.length < PRINT_CHARS) continue;
          if (!(await print(safe(text)))) return;
          text = '';
        }
        await print(safe(text));
      });
    });
}

/** A post's line, or the part of it that one version makes. The number differs from one archive to the next, so it stays out. */
export function jsonPiece({ piece, number: _number, ...post }: ExportRow): string {
  if (!piece) return jsonLine(post);
  const start = piece.index === 0 ? jsonLine({ ...post, versions: [] }).slice(0, -']}\n'.length) : ',';
  return start + jsonLine(post.versions[0]).trimEnd() + (piece.index === piece.of - 1 ? ']}\n' : '');
}
