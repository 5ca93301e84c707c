import { randomBytes } from 'node:crypto';
import type { Observation } from '../forum/observation.js';
import type { StoreTally } from './counts.js';
import { Database } from './database.js';
import type { Follower } from './follower.js';
import { type StoreLimits, storeLimits } from './limits.js';
import { Periods } from './periods.js';
import type { Reads } from './reads.js';
import { type ForumEvent, isoTime, KEEP_ALL, type Policy, type Source } from './records.js';
import { META, PERIODS } from './schema.js';
import type { Snapshot } from './snapshot.js';
import type { Table, TableSpec, Tables } from './table.js';
import { Writer } from './writer.js';

export interface Settings {
  readonly policy?: Partial<Policy>;
  readonly limits?: Partial<StoreLimits>;
}

export interface OpenOptions extends Settings {
  /** Makes the archive, and its folder, if there is none. */
  readonly create?: boolean;
  readonly tally?: StoreTally;
}

const NO_TALLY: StoreTally = { add() {}, set() {} };

/** The versioned archive of one data folder. One process holds it at a time. */
export class Archive implements Tables {
  /** Reads that see all that was applied, committed or not. */
  readonly reads: Reads;
  private policy = KEEP_ALL;

  private constructor(
    private readonly database: Database,
    private readonly writer: Writer,
    private readonly periods: Periods,
  ) {
    this.reads = writer.reads;
  }

  static async open(
    dir: string,
    { create = false, tally = NO_TALLY, ...settings }: OpenOptions = {},
  ): Promise<Archive> {
    const database = await Database.open(dir, create, storeLimits);
    if (!database.table(META).get('')) {
      const [readerKey, erasureKey] = [randomBytes(16).toString('hex'), randomBytes(16).toString('hex')];
      database.table(META).put('', { readerKey, erasureKey, posts: 0, threads: 0, sites: 0, rewriteDue: false });
    }
    const archive = new Archive(database, new Writer(database, tally), await Periods.load(database.table(PERIODS)));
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

  /** A part that is given replaces the one in force, with defaults for what it leaves out. */
  configure({ policy, limits }: Settings): void {
    if (limits) this.database.limits = { ...storeLimits, ...limits };
    if (policy) this.policy = { ...KEEP_ALL, ...policy };
  }

  table<Value>(spec: TableSpec<Value>): Table<Value> {
    return this.database.table(spec);
  }

  follow(follower: Follower): void {
    this.writer.followers.push(follower);
  }

  /** Gives the events that had not been given before. Nothing is on disk until `commit`. */
  apply(observations: Iterable<Observation>, _source: Source): ForumEvent[] {
    const events: ForumEvent[] = [];
    for (const seen of observations) {
      this.writer.siteOf(seen);
      if (seen.kind !== 'view' || !seen.reader) continue;
      this.writer.touchThread(this.writer.thread(seen, seen.thread), seen.time, 1);
      const event = {
        time: isoTime(seen.time),
        behavior: 'GTB',
        host: seen.site,
        thread: seen.thread,
        post: null,
      } as const;
      events.push(event);
      for (const follower of this.writer.followers) follower.event?.(event, seen, null);
    }
    return events;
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
    const began = performance.now();
    for (const follower of this.writer.followers) follower.beforeCommit?.();
    if (!(await this.database.commit(sync))) return;
    this.writer.tally.add('store_commits');
    this.writer.tally.add('store_commit_seconds', (performance.now() - began) / 1000);
  }

  /** Commits, and gives the archive exactly as it was at the call. */
  async snapshot(): Promise<Snapshot> {
    // If the disk is full, what it holds can still be read; whoever commits next gets the error.
    const [, snapshot] = await Promise.all([this.commit().catch(() => undefined), this.database.snapshot()]);
    return snapshot;
  }

  /** Applies the policy to what is stored, as of the capture time `now`. Call it at the start, then about hourly. */
  async expire(now: number): Promise<void> {
    if (this.policy.retentionDays !== null) this.periods.expire(now - this.policy.retentionDays * 86_400_000);
    await this.commit();
  }

  /** Bytes on disk. */
  size(): Promise<number> {
    return this.database.size();
  }

  /** Commits what is left, and lets go of the folder even if that fails. */
  async close(): Promise<void> {
    try {
      for (const follower of this.writer.followers) await follower.closing?.();
      await this.commit({ sync: this.database.changes > 0 });
    } finally {
      await this.database.close();
    }
  }
}
