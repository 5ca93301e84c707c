import { counted } from '../core/numbers.js';
import { DAY, HOUR, MINUTE } from '../core/time.js';

export const rounded = (value: number): number => Math.round(value * 10) / 10;

/** Such as "90 minutes", "24 hours" or "7 days". */
export function duration(milliseconds: number): string {
  if (milliseconds < 2 * HOUR) return counted(Math.round(milliseconds / MINUTE), 'minute');
  if (milliseconds < 2 * DAY) return counted(Math.round(milliseconds / HOUR), 'hour');
  return counted(Math.round(milliseconds / DAY), 'day');
}

export const ago = (milliseconds: number): string =>
  milliseconds <= MINUTE ? 'just now' : `${duration(milliseconds)} ago`;
