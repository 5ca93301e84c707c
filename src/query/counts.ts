import type { CountName, Counts, Counters } from '../core/counters.js';

export const queryCounts = {
  totals: {
    queries: 'Queries and searches put to this archive.',
    queries_stopped: 'Queries refused or stopped at a limit.',
    indexed_records: 'Posts and threads written to the query indexes.',
  },
  levels: {
    index_backlog_records: 'Posts and threads that the query indexes have yet to take in.',
  },
  unreadable: {},
} as const satisfies Counts;

export type QueryCounters = Counters<CountName<typeof queryCounts>>;
