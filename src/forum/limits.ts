import { markupLimits } from '../markup/limits.js';

export const forumLimits = {
  /** Fields and files in one submitted form. */
  maxFormParts: 2000,
  ...markupLimits,
  /** The markup of one post, as sent in a form or shown on a page. */
  maxPostBytes: 2 * 2 ** 20,
  /** Posts on one page, and posts or threads that one request deletes. */
  maxBlocksPerPage: 2000,
  /** What each worker keeps of the posts that it has seen twice, so as not to read them again. */
  blockCacheBytes: 32 * 2 ** 20,
  /** Hosts that are not listed, kept by name to say what a capture did hold. */
  maxOtherHosts: 100,
};

export type ForumLimits = typeof forumLimits;
