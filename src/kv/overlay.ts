import { LRUCache } from 'lru-cache';
import { type BatchOperation, compareKeys, type Generation, put } from './level.js';
import { type Entry, flatten, type Range, type Table, type TableSpec } from './table.js';

interface Unwritten<Value> {
  readonly key: string;
  value: Value | undefined;
  /** Its encoded size once a batch has taken it, and null before. */
  bytes: number | null;
}

/** About what an entry of the cache takes on the heap: this much, and its stored bytes times `DECODED_RATIO`. */
const ENTRY_BYTES = 250;
const DECODED_RATIO = 2;

/** A table whose changes stay in memory until a batch has written them, with a cache of decoded values. */
export class OverlayTable<Value> implements Table<Value> {
  private readonly unwritten = new Map<string, Unwritten<Value>>();
  private dirty: Unwritten<Value>[] = [];
  /** The value is undefined for a key that is known to be absent. */
  private readonly cached: LRUCache<string, { readonly value: Value | undefined }>;

  constructor(
    private readonly spec: TableSpec<Value>,
    private readonly owner: { readonly current: Generation },
    cacheBytes: number,
  ) {
    this.cached = new LRUCache({ maxSize: Math.max(1, cacheBytes) });
  }

  get changes(): number {
    return this.dirty.length;
  }

  get(key: string): Value | undefined {
    const known = this.unwritten.get(key) ?? this.cached.get(key);
    if (known) return known.value;
    const stored = this.owner.current.get(this.spec.prefix + key);
    const value = stored && this.owner.current.decode(this.spec, stored);
    this.cache(key, value, stored?.length ?? 0);
    return value;
  }

  put(key: string, value: Value): void {
    this.change(key, value);
  }

  delete(key: string): void {
    this.change(key, undefined);
  }

  range(range?: Range): AsyncIterable<Entry<Value>> {
    return flatten(this.batches(range));
  }

  async *batches(range: Range = {}): AsyncGenerator<Entry<Value>[]> {
    const direction = range.reverse ? -1 : 1;
    const changed = new Map<string, Value | undefined>();
    for (const { key, value } of this.unwritten.values()) if (within(key, range)) changed.set(key, value);
    // Last first, so that the next one due is popped.
    const added = [...changed]
      .filter((entry): entry is Entry<Value> => entry[1] !== undefined)
      .sort(([a], [b]) => compareKeys(b, a) * direction);
    let left = range.limit ?? Infinity;
    for await (const stored of this.owner.current.scan(this.spec.prefix, { ...range, limit: left + changed.size })) {
      const batch: Entry<Value>[] = [];
      for (const [key, bytes] of stored) {
        while (added.length > 0 && compareKeys(added.at(-1)![0], key) * direction < 0) batch.push(added.pop()!);
        if (!changed.has(key)) batch.push([key, this.owner.current.decode(this.spec, bytes)]);
      }
      if (batch.length > 0) yield batch.slice(0, left);
      left -= batch.length;
      if (left <= 0) return;
    }
    if (added.length > 0) yield added.reverse().slice(0, left);
  }

  /** Adds what has changed to a batch. Call the result once the batch is written. */
  cut(batch: BatchOperation[]): () => void {
    const taken = this.dirty;
    this.dirty = [];
    for (const entry of taken) {
      const key = this.spec.prefix + entry.key;
      const change: BatchOperation =
        entry.value === undefined ? { type: 'del', key } : put(key, this.spec.codec.encode(entry.value));
      entry.bytes = change.type === 'put' ? change.value.length : 0;
      batch.push(change);
    }
    return () => {
      for (const entry of taken) {
        const { key, value, bytes } = entry;
        if (this.unwritten.get(key) !== entry) continue;
        this.unwritten.delete(key);
        // What was never read, as most index entries are not, would only push out what is.
        if (this.cached.has(key)) this.cache(key, value, bytes ?? 0);
      }
    };
  }

  private change(key: string, value: Value | undefined): void {
    const known = this.unwritten.get(key);
    if (known?.bytes === null) known.value = value;
    else {
      const entry = { key, value, bytes: null };
      this.unwritten.set(key, entry);
      this.dirty.push(entry);
    }
  }

  private cache(key: string, value: Value | undefined, bytes: number): void {
    this.cached.set(key, { value }, { size: ENTRY_BYTES + key.length + DECODED_RATIO * bytes });
  }
}

function within(key: string, { prefix = '', gt, gte, lt, lte }: Range): boolean {
  return (
    key.startsWith(prefix) &&
    (gt === undefined || compareKeys(key, gt) > 0) &&
    (gte === undefined || compareKeys(key, gte) >= 0) &&
    (lt === undefined || compareKeys(key, lt) < 0) &&
    (lte === undefined || compareKeys(key, lte) <= 0)
  );
}
