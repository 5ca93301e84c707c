export const httpLimits = {
  /** The start line and headers of one message, or the parameters of a FastCGI request. */
  maxHeadBytes: 256 << 10,
  /** A wanted body as it was sent. Other bodies may have any length. */
  maxBodyBytes: 32 << 20,
  /** A body after content decoding. */
  maxDecodedBytes: 32 << 20,
  /** Decoded bytes for each byte sent. The first MiB is free of it. */
  maxInflationRatio: 200,
  /** Unanswered requests on one connection: pipelined ones, HTTP/2 streams or FastCGI requests. */
  maxOpenRequests: 1000,
};

export type HttpLimits = Readonly<typeof httpLimits>;
