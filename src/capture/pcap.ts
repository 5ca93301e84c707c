import { MAX_RECORD_BYTES, type Format, type FrameSink } from './format.js';

const FILE_HEADER_BYTES = 24;
const LINK_TYPE = 20;
const SECONDS = 0;
const FRACTION = 4;
const LENGTH = 8;
const WIRE_LENGTH = 12;

interface Dialect {
  readonly ticksPerMilli: number;
  readonly recordHeaderBytes: number;
}

const DIALECTS = new Map<number, Dialect>([
  [0xa1b2c3d4, { ticksPerMilli: 1e3, recordHeaderBytes: 16 }],
  [0xa1b23c4d, { ticksPerMilli: 1e6, recordHeaderBytes: 16 }],
  // Kuznetzov's variant, which some home routers write.
  [0xa1b2cd34, { ticksPerMilli: 1e3, recordHeaderBytes: 24 }],
]);

export class Pcap implements Format {
  readonly prefixBytes = 16;
  private linkType = -1;

  static recognise(view: DataView): Pcap | null {
    for (const little of [true, false]) {
      const dialect = DIALECTS.get(view.getUint32(0, little));
      if (dialect) return new Pcap(little, dialect);
    }
    return null;
  }

  private constructor(
    private readonly little: boolean,
    private readonly dialect: Dialect,
  ) {}

  measure(view: DataView, at: number): number {
    if (this.linkType < 0) return FILE_HEADER_BYTES;
    const length = view.getUint32(at + LENGTH, this.little);
    return length > MAX_RECORD_BYTES ? -1 : this.dialect.recordHeaderBytes + length;
  }

  read(view: DataView, at: number, size: number, sink: FrameSink): boolean {
    const { little, dialect } = this;
    if (this.linkType < 0) {
      // The upper half of the field tells of frame checksums.
      this.linkType = view.getUint32(at + LINK_TYPE, little) & 0xffff;
      return true;
    }
    sink.add(
      view.getUint32(at + SECONDS, little) * 1000 + view.getUint32(at + FRACTION, little) / dialect.ticksPerMilli,
      at + dialect.recordHeaderBytes,
      size - dialect.recordHeaderBytes,
      view.getUint32(at + WIRE_LENGTH, little),
      this.linkType,
    );
    return true;
  }
}
