import { HOUR, MINUTE } from '../core/time.js';

/** The burst detector's step. */
export const SLOT = 5 * MINUTE;

/**
 * Whether `reached` is a time yet to come, which a capture with a wrong clock has left behind, and `time` the real one.
 * Waiting for it would make every event late.
 */
export function isAhead(reached: number, time: number): boolean {
  return reached - time > HOUR && reached - Date.now() > HOUR && time - Date.now() < HOUR;
}

const TIME_DIGITS = 14;
const LAST_TIME = 10 ** TIME_DIGITS - 1;

/** A capture time as it is counted: whole milliseconds, within what an id can hold. */
export const countedTime = (time: number): number => Math.min(Math.max(0, Math.floor(time)), LAST_TIME);

/** What the ids of alerts and events at this time begin with, so that ids sort by time. */
export const idFrom = (time: number): string => String(countedTime(time)).padStart(TIME_DIGITS, '0');
export const timeOfId = (id: string): number => Number(id.slice(0, TIME_DIGITS));
