import type { Frame } from '../../captures/generator/packets.js';
import { hex, type WireFrame } from './wire.js';

const MACS = '020000000002 020000000001';
const join = (header: string, ...rest: Buffer[]) => Buffer.concat([hex(header), ...rest]);
const u16 = (value: number) => value.toString(16).padStart(4, '0');
const ipOf = (frame: Buffer) => frame.subarray(14);
const typeOf = (frame: Buffer) => u16(frame.readUInt16BE(12));
const isV4 = (frame: Buffer) => typeOf(frame) === '0800';

const ipv4 = (protocol: string, payload: Buffer) =>
  join(`${MACS} 0800 4500 ${u16(20 + payload.length)} 0000 0000 40${protocol} 0000 c0000201 c0000202`, payload);
const ipv6 = (protocol: string, payload: Buffer) =>
  join(
    `${MACS} 86dd 60000000 ${u16(payload.length)} ${protocol}40 ${'fd'.padEnd(32, '1')} ${'fd'.padEnd(32, '2')}`,
    payload,
  );
const udp = (port: number, payload: Buffer) =>
  ipv4('11', join(`c000 ${u16(port)} ${u16(8 + payload.length)} 0000`, payload));
const ethernet = (header: string, payload: Buffer) => join(`${MACS} ${header}`, payload);
const ppp = (frame: Buffer) => join(isV4(frame) ? '0021' : '0057', ipOf(frame));
const wifi = (frame: Buffer) =>
  join(`8801 0000 ${MACS} 020000000003 0000 0000 aaaa03000000 ${typeOf(frame)}`, ipOf(frame));

export const vxlan = (frame: Buffer) => udp(4789, join('08000000 00002a00', frame));

/** Each takes an Ethernet frame of IPv4 or IPv6, and gives a frame of the link type before it. */
export const ENCAPSULATIONS: Record<string, [linkType: number, wrap: (frame: Buffer) => Buffer]> = {
  'Ethernet with padding': [1, (f) => Buffer.concat([f, Buffer.alloc(18, 'x')])],
  'LLC and SNAP': [1, (f) => ethernet('05dc aaaa03000000', f.subarray(12))],
  VLAN: [1, (f) => ethernet('8100 000a', f.subarray(12))],
  QinQ: [1, (f) => ethernet('88a8 000a 8100 000b', f.subarray(12))],
  'VN-Tag': [1, (f) => ethernet('8926 00000000', f.subarray(12))],
  'provider backbone': [1, (f) => ethernet('88e7 00000001', f)],
  MPLS: [1, (f) => ethernet('8847 00001040 00002140', ipOf(f))],
  'Ethernet over MPLS': [1, (f) => ethernet('8847 00002140 00000000', f)],
  PPPoE: [1, (f) => ethernet(`8864 1100 0001 ${u16(ppp(f).length)}`, ppp(f))],
  PPP: [9, (f) => join('ff03', ppp(f))],
  'Cisco HDLC': [104, (f) => join('0f00', f.subarray(12))],
  loopback: [0, (f) => join(isV4(f) ? '02000000' : '1e000000', ipOf(f))],
  'OpenBSD loopback': [108, (f) => join(isV4(f) ? '00000002' : '00000018', ipOf(f))],
  'raw IP': [101, ipOf],
  SLL: [113, (f) => join('0000 0001 0006 0200000000010000', f.subarray(12))],
  SLL2: [276, (f) => join(`${typeOf(f)} 0000 00000002 0001 00 06 0200000000010000`, ipOf(f))],
  NFLOG: [239, (f) => join('02000000 0500 0a00 00000000 0000 0900', ipOf(f))],
  radiotap: [127, (f) => join('0000 0800 00000000', wifi(f))],
  PPI: [192, (f) => join('0000 0800 69000000', wifi(f))],
  'IP in IPv4': [1, (f) => ipv4(isV4(f) ? '04' : '29', ipOf(f))],
  'IP in IPv6 with extension headers': [
    1,
    (f) => ipv6('00', join(`3c00 000000000000 ${isV4(f) ? '04' : '29'}01 ${'00'.repeat(14)}`, ipOf(f))),
  ],
  'GRE with checksum, key and sequence': [1, (f) => ipv4('2f', join(`b000 ${typeOf(f)} ${'00'.repeat(12)}`, ipOf(f)))],
  'Ethernet in GRE': [1, (f) => ipv4('2f', join('2000 6558 00000001', f))],
  'GRE in UDP': [1, (f) => udp(4754, join('0000', f.subarray(12)))],
  'ERSPAN I': [1, (f) => ipv4('2f', join('0000 88be', f))],
  'ERSPAN II': [1, (f) => ipv4('2f', join('1000 88be 00000001 10000001 00000000', f))],
  'ERSPAN III': [1, (f) => ipv4('2f', join('1000 22eb 00000001 20000001 00000000 00000000', f))],
  'ERSPAN III with a subheader': [
    1,
    (f) => ipv4('2f', join(`0000 22eb 20000001 00000000 00000001 ${'00'.repeat(8)}`, f)),
  ],
  VXLAN: [1, vxlan],
  'VXLAN with reserved bits set': [1, (f) => udp(4789, join('ffffffff 00002aff', f))],
  'VXLAN-GPE': [1, (f) => udp(4790, join(`0c0000${isV4(f) ? '01' : '02'} 00002a00`, ipOf(f)))],
  'VXLAN in VXLAN': [1, (f) => vxlan(vxlan(f))],
  'Geneve with options': [1, (f) => udp(6081, join('0200 6558 00002a00 01080101 00000000', f))],
  'GTP-U with an extension header': [1, (f) => udp(2152, join('34ff 0000 00000001 00000085 01000000', ipOf(f)))],
  TZSP: [1, (f) => udp(37008, join('0100 0001 00 0a01ff 01', f))],
  AYIYA: [1, (f) => udp(5072, join(`4152 11${isV4(f) ? '04' : '29'} ${'00'.repeat(40)}`, ipOf(f)))],
};

export function encapsulate(frames: readonly Frame[], name: string): WireFrame[] {
  const [linkType, wrap] = ENCAPSULATIONS[name]!;
  return frames.map(({ time, data }) => ({ time, data: wrap(data), linkType }));
}

/** Cuts an Ethernet frame of IPv4 or IPv6 into fragments of `size` bytes, a multiple of 8. */
export function fragment({ time, data }: Frame, id: number, size: number): Frame[] {
  const start = isV4(data) ? 34 : 54;
  const pieces: Frame[] = [];
  for (let at = 0; start + at < data.length; at += size) {
    const piece = data.subarray(start + at, start + at + size);
    const more = Number(start + at + size < data.length);
    const head = Buffer.from(data.subarray(0, start));
    let extension = '';
    if (isV4(data)) hex(`${u16(20 + piece.length)} ${u16(id)} ${u16((more << 13) | (at / 8))}`).copy(head, 16);
    else {
      extension = `${u16(data[20]! << 8)} ${u16(at | more)} 0000${u16(id)}`;
      hex(`${u16(8 + piece.length)} 2c`).copy(head, 18);
    }
    pieces.push({ time, data: Buffer.concat([head, hex(extension), piece]) });
  }
  return pieces;
}
