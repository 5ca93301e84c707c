import type { Audience, Behavior, Content } from '../../forum/observation.js';
import type { Exclusion } from '../exclusions.js';

/** One thing that took effect. At least one of `thread` and `post` is known. */
export interface ForumEvent {
  /** Capture time, in ISO 8601. */
  readonly time: string;
  readonly behavior: Behavior;
  readonly host: string;
  readonly thread: string | null;
  readonly post: string | null;
}

/** Where observations come from: a capture file's fingerprint, a live run or a cluster consumer. */
export interface ObservationSource {
  readonly id: string;
  /** The sensor lost or shed traffic in this delivery, or since the last one. */
  readonly missed?: boolean;
  /** Exclusions that apply to this delivery beside the archive's own. They remove nothing that is stored. */
  readonly exclude?: readonly Exclusion[];
}

export interface Policy {
  /** A post goes when it has not changed for this long. Null keeps it for good. */
  readonly retentionDays: number | null;
  readonly dropDeletedText: boolean;
  readonly exclude: readonly Exclusion[];
}

export const KEEP_ALL: Policy = { retentionDays: null, dropDeletedText: false, exclude: [] };

/** When the sensor learnt something: by capture time, and by the server's clock where the response gave it. */
export interface Stamp {
  readonly time: number;
  readonly rendered: number | null;
}

/** What is known of a version besides its content. */
export interface VersionHead extends Stamp {
  /** Capture time at which the request that first told of it began. */
  readonly requested: number;
  /** The write that made it was seen. */
  readonly written: boolean;
  /** The first page that showed it. While null, its text is the form's. */
  readonly shown: Stamp | null;
}

export interface Version extends VersionHead {
  readonly content: Content;
}

/** A post as stored. Records are never changed in place. Times are milliseconds since 1970. */
export interface Post {
  /** The archive's own number for it: small, never reused, and the same for life. */
  readonly number: number;
  readonly site: string;
  readonly thread: string | null;
  /** The forum's id. */
  readonly post: string | null;
  /** May name the opening post, which `PostRow` gives as null. */
  readonly parent: string | null;
  readonly author: string | null;
  readonly posted: string | null;
  /** Deleted by itself. It also counts as deleted when its thread is. */
  readonly deleted: boolean;
  /** When the sensor first knew of it. */
  readonly seen: number;
  /** The write that created it was seen. */
  readonly created: boolean;
  readonly versions: number;
  readonly latest: Version | null;
  /** Its canonical address, without a scheme. */
  readonly url: string | null;
  /** When `thread` and `deleted` took their values, so that an older page cannot change them back. */
  readonly placed: Stamp | null;
  readonly stated: Stamp | null;
  /** Returns in a row to the text before, with no edit seen. */
  readonly reverts: number;
  /** A hash of the text that its last write sent, which tells an edit that leaves the text alone. */
  readonly sent: string | null;
  /** An edit left its text alone, so the next page may bring other attachments or links. */
  readonly retouched: boolean;
  /** What it said of the thread that it opens, kept here until that thread's id is known. */
  readonly opening: { readonly title: string | null; readonly board: string | null } | null;
}

export interface Thread {
  readonly number: number;
  readonly site: string;
  readonly thread: string;
  readonly title: string | null;
  readonly board: string | null;
  readonly deleted: boolean;
  /** The opening post's number. */
  readonly opener: number | null;
  /** GTB events. */
  readonly views: number;
  /** Stored posts, deleted ones included. */
  readonly posts: number;
  /** `posts` without the opening one. */
  readonly replies: number;
  /** When the sensor first and last saw it. */
  readonly seen: number;
  readonly active: number;
  readonly url: string | null;
  /** When `title`, `board` and `deleted` took their values. */
  readonly titled: Stamp | null;
  readonly placed: Stamp | null;
  readonly stated: Stamp | null;
}

export interface Site {
  readonly number: number;
  readonly site: string;
  readonly threads: number;
  readonly posts: number;
  readonly versions: number;
  readonly events: Readonly<Record<Behavior, number>>;
  /** Capture times of its earliest and latest observation. */
  readonly from: number;
  readonly to: number;
  /** The latest patterns of its canonical addresses, with `{id}` where the id goes. */
  readonly threadUrl: string | null;
  readonly postUrl: string | null;
  /** Something of it was erased, so what comes in has to be checked. */
  readonly erasures: boolean;
}

/** A stretch of capture time in which a sensor was watching. */
export interface Period {
  readonly from: number;
  readonly to: number;
}

export const CHANGE_KINDS = ['edit', 'delete', 'restore', 'move'] as const;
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
  readonly kind: ChangeKind | 'title';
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

export function isoTime(time: number): string {
  return new Date(time).toISOString();
}
