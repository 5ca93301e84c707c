import type { Block, Content } from './block.js';
import type { Reader } from './readers.js';

export type * from './block.js';
export type { Reader };

/**
 * The seam between the sensor and the archive: plain JSON, free of secrets, and never changed once made.
 * Times are milliseconds since 1970, and may have a fraction.
 */
export type Observation = View | Write | Removal;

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
}

/** Posts that the forum showed. Drafts and posts that wait for approval are left out. */
export interface View extends Observed {
  readonly kind: 'view';
  /** Null when this is no GTB, but only a sight of posts, such as a one-post fragment. */
  readonly reader: Reader | null;
  readonly thread: string;
  readonly title: string | null;
  readonly board: string | null;
  /** The page shows the whole thread as deleted. */
  readonly deleted: boolean;
  readonly blocks: readonly Block[];
}

/** A new thread, a reply or an edit that the forum accepted. An id is null where the exchange does not carry it. */
export interface Write extends Observed {
  readonly kind: 'write';
  readonly behavior: 'PNTB' | 'RTB' | 'ETB';
  readonly thread: string | null;
  readonly post: string | null;
  readonly board: string | null;
  /** The subject that was sent. It is the thread's title only if the post opens the thread. */
  readonly title: string | null;
  readonly parent: string | null;
  /** The submitted text with its markup taken off: close to what a page will show, but seldom equal. */
  readonly content: Content;
  /** The post as the response itself rendered it, if it did. */
  readonly shown: Block | null;
}

/** One post deleted or restored or, with a null `post`, one whole thread. */
export interface Removal extends Observed {
  readonly kind: 'delete' | 'restore';
  /** The whole thread is meant, but the exchange names only its opening post. */
  readonly wholeThread?: true;
  readonly thread: string | null;
  readonly post: string | null;
}
