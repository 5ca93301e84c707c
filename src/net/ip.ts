import { DESTINATION, IPV4_MAPPED, PORT, SOURCE } from './endpoints.js';
import type { Fragments } from './fragments.js';
import type { Layer, Packet } from './packet.js';

/** What the IP and TCP decoders need beside the packet. */
export interface IpContext {
  /** Source and destination of the innermost headers so far. */
  readonly endpoints: Int32Array;
  readonly fragments: Fragments;
  readonly clock: { readonly now: number };
}

const HOP_BY_HOP = 0;
const TCP = 6;
const ROUTING = 43;
const FRAGMENT = 44;
const AUTHENTICATION = 51;
const DESTINATION_OPTIONS = 60;

const PROTOCOLS = new Map<number, Layer>([
  [4, 'ip'],
  [17, 'udp'],
  [41, 'ip'],
  [47, 'gre'],
  [137, 'mpls'],
  [143, 'ethernet'],
]);

export function ip(packet: Packet, route: IpContext): Layer {
  if (!packet.has(20)) return 'bad';
  const version = packet.u8(0) >> 4;
  return version === 4 ? ipv4(packet, route) : version === 6 ? ipv6(packet, route) : 'bad';
}

function ipv4(packet: Packet, route: IpContext): Layer {
  const MORE_FRAGMENTS = 0x2000;
  const OFFSET = 0x1fff;
  const size = (packet.u8(0) & 15) * 4;
  const id = packet.u16(4);
  const fragment = packet.u16(6);
  const protocol = packet.u8(9);
  packet.hopLimit = packet.u8(8);
  limit(packet, packet.u16(2));
  if (size < 20 || !packet.has(size)) return 'bad';
  const { endpoints } = route;
  endpoints[SOURCE] = endpoints[SOURCE + 1] = endpoints[DESTINATION] = endpoints[DESTINATION + 1] = 0;
  endpoints[SOURCE + 2] = endpoints[DESTINATION + 2] = IPV4_MAPPED;
  endpoints[SOURCE + 3] = packet.i32(12);
  endpoints[DESTINATION + 3] = packet.i32(16);
  packet.at += size;
  if (fragment & (MORE_FRAGMENTS | OFFSET)) {
    const key = `${endpoints[SOURCE + 3]} ${endpoints[DESTINATION + 3]} ${protocol} ${id}`;
    const isLast = !(fragment & MORE_FRAGMENTS);
    if (!route.fragments.add(key, packet, (fragment & OFFSET) * 8, isLast, route.clock.now)) return 'fragment';
  }
  return protocol === TCP ? 'tcp' : afterExtensions(packet, route, protocol);
}

function ipv6(packet: Packet, route: IpContext): Layer {
  const SIZE = 40;
  if (!packet.has(SIZE)) return 'bad';
  const payloadLength = packet.u16(4);
  const protocol = packet.u8(6);
  packet.hopLimit = packet.u8(7);
  limit(packet, payloadLength && SIZE + payloadLength);
  for (let word = 0; word < 4; word++) {
    route.endpoints[SOURCE + word] = packet.i32(8 + word * 4);
    route.endpoints[DESTINATION + word] = packet.i32(24 + word * 4);
  }
  packet.at += SIZE;
  return afterExtensions(packet, route, protocol);
}

/** Cuts off link padding. A length of 0 means the whole frame: the network card was left to fill it in. */
function limit(packet: Packet, length: number): void {
  if (length === 0) return;
  packet.missing = Math.max(0, packet.at + length - packet.end);
  packet.end = packet.at + length - packet.missing;
}

function afterExtensions(packet: Packet, route: IpContext, protocol: number): Layer {
  for (let joined = false; ;) {
    if (protocol === TCP) return 'tcp';
    const isOptions = protocol === HOP_BY_HOP || protocol === ROUTING || protocol === DESTINATION_OPTIONS;
    if (!isOptions && protocol !== AUTHENTICATION && protocol !== FRAGMENT) return PROTOCOLS.get(protocol) ?? 'other';
    if (!packet.has(8)) return 'bad';
    const next = packet.u8(0);
    if (protocol === FRAGMENT) {
      if (joined) return 'bad';
      if (!joinIpv6(packet, route)) return 'fragment';
      joined = true;
    } else packet.at += isOptions ? (packet.u8(1) + 1) * 8 : (packet.u8(1) + 2) * 4;
    protocol = next;
  }
}

function joinIpv6(packet: Packet, { endpoints, fragments, clock }: IpContext): boolean {
  const offset = packet.u16(2) & 0xfff8;
  const isLast = !(packet.u8(3) & 1);
  endpoints[SOURCE + PORT] = endpoints[DESTINATION + PORT] = 0;
  const key = `${endpoints.join()} ${packet.i32(4)}`;
  packet.at += 8;
  return (offset === 0 && isLast) || fragments.add(key, packet, offset, isLast, clock.now);
}

export function tcp(packet: Packet, { endpoints }: IpContext): Layer {
  if (!packet.has(20)) return 'bad';
  const size = (packet.u8(12) >> 4) * 4;
  if (size < 20 || size > packet.size) return 'bad';
  endpoints[SOURCE + PORT] = packet.u16(0);
  endpoints[DESTINATION + PORT] = packet.u16(2);
  packet.seq = packet.i32(4);
  packet.ack = packet.i32(8);
  packet.flags = packet.u8(13);
  packet.at += size;
  if (packet.at > packet.end) {
    packet.missing -= packet.at - packet.end;
    packet.at = packet.end;
  }
  return 'segment';
}
