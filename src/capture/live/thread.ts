// The capture thread: it keeps the kernel's rings drained whatever the owner is busy with.
import { parentPort, workerData } from 'node:worker_threads';
import { ThreadtapError } from '../../core/errors.js';
import { BATCH_BYTES, FrameBatch } from '../batch.js';
import { loadLibpcap } from './libpcap.js';
import { Link } from './link.js';
import type { FromCapture, LiveOptions, ToCapture } from './messages.js';

const POLL_MS = 10;
/** A batch goes out after this long even if it is empty, as it carries the clock. */
const BATCH_MS = 100;
const REPORT_MS = 500;

const port = parentPort!;
const options = workerData as LiveOptions;
const send = (message: FromCapture): void => port.postMessage(message);

class Pump {
  /** Last in, first out, so that a quiet link touches little memory. */
  private readonly free: FrameBatch[] = [];
  private made = 0;
  private batch: FrameBatch | undefined;
  private used = 0;
  private framesSent = 0;
  private sentAt = performance.now();
  private stopAt = Infinity;
  private readonly timers = [setInterval(() => this.pump(), POLL_MS), setInterval(() => this.report(), REPORT_MS)];

  constructor(private readonly links: readonly Link[]) {
    this.report();
  }

  receive(message: ToCapture): void {
    if (message.kind === 'release') this.free.push(new FrameBatch(message.buffer));
    else this.stopAt = Math.min(this.stopAt, Date.now());
  }

  private pump(): void {
    for (let more = true; more;) {
      this.batch ??= this.emptyBatch();
      if (this.batch === undefined) return;
      const now = Date.now();
      const before = this.used;
      for (const link of this.links) link.poll(now);
      const full = this.merge(this.batch, now);
      const clock = Math.min(...this.links.map((link) => Math.min(link.nextTime, link.drainedUntil)));
      const stopped = clock >= this.stopAt;
      more = full || this.used > before;
      if (full || stopped || performance.now() - this.sentAt >= BATCH_MS) this.flush(this.batch, clock);
      if (stopped) return this.end();
    }
  }

  /** Interleaves the links by time, since a tap puts the two halves of a connection on two of them. True if the batch is full. */
  private merge(batch: FrameBatch, now: number): boolean {
    for (;;) {
      let oldest = this.links[0]!;
      for (const link of this.links) if (link.nextTime < oldest.nextTime) oldest = link;
      const { nextTime } = oldest;
      let until = Infinity;
      for (const link of this.links) {
        if (link !== oldest) until = Math.min(until, link.nextTime < Infinity ? link.nextTime : link.drainedUntil);
      }
      // A frame from the future was stamped before the clock was set back, and must not hold up those behind it.
      if (nextTime > now + BATCH_MS) until = Math.max(until, nextTime);
      if (nextTime === Infinity || nextTime > until) return false;
      const before = this.used;
      this.used = oldest.moveTo(batch, before, until);
      if (this.used === before) return true;
    }
  }

  private emptyBatch(): FrameBatch | undefined {
    if (this.free.length === 0 && this.made < options.batches) {
      this.made += 1;
      return FrameBatch.allocate(BATCH_BYTES);
    }
    const batch = this.free.pop();
    batch?.clear();
    return batch;
  }

  private flush(batch: FrameBatch, clock: number): void {
    batch.framesBefore = this.framesSent;
    this.framesSent += batch.count;
    send({ kind: 'batch', buffer: batch.buffer, clock });
    this.batch = undefined;
    this.used = 0;
    this.sentAt = performance.now();
  }

  private report(): void {
    send({ kind: 'links', links: this.links.map((link) => link.report()) });
  }

  private end(): void {
    for (const timer of this.timers) clearInterval(timer);
    this.report();
    for (const link of this.links) link.close();
    send({ kind: 'ended' });
    port.close();
  }
}

try {
  const pcap = loadLibpcap();
  const pump = new Pump(options.interfaces.map((name) => new Link(pcap, name, options)));
  port.on('message', (message: ToCapture) => pump.receive(message));
} catch (error) {
  if (!(error instanceof ThreadtapError)) throw error;
  send({ kind: 'failed', code: error.code, message: error.message });
}
