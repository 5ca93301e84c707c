export const MINUTE = 60_000;
/** The detector's step. */
export const SLOT = 5 * MINUTE;
export const HOUR = 60 * MINUTE;
export const DAY = 24 * HOUR;

export const floorTo = (time: number, step: number): number => Math.floor(time / step) * step;
export const iso = (time: number): string => new Date(time).toISOString();
