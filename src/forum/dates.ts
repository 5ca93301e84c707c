import { DAY, floorTo, HOUR, iso, MINUTE } from '../core/time.js';
import type { Rules } from '../rules/format.js';

const ZONE_STEP = 15 * MINUTE;
const MAX_ZONE = 14 * HOUR;
/** A clock shows no seconds. One that is further than this from a whole zone is on a page from a cache. */
const MAX_CLOCK_ERROR = 3 * MINUTE;
const MAX_DATE_CHARS = 200;

const YEAR_FIRST = /(\d{4})[^\d\s,] ?(\d\d?)[^\d\s:] ?(\d\d?)(?![\d:])/;
const YEAR_LAST = /(?<!\d)(\d\d?)[-./](\d\d?)[-./](\d{4}|\d\d)(?![\d:])/;
const DAY_THEN_MONTH = /(?<!\d)(\d\d?)(?:st|nd|rd|th|er|\.)? (?:de )?(\p{L}{3,12})\.?,? (?:de )?(\d{4})/u;
const MONTH_THEN_DAY = /(\p{L}{3,12})\.? (\d\d?)(?:st|nd|rd|th)?,? (\d{4})/u;
const TIME = /(?<!\d)(\d\d?)[:h](\d\d)(?::(\d\d))?(?: ?([ap])\.? ?m\b)?/;
/** "GMT -5", "UTC+05:30", "GMT +5.5". */
const STATED_ZONE = /\b(?:gmt|utc)(?: ?([+-]) ?(\d\d?)(?::(\d\d)|(\.\d\d?))?)?/;

const word = (choices: string): RegExp => new RegExp(`(?<!\\p{L})(?:${choices})(?!\\p{L})`, 'u');
const TODAY = word("today|heute|aujourd['’]hui|hoy|hoje|oggi|vandaag|dzisiaj|dnes|bugün|сегодня|今天|今日");
const YESTERDAY = word('yesterday|gestern|hier|ayer|ontem|ieri|gisteren|wczoraj|včera|dün|вчера|昨天|昨日');

const LANGUAGES = 'en de fr es pt it nl pl cs sv da nb tr ru uk'.split(' ');
let monthNames: ReadonlyMap<string, number> | undefined;

/** Forums shorten a month's name as they like, so each start of one counts, unless two months share it. */
function listMonthNames(): Map<string, number> {
  const months = new Map<string, number>();
  for (const language of LANGUAGES) {
    // Some languages inflect the name after a day.
    for (const day of ['numeric', undefined] as const) {
      const format = new Intl.DateTimeFormat(language, { day, month: 'long', timeZone: 'UTC' });
      for (let month = 1; month <= 12; month++) {
        const parts = format.formatToParts(Date.UTC(2000, month - 1, 15));
        const name = parts.find(({ type }) => type === 'month')!.value.toLowerCase();
        for (let length = 3; length <= name.length; length++) {
          const start = name.slice(0, length);
          months.set(start, (months.get(start) ?? month) === month ? month : NaN);
        }
      }
    }
  }
  return months;
}

const ENGLISH = 'january february march april may june july august september october november december'.split(' ');

/** English comes first, which spares most forums the loading of the other languages. */
const monthOf = (name: string): number =>
  ENGLISH.findIndex((month) => month.startsWith(name)) + 1 || ((monthNames ??= listMonthNames()).get(name) ?? NaN);

type Order = NonNullable<Rules['dates']>['order'];

/** How one page writes its local times. */
export interface PageClock {
  readonly order: Order;
  /** From UTC, in milliseconds. */
  readonly offset: number | null;
  /** The start of the day that the page calls today, read as if it were in UTC. */
  readonly today?: number;
}

type Calendar = Partial<Pick<PageClock, 'order' | 'today'>>;

/** Null for a day that the month does not have, which `Date.UTC` would move into the next. */
function startOfDay(year: number, month: number, day: number): number | null {
  const date = new Date(Date.UTC(year, month - 1, day));
  return date.getUTCMonth() === month - 1 && date.getUTCDate() === day ? date.getTime() : null;
}

/** The start of the day that a text gives beyond doubt. */
function dayOf(text: string, { order, today }: Calendar): number | null {
  let found: RegExpExecArray | null;
  if ((found = YEAR_FIRST.exec(text))) return startOfDay(Number(found[1]), Number(found[2]), Number(found[3]));
  if ((found = YEAR_LAST.exec(text))) {
    const [one, two, written] = [Number(found[1]), Number(found[2]), Number(found[3])];
    const year = written >= 100 ? written : written + (written < 80 ? 2000 : 1900);
    if (one > 12 || (two <= 12 && (order === 'dmy' || found[0].includes('.')))) return startOfDay(year, two, one);
    return two > 12 || one === two || order === 'mdy' ? startOfDay(year, one, two) : null;
  }
  if ((found = DAY_THEN_MONTH.exec(text))) return startOfDay(Number(found[3]), monthOf(found[2]!), Number(found[1]));
  if ((found = MONTH_THEN_DAY.exec(text))) return startOfDay(Number(found[3]), monthOf(found[1]!), Number(found[2]));
  if (today === undefined) return null;
  return TODAY.test(text) ? today : YESTERDAY.test(text) ? today - DAY : null;
}

