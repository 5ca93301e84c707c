/** Reads counts from a CSV file, as spreadsheets of any country save it. */
import { parse } from 'csv-parse/sync';
import { messageOf, ThreadtapError } from '../../core/errors.js';
import { parseTime } from '../../core/time.js';

export interface Sample {
  time: number;
  count: number;
}

const TIME_COLUMN = /^(timestamp|time|date|datetime)$/i;
const COUNT_COLUMN = /^(value|count|views|readers)$/i;
const COUNT = /^\+?\d+(\.\d+)?(e[+-]?\d+)?$/i;

/** Digits in groups of three, and the same with a single mark, which could as well be a decimal one. */
const GROUPED = /^[1-9]\d{0,2}([.,'’\s])\d{3}(?:\1\d{3})*(?:(?!\1)[.,]\d+)?$/;
const AMBIGUOUS = /^[1-9]\d{0,2}[.,]\d{3}$/;

/** A file whose last row has a semicolon or a tab, and no comma before that, keeps its commas for numbers. */
function delimitersOf(file: Buffer): string[] {
  const lines = file
    .toString('latin1')
    .replaceAll('\0', '')
    .split(/[\r\n]+/);
  const found = /^[^,]*?([;\t])/.exec(lines.findLast((line) => /^[^#]*\d/.test(line))?.trim() ?? '')?.[1];
  return found === undefined ? [',', ';', '\t'] : [found];
}

/** The decimal mark, where a value or the delimiter tells it. Countries that write 1.698 for 1698 save with semicolons. */
function decimalMarkOf(values: string[], delimiters: string[]): string | undefined {
  if (delimiters.length > 1) return '.';
  for (const value of values) {
    const [, group] = GROUPED.exec(value) ?? [];
    const mark = /([.,])\d+$/.exec(value)?.[1];
    if (mark !== undefined && !AMBIGUOUS.test(value)) return mark !== group ? mark : mark === '.' ? ',' : '.';
  }
  return delimiters[0] === ';' && !values.some((value) => value.includes(',')) ? ',' : undefined;
}

/** With no marks but a decimal point. */
function plainNumber(value: string, decimalMark: string): string {
  const group = GROUPED.exec(value)?.[1];
  const digits = group === undefined || group === decimalMark ? value : value.replaceAll(group, '');
  return decimalMark === '.' ? digits : digits.includes('.') ? '' : digits.replace(',', '.');
}

function rowsOf(file: Buffer, delimiter: string[]): { cells: string[]; line: number }[] {
  const rows: { cells: string[]; line: number }[] = [];
  parse(file, {
    bom: true,
    comment: '#',
    comment_no_infix: true,
    delimiter,
    record_delimiter: ['\r\n', '\n', '\r'],
    trim: true,
    relax_column_count: true,
    skip_records_with_empty_values: true,
    on_record: (cells, { lines }) => void rows.push({ cells: cells.map((cell) => cell.trim()), line: lines }),
  });
  return rows;
}

/** The samples of a file, oldest first. A row with no count is a gap. */
export function readSamples(file: Buffer, name: string): Sample[] {
  const refuse = (problem: string): never => {
    throw new ThreadtapError('BAD_INPUT', `${name}: ${problem}`);
  };
  const delimiters = delimitersOf(file);
  let rows: ReturnType<typeof rowsOf> = [];
  try {
    rows = rowsOf(file, delimiters);
  } catch (error) {
    refuse(messageOf(error));
  }
  const isHeader = ({ cells }: { cells: string[] }): boolean =>
    cells.some((cell) => TIME_COLUMN.test(cell)) && cells.some((cell) => COUNT_COLUMN.test(cell));
  const headerAt = rows.findIndex(isHeader);
  const header = rows[headerAt]?.cells ?? ['timestamp', 'value'];
  if (headerAt < 0 && Number.isNaN(parseTime(rows[0]?.cells[0] ?? '')))
    refuse('expected a header row of "timestamp,value", and then one row for each count');
  const columnOf = (pattern: RegExp): number => {
    const found = header.filter((cell) => pattern.test(cell));
    if (found.length > 1) refuse(`it is unclear which of the columns ${found.join(' and ')} to read; keep one`);
    return header.indexOf(found[0]!);
  };
  const [timeAt, countAt] = [columnOf(TIME_COLUMN), columnOf(COUNT_COLUMN)];

  const body = rows.slice(headerAt + 1).filter((row) => !isHeader(row));
  const decimalMark = decimalMarkOf(
    body.map(({ cells }) => cells[countAt] ?? ''),
    delimiters,
  );
  const samples: Sample[] = [];
  for (const { cells, line } of body) {
    const [stamp = '', value = ''] = [cells[timeAt], cells[countAt]];
    const quoted = (text: string): string => JSON.stringify(text.slice(0, 40));
    const time = parseTime(stamp);
    if (!(time >= 0))
      refuse(`line ${line}: ${quoted(stamp)} is no time; write it as 2026-01-05 09:30:00, or as Unix time`);
    if (cells.slice(header.length).some(Boolean))
      refuse(`line ${line} has more than ${header.length} columns; write counts with no comma in them`);
    if (/^(|n\/?a|nan|null)$/i.test(value)) continue;
    if (decimalMark === undefined && AMBIGUOUS.test(value))
      refuse(`line ${line}: ${quoted(value)} could be a whole number or a decimal one; write counts in plain digits`);
    const count = plainNumber(value, decimalMark ?? '.');
    if (!COUNT.test(count) || Number(count) > Number.MAX_SAFE_INTEGER)
      refuse(`line ${line}: ${quoted(value)} is no count; write it in plain digits, such as 1234`);
    samples.push({ time, count: Number(count) });
  }
  return samples.sort((a, b) => a.time - b.time);
}
