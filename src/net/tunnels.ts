import { etherType } from './links.js';
import type { Layer, Packet } from './packet.js';

const UDP_PORTS = new Map<number, Layer>([
  [2152, 'gtp'],
  [4754, 'gre'],
  [4789, 'vxlan'],
  [4790, 'vxlanGpe'],
  [5072, 'ayiya'],
  [6081, 'geneve'],
  [6635, 'mpls'],
  [8472, 'vxlan'],
  [37008, 'tzsp'],
]);

export function udp(packet: Packet): Layer {
  if (!packet.has(8)) return 'bad';
  const next = UDP_PORTS.get(packet.u16(2)) ?? (UDP_PORTS.get(packet.u16(0)) === 'ayiya' ? 'ayiya' : 'teredo');
  return packet.skip(8, next);
}

/** Relays use any port, so Teredo is known by an IPv6 packet of the right length with an address in 2001::/32. */
export function teredo(packet: Packet): Layer {
  const PREFIX = 0x20010000;
  if (!packet.has(40) || packet.u8(0) >> 4 !== 6 || 40 + packet.u16(4) !== packet.size) return 'other';
  return packet.i32(8) === PREFIX || packet.i32(24) === PREFIX ? 'ip' : 'other';
}

export function ayiya(packet: Packet): Layer {
  if (!packet.has(8) || (packet.u8(3) !== 41 && packet.u8(3) !== 4)) return 'other';
  return packet.skip(8 + (1 << (packet.u8(0) >> 4)) + (packet.u8(1) >> 4) * 4, 'ip');
}

export function gre(packet: Packet): Layer {
  const CHECKSUM = 0x8000;
  const ROUTING = 0x4000;
  const KEY = 0x2000;
  const SEQUENCE = 0x1000;
  const ACKNOWLEDGEMENT = 0x0080;
  const VERSION = 0x0007;
  if (!packet.has(4)) return 'bad';
  const flags = packet.u16(0);
  if (flags & ROUTING || (flags & VERSION) > 1) return 'bad';
  let size = 4;
  if (flags & CHECKSUM) size += 4;
  if (flags & KEY) size += 4;
  if (flags & SEQUENCE) size += 4;
  if (flags & VERSION && flags & ACKNOWLEDGEMENT) size += 4;
  if (!packet.has(size + 1)) return 'other';
  const type = packet.u16(2);
  // ERSPAN type I has no header of its own, and differs from type II by having no sequence number.
  if (type === 0x88be) return packet.skip(size, flags & SEQUENCE ? 'erspan2' : 'ethernet');
  // Aruba's access points send their radio frames.
  if (type === 0x8200) return packet.skip(size, 'wifi');
  return packet.skip(size, type === 0x22eb ? 'erspan3' : etherType(type));
}

export const erspan2 = (packet: Packet): Layer => packet.skip(8, 'ethernet');

export function erspan3(packet: Packet): Layer {
  if (!packet.has(12)) return 'bad';
  const hasSubheader = packet.u8(11) & 1;
  const carriesIp = ((packet.u8(10) >> 2) & 0x1f) === 2;
  return packet.skip(hasSubheader ? 20 : 12, carriesIp ? 'ip' : 'ethernet');
}

export const vxlan = (packet: Packet): Layer => packet.skip(8, 'ethernet');

/** With the generic protocol extension, the header may name IPv4 (1) or IPv6 (2) in place of Ethernet (3). */
export function vxlanGpe(packet: Packet): Layer {
  if (!packet.has(8)) return 'bad';
  const protocol = packet.u8(0) & 0x04 ? packet.u8(3) : 3;
  return packet.skip(8, protocol === 3 ? 'ethernet' : protocol === 1 || protocol === 2 ? 'ip' : 'other');
}

export function geneve(packet: Packet): Layer {
  if (!packet.has(8) || packet.u8(0) >> 6 !== 0) return 'bad';
  return packet.skip(8 + (packet.u8(0) & 0x3f) * 4, etherType(packet.u16(2)));
}

/** GTP-U, version 1. */
export function gtp(packet: Packet): Layer {
  const USER_DATA = 0xff;
  if (!packet.has(12) || packet.u8(0) >> 5 !== 1 || packet.u8(1) !== USER_DATA) return 'other';
  const flags = packet.u8(0);
  let size = flags & 7 ? 12 : 8;
  // The last byte of each extension header names the next one.
  while (flags & 4 && packet.u8(size - 1) !== 0) {
    if (!packet.has(size + 1) || packet.u8(size) === 0) return 'bad';
    size += packet.u8(size) * 4;
    if (!packet.has(size)) return 'bad';
  }
  return packet.skip(size, 'ip');
}

/** The remote mirror of MikroTik routers: tagged fields, then the frame. */
export function tzsp(packet: Packet): Layer {
  const PADDING = 0;
  const END = 1;
  const ETHERNET = 1;
  if (!packet.has(4) || packet.u8(0) !== 1 || packet.u16(2) !== ETHERNET) return 'other';
  for (packet.at += 4; packet.has(2); packet.at += packet.u8(0) === PADDING ? 1 : 2 + packet.u8(1)) {
    if (packet.u8(0) === END) return packet.skip(1, 'ethernet');
  }
  return 'bad';
}
