import type { Observation, Removal, View, Write } from '../../forum/observation.js';
import { isStale, pageStamp } from './order.js';
import { KEEP_ALL, type Policy, type Stamp } from '../format/records.js';
import { siteKey } from '../format/schema.js';
import { defineTable } from '../../kv/table.js';
import type { Tombstones } from '../maintenance/tombstones.js';
import type { Writer } from './writer.js';

/** By `siteKey`: all that is kept of a thread on an excluded board, so that a write to it is known for what it is. */
export const EXCLUDED_THREADS = defineTable<{ board: string; stamp: Stamp }>('sx');

/** `unknown` is for a site with exclusions, when the traffic has not told whether they apply. */
export type Verdict = 'admitted' | 'excluded' | 'erased' | 'unknown';

interface Excluded {
  readonly boards: ReadonlySet<string>;
  readonly threads: ReadonlySet<string>;
}

/** Decides what may be stored. In doubt nothing is: a write then waits in memory for a page to name its board. */
export class PolicyFilter {
  policy = KEEP_ALL;
  /** Retention has removed what was older. */
  cutoff = -Infinity;
  private readonly bySite = new Map<string, Excluded | null>();
  /** By site and thread or, for want of one, post. */
  private readonly withheld = new Map<string, (Write | Removal)[]>();
  private withheldCount = 0;

  constructor(
    private readonly writer: Writer,
    private readonly tombstones: Tombstones,
  ) {}

  configure(policy: Policy): void {
    this.policy = policy;
    this.bySite.clear();
    if (policy.retentionDays === null) this.cutoff = -Infinity;
  }

  /** `thread` is the observation's, or the one that its post is stored in. */
  judge(seen: Observation, thread: string | null): Verdict {
    const { site } = seen;
    if (seen.time < this.cutoff) return 'excluded';
    if (this.tombstones.has(site, 'thread', thread)) return 'erased';
    const post = !('post' in seen) || 'wholeThread' in seen ? null : seen.post;
    if (this.tombstones.has(site, 'post', post)) return 'erased';
    const excluded = this.excludedOn(site);
    if (!excluded) return 'admitted';
    if (thread !== null && excluded.threads.has(thread)) return 'excluded';
    const opens = seen.kind === 'write' && seen.behavior === 'PNTB';
    if (thread === null && !opens && excluded.threads.size > 0) return 'unknown';
    if (excluded.boards.size === 0) return 'admitted';
    const board = this.boardOf(seen, thread, excluded);
    return board === null ? 'unknown' : excluded.boards.has(board) ? 'excluded' : 'admitted';
  }

  /** Whether a stored thread has to go. */
  excludes(site: string, thread: string): boolean {
    const excluded = this.excludedOn(site);
    if (!excluded) return false;
    const board = this.noted(site, thread)?.board ?? this.writer.reads.thread(site, thread)?.board ?? null;
    return excluded.threads.has(thread) || (board !== null && excluded.boards.has(board));
  }

  withhold(seen: Write | Removal, thread: string | null): void {
    if (thread === null && seen.post === null) return;
    const key = siteKey(seen.site, thread === null ? `p${seen.post}` : `t${thread}`);
    this.withheld.set(key, [...(this.withheld.get(key) ?? []), seen]);
    this.withheldCount += 1;
    while (this.withheldCount > this.writer.limits.maxWithheldWrites) this.take(this.withheld.keys().next().value!);
  }

  /** The withheld writes to the thread that this page shows, oldest first. */
  release({ site, thread, blocks }: View): readonly (Write | Removal)[] {
    if (this.withheldCount === 0) return NONE;
    const keys = [`t${thread}`, ...blocks.map(({ post }) => `p${post}`)];
    return keys.flatMap((key) => this.take(siteKey(site, key))).sort((a, b) => a.time - b.time);
  }

  private take(key: string): (Write | Removal)[] {
    const taken = this.withheld.get(key) ?? [];
    this.withheld.delete(key);
    this.withheldCount -= taken.length;
    return taken;
  }

  /** The thread's board, after taking note of what the observation says of it. */
  private boardOf(seen: Observation, thread: string | null, excluded: Excluded): string | null {
    const named = 'board' in seen ? seen.board : null;
    if (thread === null) return named;
    const table = this.writer.database.table(EXCLUDED_THREADS);
    const noted = this.noted(seen.site, thread);
    const stored = this.writer.reads.thread(seen.site, thread);
    const known = noted?.board ?? stored?.board ?? null;
    if (named === null || named === known) return known;
    // A form may have been opened before its thread was moved, so only a newer page overrules what is known.
    if (known !== null && (seen.kind !== 'view' || isStale(seen, noted?.stamp ?? stored?.placed ?? null)))
      return excluded.boards.has(named) && seen.kind !== 'view' ? named : known;
    if (excluded.boards.has(named)) table.put(siteKey(seen.site, thread), { board: named, stamp: pageStamp(seen) });
    else if (noted) table.delete(siteKey(seen.site, thread));
    return named;
  }

  private noted(site: string, thread: string): { board: string; stamp: Stamp } | undefined {
    const noted = this.writer.database.table(EXCLUDED_THREADS).get(siteKey(site, thread));
    // The thread may have moved while its board was not excluded.
    return noted && noted.stamp.time >= (this.writer.reads.thread(site, thread)?.placed?.time ?? 0) ? noted : undefined;
  }

  private excludedOn(site: string): Excluded | null {
    if (this.policy.exclude.length === 0) return null;
    let excluded = this.bySite.get(site);
    if (excluded === undefined) {
      const own = this.policy.exclude.filter((entry) => names(entry.site.toLowerCase(), site.toLowerCase()));
      const [boards, threads] = [
        new Set(own.flatMap((entry) => entry.boards)),
        new Set(own.flatMap((entry) => entry.threads)),
      ];
      excluded = boards.size + threads.size > 0 ? { boards, threads } : null;
      if (this.bySite.size >= MAX_CACHED_SITES) this.bySite.clear();
      this.bySite.set(site, excluded);
    }
    return excluded;
  }
}

const NONE: readonly never[] = [];
const MAX_CACHED_SITES = 10_000;

function names(pattern: string, site: string): boolean {
  return pattern.startsWith('*.') ? site.endsWith(pattern.slice(1)) : pattern === site;
}
