/** Times as users write them, and the definition of a period. Times are milliseconds since 1970. Browsers import this. */
import { ThreadtapError } from './errors.js';

export const MINUTE = 60_000;
export const HOUR = 60 * MINUTE;
export const DAY = 24 * HOUR;
export const WEEK = 7 * DAY;

export const floorTo = (time: number, step: number): number => Math.floor(time / step) * step;
export const ceilTo = (time: number, step: number): number => Math.ceil(time / step) * step;
export const iso = (time: number): string => new Date(time).toISOString();

/** The year comes first, since 01/02/2026 can be read in two ways. A `+` in a URL's query arrives as a space. */
const DATE =
  /^(\d{4})(?:[-/](\d\d?)(?:[-/](\d\d?)(?:[T ]+(\d\d?)(:\d\d(?::\d\d(?:[.,]\d+)?)?) ?(Z|UTC|GMT|[ +-]\d\d(?::?\d\d)?)?)?)?)?$/i;

/** What `parseTime` takes, for error messages. */
export const TIME_EXAMPLES = 'a time such as 2026-01-05 or 2026-01-05T09:30, in UTC unless it has an offset';

/**
 * Reads a year, a month, a date, a date and time with or without an offset, or Unix time in seconds or milliseconds.
 * What is left out is the start, and UTC. Gives NaN for anything else.
 */
export function parseTime(given: string): number {
  const text = given.trim();
  if (/^\d{9,10}(\.\d+)?$/.test(text)) return Math.round(Number(text) * 1000);
  if (/^\d{12,13}$/.test(text)) return Number(text);
  const match = DATE.exec(text);
  if (!match) return NaN;
  const [, year, month = '1', day = '1', hour = '0', rest = ':00', zone = 'Z'] = match;
  const date = `${year}-${month.padStart(2, '0')}-${day.padStart(2, '0')}`;
  // Date.parse takes 30 February for a day in March.
  if (new Date(date).getUTCDate() !== Number(day)) return NaN;
  const offset = /\d/.test(zone) ? zone.replace(' ', '+').replace(':', '').padEnd(5, '0') : 'Z';
  return Date.parse(`${date}T${hour.padStart(2, '0')}${rest.replace(',', '.')}${offset}`);
}

/** Whole minutes, from `start` up to but not including `end`. Every total, series and list is held to one. */
export interface Period {
  readonly start: number;
  readonly end: number;
}

/** Later than any capture, and still a time with a four-digit year. */
const END_OF_TIME = Date.UTC(9999, 0);

/** The end of the minute in which something happened: the `to` of a period that has it as its last event. */
export const endOfMinute = (time: number): number => floorTo(time, MINUTE) + MINUTE;

function boundOf(name: string, given: string | number): number {
  const time = typeof given === 'number' ? given : parseTime(given);
  if (Number.isNaN(time)) throw new ThreadtapError('BAD_INPUT', `${name}: expected ${TIME_EXAMPLES}`);
  return Math.min(Math.max(0, time), END_OF_TIME);
}

/**
 * The minutes from `from` to `to`. 09:00 to 10:00 is sixty minutes, so adjoining periods add up. A bound inside a minute
 * takes in that minute, and `from` equal to `to` is one minute. A bound that is left out is open.
 */
export function periodOf({
  from,
  to,
}: {
  from?: string | number | undefined;
  to?: string | number | undefined;
}): Period {
  const [first, last] = [boundOf('from', from ?? 0), boundOf('to', to ?? END_OF_TIME)];
  if (last < first) throw new ThreadtapError('BAD_INPUT', 'the period ends before it begins');
  const start = floorTo(first, MINUTE);
  return { start, end: Math.max(ceilTo(last, MINUTE), start + MINUTE) };
}

export const inPeriod = ({ start, end }: Period, time: number): boolean => time >= start && time < end;

/** A period as parameters and links give it. `periodOf` reads it back unchanged. */
export const boundsOf = ({ start, end }: Period): { from: string; to: string } => ({ from: iso(start), to: iso(end) });
