import type { Observed, View } from '../../forum/observation.js';
import { rewoundThread } from '../evidence/clock-steps.js';
import { provesMove, superseded, withDeletionByPage, withMove } from '../evidence/deletions.js';
import { isStale, pageStamp, type Sight } from '../evidence/order.js';
import { shownTitle, withShownTitle } from '../evidence/titles.js';
import { NONE } from '../format/blanks.js';
import type { Thread } from '../format/records.js';
import type { Tombstones } from '../maintenance/tombstones.js';
import { urlOf, type Writer } from '../write/writer.js';
import type { CaptureClock } from './capture-clock.js';
import type { HiddenText } from './hidden-text.js';
import type { PendingWriteMatcher } from './pending-writes.js';

/** A guest's page may come from a cache, so it can add a board but not take one away. */
function withOtherBoards(thread: Thread, { board, otherBoards: shown = NONE }: View, page: Sight): Thread {
  const known = thread.otherBoards;
  if (known.length + shown.length === 0 || board === null || isStale(page, thread.placeSetAt)) return thread;
  const otherBoards = page.audience === 'guest' ? [...new Set([...known, ...shown])] : shown;
  const isSame = otherBoards.length === known.length && otherBoards.every((id) => known.includes(id));
  return isSame ? thread : { ...thread, otherBoards };
}

/** Loads, changes and saves one thread, in the steps that pages and writes have in common. */
export class ThreadStore {
  constructor(
    private readonly writer: Writer,
    private readonly clock: CaptureClock,
    private readonly hidden: HiddenText,
    private readonly tombstones: Tombstones,
    private readonly pending: PendingWriteMatcher,
  ) {}

  /** The thread that has the id, with no stamp that lies in the future of the observation in hand. */
  byId(site: string, id: string): Thread | undefined {
    const stored = this.writer.reads.thread(site, id);
    return stored && this.save(stored, rewoundThread(stored, this.clock));
  }

  /** Gets the thread, or stores a new one. */
  ensure(seen: Observed, id: string): Thread {
    return this.byId(seen.site, id) ?? this.save(null, this.writer.newThread(seen, id));
  }

  /** Stores a new thread under the id of one that the forum no longer has. */
  supersede(old: Thread, seen: Observed): Thread {
    this.save(old, superseded(old, old.deleted, seen.time));
    this.pending.forgetThread(old.site, old.thread);
    return this.save(null, { ...this.writer.newThread(seen, old.thread), replaces: old.number });
  }

  /** `before` must be the stored record, or null for a new thread. */
  save(before: Thread | null, changed: Thread): Thread {
    if (changed === before) return before;
    const after = this.hidden.thread(changed);
    this.writer.replaceThread(before, after);
    if (before && before.deleted !== after.deleted) this.hidden.followThread(after);
    return after;
  }

  mayTitle(thread: Thread): boolean {
    return this.hidden.mayKeepTitle(thread) && !this.tombstones.hasTitle(thread);
  }

  /** Stores what a page says of its thread, and counts the view. */
  applyPage(stored: Thread | undefined, view: View, page: Sight): Thread {
    const views = view.reader ? 1 : 0;
    if (!stored) return this.save(null, this.firstSeen(view, page, views));
    let thread = stored;
    // A fragment does not say whether its thread is deleted, and a page of deleted posts does not say that it is not.
    if (view.deleted || (thread.deleted && view.reader !== null && view.blocks.some(({ deleted }) => !deleted)))
      thread = withDeletionByPage(thread, view.deleted, page);
    if (view.title !== null && this.mayTitle(thread)) thread = withShownTitle(thread, view.title, page);
    thread = withOtherBoards(thread, view, page);
    if (view.board !== null && view.board !== thread.board && provesMove(thread, view.board, page)) {
      // A board that only a form named is no place that the thread has left.
      thread = { ...withMove(thread, thread.placeSetAt && thread.board, view.board, page), board: view.board };
    } else if (view.board !== null && thread.placeSetAt === null) thread = { ...thread, placeSetAt: pageStamp(page) };
    if (thread.url === null && view.threadUrl !== null) thread = { ...thread, url: urlOf(view.threadUrl, view.thread) };
    if (view.time < thread.seen) thread = { ...thread, seen: view.time };
    return this.writer.touchThread(this.save(stored, thread), Math.max(thread.active, view.time), views);
  }

  private firstSeen(view: View, page: Sight, views: number): Thread {
    const thread = this.writer.newThread(view, view.thread);
    const stamp = pageStamp(page);
    thread.views = views;
    thread.board = view.board;
    thread.otherBoards = view.otherBoards ?? NONE;
    if (view.board !== null) thread.placeSetAt = stamp;
    if (view.deleted) Object.assign(thread, withDeletionByPage(thread, true, page, { found: true }));
    if (view.title !== null && this.mayTitle(thread)) {
      thread.title = view.title;
      thread.titles = [shownTitle(view.title, page)];
      thread.titleSetAt = stamp;
    }
    return thread;
  }
}
