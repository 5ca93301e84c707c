import { HOUR, MINUTE } from './time.js';

export const rounded = (value: number): number => Math.round(value * 10) / 10;

/** "1 reply", "1,200 replies". */
export function counted(count: number, one: string, many = `${one}s`): string {
  return `${String(count).replace(/\B(?=(\d{3})+$)/g, ',')} ${count === 1 ? one : many}`;
}

export function ago(milliseconds: number): string {
  if (milliseconds < MINUTE) return 'just now';
  const [unit, name] = milliseconds < 2 * HOUR ? [MINUTE, 'minute'] : [HOUR, 'hour'];
  return `${counted(Math.floor(milliseconds / unit), name)} ago`;
}
