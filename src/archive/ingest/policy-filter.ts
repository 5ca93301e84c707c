import type { Board, Concealment, Observation, View } from '../../forum/observation.js';
import { isStale, pageStamp } from '../evidence/order.js';
import { type Exclusion, exclusionFor, matchExclusion } from '../exclusions.js';
import { NONE } from '../format/blanks.js';
import { KEEP_ALL, type Policy, type Stamp, type StoredBoard, type Thread } from '../format/records.js';
import { BOARDS, siteKey } from '../format/schema.js';
import { defineTable, markCodec, type Table, type Tables } from '../../kv/table.js';
import type { Tombstones } from '../maintenance/tombstones.js';
import type { ExclusionRow } from '../read/rows.js';
import type { Writer } from '../write/writer.js';

/** By `siteKey`: all that is kept of a thread on an excluded board, so that a write to it is known for what it is. */
const EXCLUDED_THREADS = defineTable<{ board: string; stamp: Stamp }>('sx');
/** From a site and `t` or `p` with an id to when that thread or post was seen to be private; with `u`, public again. */
const PRIVATE_IDS = defineTable<number>('sP');
/** By `matchKey`: the entries of exclusions that have kept something out. */
const MATCHED_EXCLUSIONS = defineTable('sX', markCodec);

function matchKey(site: string, kind: 'board' | 'thread', id: string): string {
  return `${site.toLowerCase()}\0${kind}\0${id}`;
}

/** A row for each board and thread of the exclusions. */
export function exclusionRows(tables: Tables, exclusions: readonly Exclusion[]): ExclusionRow[] {
  const matched = tables.table(MATCHED_EXCLUSIONS);
  return exclusions.flatMap(({ site, boards, threads }) => {
    const row = (kind: ExclusionRow['kind'], id: string): ExclusionRow => ({
      site,
      kind,
      id,
      matched: matched.get(matchKey(site, kind, id)) ?? false,
    });
    return [...boards.map((id) => row('board', id)), ...threads.map((id) => row('thread', id))];
  });
}

/**
 * `excluded` also removes what is stored of the thread, and `skipped` does not. `unknown` is for a site with
 * exclusions, when the traffic has not told whether they apply.
 */
export type PolicyDecision = 'admitted' | 'excluded' | 'skipped' | 'erased' | 'old' | 'unknown';

/** Decides what may be stored. On a site with exclusions, that is only what is known to be on another board. */
export class PolicyFilter {
  policy = KEEP_ALL;
  /** Retention has removed what was older. */
  cutoff = -Infinity;
  /** A board has turned out to be under an excluded one, so stored threads have to be checked. */
  sweepDue = false;
  private readonly boards: Table<StoredBoard>;
  /** The last answer, since observations come in runs of one site. */
  private governing: { site: string; extra: readonly Exclusion[]; own: Exclusion | null; all: Exclusion[] } | null =
    null;

  constructor(
    private readonly writer: Writer,
    private readonly tombstones: Tombstones,
  ) {
    this.boards = writer.database.table(BOARDS);
  }

  configure(policy: Policy): void {
    this.policy = policy;
    this.governing = null;
    if (policy.retentionDays === null) this.cutoff = -Infinity;
  }

  /**
   * `thread` is the observation's or its post's. `extra` are its delivery's exclusions, and `shownOn` a later
   * page's board.
   */
  judge(
    seen: Observation,
    thread: string | null,
    extra: readonly Exclusion[],
    shownOn: string | null = null,
  ): PolicyDecision {
    const { site } = seen;
    if (seen.time < this.cutoff) return 'old';
    const { erasures, concealments } = this.writer.reads.site(site) ?? {};
    if (concealments && this.isPrivate(seen, thread)) return 'excluded';
    if (erasures && this.tombstones.covers(seen, thread)) return 'erased';
    const { own, all } = this.exclusionsOn(site, extra);
    if (seen.kind === 'view') this.noteBoards(seen, all, own);
    if (all.length === 0 || seen.kind === 'purge') return 'admitted';

    const hasBoards = all.some(({ boards }) => boards.length > 0);
    const board = hasBoards ? (shownOn ?? this.boardOf(seen, thread, all)) : null;
    const matching = all.filter((exclusion) => this.matches(exclusion, site, thread, board));
    if (matching.length > 0) return own && matching.includes(own) && seen.kind === 'view' ? 'excluded' : 'skipped';
    const opens = seen.kind === 'write' && seen.behavior === 'PNTB';
    if (thread === null && !opens && all.some(({ threads }) => threads.length > 0)) return 'unknown';
    return !hasBoards || (board !== null && this.knowsParents(seen, board)) ? 'admitted' : 'unknown';
  }

