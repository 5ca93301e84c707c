/**
 * Every event, for the feed: four numbers each, in chunks by minute and host. They are the millisecond within the minute,
 * the event's place in a cell, and the archive's numbers for its thread and post, or 0.
 */
import { MINUTE } from '../../core/time.js';
import { numberAt, numberKey, type Table } from '../../kv/table.js';
import { spanKey } from '../scopes.js';
import { forChange } from '../tables.js';

const CHUNK_EVENTS = 256;
const FIELDS = 4;

export interface LoggedEvent {
  readonly time: number;
  readonly host: string;
  /** How many events of its host and minute were logged before it. */
  readonly ordinal: number;
  readonly place: number;
  readonly thread: number;
  readonly post: number;
}

/** Appends one host's events until the next commit. */
export class EventLog {
  private minute = -1;
  private chunk: number[] = [];
  private chunkNumber = 0;

  constructor(
    private readonly table: Table<number[]>,
    private readonly host: string,
  ) {}

  /** Gives the event's ordinal. */
  append(time: number, place: number, thread: number, post: number): number {
    const minute = Math.floor(time / MINUTE);
    if (minute !== this.minute) this.open(minute, 0);
    else if (this.chunk.length === CHUNK_EVENTS * FIELDS) this.open(minute, this.chunkNumber + 1);
    return this.chunkNumber * CHUNK_EVENTS + this.chunk.push(time % MINUTE, place, thread, post) / FIELDS - 1;
  }

  /** Opens the first chunk that has room, from `first` on. Steps double, since a busy minute has thousands. */
  private open(minute: number, first: number): void {
    const keyOf = (chunk: number): string => `${numberKey(minute)}${this.host}\0${numberKey(chunk)}`;
    const isFull = (chunk: number): boolean => this.table.get(keyOf(chunk))?.length === CHUNK_EVENTS * FIELDS;
    let chunk = first;
    while (isFull(chunk)) {
      let step = 1;
      while (isFull(chunk + 2 * step - 1)) step *= 2;
      chunk += step;
    }
    [this.minute, this.chunkNumber] = [minute, chunk];
    this.chunk = forChange(this.table, keyOf(chunk), () => []);
  }
}

/** The events of the minute that begins at `start`, on one host or on all. */
export async function eventsOfMinute(table: Table<number[]>, start: number, site?: string): Promise<LoggedEvent[]> {
  const minuteKey = spanKey(start, MINUTE);
  const events: LoggedEvent[] = [];
  for await (const [key, chunk] of table.range({ prefix: site === undefined ? minuteKey : `${minuteKey}${site}\0` })) {
    const cut = key.lastIndexOf('\0');
    const [host, first] = [key.slice(minuteKey.length, cut), numberAt(key, cut + 1) * CHUNK_EVENTS];
    for (let at = 0; at < chunk.length; at += FIELDS) {
      const [time, ordinal] = [start + chunk[at]!, first + at / FIELDS];
      events.push({ time, host, ordinal, place: chunk[at + 1]!, thread: chunk[at + 2]!, post: chunk[at + 3]! });
    }
  }
  return events;
}
