import type { CountName, Counts, Counters } from '../core/counters.js';

export const archiveCounts = {
  totals: {
    posts_stored: 'Posts added to the archive.',
    versions_stored: 'Versions added to the archive, first ones included.',
    renderings_stored: 'Texts that some readers were shown, and that are no version.',
    edits_noticed: 'Edits that a page revealed before any write did.',
    stale_blocks: 'Posts on a page that was made before their latest change.',
    writes_withdrawn: "Accepted writes that no page showed and a member's page contradicted.",
    writes_unproven: 'Writes whose answer proved nothing, so that they waited for a page.',
    writes_given_up: 'Writes that waited for their board to be known, and were dropped before any page told it.',
    observations_repeated: 'Observations that the archive had applied before.',
    observations_excluded: 'Observations left out by an exclusion, an erasure or retention, or as private.',
    observations_too_old: 'Of those left out, the ones that were older than retention allows.',
    observations_withheld: 'Observations not stored at once because their board, which may be excluded, was unknown.',
    posts_expired: 'Posts removed by retention or by an exclusion, or as private.',
    posts_erased: 'Posts removed by an erasure.',
    texts_dropped: 'Deleted posts whose hidden text was destroyed when its wait ended.',
    store_commits: 'Batches written to the archive.',
    store_commit_seconds: 'Time spent writing batches to the archive.',
  },
  levels: {},
  unreadable: {
    pending_posts_limit: 'A thread had too many posts without an id, so the oldest stopped waiting for one.',
    late_version_limit: 'A text came too many versions late to be placed in its history.',
    unsteady_text: 'A post had too many renderings, so one was left out.',
    unplaced_write: 'An edit named neither a post nor a thread, or a deletion or a renaming named nothing.',
    write_never_shown: 'A write whose answer proved nothing was dropped, since no page showed it.',
  },
} as const satisfies Counts;

export type ArchiveCounters = Counters<CountName<typeof archiveCounts>>;
