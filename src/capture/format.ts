export interface FrameSink {
  add(time: number, offset: number, length: number, wireLength: number, linkType: number): void;
}

/** A file format, as a series of records. */
export interface Format {
  /** The bytes that `measure` needs. */
  readonly prefixBytes: number;
  /** The size of the record at `at`, or -1 if no sound record starts there. */
  measure(view: DataView, at: number): number;
  /** Reads a whole record, which gives at most one frame. False if it is not sound. */
  read(view: DataView, at: number, size: number, sink: FrameSink): boolean;
}

/** A longer record is taken for damage. */
export const MAX_RECORD_BYTES = 1 << 27;
