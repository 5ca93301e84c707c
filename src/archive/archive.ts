import { randomBytes } from 'node:crypto';
import type { Observation } from '../forum/observation.js';
import { Applier } from './ingest/applier.js';
import type { ArchiveCounters } from './counts.js';
import { Database, type DatabaseOptions } from '../kv/database.js';
import { eraseRecords, type EraseTargets } from './maintenance/eraser.js';
import type { ChangeListener } from './change-listener.js';
import { Keeper } from './ingest/keeper.js';
import { type ArchiveLimits, archiveLimits } from './limits.js';
import { pacer } from '../core/pacer.js';
import { Periods } from './ingest/periods.js';
import type { Reads } from './read/reads.js';
import { type ForumEvent, KEEP_ALL, type Policy, type ObservationSource } from './format/records.js';
import type { EraseRow } from './read/rows.js';
import { DAY, META, PERIODS } from './format/schema.js';
import type { Snapshot } from '../kv/snapshot.js';
import type { Table, TableSpec, Tables } from '../kv/table.js';
import { Maintenance } from './maintenance/maintenance.js';
import { Writer } from './ingest/writer.js';

export interface Settings {
  readonly policy?: Partial<Policy>;
  readonly limits?: Partial<ArchiveLimits>;
}

export interface OpenOptions extends Settings, Pick<DatabaseOptions, 'readOnly' | 'log'> {
  /** Makes the archive, and its folder, if there is none. */
  readonly create?: boolean;
  readonly counters?: ArchiveCounters;
}

const NO_COUNTERS: ArchiveCounters = { add() {}, set() {} };
/** Upkeep commits after this many changes. */
const UPKEEP_CHANGES = 5000;

/** The versioned archive of one data folder. One process holds it at a time. */
export class Archive implements Tables {
  /** Reads that see all that was applied, committed or not. */
  readonly reads: Reads;
  private readonly keeper: Keeper;
  private readonly applier: Applier;
  private readonly upkeep: Maintenance;
  /** Erasure and retention run one at a time. */
  private maintenance: Promise<unknown> = Promise.resolve();
  private rewritten = -Infinity;
  private tasks: Promise<void> | null = null;

  private constructor(
    private readonly database: Database<ArchiveLimits>,
    private readonly writer: Writer,
    private readonly periods: Periods,
  ) {
    this.reads = writer.reads;
    this.keeper = new Keeper(writer);
    this.applier = new Applier(this.keeper);
    const pace = pacer();
    this.upkeep = new Maintenance(this.keeper, () => (database.changes > UPKEEP_CHANGES ? this.write(false) : pace()));
  }

  static async open(
    dir: string,
    { create = false, counters = NO_COUNTERS, readOnly, log, ...settings }: OpenOptions = {},
  ): Promise<Archive> {
    const database = await Database.open(dir, create, { ...archiveLimits, ...settings.limits }, { readOnly, log });
    if (!database.table(META).get('')) {
      const [readerKey, erasureKey] = [randomBytes(16).toString('hex'), randomBytes(16).toString('hex')];
      database
        .table(META)
        .put('', { readerKey, erasureKey, posts: 0, threads: 0, sites: 0, rewriteDue: false, enforced: '' });
    }
    const archive = new Archive(database, new Writer(database, counters), await Periods.load(database.table(PERIODS)));
    archive.configure(settings);
    await archive.upkeep.findTasks();
    return archive;
  }

  get dir(): string {
    return this.database.dir;
  }

  /** A random secret made with the archive, in hex, for the keyed hash of readers' addresses. */
  get readerKey(): string {
    return this.writer.meta.readerKey;
  }

  /** How many entries the next commit would write. Commit before it grows past some tens of thousands. */
  get uncommitted(): number {
    return this.database.changes;
  }

  /** A part that is given replaces the one in force, with defaults for what it leaves out. */
  configure({ policy, limits }: Settings): void {
    if (limits) this.database.limits = { ...archiveLimits, ...limits };
    if (!policy) return;
    this.keeper.filter.configure({ ...KEEP_ALL, ...policy });
    this.applier.pages.forget();
  }

  table<Value>(spec: TableSpec<Value>): Table<Value> {
    return this.database.table(spec);
  }

  follow(listener: ChangeListener): void {
    this.writer.listeners.push(listener);
  }

  /** Gives the events that had not been given before. Nothing is on disk until `commit`. */
  apply(observations: Iterable<Observation>, source: ObservationSource): ForumEvent[] {
    const { enforced } = this.writer.meta;
    if (enforced !== '' && enforced !== this.policyText()) this.writer.setMeta({ enforced: '' });
    return this.applier.apply(observations, source);
  }

