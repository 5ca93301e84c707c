/** What comes next in a packet, or why decoding ends. */
export type Layer =
  | 'ethernet'
  | 'llc'
  | 'vlan'
  | 'vnTag'
  | 'backboneTag'
  | 'mpls'
  | 'pppoe'
  | 'ppp'
  | 'ciscoHdlc'
  | 'loopback'
  | 'sll'
  | 'sll2'
  | 'nflog'
  | 'radio'
  | 'ppi'
  | 'wifi'
  | 'ip'
  | 'udp'
  | 'gre'
  | 'erspan2'
  | 'erspan3'
  | 'vxlan'
  | 'vxlanGpe'
  | 'teredo'
  | 'ayiya'
  | 'geneve'
  | 'gtp'
  | 'tzsp'
  | 'tcp'
  | DecodeResult;

/** `segment` is success. A `fragment` waits for the others, and `other` is sound but carries no TCP. */
export type DecodeResult = 'segment' | 'fragment' | 'other' | 'bad' | 'unknownLink';

export const FIN = 1;
export const SYN = 2;
export const RST = 4;
export const ACK = 16;

const NO_BYTES: Buffer = Buffer.alloc(0);

/** When something was captured. */
export interface Moment {
  /** Capture time, in milliseconds since 1970. It may jump either way. */
  readonly time: number;
  /** The number of the frame in its source, from 1. It only rises. */
  readonly order: number;
}

export const NEVER: Moment = { time: Infinity, order: Infinity };

export function earliest(a: Moment, b: Moment): Moment {
  return { time: Math.min(a.time, b.time), order: Math.min(a.order, b.order) };
}

/** A place in a frame. Decoding moves `at` inward, until it marks the payload of a TCP segment. */
export class Packet implements Moment {
  bytes = NO_BYTES;
  at = 0;
  end = 0;
  /** Bytes after `end` that were on the wire but not captured. */
  missing = 0;
  time = 0;
  order = 0;
  /** Sequence numbers are signed 32-bit integers, to be compared with `distance`. */
  seq = 0;
  ack = 0;
  flags = 0;
  /** IPv4's time to live, or IPv6's hop limit. */
  hopLimit = 0;

  /** Payload bytes on the wire. */
  get size(): number {
    return this.end - this.at + this.missing;
  }

  has(bytes: number): boolean {
    return this.at + bytes <= this.end;
  }

  u8(offset: number): number {
    return this.bytes[this.at + offset]!;
  }

  u16(offset: number): number {
    const { bytes } = this;
    const at = this.at + offset;
    return (bytes[at]! << 8) | bytes[at + 1]!;
  }

  i32(offset: number): number {
    const { bytes } = this;
    const at = this.at + offset;
    return (bytes[at]! << 24) | (bytes[at + 1]! << 16) | (bytes[at + 2]! << 8) | bytes[at + 3]!;
  }

  /** Steps over a header. */
  skip(bytes: number, next: Layer): Layer {
    this.at += bytes;
    return this.at > this.end ? 'bad' : next;
  }
}

/** How far sequence number `to` lies after `from`; negative if before. */
export function distance(from: number, to: number): number {
  return (to - from) | 0;
}
