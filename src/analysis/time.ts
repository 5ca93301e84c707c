export const MINUTE = 60_000;
/** The detector's step. */
export const SLOT = 5 * MINUTE;
export const HOUR = 60 * MINUTE;
export const DAY = 24 * HOUR;

export const floorTo = (time: number, step: number): number => Math.floor(time / step) * step;
export const iso = (time: number): string => new Date(time).toISOString();

/**
 * Whether `reached` is a time yet to come, which a capture with a wrong clock has left behind, and `time` the real one.
 * Waiting for it would make every event late.
 */
export function isAhead(reached: number, time: number): boolean {
  return reached - time > HOUR && reached - Date.now() > HOUR && time - Date.now() < HOUR;
}
