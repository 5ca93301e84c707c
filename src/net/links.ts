import type { Layer, Packet } from './packet.js';

/** The first layer of a frame with this LINKTYPE_ number. */
export function linkLayer(linkType: number): Layer {
  return linkType === 1 ? 'ethernet' : (LINK_TYPES.get(linkType) ?? 'unknownLink');
}

const LINK_TYPES = new Map<number, Layer>([
  [0, 'loopback'],
  [9, 'ppp'],
  [12, 'ip'],
  [14, 'ip'],
  [50, 'ppp'],
  [51, 'pppoe'],
  [101, 'ip'],
  [104, 'ciscoHdlc'],
  [105, 'wifi'],
  [108, 'loopback'],
  [113, 'sll'],
  [127, 'radio'],
  [192, 'ppi'],
  [228, 'ip'],
  [229, 'ip'],
  [239, 'nflog'],
  [276, 'sll2'],
]);

const ETHER_TYPES = new Map<number, Layer>([
  [0x86dd, 'ip'],
  [0x8100, 'vlan'],
  [0x88a8, 'vlan'],
  [0x9100, 'vlan'],
  [0x9200, 'vlan'],
  [0x8926, 'vnTag'],
  [0x88e7, 'backboneTag'],
  [0x8847, 'mpls'],
  [0x8848, 'mpls'],
  [0x8864, 'pppoe'],
  [0x880b, 'ppp'],
  [0x6558, 'ethernet'],
]);

export function etherType(type: number): Layer {
  return type === 0x0800 ? 'ip' : (ETHER_TYPES.get(type) ?? 'other');
}

/** A header of fixed size with an EtherType in it. */
function typed(packet: Packet, size: number, typeAt: number): Layer {
  return packet.has(size) ? packet.skip(size, etherType(packet.u16(typeAt))) : 'bad';
}

/** A header that ends in an EtherType or, in IEEE 802.3, a length. */
function typedOrSized(packet: Packet, size: number): Layer {
  if (!packet.has(size)) return 'bad';
  const type = packet.u16(size - 2);
  return packet.skip(size, type <= 1500 ? 'llc' : etherType(type));
}

export const ethernet = (packet: Packet): Layer => typedOrSized(packet, 14);
export const vlan = (packet: Packet): Layer => typedOrSized(packet, 4);
export const vnTag = (packet: Packet): Layer => typed(packet, 6, 4);
export const backboneTag = (packet: Packet): Layer => packet.skip(4, 'ethernet');
export const ciscoHdlc = (packet: Packet): Layer => typed(packet, 4, 2);
export const sll = (packet: Packet): Layer => typed(packet, 16, 14);
export const sll2 = (packet: Packet): Layer => typed(packet, 20, 0);
export const pppoe = (packet: Packet): Layer => packet.skip(6, 'ppp');

export function llc(packet: Packet): Layer {
  const SNAP = 0xaaaa;
  return packet.has(8) && packet.u16(0) === SNAP ? typed(packet, 8, 6) : 'other';
}

/** The address family is in the byte order of the machine that captured, and IPv6 has one number on each system. */
export function loopback(packet: Packet): Layer {
  if (!packet.has(4)) return 'bad';
  const family = packet.u8(0) | packet.u8(3);
  return packet.skip(4, family === 2 || family === 10 || (family >= 23 && family <= 30) ? 'ip' : 'other');
}

/** Nothing names what follows the last label, so its first four bits must tell. */
export function mpls(packet: Packet): Layer {
  if (!packet.has(5)) return 'bad';
  const isLast = packet.u8(2) & 1;
  if (!isLast) return packet.skip(4, 'mpls');
  const version = packet.u8(4) >> 4;
  if (version === 4 || version === 6) return packet.skip(4, 'ip');
  const hasControlWord = version === 0 && packet.has(6) && packet.u8(5) === 0;
  return packet.skip(hasControlWord ? 8 : 4, 'ethernet');
}

export function ppp(packet: Packet): Layer {
  const HDLC_FRAMING = 0xff03;
  if (packet.has(2) && packet.u16(0) === HDLC_FRAMING) packet.at += 2;
  if (!packet.has(2)) return 'bad';
  const isCompressed = packet.u8(0) & 1;
  const protocol = isCompressed ? packet.u8(0) : packet.u16(0);
  const next = protocol === 0x21 || protocol === 0x57 ? 'ip' : protocol === 0x281 ? 'mpls' : 'other';
  return packet.skip(isCompressed ? 1 : 2, next);
}

/** Attributes in the byte order of the machine that captured; one of them is the packet. */
export function nflog(packet: Packet): Layer {
  const PAYLOAD = 9;
  for (packet.at += 4; packet.has(4);) {
    const little = packet.u8(3) === 0;
    const length = little ? littleU16(packet, 0) : packet.u16(0);
    if (packet.u8(little ? 2 : 3) === PAYLOAD) return packet.skip(4, 'ip');
    if (length < 4) return 'bad';
    packet.at += (length + 3) & ~3;
  }
  return 'other';
}

export function radio(packet: Packet): Layer {
  return packet.has(4) ? packet.skip(littleU16(packet, 2), 'wifi') : 'bad';
}

export function ppi(packet: Packet): Layer {
  return packet.has(8) ? packet.skip(littleU16(packet, 2), linkLayer(littleU16(packet, 4))) : 'bad';
}

/** IEEE 802.11 data frames. An encrypted one fails at the next layer. */
export function wifi(packet: Packet): Layer {
  if (!packet.has(24)) return 'other';
  const kind = packet.u8(0);
  const flags = packet.u8(1);
  const isData = (kind & 0x4c) === 0x08;
  if (!isData) return 'other';
  const fourthAddress = (flags & 3) === 3 ? 6 : 0;
  const qualityOfService = kind & 0x80 ? (flags & 0x80 ? 6 : 2) : 0;
  const size = 24 + fourthAddress + qualityOfService;
  const isPadded = size % 4 !== 0 && packet.has(size + 4) && packet.u16(size + 2) === 0xaaaa;
  return packet.skip(isPadded ? size + 2 : size, 'llc');
}

function littleU16(packet: Packet, offset: number): number {
  return packet.u8(offset) | (packet.u8(offset + 1) << 8);
}
