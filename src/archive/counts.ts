import type { CountName, Counts, Counters } from '../core/counters.js';

export const archiveCounts = {
  totals: {
    posts_stored: 'Posts added to the archive.',
    versions_stored: 'Versions added to the archive, first ones included.',
    edits_noticed: 'Edits that a page revealed before any write did.',
    stale_blocks: 'Posts on a page that was made before their latest change.',
    observations_repeated: 'Observations that the archive had applied before.',
    observations_excluded: 'Observations left out by an exclusion, an erasure or retention.',
    observations_withheld: 'Observations not stored at once because their board, which may be excluded, was unknown.',
    posts_expired: 'Posts removed by retention or by an exclusion.',
    posts_erased: 'Posts removed by an erasure.',
    store_commits: 'Batches written to the archive.',
    store_commit_seconds: 'Time spent writing batches to the archive.',
  },
  levels: {},
  unreadable: {
    pending_posts_limit: 'A thread had too many posts without an id, so the oldest stopped waiting for one.',
    late_version_limit: 'A text came too many versions late to be placed in its history.',
    unsteady_text: 'A post kept changing back and forth with no edit seen, as when readers are shown different texts.',
    unplaced_write: 'An edit named neither a post nor a thread, or a deletion named nothing.',
  },
} as const satisfies Counts;

export type ArchiveCounters = Counters<CountName<typeof archiveCounts>>;
