import type { Content, Removal, Write } from '../../forum/observation.js';
import { appended } from '../format/content.js';
import { firstSight, type Waiting } from './pending-writes.js';
import type { Keeper } from './keeper.js';
import { sameWords, wordsKey } from './similarity.js';
import { isOvertaken, surelyBefore, writeStamp } from './order.js';
import type { Pages } from './pages.js';
import type { Post } from '../format/records.js';

/** Applies what people did: new posts, edits, deletions and restorations. */
export class Writes {
  constructor(
    private readonly keeper: Keeper,
    private readonly pages: Pages,
  ) {}

  /** `thread` is the write's own, or the one that its post or parent is stored in. */
  write(write: Write, thread: string | null): void {
    const { keeper } = this;
    const id = write.post ?? write.shown?.post ?? null;
    const content = keeper.tombstones.redact(write.site, write.content);
    if (this.isErased(write, thread, id, content)) return keeper.writer.counters.add('observations_excluded');
    if (thread !== null) this.updateThread(write, thread);
    if (id !== null) this.writeById(write, thread, id, content);
    else if (write.behavior !== 'ETB') this.createWithoutId(write, thread, content);
    // The thread's next page shows which post it was.
    else if (thread !== null) keeper.emit(write, 'ETB', thread, null, null);
    else keeper.writer.counters.add('unplaced_write');
  }

  remove(removal: Removal, thread: string | null): void {
    const { keeper } = this;
    const deleted = removal.kind === 'delete';
    const stamp = writeStamp(removal);
    let post = null;
    // If the opening post's thread is unknown, all that can be said is that the post is gone.
    const id = removal.wholeThread && thread !== null ? null : removal.post;
    if (id !== null) {
      const found = this.find(removal, thread, id, null);
      post = found.post;
      if (!isOvertaken(removal, post.stated)) post = keeper.withDeleted(post, deleted, stamp, removal.time);
      post = keeper.save(post, removal);
      if (found.waiting) keeper.announce(found.waiting, post);
    } else if (thread !== null) {
      const stored = keeper.writer.thread(removal, thread);
      // With no change of state on record, the thread was there when it was first seen.
      if (!isOvertaken(removal, stored.stated ?? { time: stored.seen - RACE_MS, rendered: null }))
        keeper.setThreadDeleted(stored, deleted, stamp, removal.time);
    } else return keeper.writer.counters.add('unplaced_write');
    if (deleted) keeper.emit(removal, 'DTB', thread ?? post?.thread ?? null, id, post);
  }

  private writeById(write: Write, thread: string | null, id: string, content: Content): void {
    const { keeper } = this;
    const found = this.find(write, thread, id, content);
    const { created, latest } = found.post;
    const existed = existedBefore(found.post, write);
    const isAddition = write.behavior !== 'ETB' && latest !== null && (created || existed);
    // A form sent twice gets its first post's id, and a reply to one's own last post may be folded into that post.
    if (isAddition && created && sameWords(latest.content, content))
      return keeper.writer.counters.add('observations_repeated');
    const folded = isAddition && existed && !sameWords(latest.content, content);
    let post = this.withText(found.post, write, folded ? appended(latest.content, content) : content);
    // The response shows the post as the write left it.
    if (write.shown) post = this.pages.merge(post, { ...writeStamp(write), requested: write.time }, write.shown, false);
    post = keeper.save(post, write, write.shown?.first === true);
    const stored = keeper.reads.threadOf(post);
    const retitles =
      write.behavior === 'ETB' && stored?.opener === post.number && write.title && write.title !== stored.title;
    if (retitles && !isOvertaken(write, stored.titled) && keeper.mayTitle(stored))
      keeper.writer.changeThread(stored, { title: write.title, titled: writeStamp(write) });
    if (found.waiting) keeper.announce(found.waiting, post);
    keeper.emit(write, write.behavior, thread ?? post.thread, id, post);
  }

  private createWithoutId(write: Write, thread: string | null, content: Content): void {
    const { keeper } = this;
    const described = keeper.pendingWrites.describe(write, thread, content);
    const shown = keeper.pendingWrites.matchWrite(write.site, described, content);
    let post = shown ?? keeper.writer.newPost(write);
    if (!shown && thread !== null) post = keeper.place(post, write, thread, writeStamp(write));
    post = keeper.save(this.withText(post, write, content), write);
    if (!shown) keeper.pendingWrites.wait(write.site, { ...described, number: post.number });
    // An id found by text may be a twin's, so an event gives one only where it has no other.
    if (thread !== null) keeper.emit(write, write.behavior, thread, null, post);
    else if (shown) keeper.emit(write, write.behavior, post.thread, post.post, post);
  }

  /** The post with this id: a stored one, a waiting one that this reveals the id of, or a new one. */
  private find(
    seen: Write | Removal,
    thread: string | null,
    id: string,
    content: Content | null,
  ): { post: Post; waiting?: Waiting } {
    const { keeper } = this;
    const stored = keeper.reads.postById(seen.site, id);
    const creates = seen.kind === 'write' && seen.behavior !== 'ETB';
    const waiting = stored || creates ? undefined : keeper.pendingWrites.matchId(seen, thread, id, content);
    let post =
      (waiting ? keeper.join(waiting, seen, id, undefined) : stored) ??
      keeper.named(keeper.writer.newPost(seen), seen, id);
    // A form may name the thread that the post was in when the form was opened, so only a page moves a post.
    if (post.thread === null && thread !== null) post = keeper.place(post, seen, thread, writeStamp(seen));
    return { post: { ...post, seen: Math.min(post.seen, seen.time) }, waiting };
  }

  private withText(post: Post, write: Write, content: Content): Post {
    const creates = write.behavior !== 'ETB';
    const next = this.keeper.mayKeepText(post)
      ? this.keeper.history.write(post, write, content, creates && !existedBefore(post, write))
      : post;
    const isLatest = !creates && next.latest?.time === write.time;
    return {
      ...next,
      created: next.created || creates,
      seen: Math.min(next.seen, write.time),
      stated: next.stated ?? writeStamp(write),
      parent: isLatest ? (write.parent ?? next.parent) : (next.parent ?? write.parent),
      opening: write.behavior === 'PNTB' ? { title: write.title, board: write.board } : next.opening,
    };
  }

  private updateThread(write: Write, id: string): void {
    const { writer } = this.keeper;
    const thread = writer.thread(write, id);
    writer.touchThread(thread, write.time, 0);
    if (thread.board === null && write.board !== null) writer.changeThread(thread, { board: write.board });
    if (write.time < thread.seen) writer.changeThread(thread, { seen: write.time });
  }

  private isErased(
    { site, requested, shown }: Write,
    thread: string | null,
    id: string | null,
    content: Content,
  ): boolean {
    const { tombstones } = this.keeper;
    if (!tombstones.any(site)) return false;
    if (id !== null) return tombstones.has(site, 'post', id) || tombstones.has(site, 'author', shown?.author ?? null);
    return requested <= (tombstones.seen(site, 'write', (thread ?? '') + wordsKey(content)) ?? -1);
  }
}

/** A page that ends this soon after a removal may have been asked for before it. */
const RACE_MS = 10_000;

function existedBefore(post: Post, write: Write): boolean {
  return post.created ? post.seen < write.requested : surelyBefore(firstSight(post), write);
}
