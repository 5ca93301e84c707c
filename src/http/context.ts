import type { ContentDecoder } from './content.js';
import type { HttpCounters } from './counts.js';
import type { ExchangeReader } from './exchange.js';
import type { HttpLimits } from './limits.js';
import type { TrustedProxies } from './proxies.js';

/** What all connections of one tap share. */
export interface HttpContext {
  limits: HttpLimits;
  proxies: TrustedProxies;
  readonly everyLeg: boolean;
  readonly counters: HttpCounters;
  readonly reader: ExchangeReader<unknown>;
  /** One each, so that decoding a request does not overwrite its response. */
  readonly requestDecoder: ContentDecoder;
  readonly responseDecoder: ContentDecoder;
}
