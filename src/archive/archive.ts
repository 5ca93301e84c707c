import { randomBytes } from 'node:crypto';
import pLimit from 'p-limit';
import { codeOf, messageOf } from '../core/errors.js';
import type { Log } from '../core/log.js';
import { pacer } from '../core/pacer.js';
import { DAY } from '../core/time.js';
import type { Observation } from '../forum/observation.js';
import { Database, type DatabaseOptions } from '../kv/database.js';
import type { Snapshot } from '../kv/snapshot.js';
import type { Table, TableSpec, Tables } from '../kv/table.js';
import type { ChangeListener } from './change-listener.js';
import type { ArchiveCounters } from './counts.js';
import { type ForumEvent, KEEP_ALL, type ObservationSource, type Policy } from './format/records.js';
import { META, PERIODS } from './format/schema.js';
import { Applier } from './ingest/applier.js';
import { createParts, type Parts } from './ingest/parts.js';
import { Periods } from './ingest/periods.js';
import { exclusionRows } from './ingest/policy-filter.js';
import { type ArchiveLimits, archiveLimits } from './limits.js';
import { eraseRecords, type EraseTargets } from './maintenance/eraser.js';
import { type Expired, Maintenance } from './maintenance/maintenance.js';
import { upgrade } from './maintenance/upgrade.js';
import { Reads } from './read/reads.js';
import type { EraseRow } from './read/rows.js';
import { Writer } from './write/writer.js';

export interface ArchiveSettings {
  readonly policy?: Partial<Policy>;
  readonly limits?: Partial<ArchiveLimits>;
}

export interface OpenOptions extends ArchiveSettings, Pick<DatabaseOptions, 'readOnly' | 'log'> {
  /** Makes the archive, and its folder, if there is none. */
  readonly create?: boolean;
  readonly counters?: ArchiveCounters;
}

const NO_COUNTERS: ArchiveCounters = { add() {}, set() {} };
/** Maintenance commits after this many changes, which keeps its memory bounded. */
const MAINTENANCE_CHANGES = 5000;

/** The versioned archive of one data folder. One process holds it at a time. */
export class Archive implements Tables {
  /** Reads that see all that was applied, committed or not. */
  readonly reads: Reads;
  private readonly writer: Writer;
  private readonly applier: Applier;
  private readonly maintenance: Maintenance;
  /** Erasure and retention run one at a time. */
  private readonly inTurn = pLimit(1);
  private readonly pace = pacer();
  private readonly pause = (): Promise<void> =>
    this.database.changes > MAINTENANCE_CHANGES ? this.commitNow() : this.pace();
  private rewritten = -Infinity;
  private warned = Date.now();
  private hasApplied = false;
  private sweep: Promise<unknown> | null = null;

  private constructor(
    private readonly database: Database<ArchiveLimits>,
    private readonly parts: Parts,
    private readonly log: Log | undefined,
  ) {
    this.reads = new Reads(database);
    this.writer = parts.writer;
    this.applier = new Applier(parts);
    this.maintenance = new Maintenance(parts, this.pause);
  }

