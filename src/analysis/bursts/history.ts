/** Runs the detector over counts from a CSV file. */
import { parse } from 'csv-parse/sync';
import { messageOf, ThreadtapError } from '../../core/errors.js';
import { floorTo, MINUTE, parseTime } from '../../core/time.js';
import { SLOT } from '../clock.js';
import { type Burst, newWhole, observe, type Tuning, WARM_UP_SLOTS, WINDOW_SLOTS } from './detector.js';

export interface Sample {
  time: number;
  count: number;
}

const TIME_COLUMN = /^(timestamp|time|date|datetime)$/i;
const COUNT_COLUMN = /^(value|count|views|readers)$/i;
const COUNT = /^\+?\d+(\.\d+)?(e[+-]?\d+)?$/i;

function rowsOf(file: Buffer): { cells: string[]; line: number }[] {
  const rows: { cells: string[]; line: number }[] = [];
  parse(file, {
    bom: true,
    comment: '#',
    comment_no_infix: true,
    delimiter: [',', ';', '\t'],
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
  let rows: ReturnType<typeof rowsOf> = [];
  try {
    rows = rowsOf(file);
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

  const samples: Sample[] = [];
  for (const row of rows.slice(headerAt + 1)) {
    if (isHeader(row)) continue;
    const { cells, line } = row;
    const [stamp = '', value = ''] = [cells[timeAt], cells[countAt]];
    const quoted = (text: string): string => JSON.stringify(text.slice(0, 40));
    const time = parseTime(stamp);
    if (!(time >= 0))
      refuse(`line ${line}: ${quoted(stamp)} is no time; write it as 2026-01-05 09:30:00, or as Unix time`);
    if (cells.slice(header.length).some(Boolean))
      refuse(`line ${line} has more than ${header.length} columns; write counts with no comma in them`);
    if (/^(|n\/?a|nan|null)$/i.test(value)) continue;
    if (!COUNT.test(value) || Number(value) > Number.MAX_SAFE_INTEGER)
      refuse(`line ${line}: ${quoted(value)} is no count; write it in plain digits, such as 1234`);
    samples.push({ time, count: Number(value) });
  }
  return samples.sort((a, b) => a.time - b.time);
}

/** Rows that lie closer than the daemon's slots are summed into them. Rows further apart are a slot each. */
function slotOf(samples: Sample[]): number {
  const first = [...new Set(samples.map(({ time }) => time))].slice(0, WARM_UP_SLOTS + 1);
  const closest = Math.min(...first.slice(1).map((time, at) => time - first[at]!));
  return closest < Infinity ? Math.max(SLOT, Math.round(closest / MINUTE) * MINUTE) : SLOT;
}

/** Each is decided from its own row and earlier ones. */
export function* burstsIn(samples: Sample[], tuning: Tuning): Generator<Burst & { time: number; minutes: number }> {
  const slotMs = slotOf(samples);
  const first = samples[0]?.time ?? 0;
  const whole = newWhole(first, slotMs);
  const spacing = Math.min(slotMs, (samples[1]?.time ?? first) - first);
  for (const { time, count } of samples) {
    // Half a row's leeway keeps a stamp that comes a little early in its own slot.
    const burst = observe(whole, first + floorTo(time - first + spacing / 2, slotMs), count, tuning);
    if (burst) yield { time, ...burst, minutes: (WINDOW_SLOTS * slotMs) / MINUTE };
  }
}
