import { ThreadtapError } from '../../core/errors.js';
import { type Grain, GRAINS } from '../counting/sketch.js';
import type { Axis } from '../results.js';
import { DAY, floorTo, iso } from '../time.js';

const USUAL_POINTS = 750;
const MAX_POINTS = 4000;

export interface PeriodParams {
  from: string;
  to: string;
  stepSeconds?: number | undefined;
}

/** A period widened to whole steps. `end` is excluded. */
export interface Steps {
  start: number;
  end: number;
  step: Grain;
  points: number;
}

export function stepsOf({ from, to, stepSeconds }: PeriodParams): Steps {
  const [first, last] = [Math.max(0, Date.parse(from)), Math.max(0, Date.parse(to))];
  if (last < first) throw new ThreadtapError('BAD_INPUT', 'the period ends before it begins');
  const step =
    GRAINS.find((grain) => (stepSeconds ? grain === stepSeconds * 1000 : last - first <= grain * USUAL_POINTS)) ?? DAY;
  const [start, end] = [floorTo(first, step), floorTo(last, step) + step];
  const points = (end - start) / step;
  if (points > MAX_POINTS)
    throw new ThreadtapError(
      'LIMIT',
      `the period has over ${MAX_POINTS} steps of ${step / 1000} seconds: ask for a shorter one`,
    );
  return { start, end, step, points };
}

export const axisOf = ({ start, step }: Steps): Axis => ({ start: iso(start), stepSeconds: step / 1000 });
export const zeros = (length: number): number[] => Array<number>(length).fill(0);
