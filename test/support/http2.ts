import { hex } from './wire.js';

export const PREFACE = Buffer.from('PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n');

export function frame(type: number, flags: number, stream: number, ...parts: (Buffer | string)[]) {
  const payload = Buffer.concat(parts.map((part) => Buffer.from(part)));
  const header = Buffer.from([0, 0, 0, type, flags, 0, 0, 0, 0]);
  header.writeUIntBE(payload.length, 0, 3);
  header.writeUInt32BE(stream, 5);
  return Buffer.concat([header, payload]);
}

export const SETTINGS = frame(4, 0, 0, hex('0003 00000064'));

/** Literal fields that enter the header table. Names and values must be shorter than 127 bytes. */
export function fields(headers: Record<string, string>) {
  const text = (value: string) => Buffer.concat([Buffer.from([value.length]), Buffer.from(value)]);
  return Buffer.concat(Object.entries(headers).flatMap(([name, value]) => [hex('40'), text(name), text(value)]));
}

export const request = (stream: number, path: string) =>
  frame(1, 5, stream, fields({ ':method': 'GET', ':path': path, ':authority': 'forum.example' }));

export const response = (stream: number, body: string) =>
  Buffer.concat([frame(1, 4, stream, hex('88')), frame(0, 1, stream, body)]);
