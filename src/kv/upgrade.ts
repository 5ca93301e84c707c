// From format 1 to the present one. The old LevelDB is only read, so an upgrade that is killed starts again.
import { KNOWN_DAMAGE } from './commit-log.js';
import { type Generation, put } from './level.js';
import { Snapshot } from './snapshot.js';
import type { Table, TableSpec, Tables } from './table.js';

/** The archive that an upgrade fills. */
export interface UpgradeTarget extends Tables {
  table<Value>(spec: TableSpec<Value>): Table<Value>;
  /** Entries that wait for a commit. Commit before they pass some thousands. */
  readonly changes: number;
  commit(): Promise<unknown>;
}

/** How the tables of format 1 become the present ones. */
export interface Upgrade {
  /** The prefixes of the old tables that `convert` reads. All others are copied first, as they are. */
  readonly replaces: readonly string[];
  convert(old: Tables, next: UpgradeTarget): Promise<void>;
}

/** Fills `next`, whose LevelDB is `to`. */
export async function upgradeTables(
  from: Generation,
  to: Generation,
  next: UpgradeTarget,
  upgrade: Upgrade | undefined,
): Promise<void> {
  // The copy gets checksums that fit whatever was read, so damage has to be noted now.
  for await (const fault of from.damagedFiles()) next.table(KNOWN_DAMAGE).put(`before the upgrade, ${fault}`, true);
  for await (const batch of from.scan('', {})) {
    const kept = batch.filter(([key]) => !upgrade?.replaces.some((prefix) => key.startsWith(prefix)));
    await to.write(kept.map(([key, value]) => put(key, value)));
  }
  const old = new Snapshot(from, []);
  try {
    await upgrade?.convert(old, next);
  } finally {
    await old.close();
  }
  await next.commit();
}
