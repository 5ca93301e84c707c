import type { CountName, Counts, Counters } from '../core/counters.js';

export const httpCounts = {
  totals: {
    exchanges: 'HTTP and FastCGI requests read, of any host.',
    relayed_requests: 'FastCGI requests that were skipped, since they were also captured as HTTP.',
    unanswered_requests: 'HTTP requests for which no response was captured.',
    http_flows: 'TCP connections that began as HTTP/1.x.',
    http2_flows: 'TCP connections that began as cleartext HTTP/2.',
    upgraded_flows: 'HTTP connections that became a WebSocket, a tunnel or another protocol.',
    tls_flows: 'TCP connections that carried TLS.',
    fastcgi_flows: 'TCP connections that carried FastCGI.',
    decoded_bytes: 'Bytes that came out of gzip, deflate, Brotli and Zstandard.',
  },
  levels: {},
  unreadable: {
    bad_head: 'Where an HTTP message should have begun, something else did.',
    head_too_large: 'An HTTP head is longer than maxHeadBytes.',
    bad_length: 'A Content-Length is not a number, or there are two that differ.',
    bad_chunk: 'A chunked body is malformed.',
    unpaired_response: 'The request of a response was not captured, or is not known for certain.',
    too_many_requests: 'A connection has more unanswered requests than maxOpenRequests.',
    body_gap: 'Bytes of a wanted body were not captured.',
    body_unfinished: 'A connection or a capture ended within a wanted body.',
    body_too_large: 'A wanted body is longer than maxBodyBytes.',
    inflation_limit: 'A body inflates past maxDecodedBytes or maxInflationRatio.',
    bad_encoding: 'A body does not decode as its Content-Encoding says, or that is not supported.',
    bad_fastcgi: 'Where a FastCGI record should have begun, something else did.',
    bad_http2: 'An HTTP/2 connection was given up at a malformed frame or header block.',
    http2_gap: 'An HTTP/2 connection was given up, since bytes outside a body were not captured.',
  },
} as const satisfies Counts;

export type HttpCounters = Counters<CountName<typeof httpCounts>>;
export type HttpFault = keyof typeof httpCounts.unreadable;
