import { readFileSync } from 'node:fs';
import { messageOf } from '../../core/errors.js';
import { BATCH_FRAMES, copyBytes, type FrameBatch } from '../batch.js';
import { BLOCK_TIMEOUT_MS, type HandleOptions, openHandle, SNAP_BYTES } from './handle.js';
import type { Libpcap, Pointer } from './libpcap.js';
import type { LinkReport } from './messages.js';

const STAGE_BYTES = 6 * 2 ** 20;
const FILE_HEADER_LINK_TYPE = 20;
const RECORD_SECONDS = 0;
const RECORD_MICROSECONDS = 4;
const RECORD_LENGTH = 8;
const RECORD_WIRE_LENGTH = 12;
const RECORD_HEAD_BYTES = 16;
/** Places in `struct pcap_stat`. */
const PS_DROP = 1;
const PS_IFDROP = 2;
const LARGEST_RECORD = RECORD_HEAD_BYTES + SNAP_BYTES;
/** The longest that a frame waits in a kernel block: up to two timeouts, and some slack. */
const DELIVERY_LAG_MS = 3 * BLOCK_TIMEOUT_MS;

interface Open {
  readonly handle: Pointer;
  readonly file: Pointer;
  readonly dumper: Pointer;
  /** libpcap's 32-bit counts, as last read. */
  stats: Uint32Array;
}

/** One interface: libpcap writes its frames to a stage, from which they go into batches. Outlives the interface itself. */
export class Link {
  /** No frame from before this time is still to come out of the kernel. */
  drainedUntil = 0;
  private readonly stage = Buffer.allocUnsafeSlow(STAGE_BYTES);
  private start = 0;
  private end = 0;
  private linkType = 0;
  private open: Open | null = null;
  private problem: string | null = null;
  private packets = 0;
  private dropped = 0;
  private interfaceDropped = 0;
  private warning: string | null = null;

  constructor(
    private readonly pcap: Libpcap,
    readonly name: string,
    private readonly options: HandleOptions,
  ) {
    this.connect();
  }

  /** The time of the oldest staged frame, or Infinity. */
  get nextTime(): number {
    return this.start < this.end ? this.timeAt(this.start) : Infinity;
  }

  /** Stages what the kernel holds, as far as there is room. */
  poll(now: number): void {
    const { open, pcap } = this;
    if (open !== null && this.start > 0 && (this.start === this.end || this.start > STAGE_BYTES / 2)) {
      this.stage.copyWithin(0, this.start, this.end);
      this.end -= this.start;
      this.start = 0;
      pcap.seek(open.file, this.end);
    }
    while (open !== null) {
      // pcap_dump cannot report a full stream, so ask only for as many frames as are sure to fit.
      const sureToFit = Math.floor((STAGE_BYTES - this.end) / LARGEST_RECORD);
      if (sureToFit === 0) return;
      const count = pcap.dump(open.handle, sureToFit, open.dumper);
      this.end = pcap.dumpPosition(open.dumper);
      if (count < 0) {
        this.problem = pcap.lastError(open.handle);
        this.close();
      }
      if (count < sureToFit) break;
    }
    this.drainedUntil = now - DELIVERY_LAG_MS;
  }

  /** Moves staged frames up to `until` into the batch, whose first `used` bytes are taken. Gives the new `used`. */
  moveTo(batch: FrameBatch, used: number, until: number): number {
    const { stage, start } = this;
    const room = batch.bytes.length - used;
    let at = start;
    while (at < this.end && batch.count < BATCH_FRAMES) {
      const time = this.timeAt(at);
      const length = stage.readUInt32LE(at + RECORD_LENGTH);
      const frame = at + RECORD_HEAD_BYTES;
      if (time > until || frame + length - start > room) break;
      batch.add(time, used + frame - start, length, stage.readUInt32LE(at + RECORD_WIRE_LENGTH), this.linkType);
      this.packets += 1;
      this.drainedUntil = Math.max(this.drainedUntil, time);
      at = frame + length;
    }
    this.start = at;
    copyBytes(stage, start, at, batch.bytes, used);
    return used + at - start;
  }

  /** Also tries again to open an interface that was down or gone. */
  report(): LinkReport {
    if (this.open === null && this.start === this.end) {
      try {
        this.connect();
      } catch (error) {
        this.problem = messageOf(error);
      }
    }
    this.countDrops();
    const problem = this.open === null ? this.problem : this.carrierProblem();
    const { name, warning, packets, dropped, interfaceDropped } = this;
    return { name, problem, warning, packets, dropped, interfaceDropped };
  }

  close(): void {
    if (this.open === null) return;
    this.countDrops();
    this.pcap.dumpClose(this.open.dumper);
    this.pcap.close(this.open.handle);
    this.open = null;
  }

  private connect(): void {
    const active = openHandle(this.pcap, this.name, this.options);
    this.problem = 'the link is down';
    if (active === null) return;
    const { handle, warning } = active;
    this.warning = warning;
    const file = this.pcap.openMemory(this.stage);
    const dumper = this.pcap.dumpTo(handle, file);
    if (dumper === null) {
      this.problem = this.pcap.lastError(handle);
      this.pcap.close(handle);
      return;
    }
    this.linkType = this.stage.readUInt16LE(FILE_HEADER_LINK_TYPE);
    this.start = this.end = this.pcap.dumpPosition(dumper);
    this.open = { handle, file, dumper, stats: new Uint32Array(3) };
  }

  private countDrops(): void {
    const stats = new Uint32Array(3);
    if (this.open === null || this.pcap.stats(this.open.handle, stats) < 0) return;
    this.dropped += (stats[PS_DROP]! - this.open.stats[PS_DROP]!) >>> 0;
    this.interfaceDropped += (stats[PS_IFDROP]! - this.open.stats[PS_IFDROP]!) >>> 0;
    this.open.stats = stats;
  }

  /** libpcap rides out a link that goes down, and says nothing of it. */
  private carrierProblem(): string | null {
    try {
      return readFileSync(`/sys/class/net/${this.name}/operstate`, 'utf8').includes('down') ? 'the link is down' : null;
    } catch {
      return null; // "any" has no such file
    }
  }

  private timeAt(record: number): number {
    return (
      this.stage.readUInt32LE(record + RECORD_SECONDS) * 1000 +
      this.stage.readUInt32LE(record + RECORD_MICROSECONDS) / 1000
    );
  }
}
