import { messageOf } from '../core/errors.js';
import { counted } from '../core/numbers.js';
import { checkedValue } from './checksum.js';
import { isBookkeeping } from './commit-log.js';
import type { Generation, LevelSnapshot } from './level.js';
import { type Entry, flatten, type Range, type ReadTable, type TableSpec, type Tables } from './table.js';

/** The archive as one commit left it. Close it soon: an erasure has to wait for it. */
export class Snapshot implements Tables {
  private readonly frozen: LevelSnapshot;
  private closed = false;

  constructor(
    private readonly generation: Generation,
    private readonly losses: readonly string[],
  ) {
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

  /** Every sound entry of every table. It passes over damage, which `damage` reports. */
  async *everything(): AsyncGenerator<Entry<Buffer>[]> {
    for await (const batch of this.generation.scanStored('', {}, this.frozen)) {
      const entries = batch.map(([key, stored]) => [key, isBookkeeping(key) ? null : checkedValue(key, stored)]);
      yield entries.filter((entry): entry is Entry<Buffer> => entry[1] !== null);
    }
  }

  /** All that is wrong below the tables, in words: lost commits, and files and entries that fail their checksums. */
  async *damage(signal: AbortSignal): AsyncGenerator<string> {
    for (const loss of this.losses) yield loss;
    yield* this.generation.damagedFiles();
    let damaged = 0;
    try {
      for await (const batch of this.generation.scanStored('', {}, this.frozen)) {
        if (signal.aborted) break;
        for (const [key, stored] of batch) if (checkedValue(key, stored) === null) damaged += 1;
      }
    } catch (error) {
      yield messageOf(error);
    }
    signal.throwIfAborted();
    if (damaged > 0) yield `the checksum is wrong in ${counted(damaged, 'record')}`;
  }

  async close(): Promise<void> {
    if (this.closed) return;
    this.closed = true;
    this.generation.readers -= 1;
    await this.frozen.close();
  }
}
