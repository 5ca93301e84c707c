import type { Reader } from '../../forum/observation.js';
import { hashText } from '../hash.js';
import { type AnalysisTables, forChange, type Leaders, spanKey } from '../tables.js';
import { DAY, HOUR, MINUTE } from '../time.js';
import {
  addCell,
  addSource,
  DAY_READERS,
  INTERNAL,
  newCell,
  newSheet,
  pointsOf,
  REFERRER,
  type Sheet,
  SLOT_READERS,
  sum,
  ZONE,
} from './sheet.js';
import { addReader, newSketch, type Sketch } from './sketch.js';

/** A list of leaders keeps at least this many, and is cut back to them when it has twice as many. */
const LEADERS = 100;
const NONE = -1;

/** What ledgers of one hour share. */
export interface HourPage {
  readonly tables: AnalysisTables;
  readonly maxReferrers: number;
  /** The hour's start, and what the keys of its hour and day begin with. */
  readonly start: number;
  readonly hourKey: string;
  readonly dayKey: string;
}

export function pageOf(tables: AnalysisTables, time: number, maxReferrers: number): HourPage {
  return {
    tables,
    maxReferrers,
    start: time - (time % HOUR),
    hourKey: spanKey(time, HOUR),
    dayKey: spanKey(time, DAY),
  };
}

/** Counts one scope's events of one hour. A minute's go into the sheets together, so that one event costs little. */
export class HourlyCounter {
  private readonly hourSheet: Sheet;
  private readonly daySheet: Sheet;
  /** Since 1970. */
  private minute = NONE;
  private readonly cell = newCell();
  private readonly sources = new Map<string, number>();
  private sketch: Sketch | null = null;
  private salt = 0;

  /** What is counted here is counted in `above` too. */
  constructor(
    private readonly page: HourPage,
    readonly scope: string,
    private readonly above: HourlyCounter | null = null,
  ) {
    this.hourSheet = forChange(page.tables.hours, page.hourKey + scope, newSheet);
    this.daySheet = forChange(page.tables.days, page.dayKey + scope, newSheet);
  }

  count(minute: number, place: number): void {
    if (minute !== this.minute) this.settle(minute);
    this.cell[place]! += 1;
  }

  /** Takes note of who made the view just counted, and gives how many readers that adds to the open slot. */
  meet(host: string, { hash, referrer, zone }: Reader): number {
    const { cell } = this;
    const ofSlot = cell[SLOT_READERS]!;
    const ofDay = cell[DAY_READERS]!;
    addReader(this.sketch ?? this.openSketch(), this.salt, hash, this.minute, cell);
    const arrived = cell[DAY_READERS]! - ofDay;
    if (arrived > 0 && referrer !== null) this.credit(referrer === host ? INTERNAL : REFERRER + referrer, arrived);
    if (arrived > 0 && zone !== null) this.credit(ZONE + zone, arrived);
    return cell[SLOT_READERS]! - ofSlot;
  }

  /** Writes the open minute to the sheets. */
  settle(nextMinute = NONE): void {
    const { minute, cell, above, hourSheet, daySheet } = this;
    this.minute = nextMinute;
    if (minute === NONE) return;
    const { start, maxReferrers } = this.page;
    const minuteOfHour = minute - start / MINUTE;
    const hourOfDay = (start % DAY) / HOUR;
    addCell((hourSheet.cells[minuteOfHour] ??= newCell()), cell);
    addCell((daySheet.cells[hourOfDay] ??= newCell()), cell);
    if (above) {
      if (above.minute !== minute) above.settle(minute);
      addCell(above.cell, cell);
    }
    cell.fill(0);
    if (this.sources.size === 0) return;
    this.sources.forEach((readers, key) => {
      addSource(hourSheet, key, minuteOfHour, readers, maxReferrers);
      addSource(daySheet, key, hourOfDay, readers, maxReferrers);
      above?.credit(key, readers);
    });
    this.sources.clear();
  }

  /** Enters settled threads, with the points that they have now, among this scope's leaders. */
  rank(threads: HourlyCounter[]): void {
    const { tables, start, hourKey, dayKey } = this.page;
    const ofHour = forChange(tables.hourLeaders, hourKey + this.scope, (): Leaders => new Map());
    const ofDay = forChange(tables.dayLeaders, dayKey + this.scope, (): Leaders => new Map());
    for (const { scope, daySheet } of threads) {
      const points = pointsOf(daySheet.cells[(start % DAY) / HOUR]!);
      if (points === 0) continue;
      enter(ofHour, scope, points);
      enter(ofDay, scope, sum(Object.values(daySheet.cells).map(pointsOf)));
    }
  }

  private credit(source: string, readers: number): void {
    this.sources.set(source, (this.sources.get(source) ?? 0) + readers);
  }

  private openSketch(): Sketch {
    const key = this.page.dayKey + this.scope;
    this.salt = hashText(key) >>> 2;
    return (this.sketch = forChange(this.page.tables.sketches, key, newSketch));
  }
}

/** Points only rise, so a thread that was cut comes back whole as soon as it could matter. */
function enter(leaders: Leaders, thread: string, points: number): void {
  leaders.set(thread, points);
  if (leaders.size < 2 * LEADERS) return;
  for (const [behind] of [...leaders].sort((a, b) => b[1] - a[1]).slice(LEADERS)) leaders.delete(behind);
}
