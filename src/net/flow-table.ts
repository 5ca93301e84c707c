import { DESTINATION, ENDPOINT_WORDS, hashEndpoint, sameEndpoint, SOURCE, type Endpoints } from './endpoints.js';
import { Flow, type FlowContext, type Side } from './flow.js';
import { Handshakes, SLOTS } from './handshakes.js';
import { kinshipOf } from './kinship.js';
import { RST, SYN, type Packet } from './packet.js';

const SIDES = [0, 1] as const;
/** Flows with one hash. More can only be made on purpose. */
const MAX_SIBLINGS = 8;
/** When a limit is reached, this much of it is kept, so that making room is rare. */
const KEPT_WHEN_FULL = 0.8;

/** The flows of one worker. */
export class FlowTable {
  size = 0;
  /** Segments with payload, since the counts were last tallied. */
  segments = 0;
  private readonly flows = new Map<number, Flow>();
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
    const hash = (from + to) | 0;
    if (slotOf(hash) % this.shares !== this.share) return;
    const side = from < to ? 0 : from > to ? 1 : tieBreak(endpoints);
    if (packet.size > 0) this.segments += 1;
    if (packet.flags & SYN) packet.seq = (packet.seq + 1) | 0;

    let flow = this.find(hash, endpoints, side);
    if (flow) {
      const kinship = kinshipOf(flow, side, packet, this.handshakes.select(slotOf(hash), from ^ to));
      if (kinship === 'rival') return;
      if (kinship === 'stray') return this.context.tally.add('tcp_out_of_window');
      if (kinship === 'successor') {
        this.remove(flow);
        flow = undefined;
      }
    }
    flow ??= this.open(hash, from ^ to, endpoints, side, packet);
    if (!flow) return;
    flow.lastSeen = now;
    flow.accept(side, packet);
    this.review(flow, now, false);
    if (this.context.pool.usedBytes * this.shares > this.context.limits.maxHeldBytes) this.freeMemory();
  }

  get heldSince(): number {
    let since = Infinity;
    for (const flow of this.waiting) since = Math.min(since, flow.heldSince);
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
    for (const flow of this.all()) if (flow.lastSeen < time) this.close(flow);
  }

  private review(flow: Flow, now: number, hasWaited: boolean): void {
    if (flow.finished) this.close(flow);
    else if (flow.deadline === 0 && flow.waiting) {
      flow.beginWait(now + Math.max(1, this.context.limits.reorderMillis), hasWaited);
      this.waiting.add(flow);
    }
  }

  private find(hash: number, endpoints: Int32Array, side: Side): Flow | undefined {
    const source = side * ENDPOINT_WORDS;
    let flow = this.flows.get(hash);
    for (; flow; flow = flow.sibling) {
      if (
        sameEndpoint(endpoints, SOURCE, flow.endpoints, source) &&
        sameEndpoint(endpoints, DESTINATION, flow.endpoints, ENDPOINT_WORDS - source)
      )
        break;
    }
    return flow;
  }

  private open(hash: number, check: number, endpoints: Int32Array, side: Side, packet: Packet): Flow | undefined {
    const handshake = this.handshakes.select(slotOf(hash), check);
    if (packet.flags & SYN) handshake.noteSyn(side, packet);
    if (packet.size === 0 || packet.flags & RST) return undefined;
    if (handshake.isLate(side, packet)) {
      this.context.duplicates += 1;
      return undefined;
    }

    const ordered: number[] = [];
    for (let i = 0; i < endpoints.length; i++) ordered.push(endpoints[(i + side * ENDPOINT_WORDS) % endpoints.length]!);
    const flow = new Flow(hash, ordered, this.context);
    for (const each of SIDES) {
      if (handshake.offset(each, side, packet) === Infinity) continue;
      flow.streams[each].seen = handshake.wasSeen(each);
      flow.begin(each, handshake.start(each));
    }
    handshake.forget();
    this.makeRoom(hash);
    flow.sibling = this.flows.get(hash);
    this.flows.set(hash, flow);
    this.size += 1;
    this.context.tally.add('flows');
    return flow;
  }

  private close(flow: Flow): void {
    this.remove(flow);
    if (flow.hasRival) return;
    const check = hashEndpoint(flow.endpoints, SOURCE) ^ hashEndpoint(flow.endpoints, DESTINATION);
    const handshake = this.handshakes.select(slotOf(flow.hash), check);
    for (const side of SIDES) handshake.noteClosed(side, flow.streams[side].start, flow.streams[side].next);
  }

  private remove(flow: Flow): void {
    const { hash, sibling } = flow;
    let before = this.flows.get(hash)!;
    if (before !== flow) {
      while (before.sibling !== flow) before = before.sibling!;
      before.sibling = sibling;
    } else if (sibling) this.flows.set(hash, sibling);
    else this.flows.delete(hash);
    if (flow.deadline !== 0) this.waiting.delete(flow);
    this.size -= 1;
    flow.close();
  }

  /** Drops flows that were never answered before real conversations, and the longest silent first. */
  private makeRoom(hash: number): void {
    const siblings: Flow[] = [];
    for (let flow = this.flows.get(hash); flow; flow = flow.sibling) siblings.push(flow);
    const room = Math.ceil(this.context.limits.maxFlows / this.shares);
    if (this.size >= room) this.evict(this.all(), this.size - Math.floor(room * KEPT_WHEN_FULL));
    else if (siblings.length >= MAX_SIBLINGS) this.evict(siblings, 1);
  }

  private evict(flows: Flow[], count: number): void {
    flows.sort((a, b) => Number(a.established) - Number(b.established) || a.lastSeen - b.lastSeen);
    for (const flow of flows.slice(0, count)) this.close(flow);
    this.context.tally.add('too_many_flows', count);
  }

  /** Drops the flows that hold the most. */
  private freeMemory(): void {
    const { pool, limits, tally } = this.context;
    for (const flow of this.all().sort((a, b) => b.account.bytes - a.account.bytes)) {
      if (pool.usedBytes * this.shares <= limits.maxHeldBytes * KEPT_WHEN_FULL) return;
      this.close(flow);
      tally.add('memory_full');
    }
  }

  private all(): Flow[] {
    const all: Flow[] = [];
    for (const first of this.flows.values()) {
      for (let flow: Flow | undefined = first; flow; flow = flow.sibling) all.push(flow);
    }
    return all;
  }
}

function slotOf(hash: number): number {
  return hash & (SLOTS - 1);
}

function tieBreak(endpoints: Endpoints): Side {
  for (let i = 0; i < ENDPOINT_WORDS; i++) {
    if (endpoints[SOURCE + i] !== endpoints[DESTINATION + i]) {
      return endpoints[SOURCE + i]! < endpoints[DESTINATION + i]! ? 0 : 1;
    }
  }
  return 0;
}
