const SMALLEST_CLASS = 8;
/** Spare buffers that are kept of each size, in bytes. */
const SPARE_BYTES = 2 << 20;

/** Reuses buffers, in sizes that are powers of two, and knows how many bytes are in use. */
export class BufferPool {
  usedBytes = 0;
  private readonly spare: Buffer[][] = Array.from({ length: 33 }, () => []);

  take(bytes: number): Buffer {
    const sizeClass = Math.max(SMALLEST_CLASS, 32 - Math.clz32(Math.max(bytes, 1) - 1));
    return this.spare[sizeClass]!.pop() ?? Buffer.allocUnsafeSlow(2 ** sizeClass);
  }

  give(buffer: Buffer): void {
    const spare = this.spare[31 - Math.clz32(buffer.length)]!;
    if (spare.length * buffer.length < SPARE_BYTES && buffer.length <= SPARE_BYTES) spare.push(buffer);
  }
}

/** What one connection holds. It never refuses: the flow table drops the largest holders when the pool is full. */
export class MemoryAccount {
  bytes = 0;

  constructor(private readonly pool: BufferPool) {}

  take(bytes: number): Buffer {
    const buffer = this.pool.take(bytes);
    this.charge(buffer.length);
    return buffer;
  }

  give(buffer: Buffer): void {
    this.charge(-buffer.length);
    this.pool.give(buffer);
  }

  /** Books memory that is not a pooled buffer; a negative amount frees it. */
  charge(bytes: number): void {
    this.bytes += bytes;
    this.pool.usedBytes += bytes;
  }
}
