/** Browsers import this. */
export const ALERT_KINDS = ['burst', 'watch', 'link', 'rewrite', 'deletions', 'blanking', 'crawl'] as const;
