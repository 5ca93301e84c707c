import { otherSide, type Side } from '../net/endpoints.js';
import type { FlowFacts, FlowReader } from '../net/flow.js';
import { Packet, type Moment } from '../net/packet.js';
import type { HttpContext } from './context.js';
import { fastCgiSender } from './fastcgi-records.js';
import { FastCgi } from './fastcgi.js';
import { Http1 } from './http1.js';
import { Http2 } from './http2.js';
import { isTlsRecord, mayBeSpecial, recognise } from './opening.js';
import { Peer } from './peer.js';

const IGNORED: FlowReader = { data() {}, gap() {}, end() {}, close() {} };

/** The first bytes of one direction, until they show what it carries. */
interface Start {
  held: Packet | null;
  /** What is left of a PROXY protocol header. */
  skipping: number;
  hasProxyHeader: boolean;
}

/** Finds out from the bytes, never from the port, what a connection speaks, and hands it to the reader for that. */
export class Connection implements FlowReader {
  private readonly http1: Http1;
  private reader: FlowReader;
  private readonly starts: [Start | null, Start | null] = [
    { held: null, skipping: 0, hasProxyHeader: false },
    { held: null, skipping: 0, hasProxyHeader: false },
  ];

  constructor(
    private readonly flow: FlowFacts,
    private readonly context: HttpContext,
  ) {
    this.reader = this.http1 = new Http1(flow, context);
  }

  data(side: Side, packet: Packet): void {
    const start = this.starts[side];
    if (start) return this.open(side, start, packet);
    this.release(otherSide(side));
    this.pass(side, packet);
  }

  gap(side: Side, length: number, found: Moment): void {
    this.release(side);
    this.starts[side] = null;
    this.reader.gap(side, length, found);
  }

  end(side: Side): void {
    this.reader.end(side);
  }

  close(): void {
    this.reader.close();
  }

  private get isUndecided(): boolean {
    return this.http1.peer === null && this.reader === this.http1;
  }

  private open(side: Side, start: Start, packet: Packet): void {
    const skipped = Math.min(start.skipping, packet.end - packet.at);
    start.skipping -= skipped;
    packet.at += skipped;
    packet.seq = (packet.seq + skipped) | 0;
    if (packet.at === packet.end) return;
    if (start.held) packet = joined(start.held, packet);
    start.held = null;

    const isSpecial =
      this.http1.peer === null &&
      this.reader !== IGNORED &&
      mayBeSpecial(packet.u8(0), packet.has(2) ? packet.u8(1) : undefined);
    const opening = isSpecial ? recognise(packet.bytes.subarray(packet.at, packet.end)) : null;
    switch (opening?.kind) {
      case 'short':
        start.held = joined(packet);
        return;
      case 'proxy':
        // The relay's header comes first. A second one could only be the client's own.
        if (start.hasProxyHeader) return this.ignore('bad_head');
        start.hasProxyHeader = true;
        start.skipping = opening.size;
        this.http1.announced = opening.client;
        return this.open(side, start, packet);
      case 'tls':
        return this.ignore('tls_flows');
      case 'http2Client':
      case 'http2Server': {
        if (!this.isUndecided) break;
        const client = opening.kind === 'http2Client' ? side : otherSide(side);
        this.reader = new Http2(new Peer(this.flow, client, this.http1, this.context), this.context);
        break;
      }
      default:
    }
    this.starts[side] = null;
    this.release(otherSide(side));
    this.pass(side, packet);
  }

  private pass(side: Side, packet: Packet): void {
    if (this.isUndecided) this.recogniseRecord(side, packet);
    const { reader, http1 } = this;
    reader.data(side, packet);
    if (reader !== http1 || !http1.h2cRequest) return;
    this.reader = new Http2(http1.peer!, this.context, http1.h2cRequest);
    this.reader.data(side, packet);
  }

  /** A capture may join a TLS or FastCGI connection within a record, so each segment is tried until one starts a record. */
  private recogniseRecord(side: Side, { bytes, at, end }: Packet): void {
    if (at + 5 <= end && isTlsRecord(bytes, at)) return this.ignore('tls_flows');
    const sender = fastCgiSender(bytes, at, end);
    if (sender === null) return;
    this.http1.close();
    const client = sender === 'client' ? side : otherSide(side);
    this.reader = new FastCgi(new Peer(this.flow, client, this.http1, this.context), this.context);
  }

  /** Stops waiting for more of a side's first bytes. */
  private release(side: Side): void {
    const held = this.starts[side]?.held;
    if (!held) return;
    this.starts[side] = null;
    this.pass(side, held);
  }

  private ignore(count: 'tls_flows' | 'bad_head'): void {
    this.context.counters.add(count);
    this.reader.close();
    this.reader = IGNORED;
  }
}

/** A copy of one or more segments that follow each other, as one. */
function joined(first: Packet, ...rest: Packet[]): Packet {
  const bytes = Buffer.concat([first, ...rest].map(({ bytes, at, end }) => bytes.subarray(at, end)));
  return Object.assign(new Packet(), first, { bytes, at: 0, end: bytes.length, order: (rest.at(-1) ?? first).order });
}
