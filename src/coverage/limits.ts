export const samplerLimits = {
  /** One result page, after decompression. */
  maxPageBytes: 8 * 2 ** 20,
  /** From sending a request to the end of its answer. */
  timeoutSeconds: 60,
  /** Redirects in answer to one query. */
  maxRedirects: 5,
  /** Times that one query is sent again, after the forum asked for patience or the connection broke. */
  maxRetries: 6,
  /** The wait before the first retry, unless the forum names one. It doubles each time. */
  backOffSeconds: 5,
  /** A forum that asks for a longer wait ends the run, which can be resumed. */
  maxWaitSeconds: 900,
};

export type SamplerLimits = typeof samplerLimits;
