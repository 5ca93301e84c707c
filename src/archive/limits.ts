import { kvLimits } from '../kv/limits.js';

export const archiveLimits = {
  ...kvLimits,
  /** Views remembered one by one, at 8 bytes each on disk, so that overlapping captures count them once. */
  maxRememberedViews: 20_000_000,
  /** Posts of one thread that wait for a page to reveal their ids. Past it, the oldest is kept without one. */
  maxPendingPosts: 256,
  /** Writes kept in memory until a page tells whether their board is excluded. */
  maxWithheldWrites: 1000,
  /** How many versions back a late observation may still be placed. */
  maxLateVersions: 256,
  /** Returns in a row to the text before, with no edit seen, after which a post is taken to differ by reader. */
  maxUnseenReverts: 20,
  /** The changed part of two versions is searched for common runs up to this size, and stored whole beyond it. */
  maxDeltaBytes: 64 * 2 ** 10,
};

export type ArchiveLimits = typeof archiveLimits;
