import { kvLimits } from '../kv/limits.js';

export const archiveLimits = {
  ...kvLimits,
  /** Views remembered one by one, at 8 bytes each on disk, so that overlapping captures count them once. */
  maxRememberedViews: 20_000_000,
  /** Posts of one thread that wait for a page to reveal their ids. Past it, the oldest is kept without one. */
  maxPendingPosts: 256,
  /** Writes kept in memory until a page tells their board, and as many again until a page proves them. */
  maxWithheldWrites: 1000,
  /** The most memory that each of those two queues takes. */
  maxWithheldBytes: 16 * 2 ** 20,
  /** How many versions back a late observation may still be placed. */
  maxLateVersions: 256,
  /** Renderings kept for one post. Past it, the oldest of an earlier version makes way, or the new one is left out. */
  maxRenderings: 32,
  /** How long `dropDeletedText` keeps a deleted post's text hidden before it destroys it. */
  deletedTextWaitDays: 7,
  /** The changed part of two versions is searched for common runs up to this size, and stored whole beyond it. */
  maxDeltaBytes: 64 * 2 ** 10,
};

export type ArchiveLimits = typeof archiveLimits;
