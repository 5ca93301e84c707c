import type { Content, Observation, Observed, Write } from '../../forum/observation.js';
import { PolicyFilter } from './policy-filter.js';
import { History } from './history.js';
import { PendingWriteMatcher, type Waiting } from './pending-writes.js';
import { writeStamp } from './order.js';
import type { Reads } from '../read/reads.js';
import { type ForumEvent, isoTime, type Post, type Stamp, type Thread } from '../format/records.js';
import { siteKey } from '../format/schema.js';
import { defineTable } from '../../kv/table.js';
import { Tombstones } from '../maintenance/tombstones.js';
import { urlOf, type Writer } from './writer.js';

/** By `siteKey`: threads whose every post the policy has to be applied to, which takes a scan. */
export const TASKS = defineTable<{ site: string; thread: string }>('sd');

const NO_CONTENT: Content = { text: '', md5: '', quotes: [], links: [], attachments: [], code: [], fields: {} };

/** The steps that pages, writes, removals and upkeep have in common. */
export class Keeper {
  readonly reads: Reads;
  readonly history: History;
  readonly pendingWrites: PendingWriteMatcher;
  readonly tombstones: Tombstones;
  readonly filter: PolicyFilter;
  /** The events of the observations in hand. */
  events: ForumEvent[] = [];
  tasksDue = false;
  /** Counts `removeErased`, so that a rewrite can tell whether it missed one. */
  lateErasures = 0;

  constructor(readonly writer: Writer) {
    this.reads = writer.reads;
    this.history = new History(writer);
    this.pendingWrites = new PendingWriteMatcher(writer);
    this.tombstones = new Tombstones(writer);
    this.filter = new PolicyFilter(writer, this.tombstones);
  }

  emit(
    seen: Observation,
    behavior: ForumEvent['behavior'],
    thread: string | null,
    id: string | null,
    post: Post | null,
  ): void {
    const event = { time: isoTime(seen.time), behavior, host: seen.site, thread, post: id };
    this.writer.site(seen.site).events[behavior] += 1;
    this.events.push(event);
    for (const listener of this.writer.listeners) listener.event?.(event, seen, post);
  }

  /** The post under this thread, which is stored if it is new. */
  place(post: Post, seen: Observed, thread: string, stamp: Stamp): Post {
    this.writer.thread(seen, thread);
    if (post.thread !== null) this.writer.listChange('move', seen.time, post);
    return { ...post, thread, placed: stamp };
  }

  named(post: Post, { postUrl }: Observed, id: string): Post {
    return { ...post, post: id, url: urlOf(postUrl, id) };
  }

  /** Stores the post, and hands what it said as an opening post to its thread once it has one. */
  save(post: Post, seen: Observed, opens = false): Post {
    const before = this.reads.post(post.number);
    const thread = this.reads.threadOf(post);
    let saved = post;
    if (post.opening && thread) {
      const stamp = post.latest && writeStamp(post.latest);
      const title = thread.title ?? (this.mayTitle(thread) ? post.opening.title : null);
      const board = thread.board ?? post.opening.board;
      if (title !== thread.title || board !== thread.board)
        this.writer.changeThread(thread, { title, board, titled: thread.titled ?? stamp });
      saved = { ...post, opening: null };
    }
    if (saved.latest && !this.mayKeepText(saved)) saved = this.writer.dropVersions(saved);
    this.writer.savePost(saved, opens || (post.opening !== null && thread?.opener === null));
    if (saved.post !== null && (before?.post !== saved.post || before.thread !== saved.thread))
      this.pendingWrites.note(saved, seen);
    return saved;
  }

  /** Gives a waiting write its id. `known` is the post that has that id already, if there is one. */
  join(waiting: Waiting, seen: Observed, id: string, known: Post | undefined): Post | undefined {
    const pending = this.reads.post(waiting.number);
    this.pendingWrites.stopWaiting(seen.site, waiting.thread, waiting.number);
    if (!pending) return known;
    if (!known) return this.named(pending, seen, id);
    const thread = this.reads.threadOf(pending);
    const opening = pending.opening ?? (waiting.opens ? { title: thread?.title ?? null, board: null } : null);
    this.writer.removePost(pending);
    const merged = pending.latest ? this.history.write(known, waiting, pending.latest.content, true) : known;
    return { ...merged, created: true, seen: pending.seen, parent: known.parent ?? pending.parent, opening };
  }

  /** Gives the event that had to wait for an id. */
  announce({ held, opens }: Waiting, post: Post): void {
    if (!held) return;
    const thread = this.reads.threadOf(post);
    const write: Write = {
      ...held,
      kind: 'write',
      behavior: opens ? 'PNTB' : 'RTB',
      thread: null,
      post: null,
      board: thread?.board ?? null,
      title: opens ? (thread?.title ?? null) : null,
      parent: post.parent,
      content: post.latest?.content ?? NO_CONTENT,
      shown: null,
    };
    this.emit(write, write.behavior, post.thread, post.post, post);
  }

  setThreadDeleted(thread: Thread, deleted: boolean, stamp: Stamp, time: number): Thread {
    if (deleted !== thread.deleted) this.writer.listChange(deleted ? 'delete' : 'restore', time, thread);
    if (deleted && this.filter.policy.dropDeletedText) this.addTask(thread);
    return this.writer.changeThread(thread, { deleted, stated: stamp });
  }

  withDeleted(post: Post, deleted: boolean, stamp: Stamp, time: number): Post {
    if (deleted !== post.deleted) this.writer.listChange(deleted ? 'delete' : 'restore', time, post);
    return { ...post, deleted, stated: stamp };
  }

  mayKeepText(post: Post): boolean {
    return !this.filter.policy.dropDeletedText || !(post.deleted || this.reads.threadOf(post)?.deleted);
  }

  mayTitle({ site, thread, deleted }: Thread): boolean {
    return !(deleted && this.filter.policy.dropDeletedText) && !this.tombstones.has(site, 'title', thread);
  }

  remove(post: Post): void {
    if (post.post === null) this.pendingWrites.stopWaiting(post.site, post.thread, post.number);
    this.writer.removePost(post);
  }

  /** Removes a post that an erasure covers. The traffic may show that only after the post was stored. */
  removeErased(post: Post): void {
    if (post.post !== null) this.tombstones.add(post.site, 'post', post.post);
    const thread = this.reads.threadOf(post);
    if (thread?.opener === post.number) this.eraseTitle(thread);
    this.remove(post);
    this.writer.counters.add('posts_erased');
    this.lateErasures += 1;
    this.writer.setMeta({ rewriteDue: true });
  }

  /** A title is the words of whoever opened the thread. */
  eraseTitle(thread: Thread): void {
    this.tombstones.add(thread.site, 'title', thread.thread);
    if (thread.title !== null) this.writer.changeThread(thread, { title: null });
  }

  addTask({ site, thread }: Thread): void {
    this.writer.database.table(TASKS).put(siteKey(site, thread), { site, thread });
    this.tasksDue = true;
  }
}
