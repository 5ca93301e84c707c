import type { Reader } from '../../forum/observation.js';
import { hashText } from '../hash.js';
import { type AnalysisTables, forChange, type Leaders, spanKey } from '../tables.js';
import { DAY, HOUR, MINUTE } from '../time.js';
import {
  addSource,
  type Cell,
  INTERNAL,
  newCell,
  newSheet,
  pointsOf,
  READERS,
  REFERRER,
  type Sheet,
  sumCells,
  ZONE,
} from './sheet.js';
import { addReader, GRAINS, newSketch, type Sketch } from './sketch.js';

/** A list of leaders keeps at least this many, and is cut back to them when it has twice as many. */
const LEADERS = 100;
const DAY_GRAIN = GRAINS.indexOf(DAY);

/** One scope's entries for one hour, open for change until the next commit. */
export class Ledger {
  private readonly hourSheet: Sheet;
  private readonly daySheet: Sheet;
  private readonly hourCell: Cell;
  private readonly hourOfDay: number;
  private sketch: Sketch | undefined;
  private salt = 0;
  private leaders: [hour: Leaders, day: Leaders] | undefined;
  private earlierPoints: number | undefined;

  constructor(
    private readonly tables: AnalysisTables,
    readonly scope: string,
    readonly start: number,
  ) {
    this.hourSheet = forChange(tables.hours, spanKey(start, HOUR, scope), newSheet);
    this.daySheet = forChange(tables.days, spanKey(start, DAY, scope), newSheet);
    this.hourOfDay = (start % DAY) / HOUR;
    this.hourCell = this.daySheet.cells[this.hourOfDay] ??= newCell();
  }

  /** `gains` are the new readers of each grain. */
  count(time: number, place: number, gains?: number[]): void {
    const minuteCell = (this.hourSheet.cells[this.minuteOf(time)] ??= newCell());
    minuteCell[place]! += 1;
    this.hourCell[place]! += 1;
    for (let grain = 0; gains && grain < gains.length; grain += 1) {
      minuteCell[READERS + grain]! += gains[grain]!;
      this.hourCell[READERS + grain]! += gains[grain]!;
    }
  }

  /** Writes to `gains` what this reader adds to the distinct ones. */
  meet(time: number, reader: Reader, gains: number[]): void {
    if (!this.sketch) {
      const key = spanKey(time, DAY, this.scope);
      this.sketch = forChange(this.tables.sketches, key, newSketch);
      this.salt = hashText(key);
    }
    addReader(this.sketch, this.salt, reader.hash, time, gains);
  }

  /** Credits the day's new readers to the way in which they came. */
  arrive(time: number, host: string, { referrer, zone }: Reader, gains: number[], maxReferrers: number): void {
    const readers = gains[DAY_GRAIN]!;
    if (readers === 0) return;
    const credit = (key: string): void => {
      addSource(this.hourSheet, key, this.minuteOf(time), readers, maxReferrers);
      addSource(this.daySheet, key, this.hourOfDay, readers, maxReferrers);
    };
    if (referrer !== null) credit(referrer === host ? INTERNAL : REFERRER + referrer);
    if (zone !== null) credit(ZONE + zone);
  }

  /** Enters a thread, with the points that it has now, among this scope's leaders. */
  rank(thread: Ledger): void {
    const open = (table: AnalysisTables['hourLeaders'], span: number): Leaders =>
      forChange(table, spanKey(this.start, span, this.scope), () => new Map());
    this.leaders ??= [open(this.tables.hourLeaders, HOUR), open(this.tables.dayLeaders, DAY)];
    const points = pointsOf(thread.hourCell);
    thread.earlierPoints ??= pointsOf(sumCells(Object.values(thread.daySheet.cells))) - points;
    enter(this.leaders[0], thread.scope, points);
    enter(this.leaders[1], thread.scope, thread.earlierPoints + points);
  }

  private minuteOf(time: number): number {
    return Math.floor((time - this.start) / MINUTE);
  }
}

function enter(leaders: Leaders, thread: string, points: number): void {
  leaders.set(thread, points);
  if (leaders.size < 2 * LEADERS) return;
  for (const [behind] of [...leaders].sort((a, b) => b[1] - a[1]).slice(LEADERS)) leaders.delete(behind);
}
