/** Counts and sources over time, read from sheets. */
import * as place from '../counting/sheet.js';
import { type Cell, type Sheet, sum } from '../counting/sheet.js';
import { GRAINS } from '../counting/sketch.js';
import { mapCounted, topSources } from '../merge.js';
import type { Activity, Counted, TrafficSource, Spread } from '../results.js';
import { type AnalysisTables, spanKey } from '../tables.js';
import { DAY, floorTo, HOUR, MINUTE } from '../time.js';
import { axisOf, type Steps, zeros } from './axis.js';

type Span = Pick<Steps, 'start' | 'end' | 'step'>;

/** The sheets that touch a span, each with the time of its first cell and the length of one. */
function* sheetsIn(
  tables: AnalysisTables,
  scope: string,
  { start, end, step }: Span,
): Generator<[Sheet, number, number]> {
  const { first = start, last = end } = tables.threads.get(scope) ?? {};
  for (let day = floorTo(Math.max(start, first), DAY); day < end && day <= last; day += DAY) {
    const sheet = tables.days.get(spanKey(day, DAY, scope));
    if (!sheet) continue;
    if (step >= HOUR) yield [sheet, day, HOUR];
    else {
      for (const hour of Object.keys(sheet.cells).map((index) => day + Number(index) * HOUR)) {
        const minutes = hour + HOUR > start && hour < end && tables.hours.get(spanKey(hour, HOUR, scope));
        if (minutes) yield [minutes, hour, MINUTE];
      }
    }
  }
}

/** The cells that begin in a span, oldest first: hours, or minutes if its step is shorter. */
export function cellsIn(tables: AnalysisTables, scope: string, span: Span): [time: number, cell: Cell][] {
  const cells: [number, Cell][] = [];
  for (const [sheet, start, length] of sheetsIn(tables, scope, span)) {
    for (const [index, cell] of Object.entries(sheet.cells)) {
      const time = start + Number(index) * length;
      if (time >= span.start && time < span.end) cells.push([time, cell]);
    }
  }
  return cells;
}

const PLACES: Counted<number> = {
  views: place.VIEWS,
  crawlerViews: place.CRAWLER_VIEWS,
  readers: place.DAY_READERS,
  threads: place.THREADS,
  replies: place.REPLIES,
  edits: place.EDITS,
  deletions: place.DELETIONS,
};

export const totalsOf = (cell: Cell): Counted<number> => mapCounted((name) => cell[PLACES[name]]!);

/** Of several scopes together. */
export function activityOf(tables: AnalysisTables, scopes: string[], steps: Steps): Activity {
  const cells = scopes.flatMap((scope) => cellsIn(tables, scope, steps));
  const series = mapCounted((name) => {
    const from = name === 'readers' ? place.READERS + GRAINS.indexOf(steps.step) : PLACES[name];
    const values = zeros(steps.points);
    for (const entry of cells) values[Math.floor((entry[0] - steps.start) / steps.step)]! += entry[1][from]!;
    return values;
  });
  return { ...axisOf(steps), series, totals: totalsOf(place.sumCells(cells.map(([, cell]) => cell))) };
}

/** Readers of each source, by point. */
export function sourcesIn(tables: AnalysisTables, scope: string, steps: Steps): Map<string, number[]> {
  const found = new Map<string, number[]>();
  for (const [{ sources }, start, length] of sheetsIn(tables, scope, steps)) {
    for (const [key, byCell] of Object.entries(sources)) {
      let series = found.get(key);
      if (!series) found.set(key, (series = zeros(steps.points)));
      for (const [index, readers] of Object.entries(byCell)) {
        const point = Math.floor((start + Number(index) * length - steps.start) / steps.step);
        if (point >= 0 && point < steps.points) series[point]! += readers;
      }
    }
  }
  return found;
}

export function spreadOf(tables: AnalysisTables, scope: string, steps: Steps): Spread {
  const everyone = zeros(steps.points);
  for (const [time, cell] of cellsIn(tables, scope, steps))
    everyone[Math.floor((time - steps.start) / steps.step)]! += cell[place.DAY_READERS]!;
  const found = sourcesIn(tables, scope, steps);
  const list = (kinds: Record<string, TrafficSource['kind']>): TrafficSource[] => {
    const rest = [...everyone];
    const sources: TrafficSource[] = [];
    for (const [key, series] of found) {
      const kind = kinds[key.charAt(0)];
      if (!kind) continue;
      series.forEach((readers, point) => (rest[point]! -= readers));
      sources.push({ kind, name: key.slice(1) || null, readers: sum(series), series });
    }
    return topSources([...sources, { kind: 'none', name: null, readers: sum(rest), series: rest }]);
  };
  return {
    ...axisOf(steps),
    referrers: list({ [place.REFERRER]: 'site', [place.INTERNAL]: 'internal', [place.OTHER_REFERRERS]: 'other' }),
    zones: list({ [place.ZONE]: 'zone' }),
  };
}
