import type { Packet } from '../net/packet.js';
import type { MessageBody } from './body.js';
import type { Message } from './heads.js';

const LF = 10;
const CR = 13;

type State = 'done' | 'broken' | 'sized' | 'untilClose' | 'size' | 'extension' | 'chunk' | 'chunkEnd' | 'trailer';

/** Finds where one body ends (RFC 9112, sections 6 and 7), and hands its bytes on. */
export class BodyFramer {
  /** After `done` the next message follows at once. After `broken` its place is unknown. */
  state: State = 'done';
  /** Bytes left of the body or of the chunk. */
  private left = 0;
  /** Digits of a chunk size, or bytes of a trailer line. */
  private lineBytes = 0;

  get isOpen(): boolean {
    return this.state !== 'done' && this.state !== 'broken';
  }

  /** False if the lengths are unusable. `unsized` is what a message with no length has. */
  start(head: Message, unsized: 'done' | 'untilClose'): boolean {
    const codings = head.list('transfer-encoding');
    const lengths = head.list('content-length');
    this.left = this.lineBytes = 0;
    if (codings.includes('chunked')) this.state = 'size';
    else if (lengths.length === 0) this.state = unsized;
    else {
      this.left = Number(lengths[0]);
      const isSound = lengths.every((length) => /^\+?\d+$/.test(length) && Number(length) === this.left);
      this.state = !isSound || !Number.isSafeInteger(this.left) ? 'broken' : this.left > 0 ? 'sized' : 'done';
    }
    return this.state !== 'broken';
  }

  /** Reads up to the end of the body or of the packet. */
  read(packet: Packet, body: MessageBody): void {
    while (packet.at < packet.end) {
      const { state } = this;
      if (state === 'sized' || state === 'chunk' || state === 'untilClose') {
        const available = packet.end - packet.at;
        const length = state === 'untilClose' || this.left > available ? available : this.left | 0;
        body.add(packet.bytes, packet.at, packet.at + length);
        packet.at += length;
        this.consume(length);
      } else if (state === 'done' || state === 'broken') return;
      else this.readChunkSyntax(packet.bytes[packet.at++]!);
    }
  }

  /** Steps over lost bytes, and gives how many of them lie beyond what it could account for. */
  skip(length: number, body: MessageBody): number {
    const { state } = this;
    // A body that lacks only its trailer is whole.
    if (state !== 'trailer') body.markDamaged('body_gap');
    const counted = state === 'untilClose' ? length : state === 'sized' || state === 'chunk' ? this.left : 0;
    const within = Math.min(length, counted);
    body.length += within;
    if (within > 0) this.consume(within);
    if (within < length && this.state !== 'done') this.state = 'broken';
    return length - within;
  }

  private consume(length: number): void {
    if (this.state === 'untilClose') return;
    this.left -= length;
    if (this.left === 0) this.state = this.state === 'sized' ? 'done' : 'chunkEnd';
  }

  private readChunkSyntax(byte: number): void {
    if (byte === CR) return;
    switch (this.state) {
      case 'size': {
        const digit = hexDigit(byte);
        if (digit >= 0 && this.left < 2 ** 48) {
          this.left = this.left * 16 + digit;
          this.lineBytes += 1;
        } else if (byte === LF) {
          if (this.lineBytes > 0) this.endSizeLine();
        } else if (byte === 0x3b || byte === 0x20 || byte === 0x09) {
          if (this.lineBytes > 0) this.state = 'extension';
        } else this.state = 'broken';
        return;
      }
      case 'extension':
        if (byte === LF) this.endSizeLine();
        return;
      case 'chunkEnd':
        this.state = byte === LF ? 'size' : 'broken';
        return;
      default:
        if (byte === LF && this.lineBytes === 0) this.state = 'done';
        this.lineBytes = byte === LF ? 0 : 1;
    }
  }

  private endSizeLine(): void {
    this.state = this.left > 0 ? 'chunk' : 'trailer';
    this.lineBytes = 0;
  }
}

function hexDigit(byte: number): number {
  if (byte >= 0x30 && byte <= 0x39) return byte - 0x30;
  const lower = byte | 0x20;
  return lower >= 0x61 && lower <= 0x66 ? lower - 0x57 : -1;
}
