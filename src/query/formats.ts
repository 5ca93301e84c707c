import { stringify } from 'csv-stringify/sync';
import stringWidth from 'string-width';
import { truncated } from '../core/truncate.js';
import { isList, type JsonValue } from './values.js';

type Row = readonly JsonValue[];

/** A table's columns are as wide as this many of its first rows need, so that the rest can be streamed. */
export const MEASURED_ROWS = 200;
const GAP = '  ';
const MIN_CUT_WIDTH = 12;

function cellText(value: JsonValue): string {
  if (isList(value) && value.every((item) => typeof item !== 'object')) return value.join(', ');
  return value === null ? '' : typeof value === 'object' ? JSON.stringify(value) : String(value);
}

export interface Layout {
  readonly head: string;
  readonly line: (row: Row) => string;
}

/** To fit `width`, the widest columns are cut. A later cell that is too wide for any other column pushes the rest along. */
export function tableLayout(
  columns: readonly string[],
  first: readonly Row[],
  width: number,
  safe: (text: string) => string,
): Layout {
  const textsOf = (row: Row): string[] => row.map((value) => safe(cellText(value).replace(/\s+/g, ' ')));
  const measured = [columns, ...first].map(textsOf);
  const natural = columns.map((_, i) => Math.max(...measured.map((texts) => stringWidth(texts[i]!.slice(0, 1000)))));
  const total = (cap: number): number =>
    natural.reduce((sum, each) => sum + Math.min(each, cap) + GAP.length, -GAP.length);
  let cap = Math.min(width, Math.max(...natural));
  while (cap > MIN_CUT_WIDTH && total(cap) > width) cap--;
  const widths = natural.map((each) => Math.min(each, cap));
  const cutAt = Math.max(cap + Math.max(0, width - total(Infinity)), MIN_CUT_WIDTH);
  const numeric = columns.map(
    (_, i) => first.length > 0 && first.every((row) => typeof row[i] === 'number' || row[i] === null),
  );
  const line = (row: Row): string => {
    const cells = textsOf(row).map((text, i) => {
      const cell = width === Infinity ? text : truncated(text, cutAt);
      const padding = ' '.repeat(Math.max(0, widths[i]! - stringWidth(cell)));
      return numeric[i] ? padding + cell : cell + padding;
    });
    return `${cells.join(GAP).trimEnd()}\n`;
  };
  return { head: line(columns) + line(widths.map((each) => '-'.repeat(each))), line };
}

/** For a spreadsheet: with a byte order mark, and a `'` before any text that would run as a formula. Lists are JSON. */
export function csvLayout(columns: readonly string[]): Layout {
  const line = (row: Row): string =>
    stringify([row], {
      record_delimiter: 'windows',
      quoted_match: /[\r\n;\t]/,
      quoted_empty: columns.length === 1,
      escape_formulas: true,
      cast: { boolean: String, number: (value) => ({ value: String(value), escape_formulas: false }) },
    });
  return { head: `\ufeff${line(columns)}`, line };
}
