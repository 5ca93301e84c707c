import type { Observation } from '../forum/observation.js';
import type { ForumEvent, Post, Thread } from './format/records.js';

/**
 * A layer that keeps tables of its own in the archive. What a hook puts goes into the same atomic batch as its cause.
 * The synchronous hooks run on the capture path.
 */
export interface ChangeListener {
  /**
   * Called after the observation has been applied, and never for one applied before. `post` is the post written or
   * deleted. An event that had to wait for an id comes with its own observation, after later ones.
   */
  event?(event: ForumEvent, observation: Observation, post: Post | null): void;
  /** `before` is null for a new post, and `after` for a removed one. Earlier versions may have changed too. */
  postChanged?(before: Post | null, after: Post | null): void;
  /**
   * The same for a thread, whose title, board, opener and deletion show in its posts' rows with no `postChanged`.
   * Not called when only `views` and `active` change.
   */
  threadChanged?(before: Thread | null, after: Thread | null): void;
  /**
   * Posts or threads were erased, and the hooks above have told which. Before this resolves, delete every entry that
   * still holds their words, titles or authors, queued work included. The files are rewritten next.
   */
  erased?(): void | Promise<void>;
  /** Retention has run: delete what is older than `cutoff`, in capture time. */
  expired?(cutoff: number): void | Promise<void>;
  /** The last chance to put state that is held in memory into the batch. */
  beforeCommit?(): void;
  /** The archive is about to commit for the last time: end any work in the background. */
  closing?(): void | Promise<void>;
}
