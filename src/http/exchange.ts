import type { HttpFault } from './counts.js';

export interface Head {
  /** Capture time of the message's first byte, in milliseconds since 1970. */
  readonly time: number;
  /** The first header of this lower-case name, as latin1. */
  header(name: string): string | undefined;
}

export type Scheme = 'http' | 'https';

/** The hop of a request's way on which it was captured. */
export interface Leg {
  readonly protocol: 'http' | 'fastcgi';
  /** The server's end. */
  readonly address: string;
  readonly port: number;
  /** The client or the proxy that the web server heard from. It must not leave the worker. */
  readonly sender: string;
  /** The hop before this one was captured too, so a sensor reads the request there. */
  readonly isRelayed: boolean;
}

export interface RequestHead extends Head {
  readonly method: string;
  /** As sent, in latin1. */
  readonly target: string;
  /** `Host` or `:authority` as sent. */
  readonly host: string | null;
  /** The host asked for, after an absolute target and a trusted proxy's word: lower case, with no port. */
  readonly hostname: string | null;
  /** The path and query of `target`, also when that is absolute. */
  readonly path: string;
  /** What the reader's browser used, where a proxy or the protocol says so. */
  scheme?(): Scheme | null;
  leg?(): Leg;
  /** The client's address as text, after the word of trusted proxies. It must not leave the worker. */
  clientAddress(): string;
}

export interface ResponseHead extends Head {
  readonly status: number;
}

export interface Body {
  /** Bytes after de-chunking and before content decoding, counted also when they were not kept. */
  readonly length: number;
  /**
   * The content, decoded. Null if it was not asked for, has a gap, is past a limit or does not decode; the reason is counted.
   * The bytes may be reused: they hold until the next `decode` of a response, or the end of the call that brought the exchange.
   */
  decode(): Buffer | null;
  /** Why `decode` gave null for a body that was asked for. */
  readonly fault?: HttpFault | null;
  /** The bytes before the first gap, of a body that has one and no content coding; else null. */
  beforeGap?(): Buffer | null;
  /** For diagnostics only: what there is of a body that ended early or does not decode. */
  salvage?(): Buffer | null;
}

export interface Exchange {
  readonly request: RequestHead;
  readonly requestBody: Body;
  /** The final response; null when none was captured. */
  readonly response: ResponseHead | null;
  readonly responseBody: Body;
  /** Capture time of the last byte seen. */
  readonly time: number;
  /**
   * The number of the frame that brought that byte, counted from the start of the run. It is the same in every worker,
   * and rises whatever the timestamps do. Exchanges that end in one frame share it, and reach the reader in wire order.
   * An exchange that was not captured, such as an example in a rule file, has none.
   */
  readonly order?: number;
  /** A hash of the exchange's place on the wire. It is the same at a second tap, and tells nothing of the client. */
  identity(): string;
}

/** Decides from the heads alone what is worth keeping. `Plan` is its own note of why it wanted an exchange. */
export interface ExchangeReader<Plan> {
  /** Undefined skips the whole exchange. */
  plan(request: RequestHead): Plan | undefined;
  wantsRequestBody(plan: Plan): boolean;
  wantsResponseBody(plan: Plan, response: ResponseHead): boolean;
  read(plan: Plan, exchange: Exchange): void;
}
