import type { RemovalCause } from '../change-listener.js';
import { NO_TITLE } from '../format/blanks.js';
import type { Post, Thread } from '../format/records.js';
import { MEMBERS, membersKey, RUN_POSTS } from '../format/schema.js';
import type { Tombstones } from '../maintenance/tombstones.js';
import type { Writer } from '../write/writer.js';
import type { PendingWriteMatcher } from './pending-writes.js';

/** Takes posts and threads out of the archive. */
export class Removals {
  /** Counts removals whose bytes must leave the files too, so that a rewrite can tell whether it missed one. */
  sensitive = 0;

  constructor(
    private readonly writer: Writer,
    private readonly tombstones: Tombstones,
    private readonly pending: PendingWriteMatcher,
  ) {}

  /** `post` must be the stored record. */
  post(post: Post, cause: RemovalCause): void {
    if (post.post === null) this.pending.stopWaiting(post.site, post.thread, post.number);
    this.writer.removePost(post, cause);
    if (cause === 'expired' || cause === 'excluded') this.writer.counters.add('posts_expired');
  }

  /** Removes a thread with all its posts. */
  thread(thread: Thread, cause: RemovalCause): void {
    const { reads } = this.writer;
    for (const number of reads.memberNumbers(thread)) this.post(reads.post(number)!, cause);
    this.emptyThread(this.writer.current(thread)!);
  }

  emptyThread(thread: Thread): void {
    this.writer.replaceThread(thread, null);
    if (!thread.superseded) this.pending.forgetThread(thread.site, thread.thread);
    if (!thread.hasFormerPosts) return;
    const members = this.writer.database.table(MEMBERS);
    for (let at = thread.lastPost; at >= 0; at -= RUN_POSTS)
      if (members.get(membersKey(thread.number, at))) members.delete(membersKey(thread.number, at));
  }

  /** Removes a post that an erasure covers. The traffic may show that only after the post was stored. */
  erasedPost(post: Post): void {
    const { reads } = this.writer;
    this.tombstones.addPost(post, reads.isDeleted(post));
    const thread = reads.threadOf(post);
    if (thread?.opener === post.number) this.erasedTitle(thread);
    this.post(post, 'erased');
    this.writer.counters.add('posts_erased');
    this.needsRewrite();
  }

  /** A title is the words of whoever opened the thread. */
  erasedTitle(thread: Thread): void {
    this.tombstones.addTitle(thread);
    if (thread.titles.length === 0) return;
    this.writer.changeThread(thread, { ...NO_TITLE, hiddenSince: null });
    this.needsRewrite();
  }

  needsRewrite(): void {
    this.sensitive += 1;
    this.writer.setMeta({ rewriteDue: true });
  }
}
