import type { Behavior } from '../../forum/observation.js';
import type { ChangeKind, PostHeadRow, PostRow, VersionRow } from '../format/records.js';

export interface ThreadRow {
  readonly host: string;
  readonly thread: string;
  readonly title: string | null;
  readonly board: string | null;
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
export interface HistoryRow extends PostSummaryRow {
  readonly threadTitle: string | null;
  /** The index of the first of `versions`, from 0. */
  readonly from: number;
  readonly versions: readonly VersionRow[];
}

/** A post whole or, with `piece`, with only the version at that index of so many. */
export interface ExportRow extends PostRow {
  readonly piece?: { readonly index: number; readonly of: number };
}

export interface ChangeRow {
  readonly kind: ChangeKind;
  readonly time: string;
  readonly host: string;
  readonly thread: string | null;
  /** Null, like `number`, when the change is to a whole thread. */
  readonly post: string | null;
  readonly number: number | null;
  /** The thread's. */
  readonly title: string | null;
  readonly author: string | null;
  /** For an edit: the index of the version that it made, and the text before it. */
  readonly version: number | null;
  readonly before: string | null;
  /** The text after an edit; otherwise the latest text of the post, or of the thread's opening post. */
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

/** Some of an archive's entries as stored, with their values in base64. */
export interface CopyRow {
  readonly format: number;
  readonly entries: readonly (readonly [key: string, value: string])[];
}

/** A thread or, where `number` is not null, a post. */
export interface FoundRow {
  readonly host: string;
  readonly thread: string | null;
  readonly post: string | null;
  readonly number: number | null;
}
