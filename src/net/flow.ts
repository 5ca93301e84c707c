import type { NetCounters } from './counts.js';
import { otherSide, type Endpoints, type Side } from './endpoints.js';
import type { NetLimits } from './limits.js';
import { MemoryAccount, type BufferPool } from './memory.js';
import type { NatTable } from './nat.js';
import { ACK, distance, earliest, FIN, NEVER, RST, type Moment, type Packet } from './packet.js';
import { endOf, isNear, Stream } from './stream.js';

/**
 * Gets a connection's bytes once each and in order, also between the two directions:
 * a segment comes after all the bytes, or gaps, that it acknowledges.
 */
export interface FlowReader {
  /** `packet.seq` is that of the byte at `packet.at`. The reader may move both, and keeps neither. */
  data(side: Side, packet: Packet): void;
  /** `found` is when the bytes were found missing. */
  gap(side: Side, length: number, found: Moment): void;
  /** That side has closed, and all that it sent has been given. */
  end(side: Side): void;
  /** Nothing more will come. */
  close(): void;
}

/** What a reader may know of its connection. */
export interface FlowFacts {
  readonly endpoints: number[];
  readonly account: MemoryAccount;
  /** Both directions are read from their first byte. */
  readonly fromStart: boolean;
  /** Whether another connection is in the capture too, in both directions, whichever worker reads it. */
  isAlsoCaptured(endpoints: Endpoints): boolean;
}

/** What all flows of a worker share. The counts of every packet are gathered here, and added to the counters once for each batch. */
export interface FlowContext {
  limits: NetLimits;
  readonly counters: NetCounters;
  readonly pool: BufferPool;
  readonly nat: NatTable;
  readonly open: (flow: FlowFacts) => FlowReader;
  bytes: number;
  duplicates: number;
}

/** One TCP connection: puts its segments in order, and decides when missing bytes are lost. */
export class Flow implements FlowFacts {
  readonly streams: readonly [Stream, Stream] = [new Stream(), new Stream()];
  readonly account: MemoryAccount;
  fromStart = false;
  /** When its last packet came, and when the present wait ends (0 for none), by the table's clock. */
  lastSeen = 0;
  deadline = 0;
  /** The moment of its latest packet. */
  time = 0;
  order = 0;
  /** The packet that began this wait, and the first that may still be held up. */
  private waitBegan = NEVER;
  heldSince = NEVER;
  wasReset = false;
  /** A handshake with other numbers has been seen on its ports. */
  hasConflictingSyn = false;
  private handshakeHalves = 0;
  /** The next flow in the same slot of the table, and this one's place in its list of all. */
  nextInSlot: Flow | null = null;
  place = 0;
  private opened: FlowReader | null = null;

  constructor(
    readonly slot: number,
    /** A second hash of its endpoints. */
    readonly check: number,
    readonly endpoints: number[],
    private readonly context: FlowContext,
  ) {
    this.account = new MemoryAccount(context.pool);
  }

  /** Only time can move it on: its start is open, acknowledged bytes are missing, or it was reset. */
  get waiting(): boolean {
    const a = this.streams[0];
    const b = this.streams[1];
    return isWaiting(a) || isWaiting(b) || this.wasReset || (this.isBlocked(0) && this.isBlocked(1));
  }

  get finished(): boolean {
    const a = this.streams[0];
    const b = this.streams[1];
    return a.finished ? b.finished || b.absent : b.finished && a.absent;
  }

  /** Both ends have sent data or acknowledged some, which a forged packet cannot bring about. */
  get established(): boolean {
    return this.streams.every((stream) => stream.seen && stream.anchored);
  }

  isAlsoCaptured(endpoints: Endpoints): boolean {
    return this.context.nat.hasSeenBothWays(endpoints);
  }

