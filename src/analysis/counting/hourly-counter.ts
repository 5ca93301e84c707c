import { DAY, HOUR, MINUTE } from '../../core/time.js';
import type { Reader } from '../../forum/observation.js';
import { hashText } from '../hash.js';
import { spanKey } from '../scopes.js';
import { type AnalysisTables, forChange } from '../tables.js';
import {
  addCell,
  addSource,
  type Cell,
  DAY_READERS,
  INTERNAL,
  newCell,
  newSheet,
  REFERRER,
  type Sheet,
  SLOT_READERS,
  ZONE,
} from './sheet.js';
import { addMark, markOf, newSketch, type Salt, type Sketch } from './sketch.js';

const NONE = -1;
/** Most threads have few readers in a day. Their sketches are not stored, but made again from their marks. */
const UNSTORED_REGISTERS = 8;
/** In order, a minute would take billions of readers to leave this many marks. Events out of order leave one each. */
const MAX_MINUTE_MARKS = 16_000;

/** What the counters of one hour share. */
export interface CountedHour {
  readonly tables: AnalysisTables;
  readonly maxNames: number;
  readonly salt: Salt;
  /** The hour's start, and what the keys of its hour and day begin with. */
  readonly start: number;
  readonly hourKey: string;
  readonly dayKey: string;
}

function sheetIn(table: AnalysisTables['hours'], key: string, isNew: boolean): Sheet {
  const sheet = (isNew ? undefined : table.get(key)) ?? newSheet();
  table.put(key, sheet);
  return sheet;
}

/** Counts one scope's events of one hour. A minute's go into the sheets together, so that one event costs little. */
export class HourlyCounter {
  readonly hourSheet: Sheet;
  readonly daySheet: Sheet;
  /** Since 1970. */
  private minute = NONE;
  private readonly cell = newCell();
  private sources: Map<string, number> | null = null;
  private marks = '';
  private sketch: Sketch | null = null;
  private salt: Salt;

  /**
   * What is counted here is counted in `above` too. `last` is the time of the scope's latest event, where that is known,
   * and spares the look-up of sheets that cannot exist.
   */
  constructor(
    private readonly hour: CountedHour,
    readonly scope: string,
    private readonly above: HourlyCounter | null = null,
    last = Infinity,
  ) {
    const { tables, start } = hour;
    this.hourSheet = sheetIn(tables.hours, hour.hourKey + scope, last < start);
    this.daySheet = sheetIn(tables.days, hour.dayKey + scope, last < start - (start % DAY));
    this.salt = hour.salt;
  }

  count(minute: number, place: number): void {
    if (minute !== this.minute) this.settle(minute);
    this.cell[place]! += 1;
  }

  /** Takes note of who made the view just counted, and gives how many readers that adds to the open slot. */
  addReader(host: string, { hash, referrer, zone }: Reader): number {
    const { cell } = this;
    const ofSlot = cell[SLOT_READERS]!;
    const ofDay = cell[DAY_READERS]!;
    const sketch = this.sketch ?? this.openSketch();
    const mark = markOf(hash, this.salt);
    if (addMark(sketch, mark, this.minute, cell)) this.marks += String.fromCharCode(mark);
    if (cell[DAY_READERS]! > ofDay) {
      if (referrer !== null) this.credit(referrer === host ? INTERNAL : REFERRER + referrer, 1);
      if (zone !== null) this.credit(ZONE + zone, 1);
    }
    return cell[SLOT_READERS]! - ofSlot;
  }

  credit(source: string, count: number): void {
    (this.sources ??= new Map()).set(source, (this.sources.get(source) ?? 0) + count);
  }

  /** Writes the open minute to the sheets. */
  settle(nextMinute = NONE): void {
    const { minute, cell, above, hourSheet, daySheet, sketch } = this;
    this.minute = nextMinute;
    if (minute === NONE) return;
    const { tables, start, dayKey, maxNames } = this.hour;
    const minuteOfHour = minute - start / MINUTE;
    const hourOfDay = (start % DAY) / HOUR;
    addCell((hourSheet.cells[minuteOfHour] ??= newCell()), cell);
    addCell((daySheet.cells[hourOfDay] ??= newCell()), cell);
    if (above) {
      if (above.minute !== minute) above.settle(minute);
      addCell(above.cell, cell);
    }
    cell.fill(0);
    if (this.marks !== '') addMarks(hourSheet, minuteOfHour, this.marks);
    this.marks = '';
    if (sketch && sketch.entries.length > UNSTORED_REGISTERS) tables.sketches.put(dayKey + this.scope, sketch);
    this.sources?.forEach((count, key) => {
      addSource(hourSheet, key, minuteOfHour, count, maxNames);
      addSource(daySheet, key, hourOfDay, count, maxNames);
      above?.credit(key, count);
    });
    this.sources = null;
  }

  private openSketch(): Sketch {
    const { tables, start, dayKey, salt } = this.hour;
    this.salt = [salt[0] ^ hashText(this.scope), salt[1]];
    const hours = Object.keys(this.daySheet.cells);
    const stored = hours.length > 0 ? tables.sketches.get(dayKey + this.scope) : undefined;
    const sketch = (this.sketch = stored ?? newSketch());
    if (stored) return sketch;
    const discarded: Cell = newCell();
    for (const index of hours) {
      const time = start - (start % DAY) + Number(index) * HOUR;
      for (const [minute, marks] of Object.entries(tables.hours.get(spanKey(time, HOUR, this.scope))?.marks ?? {}))
        for (const mark of marks) addMark(sketch, mark.charCodeAt(0), time / MINUTE + Number(minute), discarded);
    }
    return sketch;
  }
}

export function addMarks(sheet: Sheet, minuteOfHour: number, marks: string): void {
  const byMinute = (sheet.marks ??= {});
  byMinute[minuteOfHour] = ((byMinute[minuteOfHour] ?? '') + marks).slice(0, MAX_MINUTE_MARKS);
}

export function hourOf(tables: AnalysisTables, time: number, maxNames: number, newSalt: () => Salt): CountedHour {
  const dayKey = spanKey(time, DAY);
  const salt = tables.salts.get(dayKey) ?? forChange(tables.salts, dayKey, newSalt);
  return { tables, maxNames, salt, start: time - (time % HOUR), hourKey: spanKey(time, HOUR), dayKey };
}
