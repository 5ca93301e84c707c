/** The one way in which times are written, so that they sort as text. Null outside the years 0 to 9999. */
export function writeTime(ms: number): string | null {
  const text = new Date(ms).toJSON() as string | null; // toJSON gives null for an invalid date
  return text?.length === 24 ? text : null;
}