  static async open(
    dir: string,
    { create = false, counters = NO_COUNTERS, readOnly, log, ...settings }: OpenOptions = {},
  ): Promise<Archive> {
    const database = await Database.open(
      dir,
      create,
      { ...archiveLimits, ...settings.limits },
      { readOnly, log, upgrade },
    );
    if (!database.table(META).get('')) {
      const [readerKey, erasureKey] = [randomBytes(16).toString('hex'), randomBytes(16).toString('hex')];
      database
        .table(META)
        .put('', { readerKey, erasureKey, posts: 0, threads: 0, sites: 0, rewriteDue: false, enforced: '' });
    }
    const parts = createParts(new Writer(database, counters), await Periods.load(database.table(PERIODS)));
    const archive = new Archive(database, parts, log);
    archive.configure(settings);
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

  get policy(): Policy {
    return this.parts.filter.policy;
  }

  /** A part that is given replaces the one in force, with defaults for what it leaves out. */
  configure({ policy, limits }: ArchiveSettings): void {
    if (limits) this.database.limits = { ...archiveLimits, ...limits };
    if (!policy) return;
    this.parts.filter.configure({ ...KEEP_ALL, ...policy });
    this.applier.views.forget();
  }

  table<Value>(spec: TableSpec<Value>): Table<Value> {
    return this.database.table(spec);
  }

  follow(listener: ChangeListener): void {
    this.writer.listeners.push(listener);
  }

  /** Gives the events that had not been given before. Nothing is on disk until `commit`. */
  apply(observations: readonly Observation[], source: ObservationSource): ForumEvent[] {
    const { enforced } = this.writer.meta;
    if (enforced !== '' && enforced !== this.policyText()) this.writer.setMeta({ enforced: '' });
    this.hasApplied = true;
    return this.applier.apply(observations, source);
  }

  /** The write is held in memory until a page places or proves it, so a commit does not make it safe. */
  isWaiting(write: Pick<Observation, 'site' | 'id'>): boolean {
    return this.applier.isWaiting(write);
  }

  /** Records that a sensor was watching between these capture times. Call it again as the period grows. */
  watched(from: number, to: number): void {
    this.parts.periods.add(from, to);
  }

  /**
   * Writes and syncs all that has changed as one atomic batch. Applying may go on meanwhile. After one commit has
   * failed, all later ones do.
   */
  async commit(): Promise<void> {
    if (this.parts.filter.sweepDue) this.sweep ??= this.maintenance.enforce().finally(() => (this.sweep = null));
    if (this.sweep) await this.sweep;
    await this.commitNow();
  }

  /** Commits, and gives the archive exactly as it was at the call. */
  async snapshot(): Promise<Snapshot> {
    // If the disk is full, what it holds can still be read; whoever commits next gets the error.
    const [, snapshot] = await Promise.all([this.commitNow().catch(() => undefined), this.database.snapshot()]);
    return snapshot;
  }

  /** Applies the policy to what is stored, as of `now`, and finishes erasures. Call it at the start, then hourly. */
  expire(now: number): Promise<Expired> {
    return this.inTurn(async () => {
      const { filter, periods } = this.parts;
      const policy = this.policyText();
      if (this.writer.meta.enforced !== policy) {
        await this.maintenance.enforce();
        if (policy === this.policyText() && !filter.sweepDue) this.writer.setMeta({ enforced: policy });
      }
      await this.maintenance.destroyHidden(now - this.writer.limits.deletedTextWaitDays * DAY);
      const { retentionDays } = filter.policy;
      if (retentionDays !== null) {
        const cutoff = (filter.cutoff = now - retentionDays * DAY);
        await this.maintenance.expire(cutoff);
        this.applier.dedup.expire(cutoff);
        periods.expire(cutoff);
        for (const listener of this.writer.listeners) await listener.expired?.(cutoff);
      }
      // An erased author may go on posting, and a rewrite for each such post would never end.
      if (this.writer.meta.rewriteDue && now - this.rewritten >= DAY) {
        this.rewritten = now;
        await this.eraseNow([], false).catch((error: unknown) => {
          if (codeOf(error) !== 'ARCHIVE_WRITE') throw error;
          this.log?.warn(
            { cause: messageOf(error) },
            'erased posts are still in the files, and the next try is in a day',
          );
        });
      }
      if (this.hasApplied && now - this.warned >= DAY) this.warnOfUnmatched(now);
      await this.commit();
      return this.maintenance.takeTotals();
    });
  }

  /**
   * Removes posts for good, from the files as well. With no targets it finishes earlier work and rewrites the
   * files.
   */
  erase(targets: readonly EraseTargets[], { dryRun = false } = {}): Promise<EraseRow[]> {
    return this.inTurn(() => this.eraseNow(targets, dryRun));
  }

  /** Bytes on disk. */
  size(): Promise<number> {
    return this.database.size();
  }

  /** Commits what is left, and lets go of the folder even if that fails. */
  async close(): Promise<void> {
    try {
      await this.inTurn(() => undefined);
      this.applier.close();
      if (this.hasApplied) this.warnOfUnmatched();
      for (const listener of this.writer.listeners) await listener.closing?.();
      await this.commit();
    } finally {
      await this.database.close();
    }
  }

  private async eraseNow(targets: readonly EraseTargets[], dryRun: boolean): Promise<EraseRow[]> {
    const { parts } = this;
    if (!dryRun) await this.database.requireRoomToRewrite();
    const unfinished = this.writer.meta.rewriteDue && !dryRun ? await this.reads.sites() : [];
    const others = unfinished.filter(({ site, erasures }) => erasures && !targets.some(({ host }) => host === site));
    const rows = [];
    for (const site of targets) rows.push(await eraseRecords(parts, this.pause, site, dryRun));
    if (dryRun) return rows;
    for (const { site } of others) await eraseRecords(parts, this.pause, { host: site }, false);
    this.applier.views.forget();
    parts.history.forgetForms();
    const { sensitive } = parts.removals;
    await this.commit();
    for (const listener of this.writer.listeners) await listener.erased?.();
    await this.commit();
    await this.database.rewrite();
    this.writer.setMeta({ rewriteDue: sensitive !== parts.removals.sensitive });
    await this.commit();
    return rows;
  }

  private async commitNow(): Promise<void> {
    const began = performance.now();
    this.applier.dedup.save();
    for (const listener of this.writer.listeners) listener.beforeCommit?.();
    if (!(await this.database.commit())) return;
    this.writer.counters.add('store_commits');
    this.writer.counters.add('store_commit_seconds', (performance.now() - began) / 1000);
  }

  /** An id that is mistyped excludes nothing, and nothing else would tell. */
  private warnOfUnmatched(now = Date.now()): void {
    this.warned = now;
    const unmatched = exclusionRows(this, this.policy.exclude).filter(({ matched }) => !matched);
    const names = unmatched.map(({ site, kind, id }) => `${kind} ${id} of ${site}`);
    if (names.length > 0)
      this.log?.warn({}, `these exclusions have not matched any traffic yet, so check their ids: ${names.join(', ')}`);
  }

  private policyText(): string {
    const { dropDeletedText, exclude } = this.parts.filter.policy;
    return JSON.stringify({ dropDeletedText, exclude });
  }
}
