export const queryLimits = {
  /** How long one query may work in one archive. Time spent waiting for its reader does not count. */
  maxQuerySeconds: 30,
  /** What one query may hold for sorting, grouping, `distinct` and joins. */
  maxQueryBytes: 128 * 2 ** 20,
  /** How many queries one archive answers at once. More are refused. */
  maxRunningQueries: 16,
  /** Room for the word lists that `like` patterns are matched against. */
  vocabularyCacheBytes: 32 * 2 ** 20,
  /** How many of the logged uses of paths make a path frequent, so that it earns an index. */
  frequentPathUses: 5,
  /** How many indexes can be earned, beside the standing ones. */
  maxEarnedIndexes: 32,
};

export type QueryLimits = typeof queryLimits;
