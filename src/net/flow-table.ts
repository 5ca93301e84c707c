import { DESTINATION, ENDPOINT_WORDS, FlowKey, sameEndpoint, SLOTS, SOURCE, type Side } from './endpoints.js';
import { Flow, type FlowContext } from './flow.js';
import { Handshakes } from './handshakes.js';
import { classifySegment } from './segment-class.js';
import { earliest, NEVER, RST, SYN, type Moment, type Packet } from './packet.js';

const SIDES = [0, 1] as const;
/** Flows in one slot. More can only be made on purpose. */
const MAX_FLOWS_IN_SLOT = 64;
/** When a limit is reached, this much of it is kept, so that making room is rare. */
const KEPT_WHEN_FULL = 0.8;

/** The flows of one worker. */
export class FlowTable {
  /** Segments with payload, since the counts were last reported. */
  segments = 0;
  /** Not a Map: one that changes with every connection keeps dead flows alive through its old tables. */
  private readonly slots = Array<Flow | null>(SLOTS).fill(null);
  private readonly flows: Flow[] = [];
  /** In the order of their deadlines. */
  private readonly waiting = new Set<Flow>();
  private readonly handshakes = new Handshakes();
  private readonly key = new FlowKey();

  constructor(
    private readonly share: number,
    private readonly shares: number,
    private readonly context: FlowContext,
  ) {}

  /** Takes a segment, if its flow is in this worker's share. */
  accept(packet: Packet, endpoints: Int32Array, now: number): void {
    const { key } = this;
    if (packet.flags & SYN) packet.seq = (packet.seq + 1) | 0;
    this.context.nat.translate(packet, endpoints, key.set(endpoints), now);
    const { slot, check, side } = key;
    if (slot % this.shares !== this.share) return;
    if (packet.size > 0) this.segments += 1;

    let flow = this.find(slot, endpoints, side);
    if (flow) {
      const segmentClass = classifySegment(flow, side, packet, this.handshakes.select(slot, check));
      if (segmentClass === 'conflictingSyn') return;
      if (segmentClass === 'stray') return this.context.counters.add('tcp_out_of_window');
      if (segmentClass === 'successor') {
        this.remove(flow);
        flow = null;
      }
    }
    flow ??= this.open(slot, check, endpoints, side, packet);
    if (!flow) return;
    flow.lastSeen = now;
    flow.accept(side, packet);
    this.review(flow, now, false);
    if (this.context.pool.usedBytes * this.shares > this.context.limits.maxHeldBytes) this.freeMemory();
  }

  get size(): number {
    return this.flows.length;
  }

  get heldSince(): Moment {
    let since = NEVER;
    for (const flow of this.waiting) since = earliest(since, flow.heldSince);
    return since;
  }

  endWaits(now: number): void {
    for (const flow of this.waiting) {
      if (flow.deadline > now) return;
      this.waiting.delete(flow);
      flow.endWait();
      if (flow.wasReset && now - flow.lastSeen >= this.context.limits.reorderMillis) this.close(flow);
      else this.review(flow, now, true);
    }
  }

  /** Closes the flows whose last packet came before `time`. */
  closeIdle(time: number): void {
    for (const flow of this.flows.filter(({ lastSeen }) => lastSeen < time)) this.close(flow);
  }

  private review(flow: Flow, now: number, hasWaited: boolean): void {
    if (flow.finished) this.close(flow);
    else if (flow.deadline === 0 && flow.waiting) {
      flow.beginWait(now + Math.max(1, this.context.limits.reorderMillis), hasWaited);
      this.waiting.add(flow);
    }
  }

  private find(slot: number, endpoints: Int32Array, side: Side): Flow | null {
    const source = side * ENDPOINT_WORDS;
    let flow = this.slots[slot] ?? null;
    for (; flow; flow = flow.nextInSlot) {
      if (
        sameEndpoint(endpoints, SOURCE, flow.endpoints, source) &&
        sameEndpoint(endpoints, DESTINATION, flow.endpoints, ENDPOINT_WORDS - source)
      )
        break;
    }
    return flow;
  }

  private open(slot: number, check: number, endpoints: Int32Array, side: Side, packet: Packet): Flow | null {
    const handshake = this.handshakes.select(slot, check);
    if (packet.flags & SYN) handshake.noteSyn(side, packet);
    if (packet.size === 0 || packet.flags & RST) return null;
    if (handshake.isLate(side, packet)) {
      this.context.duplicates += 1;
      return null;
    }

    const flow = new Flow(slot, check, inOrderOfSides(endpoints, side), this.context);
    for (const each of SIDES) {
      if (handshake.offset(each, side, packet) === Infinity) continue;
      flow.streams[each].seen = handshake.wasSeen(each);
      flow.begin(each, handshake.start(each));
    }
    handshake.forget();
    this.makeRoom(slot);
    flow.nextInSlot = this.slots[slot] ?? null;
    flow.place = this.flows.push(flow) - 1;
    this.slots[slot] = flow;
    this.context.counters.add('flows');
    return flow;
  }

  private close(flow: Flow): void {
    this.remove(flow);
    if (flow.hasConflictingSyn) return;
    const handshake = this.handshakes.select(flow.slot, flow.check);
    for (const side of SIDES) handshake.noteClosed(side, flow.streams[side].start, flow.streams[side].next);
  }

  private remove(flow: Flow): void {
    let before = this.slots[flow.slot]!;
    if (before === flow) this.slots[flow.slot] = flow.nextInSlot;
    else {
      while (before.nextInSlot !== flow) before = before.nextInSlot!;
      before.nextInSlot = flow.nextInSlot;
    }
    const last = this.flows.pop()!;
    if (last !== flow) this.flows[(last.place = flow.place)] = last;
    if (flow.deadline !== 0) this.waiting.delete(flow);
    flow.close();
  }

  /** Drops flows that were never answered before real conversations, and the longest silent first. */
  private makeRoom(slot: number): void {
    const inSlot: Flow[] = [];
    for (let flow = this.slots[slot]; flow; flow = flow.nextInSlot) inSlot.push(flow);
    const room = Math.ceil(this.context.limits.maxFlows / this.shares);
    if (this.size >= room) this.evict([...this.flows], this.size - Math.floor(room * KEPT_WHEN_FULL));
    else if (inSlot.length >= MAX_FLOWS_IN_SLOT) this.evict(inSlot, 1);
  }

  private evict(flows: Flow[], count: number): void {
    flows.sort((a, b) => Number(a.established) - Number(b.established) || a.lastSeen - b.lastSeen);
    for (const flow of flows.slice(0, count)) this.close(flow);
    this.context.counters.add('too_many_flows', count);
  }

  /** Drops the flows that hold the most. */
  private freeMemory(): void {
    const { pool, limits, counters } = this.context;
    for (const flow of this.flows.toSorted((a, b) => b.account.bytes - a.account.bytes)) {
      if (pool.usedBytes * this.shares <= limits.maxHeldBytes * KEPT_WHEN_FULL) return;
      this.close(flow);
      counters.add('memory_full');
    }
  }
}

function inOrderOfSides(words: Int32Array, sender: Side): number[] {
  const a = sender === 0 ? SOURCE : DESTINATION;
  const b = DESTINATION - a;
  const ordered = Array<number>(2 * ENDPOINT_WORDS);
  for (let i = 0; i < ENDPOINT_WORDS; i++) {
    ordered[i] = words[a + i]!;
    ordered[ENDPOINT_WORDS + i] = words[b + i]!;
  }
  return ordered;
}
