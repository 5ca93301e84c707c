export interface Thresholds {
  /** The least count over the expected one: of a window, and of a rise that lasts hours. */
  readonly ratio: number;
  readonly sustainedRatio: number;
  /** Such a rise must also be this many times as far from the expected count as its series usually drifts. */
  readonly drifts: number;
  /** The least log-likelihood ratio, for a series that is watched alone. */
  readonly surprise: number;
  /** The place that a burst must take among its series' episodes. It has to beat an episode's peak by `margin`. */
  readonly rank: number;
  readonly margin: number;
  /** The days in which a host's peaks halve. */
  readonly halfLifeDays: number;
}

export const SENSITIVITIES = {
  low: { ratio: 5, sustainedRatio: 2, drifts: 3, surprise: 6, rank: 1, margin: 1.2, halfLifeDays: 90 },
  normal: { ratio: 3, sustainedRatio: 1.25, drifts: 3, surprise: 3, rank: 1, margin: 1.2, halfLifeDays: 30 },
  high: { ratio: 2, sustainedRatio: 1.25, drifts: 2, surprise: 2, rank: 8, margin: 1, halfLifeDays: 14 },
} as const satisfies Record<string, Thresholds>;

export interface Tuning {
  sensitivity: keyof typeof SENSITIVITIES;
  /** A window with less is never a burst. */
  minCount: number;
}

export const DEFAULT_TUNING: Tuning = { sensitivity: 'normal', minCount: 10 };

export type Criteria = Thresholds & Pick<Tuning, 'minCount'>;

export const criteriaOf = ({ sensitivity, minCount }: Tuning): Criteria => ({
  ...SENSITIVITIES[sensitivity],
  minCount,
});
