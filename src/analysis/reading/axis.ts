import { ThreadtapError } from '../../core/errors.js';
import { boundsOf, ceilTo, DAY, floorTo, iso, type Period, periodOf } from '../../core/time.js';
import { GRAINS } from '../counting/sketch.js';
import type { Axis, Bounds } from '../results.js';

const USUAL_POINTS = 750;
const MAX_POINTS = 4000;

/** A period cut into steps that begin at `origin`. Its first and last step may be partial. */
export interface SteppedPeriod extends Period {
  readonly origin: number;
  readonly step: number;
  readonly points: number;
}

export function stepsIn({ start, end }: Period, wanted?: number): SteppedPeriod {
  const length = end - start;
  const step = wanted ?? GRAINS.find((grain) => length <= grain * USUAL_POINTS) ?? ceilTo(length / USUAL_POINTS, DAY);
  const origin = floorTo(start, Math.min(step, DAY));
  const points = Math.ceil((end - origin) / step);
  if (points > MAX_POINTS)
    throw new ThreadtapError(
      'LIMIT',
      `the period has over ${MAX_POINTS} steps of ${step / 1000} seconds: ask for a shorter one`,
    );
  return { start, end, origin, step, points };
}

export function stepsOf(params: Bounds & { stepSeconds?: number | undefined }): SteppedPeriod {
  return stepsIn(periodOf(params), params.stepSeconds && params.stepSeconds * 1000);
}

export const pointOf = ({ origin, step }: SteppedPeriod, time: number): number => Math.floor((time - origin) / step);

export function axisOf(steps: SteppedPeriod): Axis & Bounds {
  return { ...boundsOf(steps), start: iso(steps.origin), stepSeconds: steps.step / 1000 };
}

export const zeros = (length: number): number[] => Array<number>(length).fill(0);