/** Milliseconds since midnight. */
function timeOf(text: string): number | null {
  const found = TIME.exec(text);
  if (!found) return null;
  const [hour, minute, second, half] = [Number(found[1]), Number(found[2]), Number(found[3] ?? 0), found[4]];
  if (hour > 23 || minute > 59 || second > 59) return null;
  const sinceMidnight = !half || hour > 12 ? hour : (hour % 12) + (half === 'p' ? 12 : 0);
  return sinceMidnight * HOUR + minute * MINUTE + second * 1000;
}

/** A local date and time, read as if it were in UTC. */
function localTime(text: string, calendar: Calendar): number | null {
  const time = timeOf(text);
  const day = time === null ? null : dayOf(text, calendar);
  return time === null || day === null ? null : day + time;
}

function statedOffset(text: string): number | null {
  const found = STATED_ZONE.exec(text);
  if (!found) return null;
  const [, sign, hours = '0', minutes = '0', fraction = ''] = found;
  const offset = Number(hours + fraction) * HOUR + Number(minutes) * MINUTE;
  const summer = /\bdst\b/.test(text) ? HOUR : 0;
  return offset > MAX_ZONE ? null : (sign === '-' ? -offset : offset) + summer;
}

/** The zone in which a clock shows `shown` at the moment `rendered`. */
function offsetBetween(shown: number, rendered: number): number | null {
  const offset = Math.round((shown - rendered) / ZONE_STEP) * ZONE_STEP + 0;
  return Math.abs(offset) <= MAX_ZONE && Math.abs(shown - rendered - offset) <= MAX_CLOCK_ERROR ? offset : null;
}

/** The order and zone in which a clock shows the moment `rendered`; null if it shows another. */
function matchClock(text: string, rendered: number, stated: number | null): { order: Order; offset: number } | null {
  const [, one = '0', two = '0'] = YEAR_LAST.exec(text) ?? [];
  let hasDate = false;
  for (const order of ['mdy', 'dmy'] as const) {
    const shown = localTime(text, { order });
    if (shown === null) continue;
    hasDate = true;
    const offset = offsetBetween(shown, rendered);
    const dayFirst = Number(one) === new Date(shown).getUTCDate();
    if (offset !== null) return { order: Number(one) === Number(two) ? undefined : dayFirst ? 'dmy' : 'mdy', offset };
  }
  const time = hasDate ? null : timeOf(text);
  if (time === null) return null;
  // A time alone fits zones a day apart. The stated one decides, or else the one in which more people live.
  const expected = rendered + (stated ?? HOUR);
  const offset = offsetBetween(time + Math.round((expected - time) / DAY) * DAY, rendered);
  return offset === null ? null : { order: undefined, offset };
}

const tidy = (written: string): string => written.trim().slice(0, MAX_DATE_CHARS).replace(/\s+/g, ' ').toLowerCase();

/** Each reader may choose a zone and a format. A page's clock, set against the server's, tells both; else the rules do. */
export function readClock(
  rules: NonNullable<Rules['dates']>,
  written: string | undefined,
  rendered: number | null,
): PageClock {
  const text = tidy(written ?? '');
  const stated = statedOffset(text);
  const shown = text.replace(STATED_ZONE, '');
  const match = rendered === null ? null : matchClock(shown, rendered, stated);
  const ruled = rules.zone === undefined ? null : -Date.parse(`1970-01-01T00:00${rules.zone}`);
  const offset = match?.offset ?? stated ?? ruled;
  const order = match?.order ?? rules.order;
  // A page whose clock is wrong was made on a day that nothing tells.
  if (offset === null || rendered === null || (!match && TIME.test(shown))) return { order, offset };
  return { order, offset, today: floorTo(rendered + offset, DAY) };
}

/** A date in ISO 8601 and UTC. Null for one that cannot be, or whose day or zone is not known. */
export function readDate(written: string, calendar: Calendar, offset: () => number | null): string | null {
  const text = written.trim();
  if (/^\d{9,13}$/.test(text)) return iso(Number(text) * (text.length > 11 ? 1 : 1000));
  if (/^\d{4}-\d\d-\d\d[T ][\d:.]{5,18}(?:Z|[+-]\d\d:?\d\d)$/.test(text)) {
    const time = Date.parse(text);
    // The parser takes any day up to 31, whatever the month.
    return Number.isNaN(time) || dayOf(text, {}) === null ? null : iso(time);
  }
  const local = localTime(tidy(text), calendar);
  const zone = local === null ? null : offset();
  return local === null || zone === null ? null : iso(local - zone);
}
