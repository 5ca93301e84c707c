import { SLOTS, type Side } from './endpoints.js';
import { ACK, distance, type Packet } from './packet.js';

const CHECK = 0;
const STATE = 1;
/** One for each side: where its stream starts or, once closed, where it ended. */
const SEQ = 2;
/** Of a closed connection: how many bytes each side sent. */
const LENGTH = 4;
const ENTRY_WORDS = 6;
/** A slot has two entries, the newer first, since a busy link often has two handshakes under way with one hash. */
const SLOT_WORDS = 2 * ENTRY_WORDS;

/** Bits of STATE. The first two are shifted left by the side. */
const KNOWN = 1;
const SEEN = 4;
const CLOSED = 16;

/** A stream's first bytes lie within this of its SYN. */
const FIRST_FLIGHT_BYTES = 1 << 20;

/**
 * Connections that have carried no data yet, and those that have closed, in a table of fixed size.
 * A flood of SYNs thus costs no memory and evicts no conversation. A connection whose slot
 * was taken meanwhile is read like one whose handshake was not captured.
 */
export class Handshakes {
  private readonly words = new Int32Array(SLOTS * SLOT_WORDS);
  private at = 0;
  private check = 0;

  /** Chooses the connection that the other methods are about. */
  select(slot: number, check: number): this {
    const first = slot * SLOT_WORDS;
    const isSecond = this.words[first + CHECK] !== check && this.words[first + ENTRY_WORDS + CHECK] === check;
    this.at = isSecond ? first + ENTRY_WORDS : first;
    this.check = check;
    return this;
  }

  /** `packet.seq` has been moved past the SYN. */
  noteSyn(side: Side, packet: Packet): void {
    this.makeRoom();
    const { words, at } = this;
    const other = 1 - side;
    let state = this.state & CLOSED ? 0 : this.state;
    if (state & (KNOWN << side) && words[at + SEQ + side] !== packet.seq) state = 0;
    state |= (KNOWN | SEEN) << side;
    words[at + SEQ + side] = packet.seq;
    if (packet.flags & ACK) {
      state |= KNOWN << other;
      words[at + SEQ + other] = packet.ack;
    }
    words[at + CHECK] = this.check;
    words[at + STATE] = state;
  }

  noteClosed(side: Side, start: number, end: number): void {
    this.makeRoom();
    const { words, at } = this;
    words[at + CHECK] = this.check;
    words[at + STATE] = CLOSED;
    words[at + SEQ + side] = end;
    words[at + LENGTH + side] = distance(start, end);
  }

  /** The segment is a late copy of one that a closed connection carried. */
  isLate(side: Side, packet: Packet): boolean {
    if (!(this.state & CLOSED)) return false;
    const before = distance(packet.seq, this.words[this.at + SEQ + side]!);
    return before >= packet.size && before <= this.words[this.at + LENGTH + side]!;
  }

  /** How far past the noted start of `side` a segment from `sender` puts that stream; Infinity if it does not fit. */
  offset(side: Side, sender: Side, packet: Packet): number {
    if (!(this.state & (KNOWN << side))) return Infinity;
    if (side !== sender && !(packet.flags & ACK)) return 0;
    const offset = distance(this.start(side), side === sender ? packet.seq : packet.ack);
    return offset >= 0 && offset < FIRST_FLIGHT_BYTES ? offset : Infinity;
  }

  start(side: Side): number {
    return this.words[this.at + SEQ + side]!;
  }

  wasSeen(side: Side): boolean {
    return (this.state & (SEEN << side)) !== 0;
  }

  forget(): void {
    if (this.state !== 0) this.words[this.at + STATE] = 0;
  }

  /** Moves another connection's unfinished handshake out of the entry that is about to be written. */
  private makeRoom(): void {
    const { words, at } = this;
    const state = words[at + STATE]!;
    if (words[at + CHECK] !== this.check && state !== 0 && !(state & CLOSED))
      words.copyWithin(at + ENTRY_WORDS, at, at + ENTRY_WORDS);
  }

  private get state(): number {
    return this.words[this.at + CHECK] === this.check ? this.words[this.at + STATE]! : 0;
  }
}
