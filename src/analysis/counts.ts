import type { CountName, Counts, Counters } from '../core/counters.js';

export const analysisCounts = {
  totals: {
    crawler_views: 'Views by crawlers, which count towards no rank or burst.',
    late_events: 'Events that were counted, but came too late for the burst detector.',
    burst_alerts: 'Bursts found, of threads and of hosts.',
    watch_alerts: 'Posts that matched a keyword watch.',
    muted_alerts: 'Alerts that were stored but not announced, for being too old or too many.',
    webhook_deliveries: 'Alerts that a webhook accepted.',
    webhook_failures: 'Attempts to deliver an alert that failed.',
    webhook_dropped_alerts: 'Alerts that a webhook refused, or that were given up.',
    feed_skipped_events: 'Events that a slow reader of the live feed missed.',
  },
  levels: {
    webhook_queued_alerts: 'Alerts that wait for a webhook.',
  },
  unreadable: {},
} as const satisfies Counts;

export type AnalysisCounters = Counters<CountName<typeof analysisCounts>>;
