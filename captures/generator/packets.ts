import { appendFileSync, writeFileSync } from 'node:fs';
import { addressBytes, FLAGS, PCAP_HEADER, pcapRecords, tcpFrame, toPcap } from './frames.js';
import type { Endpoint, Frame } from './frames.js';
import { requestBytes, responseBytes } from './messages.js';
import type { Request, Response } from './messages.js';
import { Random } from './random.js';

export { toPcap, type Frame } from './frames.js';
export * from './messages.js';

/** Where generated time begins unless told otherwise: a Monday morning. */
export const START = Date.UTC(2026, 0, 5, 9);

export interface ConnectionOptions {
  /** IPv4 or IPv6; the server's default follows its family. */
  client?: string;
  clientPort?: number;
  server?: string;
  serverPort?: number;
  /** Of the first packet. By default, just after the capture's latest. */
  time?: number;
  /** The largest payload of a segment. */
  segmentBytes?: number;
  /** False leaves the handshake out, as when a capture starts in mid-connection. */
  handshake?: boolean;
}

export type Side = 'client' | 'server';

const NOTHING = Buffer.alloc(0);
const PACKET_GAP_MS = 0.02;
const FIRST_PORT = 20_000;
const PORTS = 40_000;

/** One TCP conversation. Its methods chain. */
export class Connection {
  constructor(
    private readonly emit: (frame: Frame) => void,
    private readonly ends: Readonly<Record<Side, Endpoint>>,
    private readonly segmentBytes: number,
    /** Of its next packet. Set it to move the conversation in time. */
    public time: number,
  ) {}

  wait(milliseconds: number): this {
    this.time += milliseconds;
    return this;
  }

  open(): this {
    return this.segment('client', FLAGS.syn)
      .segment('server', FLAGS.syn | FLAGS.ack)
      .segment('client', FLAGS.ack);
  }

  /** Any bytes (a string is latin1), cut into segments, and the other side's acknowledgement. */
  send(side: Side, data: Buffer | string): this {
    const bytes = typeof data === 'string' ? Buffer.from(data, 'latin1') : data;
    for (let at = 0; at < bytes.length; at += this.segmentBytes) {
      const push = at + this.segmentBytes >= bytes.length ? FLAGS.push : 0;
      this.segment(side, FLAGS.ack | push, bytes.subarray(at, at + this.segmentBytes));
    }
    return this.segment(side === 'client' ? 'server' : 'client', FLAGS.ack);
  }

  /** Bytes that the other side gets, but the capture does not. */
  lose(side: Side, length: number): this {
    this.ends[side].next = (this.ends[side].next + length) >>> 0;
    return this;
  }

  exchange(request: Request, response: Response, delayMs = 20): this {
    return this.send('client', requestBytes(request)).wait(delayMs).send('server', responseBytes(response));
  }

  close(): this {
    return this.segment('client', FLAGS.fin | FLAGS.ack)
      .segment('server', FLAGS.fin | FLAGS.ack)
      .segment('client', FLAGS.ack);
  }

  reset(side: Side): this {
    return this.segment(side, FLAGS.reset | FLAGS.ack);
  }

  private segment(side: Side, flags: number, payload: Buffer = NOTHING): this {
    const from = this.ends[side];
    this.emit({
      time: this.time,
      data: tcpFrame(from, this.ends[side === 'client' ? 'server' : 'client'], flags, payload),
    });
    from.next = (from.next + payload.length + (flags & (FLAGS.syn | FLAGS.fin) ? 1 : 0)) >>> 0;
    return this.wait(PACKET_GAP_MS);
  }
}

/** The packets of many conversations, in time order. */
export class Capture {
  private readonly random: Random;
  private held: Frame[] = [];
  private latest = START;
  private connections = 0;
  private file: string | undefined;

  /** Captures with different seeds share no sequence numbers, so the sensor takes them for different traffic. */
  constructor(seed = 1) {
    this.random = new Random(seed);
  }

  connect(options: ConnectionOptions = {}): Connection {
    const { client = '198.51.100.7', serverPort = 80, segmentBytes = 1460, time = this.latest + 1 } = options;
    const { server = client.includes(':') ? '2001:db8::80' : '192.0.2.80' } = options;
    const { clientPort = FIRST_PORT + (this.connections++ % PORTS) } = options;
    const end = (address: string, port: number): Endpoint => ({
      address: addressBytes(address),
      port,
      next: this.random.int(0, 2 ** 32 - 1),
    });
    const hold = (frame: Frame): void => {
      this.held.push(frame);
      this.latest = Math.max(this.latest, frame.time);
    };
    const ends = { client: end(client, clientPort), server: end(server, serverPort) };
    const connection = new Connection(hold, ends, segmentBytes, time);
    return options.handshake === false ? connection : connection.open();
  }

  /** All that has not been taken or flushed. */
  frames(): Frame[] {
    return this.held.toSorted((a, b) => a.time - b.time);
  }

  /** Removes and returns the frames before this time. */
  take(before = Infinity): Frame[] {
    const frames = this.frames();
    this.held = frames.filter(({ time }) => time >= before);
    return frames.slice(0, frames.length - this.held.length);
  }

  pcap(): Buffer {
    return toPcap(this.frames());
  }

  /** Writes a pcap file and returns its path. */
  save(path: string): string {
    writeFileSync(path, this.pcap());
    return path;
  }

  /** For a capture too large to hold: starts a file, to which each `flush` adds. */
  streamTo(path: string): this {
    writeFileSync(path, PCAP_HEADER);
    this.file = path;
    return this;
  }

  /** Moves the frames before this time to the streamed file, if there is one. Call it last with no time. */
  flush(before = Infinity): void {
    if (this.file !== undefined) appendFileSync(this.file, pcapRecords(this.take(before)));
  }
}
