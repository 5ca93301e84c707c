import { percent } from '../core/numbers.js';
import type { Coverage, CoverageReport } from './report.js';

const number = (value: number): string => value.toLocaleString('en');

/** A count, with its interval unless it is exact. */
export function sizeText(size: Coverage['size']): string {
  if (!size) return 'unknown';
  if (size.low === size.high) return number(size.value);
  const interval = size.high === null ? `at least ${number(size.low)}` : `${number(size.low)} to ${number(size.high)}`;
  return `${number(size.value)} (${interval})`;
}

/** Names come last in a row, so that their width cannot disturb the columns. */
function table(heading: string, rows: readonly (readonly [name: string, coverage: Coverage])[]): string[] {
  if (rows.length === 0) return [];
  const cells = [
    ['held', '95% interval', 'posts on the forum', 'sampled', heading],
    ...rows.map(([name, { share, size, sampled }]) => [
      percent(share.value),
      `${percent(share.low)} to ${percent(share.high)}`,
      sizeText(size),
      number(sampled),
      name.replace(/\s+/g, ' '),
    ]),
  ];
  const widths = cells[0]!.slice(0, -1).map((_, column) => Math.max(...cells.map((row) => row[column]!.length)));
  return ['', ...cells.map((row) => row.map((cell, column) => cell.padStart(widths[column] ?? 0)).join('  '))];
}

export function reportText({ host, overall: { share, size }, boards, periods, notes }: CoverageReport): string {
  return [
    `The archive holds ${percent(share.value)} of ${host} (95% interval: ${percent(share.low)} to ${percent(share.high)}).`,
    `Posts on the forum: ${sizeText(size)}.`,
    ...table(
      'board',
      boards.map((row) => [row.name === null ? row.board : `${row.name} (${row.board})`, row]),
    ),
    ...table(
      'period',
      periods.map((row) => [row.period, row]),
    ),
    ...notes.flatMap((note) => ['', note]),
  ].join('\n');
}
