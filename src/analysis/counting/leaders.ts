/** The threads with the most points, or the most crawlers' views, in each hour and day. Rankings start from these. */
import { DAY, HOUR } from '../../core/time.js';
import { crawledScope, spanKey } from '../scopes.js';
import { type AnalysisTables, forChange, type Leaders } from '../tables.js';
import { type Cell, CRAWLER_VIEWS, pointsOf, type Sheet, sumCells, VIEWS } from './sheet.js';

/** A list keeps at least this many, and is cut back to them when it has twice as many. */
const LEADERS = 100;
/** Readers who came earlier in the day bring no points, but their thread is still being read. */
const LEAST_POINTS = 0.5;

const heatOf = (cell: Cell): number => pointsOf(cell) || (cell[VIEWS]! > 0 ? LEAST_POINTS : 0);

/** Points only rise, so a thread that was cut comes back whole as soon as it could matter. */
function enter(leaders: Leaders, thread: string, points: number): void {
  leaders.set(thread, points);
  if (leaders.size < 2 * LEADERS) return;
  for (const [behind] of [...leaders].sort((a, b) => b[1] - a[1]).slice(LEADERS)) leaders.delete(behind);
}

/** Enters threads among the leaders of one hour and its day. */
export class Ranker {
  private readonly lists = new Map<string, [ofHour: Leaders, ofDay: Leaders]>();

  constructor(
    private readonly tables: AnalysisTables,
    private readonly hour: number,
  ) {}

  rank(thread: string, daySheet: Sheet, scopes: readonly string[]): void {
    const ofHour = daySheet.cells[(this.hour % DAY) / HOUR]!;
    const ofDay = sumCells(Object.values(daySheet.cells));
    for (const scope of scopes) {
      if (heatOf(ofHour) > 0) this.enter(scope, thread, heatOf(ofHour), heatOf(ofDay));
      if (ofHour[CRAWLER_VIEWS]! > 0)
        this.enter(crawledScope(scope), thread, ofHour[CRAWLER_VIEWS]!, ofDay[CRAWLER_VIEWS]!);
    }
  }

  private enter(scope: string, thread: string, ofHour: number, ofDay: number): void {
    let lists = this.lists.get(scope);
    if (!lists) {
      const open = (table: AnalysisTables['hourLeaders'], span: number): Leaders =>
        forChange(table, spanKey(this.hour, span, scope), (): Leaders => new Map());
      this.lists.set(scope, (lists = [open(this.tables.hourLeaders, HOUR), open(this.tables.dayLeaders, DAY)]));
    }
    enter(lists[0], thread, ofHour);
    enter(lists[1], thread, ofDay);
  }
}

/** Takes a thread off the leaders of an hour and its day. */
export function unrank(tables: AnalysisTables, hour: number, thread: string, scopes: readonly string[]): void {
  for (const scope of [...scopes, ...scopes.map(crawledScope)]) {
    for (const [table, span] of [
      [tables.hourLeaders, HOUR],
      [tables.dayLeaders, DAY],
    ] as const) {
      const key = spanKey(hour, span, scope);
      const leaders = table.get(key);
      if (leaders?.delete(thread)) table.put(key, leaders);
    }
  }
}
