import type { WatchedPeriod } from '../format/records.js';
import { numberKey, type Table } from '../../kv/table.js';

/** The periods in which a sensor was watching. They are few, one for each start or file, so all are in memory. */
export class Periods {
  private all: WatchedPeriod[] = [];

  private constructor(private readonly table: Table<WatchedPeriod>) {}

  static async load(table: Table<WatchedPeriod>): Promise<Periods> {
    const periods = new Periods(table);
    for await (const [, period] of table.range()) periods.all.push(period);
    return periods;
  }

  add(from: number, to: number): void {
    // Rotated files follow each other with the pause between two packets in between.
    const touches = (period: WatchedPeriod): boolean => period.from <= to + SEAM && period.to >= from - SEAM;
    const joined = this.all.filter(touches);
    if (joined.some((period) => period.from <= from && period.to >= to)) return;
    const merged = {
      from: Math.min(from, ...joined.map((period) => period.from)),
      to: Math.max(to, ...joined.map((period) => period.to)),
    };
    this.drop(touches);
    this.all.push(merged);
    this.table.put(numberKey(merged.from), merged);
  }

  /** When the period began that includes `time`. */
  startOf(time: number): number | undefined {
    return this.all.find(({ from, to }) => from <= time && time <= to + SEAM)?.from;
  }

  expire(cutoff: number): void {
    this.drop(({ to }) => to < cutoff);
  }

  private drop(which: (period: WatchedPeriod) => boolean): void {
    for (const { from } of this.all.filter(which)) this.table.delete(numberKey(from));
    this.all = this.all.filter((period) => !which(period));
  }
}

const SEAM = 1000;
