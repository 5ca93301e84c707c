import type { FrameBatch } from '../capture/batch.js';
import type { NetCounters } from '../net/counts.js';
import type { NetLimits } from '../net/limits.js';
import { Reassembler } from '../net/reassembler.js';
import { Connection } from './connection.js';
import { ContentDecoder } from './content.js';
import type { HttpContext } from './context.js';
import type { HttpCounters } from './counts.js';
import type { ExchangeReader } from './exchange.js';
import type { HttpLimits } from './limits.js';
import { TrustedProxies, type ProxySettings } from './proxies.js';

export interface TapSettings extends ProxySettings {
  readonly limits: NetLimits & HttpLimits;
}

export interface TapOptions<Plan> extends TapSettings {
  /** This worker's number, from 0, and how many there are. Each is fed every batch, and reads its share of the flows. */
  readonly share: number;
  readonly shares: number;
  readonly counters: NetCounters & HttpCounters;
  readonly reader: ExchangeReader<Plan>;
  /** Gives a request on each leg on which it was captured, and not only on the first. */
  readonly everyLeg?: boolean;
}

/**
 * Frames in, exchanges out. An exchange reaches the reader with its last byte. When bytes or the handshake are missing,
 * it may come up to twice `reorderMillis` and 100 ms later, in capture time.
 */
export class HttpTap<Plan = unknown> {
  private readonly context: HttpContext;
  private readonly reassembler: Reassembler;

  constructor(options: TapOptions<Plan>) {
    const { share, shares, limits, counters, reader, everyLeg = false } = options;
    const context: HttpContext = {
      limits,
      proxies: new TrustedProxies(options),
      everyLeg,
      counters,
      reader,
      requestDecoder: new ContentDecoder(counters),
      responseDecoder: new ContentDecoder(counters),
    };
    this.context = context;
    this.reassembler = new Reassembler({
      share,
      shares,
      limits,
      counters,
      open: (flow) => new Connection(flow, context),
    });
  }

  /** The earliest `time` that an exchange which is held up by a wait may have; Infinity if none is. */
  get heldSince(): number {
    return this.reassembler.heldSince.time;
  }

  /** The same for `order`. */
  get heldSinceOrder(): number {
    return this.reassembler.heldSince.order;
  }

  configure(settings: TapSettings): void {
    const { limits } = settings;
    this.context.proxies = new TrustedProxies(settings);
    this.context.limits = limits;
    this.reassembler.configure(limits);
  }

  /** The batch may be reused once this returns. */
  feed(batch: FrameBatch): void {
    this.reassembler.feed(batch);
  }

  /** Lets time pass on a quiet link: no frame before `time`, in milliseconds since 1970, is still to come. */
  advance(time: number): void {
    this.reassembler.advance(time);
  }

  /** Ends every connection, and delivers what is left of each. */
  finish(): void {
    this.reassembler.finish();
  }
}