  /** Records that a sensor was watching between these capture times. Call it again as the period grows. */
  watched(from: number, to: number): void {
    this.periods.add(from, to);
  }

  /**
   * Writes all that has changed as one atomic batch, which survives the process; with `sync`, a power cut too.
   * Applying may go on meanwhile. After one commit has failed, all later ones do.
   */
  async commit({ sync = false } = {}): Promise<void> {
    if (this.keeper.tasksDue) this.tasks ??= this.upkeep.runTasks().finally(() => (this.tasks = null));
    if (this.tasks) await this.tasks;
    await this.write(sync);
  }

  /** Commits, and gives the archive exactly as it was at the call. */
  async snapshot(): Promise<Snapshot> {
    // If the disk is full, what it holds can still be read; whoever commits next gets the error.
    const [, snapshot] = await Promise.all([this.write(false).catch(() => undefined), this.database.snapshot()]);
    return snapshot;
  }

  /** Applies the policy to what is stored, as of `now`, and finishes erasures. Call it at the start, then hourly. */
  expire(now: number): Promise<void> {
    return this.maintain(async () => {
      const policy = this.policyText();
      if (this.writer.meta.enforced !== policy) {
        await this.upkeep.enforceEverywhere();
        if (policy === this.policyText()) this.writer.setMeta({ enforced: policy });
      }
      const { retentionDays } = this.keeper.filter.policy;
      if (retentionDays !== null) {
        const cutoff = (this.keeper.filter.cutoff = now - retentionDays * DAY);
        await this.upkeep.expire(cutoff);
        this.applier.dedup.expire(cutoff);
        this.periods.expire(cutoff);
        for (const listener of this.writer.listeners) await listener.expired?.(cutoff);
      }
      // An erased author may go on posting, and a rewrite for each such post would never end.
      if (this.writer.meta.rewriteDue && now - this.rewritten >= DAY) {
        this.rewritten = now;
        await this.eraseNow([], false);
      }
      await this.commit();
    });
  }

  /** Removes posts for good, from the files as well. With no targets it finishes earlier work and rewrites the files. */
  erase(targets: readonly EraseTargets[], { dryRun = false } = {}): Promise<EraseRow[]> {
    return this.maintain(() => this.eraseNow(targets, dryRun));
  }

  /** Bytes on disk. */
  size(): Promise<number> {
    return this.database.size();
  }

  /** Commits what is left, and lets go of the folder even if that fails. */
  async close(): Promise<void> {
    try {
      await this.maintenance;
      for (const listener of this.writer.listeners) await listener.closing?.();
      await this.tasks;
      await this.commit({ sync: this.database.touched });
    } finally {
      await this.database.close();
    }
  }

  private async eraseNow(targets: readonly EraseTargets[], dryRun: boolean): Promise<EraseRow[]> {
    const unfinished = this.writer.meta.rewriteDue && !dryRun ? await this.reads.sites() : [];
    const others = unfinished.filter(({ site, erasures }) => erasures && !targets.some(({ host }) => host === site));
    const rows = [];
    for (const site of targets) rows.push(await eraseRecords(this.keeper, this.upkeep, site, dryRun));
    if (dryRun) return rows;
    for (const { site } of others) await eraseRecords(this.keeper, this.upkeep, { host: site }, false);
    this.applier.pages.forget();
    this.keeper.history.forget();
    const { lateErasures } = this.keeper;
    await this.commit();
    for (const listener of this.writer.listeners) await listener.erased?.();
    await this.commit({ sync: true });
    await this.database.rewrite();
    this.writer.setMeta({ rewriteDue: lateErasures !== this.keeper.lateErasures });
    await this.commit({ sync: true });
    return rows;
  }

  private async write(sync: boolean): Promise<void> {
    const began = performance.now();
    this.applier.dedup.save();
    for (const listener of this.writer.listeners) listener.beforeCommit?.();
    if (!(await this.database.commit(sync))) return;
    this.writer.counters.add('store_commits');
    this.writer.counters.add('store_commit_seconds', (performance.now() - began) / 1000);
  }

  private maintain<Result>(work: () => Promise<Result>): Promise<Result> {
    const result = this.maintenance.then(work);
    this.maintenance = result.catch(() => undefined);
    return result;
  }

  private policyText(): string {
    const { dropDeletedText, exclude } = this.keeper.filter.policy;
    return JSON.stringify({ dropDeletedText, exclude });
  }
}
