import { stringify } from 'csv-stringify/sync';
import type { VersionRow } from '../archive/format/records.js';
import type { ExportRow } from '../archive/read/rows.js';

// prettier-ignore
const COLUMNS = [
  'host', 'thread', 'post', 'parent', 'author', 'title', 'deleted', 'board', 'posted', 'url',
  'version', 'versions', 'time', 'md5', 'text',
  'evidence', 'editor', 'source', 'quoted', 'links', 'media', 'attachments',
  'authorId', 'deletedAt', 'deletedBy', 'deletionReason', 'deletionUnproven', 'titles', 'renderings',
];

/** The byte order mark makes a spreadsheet read the file as UTF-8. */
export const CSV_HEAD = stringify([COLUMNS], { bom: true, record_delimiter: 'windows' });

function versionCells({ quotes, links, media, attachments, ...version }: VersionRow): object {
  return {
    ...version,
    quoted: quotes.map(({ text }) => text).join('\n\n'),
    links: links.map(({ href }) => href).join('\n'),
    media: media.map(({ href }) => href).join('\n'),
    attachments: attachments.map(({ name }) => name).join('\n'),
  };
}

/** One row for each version, or one for a post that has none. A cell that would run as a formula gets a `'` first. */
export function csvRows({ deletion, titles, renderings, ...post }: ExportRow): string {
  const { index, of: versions } = post.piece ?? { index: 0, of: post.versions.length };
  const shared = {
    ...post,
    versions,
    deletedAt: deletion?.time,
    deletedBy: deletion?.actor,
    deletionReason: deletion?.reason,
    deletionUnproven: deletion?.unproven,
    titles: titles.map(({ title }) => title).join('\n'),
    renderings: renderings.length,
  };
  const rows = post.versions.map((version, at) => ({ ...shared, ...versionCells(version), version: index + at + 1 }));
  return stringify(versions === 0 ? [shared] : rows, {
    columns: COLUMNS,
    record_delimiter: 'windows',
    quoted_match: /[\r\n;\t]/,
    escape_formulas: true,
    cast: { boolean: String },
  });
}
