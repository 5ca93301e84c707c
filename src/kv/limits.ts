export const kvLimits = {
  /** Decoded records kept in memory, for each table, by their stored size. */
  tableCacheBytes: 2 * 2 ** 20,
  /** How long an erasure waits for reads that began before it, before it cuts them off. */
  eraseWaitSeconds: 30,
};

export type KvLimits = typeof kvLimits;
