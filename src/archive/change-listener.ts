import type { Content, Observation } from '../forum/observation.js';
import type { ForumEvent, Post, Thread, TimelineRow, Version } from './format/records.js';

/** An entry that has just been added to the timeline of a post or a thread. */
export interface Change extends Omit<TimelineRow, 'time'> {
  /** Capture time. */
  readonly time: number;
  readonly site: string;
  readonly thread: Thread | null;
  /** As it now stands. Null for a change to a whole thread. */
  readonly post: Post | null;
  /** For an edit: the version before it, where one is known, and the one that it made. */
  readonly before: Content | null;
  readonly after: Content | null;
}

/** Why a post left the archive. `joined`: it turned out to be another stored post, or a part of one. */
export type RemovalCause = 'erased' | 'expired' | 'excluded' | 'withdrawn' | 'joined';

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
  /**
   * Called once the change is saved, whether a write or a page told of it. Renderings and late versions are not
   * told.
   */
  changed?(change: Change): void;
  /**
   * The pages contradicted a write that none of them had shown, so nothing of its text may be kept. Called before the
   * `postChanged` that takes the version away, or the whole post if the write had made it.
   */
  withdrawn?(post: Post, version: Version): void;
  /** `before` is null for a new post, and `after` for a removed one. Earlier versions may have changed too. */
  postChanged?(before: Post | null, after: Post | null, cause?: RemovalCause): void;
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
