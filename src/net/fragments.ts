import type { NetCounters } from './counts.js';
import type { Packet } from './packet.js';

const MAX_PACKET_BYTES = 65_535;
/** RFC 8200 gives a packet this long to become whole. */
const TIMEOUT_MILLIS = 60_000;

interface Assembly {
  readonly since: number;
  /** How many fragments had been seen before its first. */
  readonly serial: number;
  /** By offset. */
  pieces: { readonly offset: number; readonly bytes: Buffer }[];
  /** Known from the last fragment. */
  length: number;
  /** It has been whole once, so pieces that are left over are copies, and no loss. */
  joined: boolean;
}

/**
 * Joins IP fragments. An assembly lasts only while `maxFragments` others pass, which bounds memory
 * and keeps a stale piece from joining a later packet when the 16-bit id comes round again.
 */
export class Fragments {
  private readonly assemblies = new Map<string, Assembly>();
  private serial = 0;

  constructor(
    public maxFragments: number,
    private readonly counters: NetCounters,
  ) {}

  /** Takes the rest of `packet` as a piece. If that completes the payload, points `packet` at it and gives true. */
  add(key: string, packet: Packet, offset: number, isLast: boolean, now: number): boolean {
    this.expire(now);
    const end = offset + packet.end - packet.at;
    if (packet.missing > 0) return false;
    if (end > MAX_PACKET_BYTES) {
      this.counters.add('bad_packet');
      return false;
    }
    let assembly = this.assemblies.get(key);
    if (!assembly) {
      assembly = { since: now, serial: this.serial, pieces: [], length: Infinity, joined: false };
      this.assemblies.set(key, assembly);
    }
    this.serial += 1;
    const { pieces } = assembly;
    const place = pieces.findLastIndex((piece) => piece.offset <= offset) + 1;
    pieces.splice(place, 0, { offset, bytes: Buffer.from(packet.bytes.subarray(packet.at, packet.end)) });
    if (isLast) assembly.length = end;
    if (!isWhole(assembly)) return false;

    packet.bytes = Buffer.allocUnsafe(assembly.length);
    packet.at = 0;
    packet.end = assembly.length;
    for (const piece of pieces.reverse()) if (piece.offset < packet.end) piece.bytes.copy(packet.bytes, piece.offset);
    Object.assign(assembly, { pieces: [], length: Infinity, joined: true });
    return true;
  }

  expire(now: number): void {
    for (const [key, { since, serial, joined }] of this.assemblies) {
      if (now - since < TIMEOUT_MILLIS && this.serial - serial < this.maxFragments) return;
      this.assemblies.delete(key);
      if (!joined) this.counters.add('fragments_incomplete');
    }
  }
}

function isWhole({ pieces, length }: Assembly): boolean {
  let covered = 0;
  for (const { offset, bytes } of pieces) {
    if (offset > covered) break;
    covered = Math.max(covered, offset + bytes.length);
  }
  return covered >= length;
}
