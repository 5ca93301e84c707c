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

export type Field = string | number | boolean | null | readonly Field[] | { readonly [label: string]: Field };

export interface Content {
  /** What a reader sees, as plain text. */
  readonly text: string;
  /** Of `text` in UTF-8, in hex. */
  readonly md5: string;
  readonly quotes: readonly { readonly post: string | null; readonly author: string | null; readonly text: string }[];
  readonly links: readonly { readonly href: string; readonly text: string }[];
  readonly attachments: readonly { readonly name: string; readonly href: string | null }[];
  readonly code: readonly { readonly text: string }[];
  /** Whatever else the rule file labels. */
  readonly fields: { readonly [label: string]: Field };
}

/** One post as a page shows it. A block seen before is the same object, which lets the transport send it once. */
export interface Block {
  readonly post: string;
  /** Null when the page holds the text back, as it may for a deleted post. */
  readonly content: Content | null;
  readonly author: string | null;
  /** The post that it quotes or answers, which may be the opening one. */
  readonly parent: string | null;
  /** The post's own date as the page tells it, in ISO 8601. */
  readonly posted: string | null;
  /** Whether it opens its thread; null when the page does not tell. */
  readonly first: boolean | null;
  readonly deleted: boolean;
}

/** Who read a page, as far as anyone may know. */
export interface Reader {
  /** 48 bits of a keyed hash of the client address, for distinct-reader sketches alone. Never stored as it is. */
  readonly hash: number;
  readonly crawler: boolean;
  /** The operator's name for the client's network. */
  readonly zone: string | null;
  /** The host of the referring page; the site's own name for a link within the forum, and null for none. */
  readonly referrer: string | null;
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
