const ISO = /^(\d{4})(?:-(\d\d)(?:-(\d\d)(?:[T ](\d\d:\d\d(?::\d\d(?:\.\d+)?)?) ?(Z|[+-]\d\d(?::?\d\d)?)?)?)?)?$/i;

export const DAY_MS = 86_400_000;

/** Milliseconds of an ISO 8601 time or its beginning, in UTC unless it has an offset. NaN for anything else. */
export function parseTime(text: string): number {
  const [, year, month = '01', day = '01', clock = '00:00', zone = 'Z'] = ISO.exec(text) ?? [];
  const date = `${year}-${month}-${day}`;
  // Date.parse would take 30 February for a day in March.
  if (new Date(date).getUTCDate() !== Number(day)) return NaN;
  return Date.parse(`${date}T${clock}${zone.length === 3 ? `${zone}:00` : zone}`);
}

/** The one way in which times are written, so that they sort as text. Null outside the years 0 to 9999. */
export function writeTime(ms: number): string | null {
  const text = new Date(ms).toJSON() as string | null; // toJSON gives null for an invalid date
  return text?.length === 24 ? text : null;
}
