import type { Reads } from '../../archive/read/reads.js';
import type { Thread } from '../../archive/format/records.js';
import type { FeedEvent, ThreadName } from '../results.js';
import type { RecentEvent } from '../tables.js';
import { iso } from '../time.js';

export const nameOf = ({ site, thread, title, board }: Thread): ThreadName => ({ host: site, thread, title, board });

export function feedEventOf(reads: Reads, [time, behavior, host, known, number]: RecentEvent): FeedEvent {
  const post = number === null ? undefined : reads.post(number);
  const thread = known ?? post?.thread ?? null;
  const title = thread === null ? null : (reads.thread(host, thread)?.title ?? null);
  return { time: iso(time), behavior, host, thread, post: post?.post ?? null, title, author: post?.author ?? null };
}
