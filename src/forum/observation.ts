import type { Block, Content } from './block.js';
import type { Reader } from './readers.js';

export type * from './block.js';
export type { Reader };

/**
 * The seam between the sensor and the archive: plain JSON, free of secrets, and never changed once made.
 * An optional field that is left out is false, empty or unknown.
 * Times are milliseconds since 1970, and may have a fraction.
 */
export type Observation = View | Write | Removal | Rename | Purge | Concealment;

export const BEHAVIORS = ['PNTB', 'RTB', 'ETB', 'DTB', 'GTB'] as const;
export type Behavior = (typeof BEHAVIORS)[number];

export interface Observed {
  /** Taken from the wire, so a second replay, a redelivery and a second tap all give the same one. */
  readonly id: string;
  readonly site: string;
  /** Capture time at which the response ended. Observations are applied in this order. */
  readonly time: number;
  /** Capture time at which the request began. */
  readonly requested: number;
  /** When the server made the response, by the server's own clock. Never compare it with capture time. */
  readonly rendered: number | null;
  /** The forum's canonical addresses, `//host/folder/...` with `{id}` where the id goes. Null when the rules give none. */
  readonly threadUrl: string | null;
  readonly postUrl: string | null;
  /**
   * Set only where private threads share their addresses with public ones. If it is true, the sensor holds the
   * observation back until its thread is known to be public; false shows that it is.
   */
  readonly mayBePrivate?: boolean;
}

export interface Board {
  readonly id: string;
  readonly name: string | null;
}

export type Audience = 'guest' | 'member';

/** A request that changes something, and the forum's answer to it. */
export interface Action extends Observed {
  /** A failed request gets the same answer, so only a later page can prove that it took effect. */
  readonly unproven?: true;
  /** Who did it, where the forum's answer names them. */
  readonly actor?: string;
}

/** Posts that the forum showed. Drafts and posts that wait for approval are left out. */
export interface View extends Observed {
  readonly kind: 'view';
  /** Null when this is no GTB, but only a sight of posts, such as a one-post fragment. */
  readonly reader: Reader | null;
  readonly thread: string;
  readonly title: string | null;
  readonly board: string | null;
  /** The thread's board and its parents, outermost first, as far as the page names them. */
  readonly boards?: readonly Board[];
  /** Where a thread can lie in several boards, as with tags: the ids of the rest and their parents. Each can exclude it. */
  readonly otherBoards?: readonly string[];
  /** Who was shown the page. A guest's page may come from a cache; a member's does not. */
  readonly audience?: Audience;
  /** Ids of posts that the page shows as waiting for approval. Their text is never read. */
  readonly held?: readonly string[];
  /** The site's rules recognise no writes, so a post that is new on a page is the only sign of activity. */
  readonly pagesOnly?: true;
  /** The page shows the whole thread as deleted. */
  readonly deleted: boolean;
  readonly blocks: readonly Block[];
}

/** A new thread, a reply or an edit that the forum accepted. An id is null where the exchange does not carry it. */
export interface Write extends Action {
  readonly kind: 'write';
  readonly behavior: 'PNTB' | 'RTB' | 'ETB';
  readonly thread: string | null;
  readonly post: string | null;
  readonly board: string | null;
  readonly otherBoards?: View['otherBoards'];
  /** The subject that was sent. It is the thread's title only if the post opens the thread. */
  readonly title: string | null;
  readonly parent: string | null;
  /** The submitted text with its markup taken off: close to what a page will show, but seldom equal. */
  readonly content: Content;
  /** The markup as submitted, free of secrets. */
  readonly source?: string;
  /** The post as the response itself rendered it, if it did. */
  readonly shown: Block | null;
}

/** One post deleted or restored or, with a null `post`, one whole thread. */
export interface Removal extends Action {
  readonly kind: 'delete' | 'restore';
  /** The whole thread is meant, but the exchange names only its opening post. */
  readonly wholeThread?: true;
  /** What took the post from its readers, if it was no plain deletion. */
  readonly reason?: 'unapproved' | 'merged';
  /** The post that it was merged into. */
  readonly into?: string;
  readonly thread: string | null;
  readonly post: string | null;
}

/** A thread's title changed, with no post's text. `post` is the opening post, where the exchange names no thread. */
export interface Rename extends Action {
  readonly kind: 'rename';
  readonly thread: string | null;
  readonly post: string | null;
  readonly title: string;
}

/** All of one member's posts were deleted, with the threads that they opened. */
export interface Purge extends Action {
  readonly kind: 'purge';
  readonly authorId: string;
  /** Other members' replies stay in the threads that the member opened. */
  readonly keepsThreads?: true;
}

/** A thread is private: a message, or a public thread that was turned into one. Nothing of it may be kept. */
export interface Concealment extends Observed {
  readonly kind: 'conceal';
  readonly thread: string;
}
