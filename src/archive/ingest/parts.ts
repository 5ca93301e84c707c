import { History } from '../evidence/history.js';
import { Tombstones } from '../maintenance/tombstones.js';
import type { Reads } from '../read/reads.js';
import type { Writer } from '../write/writer.js';
import { CaptureClock } from './capture-clock.js';
import { Events } from './events.js';
import { HiddenText } from './hidden-text.js';
import { PendingWriteMatcher } from './pending-writes.js';
import type { Periods } from './periods.js';
import { PolicyFilter } from './policy-filter.js';
import { PostStore } from './post-store.js';
import { Removals } from './removals.js';
import { ThreadStore } from './thread-store.js';
import { UnshownReplies } from './unshown-replies.js';

/** What views, writes and maintenance work with. There is one of each for an open archive. */
export interface Parts {
  readonly writer: Writer;
  /** These reads see hidden text too. */
  readonly reads: Reads;
  readonly periods: Periods;
  readonly clock: CaptureClock;
  readonly events: Events;
  readonly history: History;
  readonly tombstones: Tombstones;
  readonly filter: PolicyFilter;
  readonly hidden: HiddenText;
  readonly pending: PendingWriteMatcher;
  readonly threads: ThreadStore;
  readonly posts: PostStore;
  readonly removals: Removals;
  readonly unshown: UnshownReplies;
}

export function createParts(writer: Writer, periods: Periods): Parts {
  const [clock, events, history] = [new CaptureClock(), new Events(writer), new History(writer)];
  const tombstones = new Tombstones(writer);
  const filter = new PolicyFilter(writer, tombstones);
  const hidden = new HiddenText(writer, filter);
  const pending = new PendingWriteMatcher(writer, clock);
  const threads = new ThreadStore(writer, clock, hidden, tombstones, pending);
  const posts = new PostStore(writer, history, clock, threads, hidden, tombstones, pending);
  const removals = new Removals(writer, tombstones, pending);
  const unshown = new UnshownReplies(writer, removals);
  const { reads } = writer;
  return {
    writer,
    reads,
    periods,
    clock,
    events,
    history,
    tombstones,
    filter,
    hidden,
    pending,
    threads,
    posts,
    removals,
    unshown,
  };
}
