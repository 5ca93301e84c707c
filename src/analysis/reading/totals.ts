/** Reads the sheets of exactly one period. Every total, series and ranking is made from these functions. */
import { ceilTo, DAY, floorTo, HOUR, inPeriod, MINUTE, type Period } from '../../core/time.js';
import type { Analysis } from '../analysis.js';
import * as place from '../counting/sheet.js';
import { type Cell, type Sheet, sum, sumCells } from '../counting/sheet.js';
import { GRAINS, readersBehind } from '../counting/sketch.js';
import { mapCounted } from '../merge.js';
import type { Counted } from '../results.js';
import { spanKey } from '../scopes.js';
import type { CountedScope } from './selection.js';

/** One cell of a sheet: an hour of a day's sheet, or a minute of an hour's. */
export interface TimedCell {
  readonly time: number;
  readonly length: number;
  readonly cell: Cell;
  readonly sheet: Sheet;
  readonly index: number;
}

/** The cells that make up a period, oldest first. Hours that lie in it whole come as one, unless they end after `fineFrom`. */
export function* cellsIn(
  { tables, calendar }: Analysis,
  scope: string,
  period: Period,
  fineFrom = Infinity,
): Generator<TimedCell> {
  const { start, end } = period;
  const { first = start, last = end } = tables.threads.get(scope) ?? {};
  for (const day of calendar.daysIn({ start: Math.max(start, first), end: Math.min(end, last + 1) })) {
    const ofDay = tables.days.get(spanKey(day, DAY, scope));
    if (!ofDay) continue;
    for (const [hourOfDay, whole] of Object.entries(ofDay.cells)) {
      const hour = day + Number(hourOfDay) * HOUR;
      if (hour + HOUR <= start || hour >= end) continue;
      if (hour >= start && hour + HOUR <= Math.min(end, fineFrom)) {
        yield { time: hour, length: HOUR, cell: whole, sheet: ofDay, index: Number(hourOfDay) };
        continue;
      }
      const sheet = tables.hours.get(spanKey(hour, HOUR, scope));
      if (!sheet) continue;
      for (const [minute, cell] of Object.entries(sheet.cells)) {
        const time = hour + Number(minute) * MINUTE;
        if (inPeriod(period, time)) yield { time, length: MINUTE, cell, sheet, index: Number(minute) };
      }
    }
  }
}

export function sumIn(analysis: Analysis, scope: string, period: Period): Cell {
  return sumCells(Array.from(cellsIn(analysis, scope, period), ({ cell }) => cell));
}

/** The distinct readers of a period that begins after midnight and ends by the next. */
function readersWithinDay(analysis: Analysis, scope: string, period: Period): number {
  const { start, end } = period;
  const total = sumIn(analysis, scope, period);
  const views = total[place.VIEWS]!;
  if (views === 0) return 0;
  const grain = GRAINS.findIndex((span) => start % span === 0 && end <= start + span);
  if (grain >= 0) return Math.min(views, total[place.READERS + grain]!);
  if (sumIn(analysis, scope, { start: floorTo(start, DAY), end: start })[place.VIEWS] === 0)
    return Math.min(views, total[place.DAY_READERS]!);

  let marks = '';
  let unmarked = 0;
  for (const { time, cell, sheet, index } of cellsIn(analysis, scope, period, 0)) {
    const ofMinute = sheet.marks?.[index];
    if (ofMinute !== undefined) marks += ofMinute;
    // Counts of format 1 have no marks. Their readers are distinct within the longest steps that fit the period.
    else unmarked += cell[place.READERS + GRAINS.findLastIndex((span) => floorTo(time, span) >= start)]!;
  }
  return Math.min(views, readersBehind(marks) + unmarked);
}

/** Readers are distinct within each UTC day and host, and summed over those. */
export function readersIn(analysis: Analysis, { scope, parts }: CountedScope, { start, end }: Period): number {
  const midnight = Math.min(ceilTo(start, DAY), end);
  const first = start < midnight ? parts.map((part) => readersWithinDay(analysis, part, { start, end: midnight })) : [];
  const rest = sumIn(analysis, scope, { start: midnight, end });
  return sum(first) + Math.min(rest[place.VIEWS]!, rest[place.DAY_READERS]!);
}

export const PLACES: Counted<number> = {
  views: place.VIEWS,
  crawlerViews: place.CRAWLER_VIEWS,
  readers: place.DAY_READERS,
  threads: place.THREADS,
  replies: place.REPLIES,
  edits: place.EDITS,
  deletions: place.DELETIONS,
};

export function totalsIn(analysis: Analysis, counted: CountedScope, period: Period): Counted<number> {
  const cell = sumIn(analysis, counted.scope, period);
  return { ...mapCounted((name) => cell[PLACES[name]]!), readers: readersIn(analysis, counted, period) };
}
