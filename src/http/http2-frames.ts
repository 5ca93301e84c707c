import type { Packet } from '../net/packet.js';

export const DATA = 0;
export const HEADERS = 1;
export const RST_STREAM = 3;
export const PUSH_PROMISE = 5;
export const CONTINUATION = 9;

export const END_STREAM = 0x01;
export const END_HEADERS = 0x04;
const PADDED = 0x08;
const PRIORITY = 0x20;

const HEADER_BYTES = 9;

export interface FrameHandler {
  /** Part of a frame's content: padding, priority and promised ids are left out. */
  content(frame: FrameParser, bytes: Buffer, start: number, end: number): void;
  endFrame(frame: FrameParser): void;
}

/** Cuts one direction into frames (RFC 9113, section 4), and holds no more than a frame's header. */
export class FrameParser {
  type = 0;
  flags = 0;
  stream = 0;
  /** Where and when the frame began. */
  seq = 0;
  ack = 0;
  time = 0;
  private readonly header = Buffer.alloc(HEADER_BYTES);
  private headerBytes = 0;
  /** Bytes of the payload still to come; among them, those before and after the content. */
  private left = 0;
  private before = 0;
  private padding = 0;
  private awaitsPadLength = false;

  constructor(
    private readonly handler: FrameHandler,
    /** Bytes before the first frame. */
    private preface: number,
  ) {}

  read(packet: Packet): void {
    const { bytes, end } = packet;
    const base = packet.seq - packet.at;
    let at = Math.min(end, packet.at + this.preface);
    this.preface -= at - packet.at;
    while (at < end) {
      if (this.headerBytes < HEADER_BYTES) {
        if (this.headerBytes === 0) {
          this.seq = (base + at) | 0;
          this.ack = packet.ack;
          this.time = packet.time;
        }
        this.header[this.headerBytes++] = bytes[at++]!;
        if (this.headerBytes < HEADER_BYTES) continue;
        this.beginFrame();
      } else if (this.awaitsPadLength) {
        this.awaitsPadLength = false;
        this.padding = bytes[at++]!;
        this.left -= 1;
      } else {
        const length = Math.min(this.left, end - at);
        const from = Math.min(this.before, length);
        const to = Math.min(length, this.left - this.padding);
        if (to > from) this.handler.content(this, bytes, at + from, at + to);
        this.before -= from;
        this.left -= length;
        at += length;
      }
      if (this.left === 0) this.endFrame();
    }
  }

  /** Whether so many lost bytes lie within the payload of a DATA frame. */
  canSkip(length: number): boolean {
    return this.headerBytes === HEADER_BYTES && this.type === DATA && length <= this.left;
  }

  skip(length: number): void {
    this.awaitsPadLength = false;
    this.left -= length;
    if (this.left === 0) this.endFrame();
  }

  private beginFrame(): void {
    const { header } = this;
    const type = (this.type = header[3]!);
    this.flags = header[4]!;
    this.stream = header.readInt32BE(5) & 0x7fffffff;
    this.left = header.readUIntBE(0, 3);
    this.padding = 0;
    this.before = type === PUSH_PROMISE ? 4 : type === HEADERS && this.flags & PRIORITY ? 5 : 0;
    this.awaitsPadLength = (this.flags & PADDED) !== 0 && (type === DATA || type === HEADERS || type === PUSH_PROMISE);
  }

  private endFrame(): void {
    this.headerBytes = 0;
    this.handler.endFrame(this);
  }
}
