import type { CountName, Counts, Counters } from '../core/counters.js';

export const analysisCounts = {
  totals: {
    crawler_views: 'Views by crawlers, which count towards no rank or burst.',
    disguised_crawler_views: 'Those of them that were made in the name of a browser.',
    late_events: 'Events that were counted, but came too late for the burst detector.',
    burst_alerts: 'Bursts found, of threads and of hosts.',
    watch_alerts: 'Posts that matched a keyword watch.',
    link_alerts: 'Edits that put a link to another site into an old post.',
    rewrite_alerts: 'Edits that changed what others had quoted or answered.',
    deletions_alerts: 'Waves of deletions.',
    blanking_alerts: 'Members who emptied many of their posts.',
    crawl_alerts: 'Crawls far above what is usual for their host.',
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
