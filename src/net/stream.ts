import { copyBytes } from '../capture/batch.js';
import type { MemoryAccount } from './memory.js';
import { distance, FIN, Packet } from './packet.js';

/** A number further than this from where a stream stands belongs to some other connection. */
export const WINDOW = 1 << 26;
/** What a held segment costs beside its buffer. */
const SEGMENT_OVERHEAD_BYTES = 400;

/** One direction of a connection: where it stands, and the segments that came too early. */
export class Stream {
  /** Whether `next` is known. Without a handshake it is settled after a short wait. */
  anchored = false;
  /** The first sequence number after the SYN, or else the lowest that was seen. */
  start = 0;
  hasStart = false;
  /** The first byte that has been neither delivered nor given up. */
  next = 0;
  /** The receiver has acknowledged all before this. */
  acked = 0;
  /** What `acked` was when the present wait began: bytes before it are lost if the wait runs out. */
  due = 0;
  /** A packet in this direction has been captured. */
  seen = false;
  /** None was, for a whole wait: the other direction goes on alone. */
  absent = false;
  /** Its FIN has been delivered. */
  finished = false;
  /** By sequence number. */
  readonly held: Packet[] = [];
  heldBytes = 0;

  /** Bytes were acknowledged that have not been delivered. */
  get behind(): boolean {
    return !this.finished && distance(this.next, this.acked) > 0;
  }

  anchor(start: number): void {
    if (!this.hasStart || !isNear(start, this.acked) || distance(start, this.acked) < 0) this.acked = start;
    this.anchored = this.hasStart = true;
    this.start = this.next = this.due = start;
  }

  /** Notes a sequence number that this stream is known to have reached, while its start is open. */
  consider(seq: number): void {
    if (!this.hasStart || !isNear(this.start, seq)) this.start = this.acked = seq;
    else if (distance(this.start, seq) < 0) this.start = seq;
    this.hasStart = true;
  }

  acknowledge(ack: number): void {
    if (!this.anchored && (this.held.length === 0 || isNear(this.start, ack))) this.consider(ack);
    if (isNear(this.anchored ? this.next : this.start, ack) && distance(this.acked, ack) > 0) this.acked = ack;
  }

  /** Keeps a copy of the segment. False if one that is held covers it already. */
  hold(packet: Packet, account: MemoryAccount): boolean {
    const { held } = this;
    let place = held.length;
    for (let low = 0; low < place;) {
      const middle = (low + place) >> 1;
      if (distance(packet.seq, held[middle]!.seq) > 0) place = middle;
      else low = middle + 1;
    }
    const before = place > 0 ? held[place - 1]! : null;
    if (before && before.missing <= packet.missing && distance(endOf(packet), endOf(before)) >= 0) return false;

    const copy = new Packet();
    copy.bytes = account.take(packet.end - packet.at);
    copy.end = packet.end - packet.at;
    copyBytes(packet.bytes, packet.at, packet.end, copy.bytes, 0);
    copy.missing = packet.missing;
    copy.time = packet.time;
    copy.order = packet.order;
    copy.seq = packet.seq;
    copy.ack = packet.ack;
    copy.flags = packet.flags;
    held.splice(place, 0, copy);
    account.charge(SEGMENT_OVERHEAD_BYTES);
    this.heldBytes += copy.bytes.length + SEGMENT_OVERHEAD_BYTES;
    return true;
  }

  /** Frees a segment that was taken from `held`. */
  release(packet: Packet, account: MemoryAccount): void {
    this.heldBytes -= packet.bytes.length + SEGMENT_OVERHEAD_BYTES;
    account.charge(-SEGMENT_OVERHEAD_BYTES);
    account.give(packet.bytes);
  }
}

export function isNear(a: number, b: number): boolean {
  return Math.abs(distance(a, b)) <= WINDOW;
}

/** The sequence number after a segment. A FIN takes up one. */
export function endOf(packet: Packet): number {
  return (packet.seq + packet.size + (packet.flags & FIN)) | 0;
}
