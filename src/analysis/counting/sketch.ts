/**
 * Distinct readers of one thread or host in the open minute, slot, hour and day: four HyperLogLogs that share their
 * registers' numbers. Each change of a register adds the inverse of its probability to the count, so counts only rise,
 * are all but exact while small, and are off by about 2.6% when large.
 *
 * A reader's mark is a register's number and a rank. Each minute keeps the marks that changed its own registers. No other
 * mark could change those of a longer span, so the kept ones give the readers of any run of minutes within a day.
 */
import { DAY, HOUR, MINUTE } from '../../core/time.js';
import { SLOT } from '../clock.js';
import { scramble } from '../hash.js';
import { type Cell, READERS } from './sheet.js';

export const GRAINS = [MINUTE, SLOT, HOUR, DAY] as const;
export type Grain = (typeof GRAINS)[number];

const REGISTER_BITS = 10;
const REGISTERS = 2 ** REGISTER_BITS;
const RANK_BITS = 5;
const MAX_RANK = 32 - REGISTER_BITS;
const RANK_MASK = 2 ** RANK_BITS - 1;
const REGISTER_SHIFT = GRAINS.length * RANK_BITS;

export interface Sketch {
  minute: number;
  /** The registers in use, sorted: each one's number, and below it a rank for each grain. */
  entries: number[];
  /** For each grain, the chance that a new reader changes a register, and the readers not yet counted, which start at a half. */
  chances: number[];
  remainders: number[];
}

export const newSketch = (): Sketch => ({
  minute: -DAY,
  entries: [],
  chances: [1, 1, 1, 1],
  remainders: [0.5, 0.5, 0.5, 0.5],
});

function restartGrains(sketch: Sketch, minute: number): void {
  let mask = -1;
  GRAINS.forEach((span, grain) => {
    if (Math.floor((minute * MINUTE) / span) === Math.floor((sketch.minute * MINUTE) / span)) return;
    mask &= ~(RANK_MASK << (grain * RANK_BITS));
    sketch.chances[grain] = 1;
    sketch.remainders[grain] = 0.5;
  });
  const { entries } = sketch;
  for (let at = 0; at < entries.length; at += 1) entries[at]! &= mask;
  sketch.minute = minute;
}

/** Random for each day, and mixed with the scope, so that one reader leaves unrelated marks in any two sketches. */
export type Salt = readonly [number, number];

export function markOf(hash: number, salt: Salt): number {
  const mixed = scramble(scramble(hash ^ salt[0]) + (Math.floor(hash / 2 ** 32) ^ salt[1]));
  return ((mixed >>> MAX_RANK) << RANK_BITS) | (Math.min(Math.clz32(mixed << REGISTER_BITS), MAX_RANK) + 1);
}

const chanceLost = (held: number, rank: number): number => (1 / (1 << held) - 1 / (1 << rank)) / REGISTERS;

/** How many readers left these marks, which are in the order of their coming. */
export function readersBehind(marks: string): number {
  const ranks = new Uint8Array(REGISTERS);
  let [readers, chance] = [0, 1];
  for (let at = 0; at < marks.length; at += 1) {
    const register = marks.charCodeAt(at) >>> RANK_BITS;
    const rank = marks.charCodeAt(at) & RANK_MASK;
    if (rank <= ranks[register]!) continue;
    readers += 1 / chance;
    chance -= chanceLost(ranks[register]!, rank);
    ranks[register] = rank;
  }
  return Math.round(readers);
}

/**
 * Adds a mark, in a minute since 1970, and adds to `cell` one for each grain that gains a reader.
 * Tells whether the minute has to keep the mark.
 */
export function addMark(sketch: Sketch, mark: number, minute: number, cell: Cell): boolean {
  // An event a little out of order must not start the open minute over.
  if (minute > sketch.minute || (sketch.minute - minute) * MINUTE > SLOT) restartGrains(sketch, minute);
  const register = mark >>> RANK_BITS;
  const rank = mark & RANK_MASK;

  const { entries, chances, remainders } = sketch;
  let at = 0;
  for (let end = entries.length; at < end;) {
    const middle = (at + end) >>> 1;
    if (entries[middle]! >>> REGISTER_SHIFT < register) at = middle + 1;
    else end = middle;
  }
  if (at === entries.length || entries[at]! >>> REGISTER_SHIFT !== register)
    entries.splice(at, 0, register << REGISTER_SHIFT);

  const isKept = minute !== sketch.minute || rank > (entries[at]! & RANK_MASK);
  for (let grain = 0; grain < GRAINS.length; grain += 1) {
    const held = (entries[at]! >>> (grain * RANK_BITS)) & RANK_MASK;
    if (rank > held) {
      remainders[grain]! += 1 / chances[grain]!;
      chances[grain]! -= chanceLost(held, rank);
      entries[at]! += (rank - held) << (grain * RANK_BITS);
    }
    // One view adds one reader at most, and the rest waits, so that readers never outnumber views.
    if (remainders[grain]! < 1) continue;
    remainders[grain]! -= 1;
    cell[READERS + grain]! += 1;
  }
  return isKept;
}
