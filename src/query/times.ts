import { parseTime as parseDate } from '../analysis/parse-time.js';

export const DAY_MS = 86_400_000;

/** Milliseconds of a time, in UTC unless it has an offset, or of the start of a year or a month. NaN for anything else. */
export function parseTime(text: string): number {
  return parseDate(/^\d{4}(-\d\d)?$/.test(text) ? `${text}-01-01`.slice(0, 10) : text);
}

/** The one way in which times are written, so that they sort as text. Null outside the years 0 to 9999. */
export function writeTime(ms: number): string | null {
  const text = new Date(ms).toJSON() as string | null; // toJSON gives null for an invalid date
  return text?.length === 24 ? text : null;
}
