import { otherSide, type Side } from './endpoints.js';
import type { Flow } from './flow.js';
import type { Handshakes } from './handshakes.js';
import { ACK, distance, RST, SYN, type Packet } from './packet.js';
import { isNear, type Stream } from './stream.js';

/** A SYN that comes late lies at most this far before the first byte that was seen. */
const LATE_SYN_BYTES = 1 << 16;

/**
 * How a segment stands to the open flow on its ports. A `conflictingSyn` has other numbers: it is only noted,
 * since it may be stale or forged. A `successor` shows that the ports have been taken by a new connection.
 */
export type SegmentClass = 'member' | 'conflictingSyn' | 'successor' | 'stray';

export function classifySegment(flow: Flow, side: Side, packet: Packet, handshake: Handshakes): SegmentClass {
  if (packet.flags & SYN) return classifySyn(flow, side, packet, handshake);
  if (packet.flags & RST) return 'member';
  const stream = flow.streams[side];
  const peer = flow.streams[otherSide(side)];
  if (flow.hasConflictingSyn) {
    const fromNewStart = handshake.offset(side, side, packet) + handshake.offset(otherSide(side), side, packet);
    if (fromNewStart < distanceFrom(stream, packet.seq) + distanceFrom(peer, packet.ack)) return 'successor';
  }
  if (
    stream.anchored ? isNear(stream.next, packet.seq) : stream.held.length === 0 || isNear(stream.start, packet.seq)
  ) {
    return 'member';
  }
  return packet.size > 0 && !(peer.hasStart && isNear(peer.acked, packet.ack)) ? 'successor' : 'stray';
}

/** A SYN that comes after data settles where its stream starts. */
function classifySyn(flow: Flow, side: Side, packet: Packet, handshake: Handshakes): SegmentClass {
  const stream = flow.streams[side];
  const peer = flow.streams[otherSide(side)];
  const early = distance(packet.seq, stream.start);
  const fits = early === 0 || (!flow.fromStart && early > 0 && early < LATE_SYN_BYTES);
  if (fits || !stream.hasStart || stream.absent) {
    if (!stream.anchored) flow.begin(side, packet.seq);
    if (packet.flags & ACK && !peer.anchored && !peer.absent) flow.begin(otherSide(side), packet.ack);
    return 'member';
  }
  if (packet.size > 0 && !(packet.flags & ACK)) return 'successor';
  handshake.noteSyn(side, packet);
  flow.hasConflictingSyn = true;
  return 'conflictingSyn';
}

function distanceFrom(stream: Stream, seq: number): number {
  return Math.abs(distance(stream.anchored ? stream.next : stream.start, seq));
}
