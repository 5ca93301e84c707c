/** Frames that one batch can index, whatever their size. */
export const BATCH_FRAMES = 16_384;
/** Room for frames in a batch of the usual size. */
export const BATCH_BYTES = 4 * 2 ** 20;
/** The count of frames, and the number of the first. */
const HEADER_BYTES = 16;
const INDEX_BYTES_PER_FRAME = 8 + 4 + 4 + 4 + 4;

/** Captured frames and their index, in shared memory: one thread fills it, and then any number read it in place. */
export class FrameBatch {
  /** Capture time, in milliseconds since 1970. */
  readonly time: Float64Array;
  /** Where each frame starts in `bytes`. */
  readonly offset: Uint32Array;
  readonly length: Uint32Array;
  /** The frame's length on the wire, which is more than `length` if the capture cut it. */
  readonly wireLength: Uint32Array;
  /** A LINKTYPE_ number. */
  readonly linkType: Uint32Array;
  readonly bytes: Buffer;
  private readonly header: Uint32Array;
  private readonly numbering: Float64Array;

  static allocate(frameBytes: number): FrameBatch {
    return new FrameBatch(new SharedArrayBuffer(HEADER_BYTES + BATCH_FRAMES * INDEX_BYTES_PER_FRAME + frameBytes));
  }

  constructor(readonly buffer: SharedArrayBuffer) {
    const column = (n: number): Uint32Array =>
      new Uint32Array(buffer, HEADER_BYTES + BATCH_FRAMES * (8 + 4 * n), BATCH_FRAMES);
    this.header = new Uint32Array(buffer, 0, 1);
    this.numbering = new Float64Array(buffer, 8, 1);
    this.time = new Float64Array(buffer, HEADER_BYTES, BATCH_FRAMES);
    this.offset = column(0);
    this.length = column(1);
    this.wireLength = column(2);
    this.linkType = column(3);
    this.bytes = Buffer.from(buffer, HEADER_BYTES + BATCH_FRAMES * INDEX_BYTES_PER_FRAME);
  }

  get count(): number {
    return this.header[0]!;
  }

  /** How many frames came before this batch. A worker that replaces a dead one numbers its frames from here. */
  get framesBefore(): number {
    return this.numbering[0]!;
  }

  set framesBefore(frames: number) {
    this.numbering[0] = frames;
  }

  clear(): void {
    this.header[0] = 0;
  }

  /** Indexes a frame that already lies in `bytes`. The caller keeps `count` under `BATCH_FRAMES`. */
  add(time: number, offset: number, length: number, wireLength: number, linkType: number): void {
    const at = this.header[0]!++;
    this.time[at] = time;
    this.offset[at] = offset;
    this.length[at] = length;
    this.wireLength[at] = wireLength;
    this.linkType[at] = linkType;
  }
}

/** Into or out of a batch: on shared memory, `copy` goes byte by byte unless both ends are aligned, and `fill` does not. */
export function copyBytes(source: Buffer, start: number, end: number, target: Buffer, at: number): void {
  if (end > start)
    target.fill(new Uint8Array(source.buffer, source.byteOffset + start, end - start), at, at + end - start);
}
