export interface Codec<Value> {
  /** Text is stored as UTF-8, and is cheaper than a Buffer made for the purpose. */
  encode(value: Value): Buffer | string;
  decode(bytes: Buffer): Value;
}

/** One keyspace of the archive. Declare each once, at module level. */
export interface TableSpec<Value> {
  /** Stored in front of every key: a letter for the folder that owns the table, then one for the table. */
  readonly prefix: string;
  readonly codec: Codec<Value>;
}

/** Keys sort by their UTF-8 bytes. `prefix` narrows whatever the bounds allow. */
export interface Range {
  readonly prefix?: string;
  readonly gt?: string;
  readonly gte?: string;
  readonly lt?: string;
  readonly lte?: string;
  readonly reverse?: boolean;
  readonly limit?: number;
}

export type Entry<Value> = [key: string, value: Value];

export interface ReadTable<Value> {
  get(key: string): Value | undefined;
  range(range?: Range): AsyncIterable<Entry<Value>>;
  /** The same entries a few hundred at a time, which is several times cheaper for a long scan. */
  batches(range?: Range): AsyncIterable<Entry<Value>[]>;
}

/** Reads see every change at once. A value is encoded at the next commit, so it may be changed in place and put again. */
export interface Table<Value> extends ReadTable<Value> {
  put(key: string, value: Value): void;
  delete(key: string): void;
}

/** The live archive, or a snapshot of it. */
export interface Tables {
  table<Value>(spec: TableSpec<Value>): ReadTable<Value>;
}

const prefixes = new Set<string>();

/** Prefixes start with `k` for this folder, `s` for the archive, `t` for analysis, `q` for queries and `c` for coverage. */
export function defineTable<Value>(prefix: string, codec: Codec<Value> = jsonCodec()): TableSpec<Value> {
  if (!/^[a-z][A-Za-z0-9]$/.test(prefix) || prefixes.has(prefix)) throw new Error(`bad table prefix ${prefix}`);
  prefixes.add(prefix);
  return { prefix, codec };
}

export function jsonCodec<Value>(): Codec<Value> {
  return {
    encode: (value) => JSON.stringify(value),
    // Only `encode` writes to the table.
    decode: (bytes) => JSON.parse(bytes.toString()) as Value,
  };
}

export const bytesCodec: Codec<Buffer> = { encode: (value) => value, decode: (bytes) => bytes };

/** For an index whose keys say it all. */
export const markCodec: Codec<true> = { encode: () => '', decode: () => true };

/** A whole number from 0 up, as a short key that sorts by value: its length, then its digits in base 36. */
export function numberKey(value: number): string {
  const digits = Math.max(0, Math.floor(value)).toString(36);
  return digits.length.toString(36) + digits;
}

/** The number whose key starts at `at`. */
export function numberAt(key: string, at = 0): number {
  return parseInt(key.slice(at + 1, at + 1 + parseInt(key.charAt(at), 36)), 36);
}

export async function* flatten<Item>(batches: AsyncIterable<Item[]>): AsyncGenerator<Item> {
  for await (const batch of batches) yield* batch;
}
