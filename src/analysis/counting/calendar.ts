import { DAY, floorTo, type Period } from '../../core/time.js';
import { numberAt, type Table } from '../../kv/table.js';
import { spanKey } from '../scopes.js';

/** The days that have counts. A wrong clock can put centuries between two events, and no reader should walk through them. */
export class Calendar {
  /** Their starts, oldest first. */
  private days: number[] = [];

  constructor(private readonly table: Table<true>) {}

  async load(): Promise<void> {
    this.days = [];
    for await (const [key] of this.table.range()) this.days.push(numberAt(key) * DAY);
  }

  add(time: number): void {
    const day = floorTo(time, DAY);
    const before = this.days.findLastIndex((known) => known <= day);
    if (this.days[before] === day) return;
    this.days.splice(before + 1, 0, day);
    this.table.put(spanKey(day, DAY), true);
  }

  daysIn({ start, end }: Period): number[] {
    return this.days.filter((day) => day + DAY > start && day < end);
  }

  deleteBefore(day: number): void {
    for (const old of this.daysIn({ start: 0, end: day })) this.table.delete(spanKey(old, DAY));
    this.days = this.days.filter((known) => known >= day);
  }
}
