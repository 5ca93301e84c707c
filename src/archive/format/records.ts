// What the archive stores. Records are never changed in place. Times are milliseconds since 1970.
import type { Behavior, Content } from '../../forum/observation.js';
import type { Exclusion } from '../exclusions.js';
import type { TimelineRow } from './post-rows.js';

export * from './post-rows.js';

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
  /** It has one clock and delivers in the order of capture, which then outranks its timestamps. */
  readonly inOrder?: boolean;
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

/** An exchange's place in time. */
export interface ExchangeTime extends Stamp {
  /** Capture time at which its request began. */
  readonly requested: number;
}

/**
 * The kinds of reader, as bits. Two texts are compared only if one kind was shown both. `PARTIAL` is anyone who was
 * shown a notice in place of a passage, `ANSWER` the response to a write, and `NUMBERED` a layout that gives no ids.
 */
export const READERS = { GUEST: 1, MEMBER: 2, UNKNOWN: 4, PARTIAL: 8, ANSWER: 16, NUMBERED: 32 } as const;

/** When and how the archive learnt of a version. */
export interface VersionHead extends ExchangeTime {
  /** The write that made it was seen. */
  readonly written: boolean;
  /** The first page that showed it. While null, its text is the form's. */
  readonly shown: Stamp | null;
  /** The `READERS` that were shown it. Format 1 did not record them. */
  readonly readers: number;
}

/** What a write says beside its text. */
export interface Authorship {
  /** The markup as submitted. */
  readonly source: string | null;
  readonly editor: string | null;
}

export interface VersionBody extends Authorship {
  readonly content: Content;
}

export interface Version extends VersionHead, VersionBody {}

export interface Rendering {
  readonly time: number;
  readonly content: Content;
  readonly readers: number;
  /** The index of the version that the post had at the time. */
  readonly version: number;
  /** How often it was taken for a version, until the text before it came back. */
  readonly demotions: number;
}

/** A deletion, a restoration or a move. */
export interface StateChange extends Omit<TimelineRow, 'kind' | 'time' | 'wholeThread' | 'version'> {
  readonly kind: 'delete' | 'restore' | 'move';
  readonly time: number;
  /** It had happened before the sensor first saw its post or thread, so it is no news. */
  readonly found: boolean;
}

/** What posts and threads have in common. */
export interface Stored {
  /** The archive's own number for it: small, never reused, and the same for life. */
  readonly number: number;
  readonly site: string;
  /** When the sensor first knew of it. */
  readonly seen: number;
  /** Its canonical address, without a scheme. */
  readonly url: string | null;
  /** A post also counts as deleted when its thread is. */
  readonly deleted: boolean;
  /** When `deleted` took its value, so that an older page cannot change it back. */
  readonly deletedSetAt: Stamp | null;
  /** The same for a post's thread and a thread's board. */
  readonly placeSetAt: Stamp | null;
  readonly timeline: readonly StateChange[];
  /** `dropDeletedText` has hidden its words since this time, by the archive's own clock. */
  readonly hiddenSince: number | null;
  /** The forum has given its id to another. */
  readonly superseded: boolean;
  /** The number of the one that had its id before. */
  readonly replaces: number | null;
}

export interface Post extends Stored {
  readonly thread: string | null;
  readonly threadNumber: number | null;
  /** The forum's id. */
  readonly post: string | null;
  /** `THREAD-POSITION`, by which a layout without ids names it. */
  readonly standInId: string | null;
  /** May name the opening post, which `PostRow` gives as null. */
  readonly parent: string | null;
  readonly author: string | null;
  readonly authorId: string | null;
  /** Other names under which pages showed its author. */
  readonly formerNames: readonly string[];
  readonly posted: string | null;
  /** The write that created it was seen. */
  readonly created: boolean;
  readonly versions: number;
  readonly latest: Version | null;
  readonly renderings: readonly Rendering[];
  /** A hash of the form that its last write sent, which tells an edit that leaves the text alone. */
  readonly sent: string | null;
  /** An edit that left the text alone. If the next page shows other attachments or links, they are its work. */
  readonly silentEdit: (ExchangeTime & Authorship) | null;
  /** Whom its edit notice last named. */
  readonly notice: string | null;
  /** Its text has come and gone with no write. */
  readonly varies: boolean;
  /** How many of its last versions were each shown by a single page, in quick succession. */
  readonly fleeting: number;
  /** The rendering, by its index, that has been shown in place of the latest version without a break. */
  readonly streak: { readonly rendering: number; readonly since: number; readonly views: number } | null;
  /** What it said of the thread that it opens, kept here until that thread's id is known. */
  readonly opening: { readonly title: string | null; readonly board: string | null } | null;
}

export interface Title {
  readonly time: number;
  readonly title: string;
  /** The subject as submitted. Null when no write was seen. */
  readonly sent: string | null;
  readonly actor: string | null;
  /** The `READERS` that were shown it: none until a page confirms it. */
  readonly readers: number;
}

/** The highest numeric post id so far, and when it was seen. */
export interface HighestId extends Stamp {
  readonly id: number;
}

export interface Thread extends Stored {
  readonly thread: string;
  /** The last of `titles`. */
  readonly title: string | null;
  readonly titles: readonly Title[];
  readonly titleSetAt: Stamp | null;
  readonly board: string | null;
  /** The further boards that it lies in, kept so that a later exclusion of one removes it. */
  readonly otherBoards: readonly string[];
  /** The opening post's number. */
  readonly opener: number | null;
  /** GTB events. */
  readonly views: number;
  /** Stored posts, deleted ones included. */
  readonly posts: number;
  /** `posts` without the opening one. */
  readonly replies: number;
  /** When the sensor last saw it. */
  readonly active: number;
  readonly highest: HighestId | null;
  /** The highest number that a post of it has had. */
  readonly lastPost: number;
  /** Posts have been moved out of it. */
  readonly hasFormerPosts: boolean;
}

export interface StoredBoard {
  /** Null for an excluded board, too. */
  readonly name: string | null;
  readonly parent: string | null;
  /** A page has shown where it stands, so a null `parent` means that it has none. */
  readonly shown?: true;
  readonly excluded?: true;
}

export interface SiteRecord {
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
  /** The same for private threads and purged members. */
  readonly concealments?: boolean;
  readonly purges?: boolean;
  readonly highest?: HighestId;
  /** The most posts that one page has shown, and whether any page began in the middle of its thread. */
  readonly longestPage?: number;
  readonly paged?: boolean;
  /** How far the server's dates run ahead of capture time, and how many in a row have been further ahead still. */
  readonly dateLead?: number;
  readonly datesAhead?: number;
}

/** A stretch of capture time in which a sensor was watching. */
export interface WatchedPeriod {
  readonly from: number;
  readonly to: number;
}

export function isoTime(time: number): string {
  return new Date(time).toISOString();
}