  /** The payload of a SYN must already have had its sequence number moved past the SYN. */
  accept(side: Side, packet: Packet): void {
    const stream = this.streams[side];
    const peer = this.streams[otherSide(side)];
    this.time = packet.time;
    this.order = packet.order;
    if (packet.flags & RST) return this.reset(side, packet);
    if (stream.absent) stream.absent = stream.hasStart = false;
    stream.seen = true;
    if (packet.flags & ACK) peer.acknowledge(packet.ack);
    if (packet.size === 0 && !(packet.flags & FIN)) return;

    // A keep-alive probe carries a stale byte, which must not be taken for the start of the stream.
    if (!stream.anchored && stream.held.length === 0 && packet.size === 1 && packet.u8(0) === 0) return;
    if (!stream.anchored) stream.consider(packet.seq);
    else if (stream.finished || distance(stream.next, endOf(packet)) <= 0) return this.countDuplicate(packet);
    else if (stream.held.length === 0 && this.isReady(side, packet)) {
      this.deliver(side, packet);
      if (peer.held.length > 0) this.drain();
      return;
    }
    if (!stream.hold(packet, this.account)) return this.countDuplicate(packet);
    this.drain();
    if (stream.heldBytes + peer.heldBytes > this.context.limits.maxFlowHeldBytes) {
      this.context.counters.add('flow_backlog');
      this.flush();
    }
  }

  /** The handshake has shown where a stream starts. */
  begin(side: Side, start: number): void {
    this.streams[side].anchor(start);
    this.fromStart = ++this.handshakeHalves === 2 && !this.streams[0].absent && !this.streams[1].absent;
    this.streams[side].absent = false;
    this.drain();
  }

  beginWait(deadline: number, isRenewed: boolean): void {
    this.deadline = deadline;
    const now = { time: this.time, order: this.order };
    this.heldSince = isRenewed ? this.waitBegan : now;
    this.waitBegan = now;
    for (const stream of this.streams) stream.due = stream.acked;
  }

  /** The wait has run out: gives up what had been acknowledged when it began, and delivers what lay behind that. */
  endWait(): void {
    this.settleStarts();
    this.stepOverGaps();
    this.deadline = 0;
    this.heldSince = NEVER;
  }

  close(): void {
    this.flush();
    this.opened?.close();
    this.account.charge(-this.account.bytes);
    if (!this.streams[0].seen || !this.streams[1].seen) this.context.counters.add('one_sided_flows');
  }

  /** Made with the first bytes that are ready, when it is known whether they are the connection's first. */
  private get reader(): FlowReader {
    return (this.opened ??= this.context.open(this));
  }

  private drain(): void {
    while (this.deliverHeld(0) || this.deliverHeld(1));
  }

  /** Gives up every hole. */
  private flush(): void {
    const [a, b] = this.streams;
    if (a.held.length + b.held.length === 0 && !a.behind && !b.behind) return;
    this.settleStarts();
    for (const stream of this.streams) {
      const last = stream.held.at(-1)?.seq ?? stream.acked;
      stream.due = distance(stream.acked, last) > 0 ? last : stream.acked;
    }
    this.stepOverGaps();
  }

  private settleStarts(): void {
    for (const stream of this.streams) {
      if (!stream.seen) {
        stream.absent = true;
        stream.anchored = this.fromStart = false;
      } else if (!stream.anchored && stream.hasStart) stream.anchor(stream.start);
    }
  }

  private stepOverGaps(): void {
    for (;;) {
      this.drain();
      // A segment that does not acknowledge the other side's missing bytes was sent before them.
      const first = this.streams[1].held.length > 0 && !this.awaitsPeer(1, this.streams[1].held[0]!) ? 1 : 0;
      if (this.stepOverGap(first) || this.stepOverGap(otherSide(first))) continue;
      if (!this.isBlocked(0) || !this.isBlocked(1)) return;
      // Each acknowledges the other, which real TCP cannot do.
      this.deliverFirst(this.streams[0].held[0]!.order <= this.streams[1].held[0]!.order ? 0 : 1);
    }
  }

