import type { Generation, LevelSnapshot } from './level.js';
import { type Entry, flatten, type Range, type ReadTable, type TableSpec, type Tables } from './table.js';

/** The archive as one commit left it. Close it soon: an erasure has to wait for it. */
export class Snapshot implements Tables {
  private readonly frozen: LevelSnapshot;
  private closed = false;

  constructor(private readonly generation: Generation) {
    this.frozen = generation.db.snapshot();
    generation.readers += 1;
  }

  table<Value>(spec: TableSpec<Value>): ReadTable<Value> {
    const { prefix } = spec;
    const { generation, frozen } = this;
    async function* batches(range: Range = {}): AsyncGenerator<Entry<Value>[]> {
      for await (const batch of generation.scan(prefix, range, frozen))
        yield batch.map(([key, bytes]) => [key, generation.decode(spec, bytes)]);
    }
    return {
      get(key) {
        const bytes = generation.get(prefix + key, frozen);
        return bytes && generation.decode(spec, bytes);
      },
      range: (range) => flatten(batches(range)),
      batches,
    };
  }

  /** Every entry of every table, as stored. */
  everything(): AsyncIterable<Entry<Buffer>[]> {
    return this.generation.scan('', {}, this.frozen);
  }

  async close(): Promise<void> {
    if (this.closed) return;
    this.closed = true;
    this.generation.readers -= 1;
    await this.frozen.close();
  }
}
