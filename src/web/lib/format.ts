import { DAY, HOUR, iso, MINUTE } from '../../core/time.js';

/** Words are English; digits, dates and the clock follow the browser's region where it speaks English too. */
const LOCALE = navigator.languages.find((tag) => /^en(-[A-Z]{2})?$/.test(tag)) ?? 'en-GB';

const whole = new Intl.NumberFormat(LOCALE, { maximumFractionDigits: 0 });
const short = new Intl.NumberFormat(LOCALE, { notation: 'compact', maximumSignificantDigits: 3 });
const dates = (options: Intl.DateTimeFormatOptions): Intl.DateTimeFormat =>
  new Intl.DateTimeFormat(LOCALE, { hourCycle: 'h23', ...options });

const DATE = { day: 'numeric', month: 'short' } as const;
const CLOCK = { hour: '2-digit', minute: '2-digit' } as const;
const formats = {
  clock: dates(CLOCK),
  seconds: dates({ ...CLOCK, second: '2-digit' }),
  day: dates(DATE),
  month: dates({ month: 'short', year: 'numeric' }),
  date: dates({ ...DATE, year: 'numeric' }),
  utcDate: dates({ ...DATE, year: 'numeric', weekday: 'short', timeZone: 'UTC' }),
  moment: dates({ ...DATE, ...CLOCK }),
  weekday: dates({ ...DATE, ...CLOCK, weekday: 'short' }),
  dated: dates({ ...DATE, ...CLOCK, year: 'numeric' }),
  instant: dates({ ...DATE, ...CLOCK, second: '2-digit', year: 'numeric' }),
  exact: dates({ dateStyle: 'full', timeStyle: 'long' }),
};

export type TimeStyle = keyof typeof formats;

export const when = (time: string | number, style: TimeStyle): string => formats[style].format(new Date(time));

export function between(from: string, to: string): string {
  const [start, end] = [new Date(from), new Date(to)];
  return formats.dated.formatRange(start, end);
}

export const number = (value: number): string => whole.format(value);
export const compact = (value: number): string => short.format(value);
/** Exact while that stays short. */
export const figure = (value: number): string => (value < 1_000_000 ? number(value) : compact(value));

export function percent(share: number): string {
  if (share > 0 && share < 0.001) return '<0.1%';
  const minimumFractionDigits = Number.isInteger(share) ? 0 : 1;
  return share.toLocaleString(LOCALE, { style: 'percent', minimumFractionDigits, maximumFractionDigits: 1 });
}

export const counted = (count: number, one: string, many = `${one}s`): string =>
  `${number(count)} ${count === 1 ? one : many}`;

export function duration(milliseconds: number): string {
  if (milliseconds < 2 * MINUTE) return counted(Math.round(milliseconds / 1000), 'second');
  if (milliseconds < 2 * HOUR) return counted(Math.round(milliseconds / MINUTE), 'minute');
  if (milliseconds < 2 * DAY) return counted(Math.round(milliseconds / HOUR), 'hour');
  return counted(Math.round(milliseconds / DAY), 'day');
}

export function bytes(count: number): string {
  const units = ['bytes', 'kB', 'MB', 'GB', 'TB'];
  const power = Math.min(Math.floor(Math.log10(Math.max(count, 1)) / 3), units.length - 1);
  return `${compact(count / 1000 ** power)} ${units[power]}`;
}

export const sentence = (text: string): string =>
  text.charAt(0).toUpperCase() + text.slice(1).replace(/(?<![.?!])$/, '.');

/** A time as a `datetime-local` field wants it, to the second. */
export const localTime = (time: number): string => iso(time - new Date(time).getTimezoneOffset() * MINUTE).slice(0, 19);
