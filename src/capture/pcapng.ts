import { MAX_RECORD_BYTES, type Format, type FrameSink } from './format.js';

const SECTION = 0x0a0d0d0a;
const INTERFACE = 1;
const OBSOLETE_PACKET = 2;
const SIMPLE_PACKET = 3;
const ENHANCED_PACKET = 6;
const BYTE_ORDER_MARK = 0x1a2b3c4d;
const TIME_RESOLUTION_OPTION = 9;
const TIME_OFFSET_OPTION = 14;

/** Every block has its type and size before the body, and its size again after it. */
const BODY = 8;
const TRAILER_BYTES = 4;
const MAX_INTERFACES = 65_536;
/** The last moment that has a four-digit year. A time outside the calendar gives way to the one before it. */
const MAX_TIME = Date.UTC(9999, 11, 31);

interface Interface {
  readonly linkType: number;
  readonly snapLength: number;
  ticksPerSecond: number;
  offsetSeconds: number;
}

export class Pcapng implements Format {
  readonly prefixBytes = 12;
  private little = true;
  private interfaces: Interface[] = [];
  private time = 0;

  static recognise(view: DataView): Pcapng | null {
    return view.getUint32(0) === SECTION ? new Pcapng() : null;
  }

  measure(view: DataView, at: number): number {
    if (view.getUint32(at) === SECTION) {
      this.little = view.getUint32(at + BODY, true) === BYTE_ORDER_MARK;
      if (view.getUint32(at + BODY, this.little) !== BYTE_ORDER_MARK) return -1;
    }
    const size = view.getUint32(at + 4, this.little);
    return size < BODY + TRAILER_BYTES || size > MAX_RECORD_BYTES ? -1 : (size + 3) & ~3;
  }

  read(view: DataView, at: number, size: number, sink: FrameSink): boolean {
    const body = at + BODY;
    const end = at + size - TRAILER_BYTES;
    switch (view.getUint32(at, this.little)) {
      case ENHANCED_PACKET:
        return this.packet(view, body, end, view.getUint32(body, this.little), sink);
      case OBSOLETE_PACKET:
        return this.packet(view, body, end, view.getUint16(body, this.little), sink);
      case SIMPLE_PACKET:
        return this.simplePacket(view, body, end, sink);
      case INTERFACE:
        return this.describeInterface(view, body, end);
      case SECTION:
        this.interfaces = [];
        return true;
      default:
        return true;
    }
  }

  private packet(view: DataView, body: number, end: number, interfaceId: number, sink: FrameSink): boolean {
    const { little } = this;
    const data = body + 20;
    const from = this.interfaces[interfaceId];
    if (!from || data > end) return false;
    const length = view.getUint32(body + 12, little);
    if (data + length > end) return false;
    const ticks = view.getUint32(body + 4, little) * 2 ** 32 + view.getUint32(body + 8, little);
    const time = ticks / (from.ticksPerSecond / 1000) + from.offsetSeconds * 1000;
    if (time >= 0 && time <= MAX_TIME) this.time = time;
    sink.add(this.time, data, length, view.getUint32(body + 16, little), from.linkType);
    return true;
  }

  /** It has no time of its own. */
  private simplePacket(view: DataView, body: number, end: number, sink: FrameSink): boolean {
    const data = body + 4;
    const from = this.interfaces[0];
    if (!from || data > end) return false;
    const wireLength = view.getUint32(body, this.little);
    const length = Math.min(wireLength, from.snapLength || Infinity, end - data);
    sink.add(this.time, data, length, wireLength, from.linkType);
    return true;
  }

  private describeInterface(view: DataView, body: number, end: number): boolean {
    const { little } = this;
    if (body + 8 > end || this.interfaces.length === MAX_INTERFACES) return false;
    const described: Interface = {
      linkType: view.getUint16(body, little),
      snapLength: view.getUint32(body + 4, little),
      ticksPerSecond: 1e6,
      offsetSeconds: 0,
    };
    for (let at = body + 8; at + 4 <= end;) {
      const code = view.getUint16(at, little);
      const length = view.getUint16(at + 2, little);
      const value = at + 4;
      if (code === 0 || value + length > end) break;
      if (code === TIME_RESOLUTION_OPTION && length === 1) {
        const exponent = view.getUint8(value);
        described.ticksPerSecond = (exponent & 0x80 ? 2 : 10) ** (exponent & 0x7f);
      } else if (code === TIME_OFFSET_OPTION && length === 8) {
        described.offsetSeconds = Number(view.getBigInt64(value, little));
      }
      at = value + ((length + 3) & ~3);
    }
    this.interfaces.push(described);
    return true;
  }
}
