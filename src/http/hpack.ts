import { createRequire } from 'node:module';

/** The part of hpack.js that is used. It is a stream, but all of this runs at once. */
interface Decompressor {
  execute(): void;
  push(field: { name: string; value: string }): boolean;
  readonly _decoder: { push(block: Buffer): void };
  readonly _table: { readonly size: number };
}

interface Library {
  decompressor: { create(options: { table: { maxSize: number } }): Decompressor };
}

/** Chrome offers this much, and nothing offers more. */
const MAX_TABLE_BYTES = 65_536;
/** What RFC 7541 counts for a field beside its name and value. */
const FIELD_OVERHEAD_BYTES = 32;

/** Decodes the header blocks of one direction, which must all be given, in order. */
export class HeaderDecoder {
  /** The size of the latest block, decoded. */
  size = 0;
  private readonly decompressor: Decompressor;
  private fields: string[] = [];
  private maxBytes = 0;

  constructor() {
    const library = createRequire(import.meta.url)('hpack.js') as Library;
    // A table larger than the sender's holds the same entries at the same places.
    this.decompressor = library.decompressor.create({ table: { maxSize: MAX_TABLE_BYTES } });
    this.decompressor.push = ({ name, value }) => {
      this.size += name.length + value.length + FIELD_OVERHEAD_BYTES;
      if (this.size <= this.maxBytes) this.fields.push(name, value);
      return true;
    };
  }

  get tableBytes(): number {
    return this.decompressor._table.size;
  }

  /** Names and values in turn; null if malformed. Past `maxBytes`, fields are left out. */
  decode(block: Buffer, maxBytes: number): string[] | null {
    this.size = 0;
    this.maxBytes = maxBytes;
    try {
      // Its own `write` would hold every block until the next turn of the event loop.
      this.decompressor._decoder.push(block);
      this.decompressor.execute();
      return this.fields;
    } catch {
      return null;
    } finally {
      this.fields = [];
    }
  }
}
