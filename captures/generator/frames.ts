import { isIPv4 } from 'node:net';

export interface Frame {
  /** Milliseconds since 1970, to the microsecond. */
  readonly time: number;
  /** An Ethernet frame. */
  readonly data: Buffer;
}

export interface Endpoint {
  /** 4 or 16 bytes. */
  readonly address: Buffer;
  readonly port: number;
  /** The sequence number of its next byte. */
  next: number;
}

export const FLAGS = { fin: 1, syn: 2, reset: 4, push: 8, ack: 16 } as const;

const ETHERNET_BYTES = 14;
const TCP_BYTES = 20;
const PROTOCOL_TCP = 6;

export function addressBytes(text: string): Buffer {
  if (isIPv4(text)) return Buffer.from(text.split('.').map(Number));
  const [front = [], back = []] = text.split('::').map((half) => half.split(':').filter(Boolean));
  const groups = [...front, ...Array<string>(8 - front.length - back.length).fill('0'), ...back];
  return Buffer.from(groups.map((group) => group.padStart(4, '0')).join(''), 'hex');
}

function wordSum(bytes: Buffer, start: number, end: number): number {
  let sum = 0;
  for (let at = start; at < end; at += 2) sum += (bytes[at]! << 8) | (bytes[at + 1] ?? 0);
  return sum;
}

const checksum = (sum: number): number => 0xffff - (sum % 0xffff || 0xffff);

/** One TCP segment in IPv4 or IPv6 over Ethernet, with right checksums. */
export function tcpFrame(from: Endpoint, to: Endpoint, flags: number, payload: Buffer): Buffer {
  const v4 = from.address.length === 4;
  const ip = ETHERNET_BYTES;
  const tcp = ip + (v4 ? 20 : 40);
  const addresses = tcp - 2 * from.address.length;
  const segmentBytes = TCP_BYTES + payload.length;
  const frame = Buffer.allocUnsafe(tcp + segmentBytes).fill(0, 0, tcp + TCP_BYTES);

  frame[0] = frame[6] = 2; // locally administered MAC addresses
  to.address.copy(frame, 2, to.address.length - 4);
  from.address.copy(frame, 8, from.address.length - 4);
  frame.writeUInt16BE(v4 ? 0x0800 : 0x86dd, 12);

  from.address.copy(frame, addresses);
  to.address.copy(frame, addresses + from.address.length);
  if (v4) {
    frame.set([0x45, 0, 0, 0, 0, 0, 0x40, 0, 64, PROTOCOL_TCP], ip);
    frame.writeUInt16BE(20 + segmentBytes, ip + 2);
    frame.writeUInt16BE(checksum(wordSum(frame, ip, tcp)), ip + 10);
  } else {
    frame.set([0x60, 0, 0, 0, 0, 0, PROTOCOL_TCP, 64], ip);
    frame.writeUInt16BE(segmentBytes, ip + 4);
  }

  frame.writeUInt16BE(from.port, tcp);
  frame.writeUInt16BE(to.port, tcp + 2);
  frame.writeUInt32BE(from.next, tcp + 4);
  if (flags & FLAGS.ack) frame.writeUInt32BE(to.next, tcp + 8);
  frame.set([(TCP_BYTES / 4) << 4, flags, 0xff, 0xff], tcp + 12);
  payload.copy(frame, tcp + TCP_BYTES);
  frame.writeUInt16BE(checksum(wordSum(frame, addresses, frame.length) + PROTOCOL_TCP + segmentBytes), tcp + 16);
  return frame;
}

/** Little-endian, microseconds, version 2.4, a snap length of 262,144, Ethernet. */
export const PCAP_HEADER = Buffer.from('d4c3b2a10200040000000000000000000000040001000000', 'hex');

export function pcapRecords(frames: readonly Frame[]): Buffer {
  const records = Buffer.allocUnsafe(frames.reduce((sum, { data }) => sum + 16 + data.length, 0));
  let at = 0;
  for (const { time, data } of frames) {
    const micros = Math.round(time * 1000);
    for (const word of [Math.floor(micros / 1e6), micros % 1e6, data.length, data.length])
      at = records.writeUInt32LE(word, at);
    at += data.copy(records, at);
  }
  return records;
}

/** A whole pcap file of these frames, in the order given. */
export function toPcap(frames: readonly Frame[]): Buffer {
  return Buffer.concat([PCAP_HEADER, pcapRecords(frames)]);
}