  /** Whether a stored thread has to go. If so, its board is noted for the writes that may follow. */
  excludes(stored: Thread): boolean {
    const { site, thread, placeSetAt, superseded } = stored;
    const { own } = this.exclusionsOn(site, NONE);
    const board = own && this.decidingBoard([own], stored);
    const noted = superseded ? undefined : this.noted(site, thread);
    if (!own || !this.matches(own, site, thread, noted?.board ?? board)) return false;
    if (board !== null && !noted && !superseded)
      this.writer.database
        .table(EXCLUDED_THREADS)
        .put(siteKey(site, thread), { board, stamp: placeSetAt ?? { time: 0, rendered: null } });
    return true;
  }

  isExcludedBoard(site: string, board: string): boolean {
    const { own } = this.exclusionsOn(site, NONE);
    return own !== null && this.isUnder([own], site, board);
  }

  /** `posts` are the ids that the thread is known to hold, since an edit may name no thread. */
  notePrivate(seen: Observation, thread: string, posts: readonly string[]): void {
    const table = this.writer.database.table(PRIVATE_IDS);
    this.writer.siteOf(seen).concealments = true;
    for (const id of [`t${thread}`, ...posts.map((post) => `p${post}`)])
      if ((table.get(siteKey(seen.site, id)) ?? -Infinity) < seen.time) table.put(siteKey(seen.site, id), seen.time);
  }

  /** Whether a page has shown the thread as public since, as when an old capture is replayed. */
  isOutdated({ site, thread, time }: Concealment): boolean {
    return time < (this.writer.database.table(PRIVATE_IDS).get(siteKey(site, `u${thread}`)) ?? -Infinity);
  }

  private isPrivate(seen: Observation, thread: string | null): boolean {
    const table = this.writer.database.table(PRIVATE_IDS);
    const post = 'post' in seen ? seen.post : null;
    if (thread === null) return post !== null && table.get(siteKey(seen.site, `p${post}`)) !== undefined;
    const since = table.get(siteKey(seen.site, `t${thread}`));
    if (since === undefined) return false;
    // The forum has given the id to a new thread, or has published this one. A guest's page may be an old copy.
    const isNew = seen.kind === 'write' && seen.behavior === 'PNTB' && !seen.unproven;
    const isPublished = seen.kind === 'view' && seen.audience === 'member' && seen.mayBePrivate === false;
    if (!(isNew || isPublished) || seen.requested <= since) return true;
    table.delete(siteKey(seen.site, `t${thread}`));
    if (isPublished) table.put(siteKey(seen.site, `u${thread}`), seen.requested);
    return false;
  }

  private matches(exclusion: Exclusion, site: string, thread: string | null, board: string | null): boolean {
    const trail = board === null ? NONE : this.writer.reads.boardTrail(site, board);
    if (!matchExclusion(exclusion, thread, trail)) return false;
    const table = this.writer.database.table(MATCHED_EXCLUSIONS);
    const keys = trail.filter((id) => exclusion.boards.includes(id)).map((id) => matchKey(exclusion.site, 'board', id));
    if (thread !== null && exclusion.threads.includes(thread)) keys.push(matchKey(exclusion.site, 'thread', thread));
    for (const key of keys) if (!table.get(key)) table.put(key, true);
    return true;
  }

  private isUnder(exclusions: readonly Exclusion[], site: string, board: string): boolean {
    const trail = exclusions.length === 0 ? NONE : this.writer.reads.boardTrail(site, board);
    return exclusions.some((exclusion) => matchExclusion(exclusion, null, trail) !== null);
  }

  /** A thread that lies in several boards counts as lying in an excluded one, if there is one. */
  private decidingBoard(
    exclusions: readonly Exclusion[],
    { site, board, otherBoards }: Pick<View, 'site' | 'board' | 'otherBoards'>,
  ): string | null {
    return otherBoards?.find((id) => this.isUnder(exclusions, site, id)) ?? board;
  }

