// A post as `export` and the API give it. Times are ISO 8601.
import type { Audience, Content } from '../../forum/observation.js';

export const CHANGE_KINDS = ['edit', 'delete', 'restore', 'move', 'title'] as const;
export type ChangeKind = (typeof CHANGE_KINDS)[number];

/** How the archive knows: it saw the request and its answer, or only that the pages changed. */
export type Evidence = 'write' | 'page';

/** What took a post from its readers, if it was no plain deletion. `replaced`: the forum gave its id to another. */
export type DeletionReason = 'unapproved' | 'merged' | 'purged' | 'replaced';

/** A version as `export` gives it. */
export interface VersionRow extends Content {
  readonly time: string;
  readonly media: NonNullable<Content['media']>;
  /** The markup as submitted. Null when the write was not seen. */
  readonly source: string | null;
  readonly evidence: Evidence;
  /** A page has shown it. Until then its text is the submitted one, without the markup. */
  readonly confirmed: boolean;
  /** Who made it, where the forum says so. Null does not mean the author. */
  readonly editor: string | null;
}

/** Another text that readers were shown for a post. It is no version. */
export interface RenderingRow extends Pick<VersionRow, 'time' | 'text' | 'quotes' | 'links' | 'media' | 'attachments'> {
  /** Who was shown it. Null when both kinds of reader were, or the rules do not tell. */
  readonly audience: Audience | null;
}

export interface TitleRow {
  readonly time: string;
  readonly title: string;
  readonly evidence: Evidence;
  readonly actor: string | null;
}

/** One thing that happened to a post or to its thread. */
export interface TimelineRow {
  readonly kind: ChangeKind;
  readonly time: string;
  readonly evidence: Evidence;
  /** Who did it, where the forum says so. */
  readonly actor: string | null;
  /** It happened to the whole thread. */
  readonly wholeThread: boolean;
  /** For an edit: the index of the version that it made, from 0. */
  readonly version: number | null;
  /** For a deletion. */
  readonly reason: DeletionReason | null;
  /** For a deletion: a refused request gets the same answer, and no page has confirmed it. */
  readonly unproven: boolean;
  /** Thread ids for a post's move, board ids for a thread's, and titles. For a merge, `to` is the post merged into. */
  readonly from: string | null;
  readonly to: string | null;
}

/** A post as people see it, with what its thread says of it. */
export interface PostHeadRow {
  readonly host: string;
  readonly thread: string | null;
  readonly post: string | null;
  /** Null when it answers the thread or the opening post. */
  readonly parent: string | null;
  readonly author: string | null;
  /** The forum's id for the author, which outlives a change of name. */
  readonly authorId: string | null;
  /** The thread's, on its opening post. */
  readonly title: string | null;
  /** It or its thread is deleted. */
  readonly deleted: boolean;
  /** The deletion in force. Null when it is not deleted. */
  readonly deletion: TimelineRow | null;
  /** The forum has given its id to a newer post, so only `number` finds it. */
  readonly superseded: boolean;
  readonly board: string | null;
  readonly posted: string | null;
  /** It opens its thread. */
  readonly first: boolean;
  /** The canonical address, as `//host/path`: the sensor cannot see the scheme. */
  readonly url: string | null;
  readonly number: number;
}

/** What is known of a post beside its versions. Each list runs oldest first. */
export interface PostPastRow {
  /** All of the thread's titles, on its opening post. */
  readonly titles: readonly TitleRow[];
  readonly renderings: readonly RenderingRow[];
  /** Its edits, deletions, restorations and moves, with those of its thread. */
  readonly timeline: readonly TimelineRow[];
}

/** One line of `export`. */
export interface PostRow extends PostHeadRow, PostPastRow {
  /** Oldest first. */
  readonly versions: readonly VersionRow[];
}
