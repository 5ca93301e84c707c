import type { Account } from '../net/memory.js';
import { ACK, type Packet } from '../net/packet.js';

const LF = 10;
const CR = 13;
const SPACE = 32;
const TAB = 9;
const MAX_METHOD_BYTES = 32;

const REQUEST_LINE = /^([\w!#$%&'*+.^`|~-]+)[ \t]+([^ \t](?:.*[^ \t])?)[ \t]+HTTP\/\d\.\d[ \t\r]*\n$/is;
const STATUS_LINE = /^HTTP\/\d(?:\.\d)?[ \t]+(\d{3})(?!\d)/i;

/** What a byte may be in the first word of a message: 1 in any token, 2 also in a usual method or in `HTTP/1.1`. */
const FIRST_WORD = Uint8Array.from({ length: 256 }, (_, byte) => {
  const char = String.fromCharCode(byte);
  return /[A-Z\d/._-]/.test(char) ? 2 : /[a-z!#$%&'*+^`|~]/.test(char) ? 1 : 0;
});

/**
 * `more`: the packet is used up. `head`: one is complete. `junk`: no message starts here.
 * `malformed`: a line that began like a message is none. After the last three, the packet may hold more.
 */
export type Scan = 'more' | 'head' | 'junk' | 'malformed' | 'tooLarge';

const isBlank = (byte: number): boolean => byte === LF || byte === CR || byte === SPACE || byte === TAB;

/** Finds the next head in one direction, across any number of segments. */
export class HeadScanner {
  /** The place of the next message is not known, so what looks like one is judged more strictly. */
  hunting = true;
  /** Where and when the head began, and what its sender had received by then. */
  seq = 0;
  ack = 0;
  hasAck = false;
  time = 0;
  /** Of a complete head. A request has no status (0). */
  method = '';
  target = '';
  status = 0;
  fields = '';
  size = 0;

  private text = '';
  private hasStartLine = false;
  private lineIsBlank = true;
  private begun = false;
  private charged = 0;

  constructor(private readonly account: Account) {}

  /** Forgets a head that is under way. */
  reset(): void {
    this.account.charge(-this.charged);
    this.charged = 0;
    this.text = '';
    this.begun = this.hasStartLine = false;
  }

  /** Moves `packet.at` past what it has read. `base` plus a place in the packet is that byte's sequence number. */
  scan(packet: Packet, base: number, maxBytes: number): Scan {
    const { bytes, end } = packet;
    // The other side has spoken since, so that was the tail of something else.
    if (this.hunting && !this.hasStartLine && this.hasAck && packet.ack !== this.ack) this.reset();
    const continued = this.begun;
    if (!continued) {
      while (packet.at < end && isBlank(bytes[packet.at]!)) packet.at += 1;
      if (packet.at === end) return 'more';
      if (!this.couldStart(bytes, packet.at, end)) return 'junk';
      this.begin(packet, base);
    }
    if (!this.hasStartLine) {
      const from = packet.at;
      let at = from;
      while (at < end && bytes[at] !== LF) at += 1;
      if (!this.append(packet, Math.min(at + 1, end), maxBytes)) return 'tooLarge';
      if (at === end) return this.suspend();
      if (!this.readStartLine()) {
        this.reset();
        // This segment may well start a message of its own.
        if (continued) packet.at = from;
        return 'malformed';
      }
    }
    const headEnd = this.findBlankLine(bytes, packet.at, end);
    if (!this.append(packet, headEnd < 0 ? end : headEnd, maxBytes)) return 'tooLarge';
    if (headEnd < 0) return this.suspend();
    this.fields = this.text;
    this.hunting = false;
    this.reset();
    return 'head';
  }

  /** Takes a head that its connection has cut off, as far as its lines are whole. False if there is none. */
  takeUnfinished(): boolean {
    const { hasStartLine } = this;
    this.fields = this.text;
    this.reset();
    return hasStartLine;
  }

  private begin(packet: Packet, base: number): void {
    this.begun = this.lineIsBlank = true;
    this.size = 0;
    this.seq = (base + packet.at) | 0;
    this.ack = packet.ack;
    this.hasAck = (packet.flags & ACK) !== 0;
    this.time = packet.time;
  }

  private couldStart(bytes: Buffer, from: number, end: number): boolean {
    const least = this.hunting ? 2 : 1;
    let at = from;
    while (at < end && at - from < MAX_METHOD_BYTES && FIRST_WORD[bytes[at]!]! >= least) at += 1;
    return at === end || (at > from && (bytes[at] === SPACE || bytes[at] === TAB));
  }

  private append(packet: Packet, to: number, maxBytes: number): boolean {
    this.size += to - packet.at;
    if (this.size <= maxBytes) this.text += packet.bytes.toString('latin1', packet.at, to);
    else this.reset();
    packet.at = to;
    return this.begun;
  }

  private suspend(): Scan {
    // Each piece of a joined string has a cost of its own, which matters when segments are tiny.
    const cost = Math.max(this.size - this.charged, 64);
    this.account.charge(cost);
    this.charged += cost;
    return 'more';
  }

  private readStartLine(): boolean {
    const status = STATUS_LINE.exec(this.text);
    const request = status ? null : REQUEST_LINE.exec(this.text);
    this.status = status ? Math.max(1, Number(status[1])) : 0;
    this.method = request?.[1] ?? '';
    this.target = request?.[2] ?? '';
    this.text = '';
    return (this.hasStartLine = status !== null || request !== null);
  }

  /** The place after the line that ends the head, or -1. */
  private findBlankLine(bytes: Buffer, at: number, end: number): number {
    let blank = this.lineIsBlank;
    for (; at < end; at++) {
      const byte = bytes[at]!;
      if (byte === LF) {
        if (blank) return at + 1;
        blank = true;
      } else if (byte !== CR) blank = false;
    }
    this.lineIsBlank = blank;
    return -1;
  }
}
