/** Year first, since 01/02/2026 can be read in two ways. */
const DATE =
  /^(\d{4})[-/](\d\d?)[-/](\d\d?)(?:[T ]+(\d\d?)(:\d\d(?::\d\d(?:\.\d+)?)?) ?(Z|UTC|[+-]\d\d:?\d\d|[+-]\d\d)?)?$/i;

/** A date, with or without a time and a zone, or Unix time. UTC unless it says otherwise; NaN if it is none. */
export function parseTime(text: string): number {
  if (/^\d{9,10}(\.\d+)?$/.test(text)) return Number(text) * 1000;
  if (/^\d{12,13}$/.test(text)) return Number(text);
  const match = DATE.exec(text);
  if (!match) return NaN;
  const [, year, month = '', day = '', hour = '0', rest = ':00', zone = 'Z'] = match;
  const date = `${year}-${month.padStart(2, '0')}-${day.padStart(2, '0')}`;
  // Date.parse takes 30 February for a day in March.
  if (new Date(date).getUTCDate() !== Number(day)) return NaN;
  const offset = /^[+-]/.test(zone) ? zone.replace(':', '').padEnd(5, '0') : 'Z';
  return Date.parse(`${date}T${hour.padStart(2, '0')}${rest}${offset}`);
}
