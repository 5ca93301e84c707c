import type { CountName, Counts, Counters } from '../core/counters.js';
import { MARKUP_FAULTS, MarkupLimitError } from '../markup/limits.js';

export const forumCounts = {
  totals: {
    listed_exchanges: 'Exchanges with a listed site.',
    extracted_exchanges: 'Exchanges whose body had to be read.',
    extracted_body_bytes: 'Body bytes, as sent, that had to be read.',
    blocks_seen: 'Posts found on pages.',
    blocks_parsed: 'Posts on pages whose text was read, since the cache did not hold it.',
    refused_writes: 'Requests that looked like a write and took no effect: previews, drafts, refusals.',
    shed_views: 'Requests for thread pages that were skipped under overload.',
  },
  levels: {
    block_cache_bytes: 'Size of the cache of posts that are shown again and again.',
  },
  unreadable: {
    form_parts: 'A form has more parts than the limit.',
    ambiguous_request: 'A request spells a parameter so that the forum may read another value than the rules do.',
    form_malformed: 'A multipart form does not parse.',
    ...MARKUP_FAULTS,
    post_size: 'A post is larger than the limit.',
    post_unclosed: "The element that holds a post's text never ends.",
    page_blocks: 'A page or a deletion names more posts than the limit.',
    unknown_charset: 'A message names a charset that is not known.',
    write_incomplete: 'The forum accepted a write, but the rules found no text or no id in it.',
    page_without_thread: 'A page has posts, but the rules found no thread id.',
  },
} as const satisfies Counts;

/** Kept for each configured site. */
export const siteCounts = {
  totals: {
    site_requests: 'Requests for the site.',
    site_thread_pages: 'Thread pages delivered.',
    site_thread_pages_without_blocks: 'Thread pages in which the rules found no post: the sign of a changed theme.',
    site_writes_accepted: 'New threads, replies, edits, deletions and restorations that the forum accepted.',
    site_writes_refused: 'Requests that looked like a write and took no effect.',
  },
  levels: {},
  unreadable: {},
} as const satisfies Counts;

export type ForumCounters = Counters<CountName<typeof forumCounts>>;
export type SiteCounters = Counters<CountName<typeof siteCounts>>;

/** Gives up one post or one exchange. Whoever catches it counts the reason. */
export class Unreadable extends Error {
  constructor(readonly reason: keyof typeof forumCounts.unreadable) {
    super(forumCounts.unreadable[reason]);
  }
}

export function isUnreadable(error: unknown): error is Unreadable | MarkupLimitError {
  return error instanceof Unreadable || error instanceof MarkupLimitError;
}
