import type { Post, Thread } from '../format/records.js';
import type { Writer } from '../write/writer.js';
import type { PolicyFilter } from './policy-filter.js';

/**
 * `dropDeletedText` hides a deleted post's words at once. They are destroyed only after a wait, since the deletion may
 * turn out to be forged. What is hidden stays so until it is restored, even if the setting is taken away.
 */
export class HiddenText {
  constructor(
    private readonly writer: Writer,
    private readonly filter: PolicyFilter,
  ) {}

  /** False for a deleted post that has no text, so that none comes back through a moderator's page. */
  mayKeepText(post: Post): boolean {
    return !this.filter.policy.dropDeletedText || post.versions > 0 || !this.writer.reads.isDeleted(post);
  }

  mayKeepTitle({ deleted, titles }: Thread): boolean {
    return !this.filter.policy.dropDeletedText || titles.length > 0 || !deleted;
  }

  /** The post as it must be saved. */
  post(post: Post): Post {
    if (post.hiddenSince === null && !this.filter.policy.dropDeletedText) return post;
    return marked(post, post.versions > 0 && this.writer.reads.isDeleted(post));
  }

  thread(thread: Thread): Thread {
    if (thread.hiddenSince === null && !this.filter.policy.dropDeletedText) return thread;
    return marked(thread, thread.titles.length > 0 && thread.deleted);
  }

  /** Hides or shows the posts of a thread that was deleted or restored. */
  followThread(thread: Thread): void {
    if (thread.deleted && !this.filter.policy.dropDeletedText) return;
    const { reads } = this.writer;
    for (const number of reads.memberNumbers(thread)) {
      const post = reads.post(number)!;
      const next = this.post(post);
      if (next !== post) this.writer.savePost(next);
    }
  }
}

function marked<Owner extends Post | Thread>(owner: Owner, hidden: boolean): Owner {
  return hidden === (owner.hiddenSince !== null) ? owner : { ...owner, hiddenSince: hidden ? Date.now() : null };
}
