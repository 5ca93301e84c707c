import type { Rules } from '../rules/format.js';

const MINUTE = 60_000;
const ZONE_STEP = 15 * MINUTE;
const MAX_ZONE = 14 * 60 * MINUTE;
const MONTHS = 'jan feb mar apr may jun jul aug sep oct nov dec'.split(' ');
const YEAR_LAST = /(\d\d?)[-./](\d\d?)[-./](\d{4})/;

type DateRules = NonNullable<Rules['dates']>;

/** Year, month and day, if the text gives them beyond doubt. */
function dayOf(text: string, order: DateRules['order']): readonly [number, number, number] | null {
  const yearFirst = /(\d{4})[^\d\s,] ?(\d\d?)[^\d\s:] ?(\d\d?)(?![\d:])/.exec(text);
  if (yearFirst) return [Number(yearFirst[1]), Number(yearFirst[2]), Number(yearFirst[3])];
  const yearLast = YEAR_LAST.exec(text);
  if (yearLast) {
    const [one, two, year] = [Number(yearLast[1]), Number(yearLast[2]), Number(yearLast[3])];
    if (one > 12 || (two <= 12 && (order === 'dmy' || yearLast[0].includes('.')))) return [year, two, one];
    return two > 12 || one === two || order === 'mdy' ? [year, one, two] : null;
  }
  const named = /(?:(\d\d?)\.? )?\b([a-z]{3})[a-z]{0,6}\.?(?: (\d\d?)(?:st|nd|rd|th)?)?,? (\d{4})/i.exec(text);
  const [month, day] = [MONTHS.indexOf(named?.[2]?.toLowerCase() ?? ''), named?.[3] ?? named?.[1]];
  return month < 0 || day === undefined ? null : [Number(named![4]), month + 1, Number(day)];
}

/** A local date and time, read as if it were in UTC. */
function localTime(text: string, order: DateRules['order']): number | null {
  const day = dayOf(text, order);
  const time = /(\d\d?):(\d\d)(?::(\d\d))?(?: ?([ap])\.?m\b)?/i.exec(text);
  if (!day || !time || day[1] < 1 || day[1] > 12 || day[2] < 1 || day[2] > 31) return null;
  const half = time[4]?.toLowerCase();
  const hour = half ? (Number(time[1]) % 12) + (half === 'p' ? 12 : 0) : Number(time[1]);
  return Date.UTC(day[0], day[1] - 1, day[2], hour, Number(time[2]), Number(time[3] ?? 0));
}

/** How one page writes its local times. */
export interface Clock {
  readonly order: DateRules['order'];
  /** From UTC, in milliseconds. */
  readonly offset: number | null;
}

/** Each reader may choose a zone and a format. A page's clock, set against the server's, tells both; else the rules do. */
export function readClock(rules: DateRules, written: string | undefined, rendered: number | null): Clock {
  if (written !== undefined && rendered !== null) {
    const text = written.slice(0, 200);
    const [, one, two] = YEAR_LAST.exec(text) ?? [];
    for (const order of ['mdy', 'dmy'] as const) {
      const shown = localTime(text, order);
      if (shown === null || Math.abs(shown - rendered) >= MAX_ZONE + ZONE_STEP / 2) continue;
      const dayFirst = Number(one) === new Date(shown).getUTCDate();
      return {
        order: Number(one ?? 0) === Number(two ?? 0) ? rules.order : dayFirst ? 'dmy' : 'mdy',
        offset: Math.round((shown - rendered) / ZONE_STEP) * ZONE_STEP,
      };
    }
  }
  return { order: rules.order, offset: rules.zone === undefined ? null : -Date.parse(`1970-01-01T00:00${rules.zone}`) };
}

/** A date in ISO 8601 and UTC. Null for a relative one, or for a local one whose zone is not known. */
export function readDate(written: string, rules: DateRules, offset: () => number | null): string | null {
  const text = written.trim().slice(0, 200);
  let time: number | null;
  if (/^\d{9,13}$/.test(text)) time = Number(text) * (text.length > 11 ? 1 : 1000);
  else if (/^\d{4}-\d\d-\d\d[T ][\d:.]+(?:Z|[+-]\d\d:?\d\d)$/.test(text)) time = Date.parse(text);
  else {
    time = localTime(text, rules.order);
    const zone = time === null ? null : offset();
    time = time === null || zone === null ? null : time - zone;
  }
  return time === null || Number.isNaN(time) ? null : new Date(time).toISOString();
}
