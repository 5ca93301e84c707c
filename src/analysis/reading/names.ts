import type { Reads } from '../../archive/read/reads.js';
import type { Thread } from '../../archive/format/records.js';
import { idFrom } from '../alerts/book.js';
import type { FeedEvent, ThreadName } from '../results.js';
import type { RecentEvent } from '../tables.js';
import { iso } from '../time.js';

export const nameOf = ({ site, thread, title, board }: Thread): ThreadName => ({ host: site, thread, title, board });

export function feedEventOf(reads: Reads, [time, behavior, host, known, number]: RecentEvent): FeedEvent {
  const post = number === null ? undefined : reads.post(number);
  const thread = known ?? post?.thread ?? null;
  const { title = null, board = null } = (thread === null ? undefined : reads.thread(host, thread)) ?? {};
  return {
    id: idFrom(time),
    number,
    board,
    time: iso(time),
    behavior,
    host,
    thread,
    post: post?.post ?? null,
    title,
    author: post?.author ?? null,
  };
}
