export const clusterLimits = {
  /** What a sensor keeps on disk while the broker is away. Past it, views are shed first. */
  maxSpoolBytes: 2 ** 30,
  /** How long `replay` and `archive --until-idle` wait for a broker that has gone away. */
  brokerWaitSeconds: 120,
  /** A sensor that has said nothing for this long is not waited for. */
  sensorSilenceSeconds: 10,
  /** The longest that an observation waits for a sensor that is behind. */
  maxOrderWaitSeconds: 60,
  /** Observations that a node holds to put them in order, over all its partitions. */
  maxOrderedObservations: 200_000,
  /** The same by their size as JSON, since one view may bring a whole page of posts. */
  maxOrderedBytes: 2 ** 27,
};

export type ClusterLimits = typeof clusterLimits;
