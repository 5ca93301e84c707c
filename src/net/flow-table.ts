import { DESTINATION, ENDPOINT_WORDS, hashEndpoint, sameEndpoint, SOURCE, type Endpoints } from './endpoints.js';
import { Flow, type FlowContext, type Side } from './flow.js';
import { Handshakes, SLOTS } from './handshakes.js';
import { classifySegment } from './segment-class.js';
import { earliest, NEVER, RST, SYN, type Moment, type Packet } from './packet.js';

const SIDES = [0, 1] as const;
/** Flows in one slot. More can only be made on purpose. */
const MAX_SIBLINGS = 64;
/** When a limit is reached, this much of it is kept, so that making room is rare. */
const KEPT_WHEN_FULL = 0.8;

/** The flows of one worker. */
export class FlowTable {
  /** Segments with payload, since the counts were last tallied. */
  segments = 0;
  /** Not a Map: one that changes with every connection keeps dead flows alive through its old tables. */
  private readonly slots = Array<Flow | null>(SLOTS).fill(null);
  private readonly flows: Flow[] = [];
  /** In the order of their deadlines. */
  private readonly waiting = new Set<Flow>();
  private readonly handshakes = new Handshakes();

  constructor(
    private readonly share: number,
    private readonly shares: number,
    private readonly context: FlowContext,
  ) {}

  /** Takes a segment, if its flow is in this worker's share. */
  accept(packet: Packet, endpoints: Int32Array, now: number): void {
    const from = hashEndpoint(endpoints, SOURCE);
    const to = hashEndpoint(endpoints, DESTINATION);
    const slot = (from + to) & (SLOTS - 1);
    if (slot % this.shares !== this.share) return;
    const side = from < to ? 0 : from > to ? 1 : tieBreak(endpoints);
    if (packet.size > 0) this.segments += 1;
    if (packet.flags & SYN) packet.seq = (packet.seq + 1) | 0;

    let flow = this.find(slot, endpoints, side);
    if (flow) {
      const segmentClass = classifySegment(flow, side, packet, this.handshakes.select(slot, from ^ to));
      if (segmentClass === 'conflictingSyn') return;
      if (segmentClass === 'stray') return this.context.counters.add('tcp_out_of_window');
      if (segmentClass === 'successor') {
        this.remove(flow);
        flow = null;
      }
    }
    flow ??= this.open(slot, from ^ to, endpoints, side, packet);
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
    for (; flow; flow = flow.sibling) {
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
    flow.sibling = this.slots[slot] ?? null;
    flow.place = this.flows.push(flow) - 1;
    this.slots[slot] = flow;
    this.context.counters.add('flows');
    return flow;
  }

  private close(flow: Flow): void {
    this.remove(flow);
    if (flow.hasRival) return;
    const handshake = this.handshakes.select(flow.slot, flow.check);
    for (const side of SIDES) handshake.noteClosed(side, flow.streams[side].start, flow.streams[side].next);
  }

  private remove(flow: Flow): void {
    let before = this.slots[flow.slot]!;
    if (before === flow) this.slots[flow.slot] = flow.sibling;
    else {
      while (before.sibling !== flow) before = before.sibling!;
      before.sibling = flow.sibling;
    }
    const last = this.flows.pop()!;
    if (last !== flow) this.flows[(last.place = flow.place)] = last;
    if (flow.deadline !== 0) this.waiting.delete(flow);
    flow.close();
  }

  /** Drops flows that were never answered before real conversations, and the longest silent first. */
  private makeRoom(slot: number): void {
    const siblings: Flow[] = [];
    for (let flow = this.slots[slot]; flow; flow = flow.sibling) siblings.push(flow);
    const room = Math.ceil(this.context.limits.maxFlows / this.shares);
    if (this.size >= room) this.evict([...this.flows], this.size - Math.floor(room * KEPT_WHEN_FULL));
    else if (siblings.length >= MAX_SIBLINGS) this.evict(siblings, 1);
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

function tieBreak(endpoints: Endpoints): Side {
  for (let i = 0; i < ENDPOINT_WORDS; i++) {
    if (endpoints[SOURCE + i] !== endpoints[DESTINATION + i]) {
      return endpoints[SOURCE + i]! < endpoints[DESTINATION + i]! ? 0 : 1;
    }
  }
  return 0;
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
