export const kvLimits = {
  /** The memory that decoded records may take, for each table. */
  tableCacheBytes: 2 * 2 ** 20,
  /** How long an erasure waits for reads that began before it, before it cuts them off. */
  eraseWaitSeconds: 30,
};

export type KvLimits = typeof kvLimits;
