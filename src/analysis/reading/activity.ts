/** Counts and sources over time. */
import { DAY, HOUR } from '../../core/time.js';
import type { Analysis } from '../analysis.js';
import * as place from '../counting/sheet.js';
import { sum } from '../counting/sheet.js';
import { GRAINS } from '../counting/sketch.js';
import { mapCounted, topSources } from '../merge.js';
import type { Activity, Spread, TrafficSource } from '../results.js';
import { axisOf, pointOf, type SteppedPeriod, zeros } from './axis.js';
import type { CountedScope } from './selection.js';
import { cellsIn, PLACES, readersIn, type TimedCell, totalsIn } from './totals.js';

export const cellsOfSteps = (analysis: Analysis, scope: string, steps: SteppedPeriod): TimedCell[] => [
  ...cellsIn(analysis, scope, steps, steps.step < HOUR ? 0 : Infinity),
];

export function seriesOf(cells: TimedCell[], steps: SteppedPeriod, from: number): number[] {
  const values = zeros(steps.points);
  for (const { time, cell } of cells) values[pointOf(steps, time)]! += cell[from]!;
  return values;
}

/** Each point is the total of its own minutes. */
export function readerSeries(
  analysis: Analysis,
  counted: CountedScope,
  cells: TimedCell[],
  steps: SteppedPeriod,
): number[] {
  const { start, end, origin, step } = steps;
  const views = seriesOf(cells, steps, place.VIEWS);
  const grain = GRAINS.findIndex((span) => span === Math.min(step, DAY));
  const readers = seriesOf(cells, steps, place.READERS + grain).map((count, point) => Math.min(count, views[point]!));
  if (start > origin) readers[0] = readersIn(analysis, counted, { start, end: Math.min(end, origin + step) });
  return readers;
}

export function activityOf(analysis: Analysis, counted: CountedScope, steps: SteppedPeriod): Activity {
  const cells = cellsOfSteps(analysis, counted.scope, steps);
  const series = mapCounted((name) =>
    name === 'readers' ? readerSeries(analysis, counted, cells, steps) : seriesOf(cells, steps, PLACES[name]),
  );
  return { ...axisOf(steps), series, totals: totalsIn(analysis, counted, steps) };
}

/** The count of each source, by point. */
export function sourcesIn(cells: TimedCell[], steps: SteppedPeriod): Map<string, number[]> {
  const found = new Map<string, number[]>();
  for (const { time, sheet, index } of cells) {
    for (const key in sheet.sources) {
      const count = sheet.sources[key]![index];
      if (!count) continue;
      if (!found.has(key)) found.set(key, zeros(steps.points));
      found.get(key)![pointOf(steps, time)]! += count;
    }
  }
  return found;
}

/** Sources are counted by the day's sketch and a total may be by another, so they can exceed it by the sketches' error. */
function scaleDown(all: number[][], total: number): void {
  const share = total / sum(all.map(sum));
  let [counted, kept] = [0, 0];
  for (const series of all) {
    series.forEach((count, point) => {
      counted += count;
      kept += series[point] = Math.round(counted * share) - kept;
    });
  }
}

export function spreadOf(analysis: Analysis, counted: CountedScope, steps: SteppedPeriod): Spread {
  const cells = cellsOfSteps(analysis, counted.scope, steps);
  const readers = readersIn(analysis, counted, steps);
  const found = sourcesIn(cells, steps);
  const list = (kinds: Record<string, TrafficSource['kind']>): TrafficSource[] => {
    const rest = seriesOf(cells, steps, place.DAY_READERS);
    const sources: Omit<TrafficSource, 'readers'>[] = [{ kind: 'none', name: null, series: rest }];
    for (const [key, series] of [...found].sort(([a], [b]) => (a < b ? -1 : 1))) {
      const kind = kinds[key.charAt(0)];
      if (!kind) continue;
      series.forEach((count, point) => (rest[point] = Math.max(0, rest[point]! - count)));
      sources.push({ kind, name: key.slice(1) || null, series });
    }
    const all = sources.map(({ series }) => series);
    const earlier = readers - sum(all.map(sum));
    if (earlier < 0) scaleDown(all, readers);
    else sources.push({ kind: 'earlier', name: null, series: zeros(steps.points).with(0, earlier) });
    return topSources(sources.map((source) => ({ ...source, readers: sum(source.series) })));
  };
  return {
    ...axisOf(steps),
    referrers: list({ [place.REFERRER]: 'site', [place.INTERNAL]: 'internal', [place.OTHER_REFERRERS]: 'other' }),
    zones: list({ [place.ZONE]: 'zone' }),
  };
}