  private stepOverGap(side: Side): boolean {
    const stream = this.streams[side];
    if (!stream.anchored || stream.finished) return false;
    let length = distance(stream.next, stream.due);
    const after = stream.held[0];
    if (after) length = Math.min(length, distance(stream.next, after.seq));
    const reply = this.streams[otherSide(side)].held[0];
    if (reply && this.awaitsPeer(otherSide(side), reply)) length = Math.min(length, distance(stream.next, reply.ack));
    if (length <= 0) return false;
    // One byte at the very end is most likely a FIN.
    if (length > 1 || after) this.context.counters.add('tcp_gap');
    this.skip(side, length);
    return true;
  }

  private skip(side: Side, length: number): void {
    const stream = this.streams[side];
    stream.next = (stream.next + length) | 0;
    this.context.counters.add('tcp_lost_bytes', length);
    this.reader.gap(side, length, earliest(this.heldSince, this));
  }

  private isReady(side: Side, packet: Packet): boolean {
    const stream = this.streams[side];
    return stream.anchored && distance(stream.next, packet.seq) <= 0 && !this.awaitsPeer(side, packet);
  }

  private awaitsPeer(side: Side, packet: Packet): boolean {
    const peer = this.streams[otherSide(side)];
    if (!(packet.flags & ACK) || peer.finished || peer.absent) return false;
    if (!peer.anchored) return peer.hasStart;
    return distance(peer.next, packet.ack) > 0 && distance(peer.acked, packet.ack) <= 0;
  }

  /** Its first held segment is in sequence, so it can only be waiting for the other side. */
  private isBlocked(side: Side): boolean {
    const { held, anchored, next } = this.streams[side];
    return held.length > 0 && anchored && distance(next, held[0]!.seq) <= 0;
  }

  private deliverHeld(side: Side): boolean {
    const { held } = this.streams[side];
    if (held.length === 0 || !this.isReady(side, held[0]!)) return false;
    this.deliverFirst(side);
    return true;
  }

  private deliverFirst(side: Side): void {
    const stream = this.streams[side];
    const packet = stream.held.shift()!;
    if (stream.finished || distance(stream.next, endOf(packet)) <= 0) this.countDuplicate(packet);
    else this.deliver(side, packet);
    stream.release(packet, this.account);
  }

  /** The segment starts at or before `next`, and ends after it. */
  private deliver(side: Side, packet: Packet): void {
    const stream = this.streams[side];
    const end = (packet.seq + packet.size) | 0;
    const fresh = packet.end - packet.at - distance(packet.seq, stream.next);
    if (fresh > 0) {
      packet.at = packet.end - fresh;
      packet.seq = stream.next;
      stream.next = (stream.next + fresh) | 0;
      this.context.bytes += fresh;
      this.reader.data(side, packet);
    }
    if (stream.next !== end) this.skip(side, distance(stream.next, end));
    if (packet.flags & FIN) {
      stream.next = (end + 1) | 0;
      stream.finished = true;
      this.reader.end(side);
    }
    // Kept level, so that a long stream whose acknowledgements go unseen does not lap them.
    if (distance(stream.acked, stream.next) > 0) stream.acked = stream.next;
    if (distance(stream.due, stream.next) > 0) stream.due = stream.next;
  }

  /** The flow lingers for a wait, since data may be on its way, and the receiver may ignore the reset. */
  private reset(side: Side, packet: Packet): void {
    const stream = this.streams[side];
    if (!stream.anchored || isNear(stream.next, packet.seq)) this.wasReset = true;
  }

  private countDuplicate(packet: Packet): void {
    // One old byte is a keep-alive probe.
    if (packet.size > 1) this.context.duplicates += 1;
  }
}

function isWaiting(stream: Stream): boolean {
  return stream.anchored ? stream.behind : stream.hasStart && !stream.absent;
}
