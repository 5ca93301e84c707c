// Checks a LevelDB table file against its own block checksums, as `doc/table_format.md` in LevelDB lays it out.
// They cover what a record's checksum cannot: sequence numbers, deletion markers, the index and the Bloom filter.
import crc32c from 'crc-32/crc32c.js';
import snappy from 'snappyjs';

const FOOTER_BYTES = 48;
const MAGIC = 0xdb4775248b80fb57n;
/** Each block is followed by its compression type and its checksum. */
const TRAILER_BYTES = 5;
const SNAPPY = 1;
const CRC_MASK_DELTA = 0xa282ead8;

class Cursor {
  constructor(
    private readonly bytes: Buffer,
    public at = 0,
  ) {}

  varint(): number {
    for (let value = 0, scale = 1; ; scale *= 128) {
      const byte = this.bytes.readUInt8(this.at++);
      value += (byte & 0x7f) * scale;
      if (byte < 0x80) return value;
    }
  }
}

/** The block whose offset and size come next, with its compression type as the last byte. */
function checkedBlock(file: Buffer, handle: Cursor): Buffer {
  const start = handle.varint();
  const end = start + handle.varint() + TRAILER_BYTES;
  const block = file.subarray(start, end - 4);
  const crc = crc32c.buf(block);
  if ((((crc >>> 15) | (crc << 17)) + CRC_MASK_DELTA) >>> 0 !== file.readUInt32LE(end - 4))
    throw new RangeError('wrong checksum');
  return block;
}

/** Checks every block that an index block points to. */
function checkIndexed(file: Buffer, stored: Buffer): void {
  const bytes = stored.subarray(0, -1);
  const index = stored.at(-1) === SNAPPY ? snappy.uncompress(bytes) : bytes;
  const restarts = index.readUInt32LE(index.length - 4);
  for (const entry = new Cursor(index); entry.at < index.length - 4 * (restarts + 1);) {
    const [, keyBytes, valueBytes] = [entry.varint(), entry.varint(), entry.varint()];
    checkedBlock(file, new Cursor(index, entry.at + keyBytes));
    entry.at += keyBytes + valueBytes;
  }
}

export function isSoundTable(file: Buffer): boolean {
  try {
    const footer = new Cursor(file, file.length - FOOTER_BYTES);
    checkIndexed(file, checkedBlock(file, footer));
    checkIndexed(file, checkedBlock(file, footer));
    return file.readBigUInt64LE(file.length - 8) === MAGIC;
  } catch (error) {
    // Reading past the end of a Buffer is a RangeError too.
    if (error instanceof RangeError) return false;
    throw error;
  }
}
