import { HOUR, MINUTE } from '../core/time.js';

export { DAY, floorTo, HOUR, iso, MINUTE } from '../core/time.js';

/** The burst detector's step. */
export const SLOT = 5 * MINUTE;

/**
 * Whether `reached` is a time yet to come, which a capture with a wrong clock has left behind, and `time` the real one.
 * Waiting for it would make every event late.
 */
export function isAhead(reached: number, time: number): boolean {
  return reached - time > HOUR && reached - Date.now() > HOUR && time - Date.now() < HOUR;
}
