/** Builds the blocks of a pcapng file in one byte order. */
export function pcapng(little: boolean) {
  const number = (bytes: number) => (value: number) => {
    const buffer = Buffer.alloc(bytes);
    buffer.writeUIntBE(value, 0, bytes);
    return little ? buffer.reverse() : buffer;
  };
  const [u16, u32] = [number(2), number(4)];
  const padded = (bytes: Buffer) => Buffer.concat([bytes, Buffer.alloc(-bytes.length & 3)]);
  const block = (type: number, ...parts: Buffer[]) => {
    const body = Buffer.concat(parts.map(padded));
    return Buffer.concat([u32(type), u32(12 + body.length), body, u32(12 + body.length)]);
  };
  return {
    u16,
    u32,
    block,
    section: () => block(0x0a0d0d0a, u32(0x1a2b3c4d), Buffer.concat([u16(1), u16(0)]), Buffer.alloc(8, 0xff)),
    describe: (linkType: number, resolution = 6) =>
      block(
        1,
        Buffer.concat([u16(linkType), u16(0)]),
        u32(0),
        Buffer.concat([u16(9), u16(1), Buffer.from([resolution])]),
      ),
    packet: (from: number, ticks: bigint, data: Buffer) =>
      block(
        6,
        u32(from),
        u32(Number(ticks >> 32n)),
        u32(Number(ticks & 0xffffffffn)),
        u32(data.length),
        u32(data.length),
        data,
      ),
  };
}
