import { readChanges } from '../archive/operations.js';
import type { ChangeRow } from '../archive/read/rows.js';
import { askAll, collect, type ShardSet } from '../core/operation.js';

type ChangeFilter = Parameters<typeof readChanges.run>[1] & { limit: number };

/** The newest changes of all shards together. */
export async function askChanges(shards: ShardSet, filter: ChangeFilter, signal?: AbortSignal): Promise<ChangeRow[]> {
  const rows = await collect(askAll(shards, readChanges, filter, signal));
  return rows.sort((a, b) => (a.cursor < b.cursor ? 1 : -1)).slice(0, filter.limit);
}
