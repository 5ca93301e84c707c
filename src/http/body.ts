import { copyBytes } from '../capture/batch.js';
import type { MemoryAccount } from '../net/memory.js';
import type { ContentDecoder } from './content.js';
import type { HttpContext } from './context.js';
import type { HttpFault } from './counts.js';
import type { Body } from './exchange.js';
import type { Message } from './heads.js';

const EMPTY = Buffer.alloc(0);
/** Holds a usual page. A declared length is not believed, since declaring one costs a stranger nothing. */
const FIRST_BUFFER_BYTES = 16 << 10;

/** Counts a body's bytes and, once told to keep them, gathers them in a pooled buffer. */
export class MessageBody implements Body {
  length = 0;
  fault: HttpFault | null = null;
  /** Set if the body is wanted. */
  private head: Message | null = null;
  private buffer: Buffer | null = null;
  private bytesBeforeGap = 0;

  constructor(
    private readonly context: HttpContext,
    private readonly account: MemoryAccount,
    private readonly decoder: ContentDecoder,
  ) {}

  get isWanted(): boolean {
    return this.head !== null;
  }

  keep(head: Message): void {
    this.head = head;
  }

  add(bytes: Buffer, start: number, end: number): void {
    const held = this.length;
    this.length += end - start;
    if (this.head === null || this.fault !== null) return;
    if (this.length > this.context.limits.maxBodyBytes) return this.markDamaged('body_too_large');
    if (this.buffer === null || this.length > this.buffer.length) {
      const larger = this.account.take(Math.max(this.length, end - start > 512 ? FIRST_BUFFER_BYTES : 0));
      this.buffer?.copy(larger, 0, 0, held);
      this.release();
      this.buffer = larger;
    }
    copyBytes(bytes, start, end, this.buffer, held);
  }

  /** Only the first fault of a wanted body is counted. */
  markDamaged(fault: HttpFault): void {
    if (this.fault !== null) return;
    this.fault = fault;
    if (this.head !== null) this.context.counters.add(fault);
    if (fault === 'body_gap') this.bytesBeforeGap = this.length;
    else if (fault !== 'body_unfinished') this.release();
  }

  decode(): Buffer | null {
    if (this.head === null || this.fault !== null) return null;
    const content = this.content(this.head);
    if (typeof content !== 'string') return content;
    this.fault = content;
    this.context.counters.add(content);
    return null;
  }

  beforeGap(): Buffer | null {
    if (this.fault !== 'body_gap' || this.head?.header('content-encoding') !== undefined) return null;
    return this.buffer?.subarray(0, this.bytesBeforeGap) ?? null;
  }

  salvage(): Buffer | null {
    if (this.head === null || (this.buffer === null && this.length > 0)) return null;
    if (this.fault !== 'body_unfinished' && this.fault !== 'bad_encoding') return this.decode();
    const content = this.content(this.head);
    return typeof content === 'string' ? this.raw : content;
  }

  release(): void {
    if (this.buffer !== null) this.account.give(this.buffer);
    this.buffer = null;
  }

  private get raw(): Buffer {
    return this.buffer?.subarray(0, this.length) ?? EMPTY;
  }

  private content(head: Message): Buffer | HttpFault {
    if (this.length === 0) return EMPTY;
    const codings = [...head.list('content-encoding'), ...head.list('transfer-encoding')];
    return this.decoder.decode(this.raw, codings, this.context.limits);
  }
}
