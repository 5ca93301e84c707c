import { stringify } from 'csv-stringify/sync';
import type { ExportRow } from '../../archive/read/rows.js';

const COLUMNS = [
  'host',
  'thread',
  'post',
  'parent',
  'author',
  'title',
  'deleted',
  'board',
  'posted',
  'url',
  'version',
  'versions',
  'time',
  'md5',
  'text',
];

/** The byte order mark makes a spreadsheet read the file as UTF-8. */
export const CSV_HEAD = stringify([COLUMNS], { bom: true, record_delimiter: 'windows' });

/** One row for each version, or one for a post that has none. A cell that would run as a formula gets a `'` first. */
export function csvRows(post: ExportRow): string {
  const { index, of: versions } = post.piece ?? { index: 0, of: post.versions.length };
  const rows =
    versions === 0
      ? [{}]
      : post.versions.map(({ time, md5, text }, at) => ({ version: index + at + 1, time, md5, text }));
  return stringify(
    rows.map((row) => ({ ...post, versions, ...row })),
    {
      columns: COLUMNS,
      record_delimiter: 'windows',
      quoted_match: /[\r\n;\t]/,
      escape_formulas: true,
      cast: { boolean: String },
    },
  );
}
