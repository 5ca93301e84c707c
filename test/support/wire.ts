import { BATCH_FRAMES, FrameBatch } from '#src/capture/batch.js';
import { SharedCounters } from '#src/core/counters.js';
import { WIRE_COUNTS, type WireCounters } from '#src/http/diagnostic.js';
import type { Exchange } from '#src/http/exchange.js';
import { httpLimits } from '#src/http/limits.js';
import { HttpTap, type TapSettings } from '#src/http/tap.js';
import { netLimits } from '#src/net/limits.js';
import { Capture, type Connection, type ConnectionOptions, type Frame } from '../../captures/generator/packets.js';

export interface WireFrame extends Frame {
  readonly linkType?: number;
  readonly wireLength?: number;
}

export interface TapSetUp {
  shares?: number;
  framesPerBatch?: number;
  limits?: Partial<TapSettings['limits']>;
  trustedProxies?: string[];
  clientAddressHeader?: string;
}

function describe(exchange: Exchange) {
  const { request, response } = exchange;
  return {
    method: request.method,
    target: request.target,
    path: request.path,
    host: request.host,
    hostname: request.hostname,
    client: request.clientAddress(),
    scheme: request.scheme!(),
    sent: exchange.requestBody.decode()?.toString('latin1') ?? null,
    status: response?.status ?? null,
    note: response?.header('x-note'),
    body: exchange.responseBody.decode()?.toString('latin1') ?? null,
    beforeGap: exchange.responseBody.beforeGap!()?.toString('latin1'),
    time: exchange.time,
    identity: exchange.identity(),
  };
}

const batch = FrameBatch.allocate(1 << 20);

/** Taps that keep every body, fed as the workers are. */
export class Taps {
  readonly seen: ReturnType<typeof describe>[] = [];
  readonly taps: HttpTap<true>[];
  private readonly counters: WireCounters[];

  constructor(private readonly setUp: TapSetUp = {}) {
    const { shares = 1, trustedProxies = [], clientAddressHeader } = setUp;
    const limits = { ...netLimits, ...httpLimits, ...setUp.limits };
    const reader = {
      plan: () => true as const,
      wantsRequestBody: () => true,
      wantsResponseBody: () => true,
      read: (_: true, exchange: Exchange) => void this.seen.push(describe(exchange)),
    };
    this.counters = Array.from({ length: shares }, () => new SharedCounters(WIRE_COUNTS));
    this.taps = this.counters.map(
      (counters, share) =>
        new HttpTap({ share, shares, limits, trustedProxies, clientAddressHeader, counters, reader }),
    );
  }

  feed(frames: readonly WireFrame[]) {
    let at = 0;
    const flush = () => {
      for (const tap of this.taps) tap.feed(batch);
      // Whatever still points into the batch must show.
      batch.bytes.fill(0xee, 0, at);
      batch.clear();
      at = 0;
    };
    batch.clear();
    for (const { time, data, linkType = 1, wireLength = data.length } of frames) {
      if (at + data.length > batch.bytes.length || batch.count === (this.setUp.framesPerBatch ?? BATCH_FRAMES)) flush();
      batch.add(time, at, data.length, wireLength, linkType);
      at += data.copy(batch.bytes, at);
    }
    flush();
    return this;
  }

  advance(time: number) {
    for (const tap of this.taps) tap.advance(time);
    return this;
  }

  finish() {
    for (const tap of this.taps) tap.finish();
    return this;
  }

  count(name: Parameters<WireCounters['get']>[0]) {
    return this.counters.reduce((sum, counters) => sum + counters.get(name), 0);
  }

  /** The reasons that were counted. */
  get unreadable() {
    const reasons = WIRE_COUNTS.flatMap((layer) => Object.keys(layer.unreadable)) as Parameters<
      WireCounters['get']
    >[0][];
    return Object.fromEntries(
      reasons.map((name) => [name, this.count(name)] as const).filter(([, count]) => count > 0),
    );
  }

  /** Each exchange as "TARGET STATUS BODY". */
  get lines() {
    return this.seen.map(({ target, status, body }) => `${target} ${status} ${body}`);
  }
}

export const read = (frames: readonly WireFrame[], setUp?: TapSetUp) => new Taps(setUp).feed(frames).finish();

/** The frames of one connection. */
export function talk(script: (connection: Connection) => unknown, options?: ConnectionOptions, seed = 1) {
  const capture = new Capture(seed);
  script(capture.connect(options));
  return capture.frames();
}

export const get = (target: string) => `GET ${target} HTTP/1.1\r\nHost: forum.example\r\n\r\n`;
export const ok = (body: string) => `HTTP/1.1 200 OK\r\nContent-Length: ${body.length}\r\n\r\n${body}`;
export const hex = (text: string) => Buffer.from(text.replaceAll(' ', ''), 'hex');

/** For the generator's frames of IPv4. */
export const TCP_AT = 34;
export const payloadOf = ({ data }: Frame) => data.toString('latin1', TCP_AT + 20);
export const isFromClient = ({ data }: Frame) => data.readUInt16BE(TCP_AT + 2) === 80;
