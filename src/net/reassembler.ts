import type { FrameBatch } from '../capture/batch.js';
import { Clock } from './clock.js';
import type { NetCounters } from './counts.js';
import { Decoder } from './decoder.js';
import { FlowTable } from './flow-table.js';
import type { FlowContext, FlowFacts, FlowReader } from './flow.js';
import type { NetLimits } from './limits.js';
import { BufferPool } from './memory.js';
import { NatTable } from './nat.js';
import type { Moment } from './packet.js';

const TICK_MILLIS = 50;
const IDLE_SWEEP_MILLIS = 10_000;
const UNCOUNTED: NetCounters = { add() {}, set() {} };

export interface ReassemblerOptions {
  /** This worker's number, from 0, and how many there are. Each is fed every frame. */
  readonly share: number;
  readonly shares: number;
  readonly limits: NetLimits;
  readonly counters: NetCounters;
  /** Called for each connection that carries data. */
  readonly open: (flow: FlowFacts) => FlowReader;
}

/**
 * Frames in, ordered bytes and explicit gaps out. Every timeout runs on the times of all frames,
 * so the outcome depends neither on the number of workers nor on where a batch ends.
 */
export class Reassembler {
  private readonly clock = new Clock();
  private readonly decoder: Decoder;
  private readonly context: FlowContext;
  private readonly table: FlowTable;
  private frames = 0;
  private nextTick = 0;
  private nextIdleSweep = 0;

  constructor({ share, shares, limits, counters, open }: ReassemblerOptions) {
    // Every worker decodes every frame, and the first counts for all.
    this.decoder = new Decoder(limits, this.clock, share === 0 ? counters : UNCOUNTED);
    this.context = { limits, counters, open, pool: new BufferPool(), nat: new NatTable(), bytes: 0, duplicates: 0 };
    this.table = new FlowTable(share, shares, this.context);
  }

  get heldSince(): Moment {
    return this.table.heldSince;
  }

  configure(limits: NetLimits): void {
    this.context.limits = limits;
    this.decoder.configure(limits);
  }

  feed(batch: FrameBatch): void {
    const { clock, decoder, table } = this;
    const before = Math.max(this.frames, batch.framesBefore);
    this.frames = before + batch.count;
    for (let frame = 0, { count } = batch; frame < count; frame++) {
      clock.see(batch.time[frame]!);
      if (clock.now >= this.nextTick) this.tick();
      decoder.packet.order = before + frame + 1;
      if (decoder.decode(batch, frame)) table.accept(decoder.packet, decoder.endpoints, Math.floor(clock.now));
    }
    this.report();
  }

  advance(time: number): void {
    this.clock.see(time);
    this.tick();
    this.report();
  }

  finish(): void {
    this.table.closeIdle(Infinity);
    this.decoder.fragments.expire(Infinity);
    this.report();
  }

  private tick(): void {
    const { now } = this.clock;
    this.nextTick = now + TICK_MILLIS;
    this.table.endWaits(now);
    if (now < this.nextIdleSweep) return;
    this.nextIdleSweep = now + IDLE_SWEEP_MILLIS;
    this.table.closeIdle(now - this.context.limits.flowIdleSeconds * 1000);
    this.decoder.fragments.expire(now);
  }

  private report(): void {
    const { context, table } = this;
    context.counters.add('tcp_segments', table.segments);
    context.counters.add('tcp_duplicate_segments', context.duplicates);
    context.counters.add('tcp_bytes', context.bytes);
    table.segments = context.duplicates = context.bytes = 0;
    context.counters.set('open_flows', table.size);
    context.counters.set('held_bytes', context.pool.usedBytes);
  }
}
