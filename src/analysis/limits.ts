export const analysisLimits = {
  /** How much of a new post is read for rising words. Watches read all of it. */
  maxWordChars: 1000,
  /** Referring sites, and crawlers, told apart for one thread, board or host in one day. The smallest are summed as "other". */
  maxReferrers: 40,
  /** The most active threads of a period, among which topics are looked for. */
  maxTopicThreads: 300,
  /** Posts of one thread that its event tree takes in. */
  maxTreePosts: 100_000,
  /** Posts that the preview of a watch searches. */
  maxPreviewPosts: 50_000,
  /** Alerts announced in an hour, for each watch and each other kind. Further ones are only stored. */
  maxAlertsPerHour: 60,
  /** Alerts that wait for one webhook. Past it, the oldest is given up. */
  maxQueuedAlerts: 1000,
  /** How long a webhook has to answer, and how long a stop waits for webhooks. */
  webhookTimeoutSeconds: 10,
  /** The pause before a webhook's first retry. It doubles, up to 300 times as long. */
  webhookRetrySeconds: 1,
  /** How long an alert is offered to a webhook that fails. */
  webhookGiveUpSeconds: 86_400,
  /** How long an alert fires in Alertmanager, and how often it is sent again meanwhile. */
  alertmanagerFiringSeconds: 3600,
  alertmanagerResendSeconds: 60,
  /** Items that wait for one reader of the live feed. Past it, the oldest events are skipped. */
  maxFeedItems: 1000,
};

export type AnalysisLimits = typeof analysisLimits;
