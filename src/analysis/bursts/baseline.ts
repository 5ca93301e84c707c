/** Counts are clipped this many standard deviations above their mean, so that a burst teaches little. */
const CLIP_DEVIATIONS = 3;
/** No series is taken to be steadier than this, which is a tenth of its mean. */
const MIN_DISPERSION = 0.01;

/** The dispersion that is assumed until windows have shown otherwise, and as how many of them it weighs. */
export interface Prior {
  readonly dispersion: number;
  readonly windows: number;
}

const WIDE: Prior = { dispersion: 0.5, windows: 12 };

/**
 * A negative binomial with mean `exposure * level` and variance `mean + dispersion * mean²`, fitted by moments to
 * decaying sums.
 */
export interface Baseline {
  count: number;
  exposure: number;
  excess: number;
  weight: number;
}

export const newBaseline = (): Baseline => ({ count: 0, exposure: 0, excess: 0, weight: 0 });

/** One count is added, so that silence so far does not make every count impossible. */
export const levelOf = ({ count, exposure }: Baseline): number => (count + 1) / exposure;

export function dispersionOf({ excess, weight }: Pick<Baseline, 'excess' | 'weight'>, prior = WIDE): number {
  return Math.max(MIN_DISPERSION, (excess + prior.dispersion * prior.windows) / (weight + prior.windows));
}

/** The log of the likelihood ratio between a mean of `count` and one of `expected`; 0 at or below `expected`. */
export function surprise(count: number, expected: number, dispersion: number): number {
  if (count <= expected) return 0;
  const shape = 1 / dispersion;
  return count * Math.log(count / expected) - (count + shape) * Math.log((count + shape) / (expected + shape));
}

/** The count as a series learns it. */
export function clipped(baseline: Baseline, count: number, exposure: number): number {
  if (baseline.exposure === 0) return count;
  const mean = levelOf(baseline) * exposure;
  return Math.min(count, mean + 1 + CLIP_DEVIATIONS * Math.sqrt(mean + dispersionOf(baseline) * mean * mean));
}

/** Learns `windows` windows alike, each with this count and exposure. What is older keeps the share `kept`. */
export function learn(baseline: Baseline, count: number, exposure: number, kept: number, windows = 1): void {
  if (baseline.exposure > 0) {
    const mean = levelOf(baseline) * exposure;
    // Windows with a small mean say little about dispersion.
    const precision = windows / (1 + mean) ** 2;
    baseline.excess = baseline.excess * kept + precision * ((count - mean) ** 2 - count);
    baseline.weight = baseline.weight * kept + precision * mean * mean;
  }
  baseline.count = baseline.count * kept + windows * count;
  baseline.exposure = baseline.exposure * kept + windows * exposure;
}
