import type { Command } from 'commander';
import { askPeriod } from '../../analysis/ask.js';
import { ThreadtapError } from '../../core/errors.js';
import { buildReport, type ReportRequest } from '../../report/report.js';
import { type ArchiveFlags, archiveFlags, readArchives } from '../archives.js';
import { examples, wholeNumber } from '../flags.js';
import { reportText } from '../output/report-text.js';
import { siteAndBoard, timeFlag } from '../output/selection.js';
import { jsonLine, print } from '../terminal.js';

interface Flags extends ArchiveFlags, ReportRequest {
  json?: true;
}

export function define(command: Command): void {
  archiveFlags(command)
    .option('--host <name>', 'only this site')
    .option('--board <name or id>', 'only this board, with its sub-boards')
    .option('--from <time>', 'the start, in UTC unless it has an offset (default: a week before the end)', timeFlag)
    .option('--to <time>', 'the end, which is not included (default: a week on, or the end of the data)', timeFlag)
    .option('-n, --limit <n>', 'entries in each list', wholeNumber(1, 100), 10)
    .option('--json', 'print one JSON object')
    .addHelpText(
      'after',
      examples(
        'threadtap report --data ./data',
        'threadtap report --data ./data --host forum.example --from 2026-01-05',
        'threadtap report --data ./data --from 2026-01 --to 2026-02 --json',
      ),
    )
    .action((flags: Flags) =>
      readArchives(flags, async (shards) => {
        const { from, to, limit } = flags;
        if (from !== undefined && to !== undefined && from > to)
          throw new ThreadtapError('USAGE', '--from is later than --to');
        const data = await askPeriod(shards);
        if (data === null) throw new ThreadtapError('NOT_FOUND', 'the archive is empty, so there is nothing to report');
        const report = await buildReport(shards, { ...(await siteAndBoard(shards, flags)), from, to, limit });
        const sites = report.host ?? (data.hosts.length === 1 ? data.hosts[0]!.host : `${data.hosts.length} sites`);
        const title = `Report for ${sites}${flags.board === undefined ? '' : `, board ${flags.board}`}`;
        await print(flags.json ? jsonLine(report) : reportText(report, title));
      }),
    );
}
