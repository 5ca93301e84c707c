import { counted } from '../core/numbers.js';
import { HOUR, MINUTE } from './time.js';

export const rounded = (value: number): number => Math.round(value * 10) / 10;

export function ago(milliseconds: number): string {
  if (milliseconds < MINUTE) return 'just now';
  const [unit, name] = milliseconds < 2 * HOUR ? [MINUTE, 'minute'] : [HOUR, 'hour'];
  return `${counted(Math.floor(milliseconds / unit), name)} ago`;
}
