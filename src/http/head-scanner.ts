import type { MemoryAccount } from '../net/memory.js';
import { ACK, type Packet } from '../net/packet.js';
import { TextFields } from './fields.js';

const LF = 10;
const CR = 13;
const SPACE = 32;
const TAB = 9;
const MAX_METHOD_BYTES = 32;
const PIECE_BYTES = 2048;
const NO_LINES: number[] = [];

const REQUEST_LINE = /^([\w!#$%&'*+.^`|~-]+)[ \t]+([^ \t](?:.*[^ \t])?)[ \t]+HTTP\/\d\.\d[ \t\r]*\n$/is;
const STATUS_LINE = /^HTTP\/\d(?:\.\d)?[ \t]+(\d{3})(?!\d)/i;

/** What a byte may be in the first word of a message: 1 in any token, 2 also in a usual method or in `HTTP/1.1`. */
const FIRST_WORD = Uint8Array.from({ length: 256 }, (_, byte) => {
  const char = String.fromCharCode(byte);
  return /[A-Z\d/._-]/.test(char) ? 2 : /[a-z!#$%&'*+^`|~]/.test(char) ? 1 : 0;
});

/**
 * `more`: the packet is used up. `head`: one is complete, and must be taken. `junk`: no message starts here.
 * `malformed`: a line that began like a message is none. After the last three, the packet may hold more.
 */
export type Scan = 'more' | 'head' | 'junk' | 'malformed' | 'tooLarge';

export interface FoundHead {
  /** A request has no status (0), and a response no method or target. */
  readonly method: string;
  readonly target: string;
  readonly status: number;
  readonly fields: TextFields;
  /** About what it takes in memory. */
  readonly size: number;
  /** When and where it began, and what its sender had received by then. */
  readonly time: number;
  readonly order: number;
  readonly seq: number;
  readonly ack: number;
  readonly hasAck: boolean;
}

const isBlank = (byte: number): boolean => byte === LF || byte === CR || byte === SPACE || byte === TAB;

/** Finds the next head in one direction, across any number of segments. */
export class HeadScanner {
  /** The place of the next message is not known, so what looks like one is judged more strictly. */
  resyncing = true;
  private seq = 0;
  private ack = 0;
  private hasAck = false;
  private time = 0;
  private order = 0;
  private method = '';
  private target = '';
  private status = 0;
  private text = '';
  private hasStartLine = false;
  /** Where each line after the first starts, and the latest of these. */
  private lines = NO_LINES;
  private lineStart = 0;
  private lastCode = 0;
  private begun = false;
  private charged = 0;

  constructor(private readonly account: MemoryAccount) {}

  /** Forgets a head that is under way or has been taken, so that a quiet connection holds none. */
  reset(): void {
    this.account.charge(-this.charged);
    this.charged = 0;
    this.text = this.method = this.target = '';
    this.lines = NO_LINES;
    this.begun = this.hasStartLine = false;
  }

  /** Moves `packet.at` past what it has read. `base` plus a place in the packet is that byte's sequence number. */
  scan(packet: Packet, base: number, maxBytes: number): Scan {
    const { bytes, end } = packet;
    // The other side has spoken since, so that was the tail of something else.
    if (this.resyncing && !this.hasStartLine && this.hasAck && packet.ack !== this.ack) this.reset();
    const continued = this.begun;
    if (!continued) {
      while (packet.at < end && isBlank(bytes[packet.at]!)) packet.at += 1;
      if (packet.at === end) return 'more';
      if (!this.couldStart(bytes, packet.at, end)) return 'junk';
      this.begin(packet, base);
    }
    const from = packet.at;
    while (packet.at < end) {
      const scan = this.readPiece(packet, maxBytes);
      // After a line that went on in this segment, the segment may well start a message of its own.
      if (scan === 'malformed' && continued) packet.at = from;
      if (scan === 'head') this.resyncing = false;
      else if (scan !== 'more') this.reset();
      if (scan !== 'more') return scan;
    }
    // Each piece of a joined string has a cost of its own, which matters when segments are tiny.
    const cost = 2 * (end - from) + 64;
    this.account.charge(cost);
    this.charged += cost;
    return 'more';
  }

  /** Hands over the head: a complete one, or the whole lines of one that its connection has cut off. */
  take(): FoundHead | null {
    const { method, target, status, time, order, seq, ack, hasAck, text, lines, hasStartLine } = this;
    this.reset();
    if (!hasStartLine) return null;
    const size = text.length + 4 * lines.length;
    return { method, target, status, time, order, seq, ack, hasAck, size, fields: new TextFields(text, lines) };
  }

  private begin(packet: Packet, base: number): void {
    this.begun = true;
    this.lines = [];
    this.lineStart = 0;
    this.seq = (base + packet.at) | 0;
    this.ack = packet.ack;
    this.hasAck = (packet.flags & ACK) !== 0;
    this.time = packet.time;
    this.order = packet.order;
  }

  private couldStart(bytes: Buffer, from: number, end: number): boolean {
    const least = this.resyncing ? 2 : 1;
    let at = from;
    while (at < end && at - from < MAX_METHOD_BYTES && FIRST_WORD[bytes[at]!]! >= least) at += 1;
    return at === end || (at > from && (bytes[at] === SPACE || bytes[at] === TAB));
  }

  /** Lines are looked for in a string, since its `indexOf` is native and, unlike a buffer's, ends with the piece. */
  private readPiece(packet: Packet, maxBytes: number): Scan {
    const piece = packet.bytes.toString('latin1', packet.at, Math.min(packet.end, packet.at + PIECE_BYTES));
    const before = this.text.length;
    let scan: Scan = 'more';
    let at = 0;
    while (scan === 'more' && (at = piece.indexOf('\n', at) + 1) > 0) {
      const length = before + at - this.lineStart;
      this.lineStart = before + at;
      if (!this.hasStartLine) {
        if (!this.readStartLine(this.text + piece.slice(0, at))) scan = 'malformed';
      } else if (length === 1 || (length === 2 && (at > 1 ? piece.charCodeAt(at - 2) : this.lastCode) === CR)) {
        scan = 'head';
      }
      this.lines.push(this.lineStart);
    }
    const taken = scan === 'more' ? piece.length : at;
    this.text += taken === piece.length ? piece : piece.slice(0, taken);
    this.lastCode = piece.charCodeAt(taken - 1);
    packet.at += taken;
    return this.text.length > maxBytes ? 'tooLarge' : scan;
  }

  private readStartLine(line: string): boolean {
    const status = STATUS_LINE.exec(line);
    const request = status ? null : REQUEST_LINE.exec(line);
    this.status = status ? Math.max(1, Number(status[1])) : 0;
    this.method = request?.[1] ?? '';
    this.target = request?.[2] ?? '';
    return (this.hasStartLine = status !== null || request !== null);
  }
}
