import type { Behavior } from '../../forum/observation.js';
import type { PostHeadRow, PostPastRow, PostRow, TimelineRow, TitleRow, VersionRow } from '../format/records.js';

export interface BoardRow {
  readonly host: string;
  readonly board: string;
  readonly name: string | null;
  readonly parent: string | null;
}

export interface ThreadRow {
  /** The archive's own number for it, which tells apart two threads that had one id. */
  readonly number: number;
  readonly host: string;
  readonly thread: string;
  readonly title: string | null;
  readonly board: string | null;
  /** Its board's parents and then its board. */
  readonly boards: readonly BoardRow[];
  readonly titles: readonly TitleRow[];
  /** Its own deletions, restorations, moves and changes of title, oldest first. */
  readonly timeline: readonly TimelineRow[];
  /** The opening post's. */
  readonly author: string | null;
  readonly url: string | null;
  readonly deleted: boolean;
  readonly views: number;
  readonly posts: number;
  readonly replies: number;
  /** When the sensor first and last saw it. */
  readonly seen: string;
  readonly active: string;
}

/** A post with its latest version only. */
export interface PostSummaryRow extends PostHeadRow {
  /** When the sensor first knew of it. */
  readonly seen: string;
  readonly versionCount: number;
  readonly latest: VersionRow | null;
}

export interface MemberRow extends PostSummaryRow {
  /** Give the last row's as `after` for the next page. */
  readonly cursor: string;
}

/** A post with a run of its versions, oldest first. */
export interface HistoryRow extends PostSummaryRow, PostPastRow {
  readonly threadNumber: number | null;
  readonly threadTitle: string | null;
  /** The index of the first of `versions`, from 0. */
  readonly from: number;
  readonly versions: readonly VersionRow[];
}

/** A post whole or, with `piece`, with only the version at that index of so many. */
export interface ExportRow extends PostRow {
  readonly piece?: { readonly index: number; readonly of: number };
}

/** A moment at which a thread changed. `post` is a new post, and has only a time and its evidence. */
export interface MomentRow extends Omit<TimelineRow, 'kind'> {
  readonly kind: TimelineRow['kind'] | 'post';
  /** Null, like `number`, when the change is to the whole thread. */
  readonly post: string | null;
  readonly number: number | null;
  readonly author: string | null;
}

export interface ChangeRow extends TimelineRow {
  readonly host: string;
  readonly thread: string | null;
  readonly threadNumber: number | null;
  /** Null, like `number`, when the change is to a whole thread. */
  readonly post: string | null;
  readonly number: number | null;
  /** The thread's. */
  readonly title: string | null;
  readonly author: string | null;
  readonly board: string | null;
  /** For the deletion of a whole thread: how many replies went with it. */
  readonly replies: number | null;
  /** For an edit: the version before it. */
  readonly earlier: VersionRow | null;
  /** The version that an edit made; otherwise the one that the post, or the thread's opening post, had at the time. */
  readonly current: VersionRow | null;
  /** The texts of `earlier` and `current`. */
  readonly before: string | null;
  readonly text: string | null;
  /** Sorts by time across archives. Give the last row's as `before` for the next page. */
  readonly cursor: string;
}

export interface SiteRow {
  readonly host: string;
  readonly threads: number;
  readonly posts: number;
  readonly versions: number;
  /** Since the archive began: retention does not lower them. */
  readonly events: Readonly<Record<Behavior, number>>;
  /** The patterns of its canonical addresses, with `{id}` where the id goes. */
  readonly threadUrl: string | null;
  readonly postUrl: string | null;
  /** The earliest and latest observation. */
  readonly from: string;
  readonly to: string;
}

export interface TotalsRow extends Pick<SiteRow, 'threads' | 'posts' | 'versions' | 'events'> {
  readonly sites: number;
  readonly from: string | null;
  readonly to: string | null;
  /** On disk. */
  readonly bytes: number;
}

/** One board or thread that the policy excludes. */
export interface ExclusionRow {
  /** As the config names it, which may be a wildcard. */
  readonly site: string;
  readonly kind: 'board' | 'thread';
  readonly id: string;
  /** It has kept something out or removed something. If it never does, the id may be wrong. */
  readonly matched: boolean;
}

export interface PeriodRow {
  readonly from: string;
  readonly to: string;
}

/** A run of words that a version kept, added or removed. */
export interface DiffPart {
  readonly kind: 'same' | 'added' | 'removed';
  readonly text: string;
}

/** What an erasure removed from one site, or would. */
export interface EraseRow {
  readonly host: string;
  readonly posts: number;
  readonly versions: number;
  readonly threads: number;
  /** Other posts whose quotes of the erased ones were struck out. */
  readonly quoting: number;
}

/** A fault, or the summary that ends the check. */
export type VerifyRow =
  | { readonly fault: string }
  | { readonly threads: number; readonly posts: number; readonly versions: number; readonly faults: number };

/** A thread or, where `number` is not null, a post. */
export interface FoundRow {
  readonly host: string;
  readonly thread: string | null;
  readonly post: string | null;
  readonly number: number | null;
}
