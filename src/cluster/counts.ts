import type { CountName, Counts, Counters } from '../core/counters.js';

export const clusterCounts = {
  totals: {
    published_observations: 'Observations that the stream has accepted from this sensor.',
    published_bytes: 'Bytes that the stream has accepted from this sensor.',
    unpublished_exclusions: 'Observations that this sensor kept back, as they come from an excluded board or thread.',
    consumed_observations: 'Observations that this node has taken from the stream and put on disk.',
    spool_shed_views: 'Views dropped because the spool was full.',
    spool_shed_writes: 'Writes and deletions dropped because the spool was full, and held no view.',
  },
  levels: {
    broker_down: '1 while the stream cannot be reached.',
    spool_bytes: 'Observations that wait for the stream, by their size.',
    spool_fill_ratio: 'How much of maxSpoolBytes the spool takes, from 0 to 1.',
    stream_pending_messages: "Messages in this node's partitions that are not on disk yet.",
    stream_lag_seconds: 'How long the oldest of those has been in the stream.',
    owned_partitions: 'Partitions that this node stores.',
    unowned_partitions: 'Partitions that no node has claimed.',
  },
  unreadable: {
    observation_too_large: "One post is larger than the broker's payload limit, even compressed.",
    bad_stream_message: 'A message in the stream or the spool is not a batch of observations.',
  },
} as const satisfies Counts;

export type ClusterCounters = Counters<CountName<typeof clusterCounts>>;