  /** A page has shown where the board stands, or the site's pages name no parents. */
  private knowsParents(seen: Observation, board: string): boolean {
    if (this.boards.get(siteKey(seen.site, board))?.shown) return true;
    return seen.kind === 'view' && !this.boards.get(siteKey(seen.site, ''));
  }

  /** Keeps the names and parents of the boards that a page names. An excluded board keeps only its place. */
  private noteBoards({ site, board, boards, audience }: View, all: readonly Exclusion[], own: Exclusion | null): void {
    const namesParents = boards !== undefined && boards.length > 0;
    if (!namesParents && (board === null || this.boards.get(siteKey(site, '')))) return;
    const trail: readonly Board[] = namesParents ? boards : [{ id: board!, name: null }];
    for (const [at, { id, name: shownName }] of trail.entries()) {
      const key = siteKey(site, id);
      const known = this.boards.get(key);
      const wasExcluded = known !== undefined && this.isUnder(all, site, id);
      // A cache may show a board where it stood before it was moved under an excluded one.
      const parent =
        (wasExcluded && audience === 'guest' ? known.parent : null) ?? trail[at - 1]?.id ?? known?.parent ?? null;
      const isExcluded =
        all.length > 0 &&
        (all.some(({ boards: ids }) => ids.includes(id)) || (parent !== null && this.isUnder(all, site, parent)));
      const name = isExcluded ? null : (shownName ?? known?.name ?? null);
      if (known?.shown && known.name === name && known.parent === parent && (known.excluded ?? false) === isExcluded)
        continue;
      this.boards.put(key, { name, parent, shown: true, ...(isExcluded && { excluded: true }) });
      if (known && isExcluded && !wasExcluded && own) {
        this.sweepDue = true;
        this.writer.setMeta({ enforced: '' });
      }
    }
    if (namesParents && !this.boards.get(siteKey(site, '')))
      this.boards.put(siteKey(site, ''), { name: null, parent: null });
  }

  /** The thread's board, after taking note of what the observation says of it. */
  private boardOf(seen: Observation, thread: string | null, exclusions: readonly Exclusion[]): string | null {
    const { site } = seen;
    const named = 'board' in seen ? this.decidingBoard(exclusions, seen) : null;
    if (thread === null) return named;
    const table = this.writer.database.table(EXCLUDED_THREADS);
    const noted = this.noted(site, thread);
    const stored = this.writer.reads.thread(site, thread);
    const known = noted?.board ?? (stored ? this.decidingBoard(exclusions, stored) : null);
    if (named === null || named === known) return known;
    const isExcluded = this.isUnder(exclusions, site, named);
    if (known !== null && !(seen.kind === 'write' && seen.behavior === 'PNTB')) {
      // A form may have been opened before its thread was moved, and a cache may show the thread where it was.
      if (seen.kind !== 'view') return isExcluded ? named : known;
      const mayBeCached = seen.audience === 'guest' && !isExcluded && this.isUnder(exclusions, site, known);
      if (mayBeCached || isStale(seen, noted?.stamp ?? stored?.placeSetAt ?? null)) return known;
    }
    // A stranger chooses the board that a reply's form names, so only a page or a new thread is noted.
    if (seen.kind === 'write' && seen.behavior !== 'PNTB') return isExcluded ? named : null;
    if (isExcluded) table.put(siteKey(site, thread), { board: named, stamp: pageStamp(seen) });
    else if (noted) table.delete(siteKey(site, thread));
    return named;
  }

  private noted(site: string, thread: string): { board: string; stamp: Stamp } | undefined {
    const noted = this.writer.database.table(EXCLUDED_THREADS).get(siteKey(site, thread));
    // The thread may have moved while its board was not excluded.
    return noted && noted.stamp.time >= (this.writer.reads.thread(site, thread)?.placeSetAt?.time ?? 0)
      ? noted
      : undefined;
  }

  private exclusionsOn(site: string, extra: readonly Exclusion[]): { own: Exclusion | null; all: Exclusion[] } {
    if (this.policy.exclude.length + extra.length === 0) return NO_EXCLUSIONS;
    if (this.governing?.site !== site || this.governing.extra !== extra) {
      const own = exclusionFor(this.policy.exclude, site);
      this.governing = { site, extra, own, all: [own, exclusionFor(extra, site)].filter((one) => one !== null) };
    }
    return this.governing;
  }
}

const NO_EXCLUSIONS = { own: null, all: [] };
