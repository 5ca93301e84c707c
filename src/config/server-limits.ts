export const serverLimits = {
  /** The largest request body: a query with its parameters. */
  maxRequestBytes: 64 * 1024,
  /** Live event streams open at once. One more is refused. */
  maxStreams: 64,
  /** Rows that one answer of the query route may hold. */
  maxAnswerRows: 10_000,
  /** The size of those rows as JSON. */
  maxAnswerBytes: 16 * 2 ** 20,
  /** How long a browser stays signed in. */
  sessionSeconds: 7 * 86_400,
};

export type ServerLimits = typeof serverLimits;
