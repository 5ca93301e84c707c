/** Keeps who answered whom in long threads close together, so that their trees take no look-up for each post. */
import type { Reads } from '../archive/read/reads.js';
import type { Post, Thread } from '../archive/format/records.js';
import { inMemberOrder } from '../archive/format/schema.js';
import { numberKey } from '../kv/table.js';
import { hashText } from './hash.js';
import { threadScope } from './scopes.js';
import { type AnalysisTables, forChange, type NumberedLink } from './tables.js';

/** A thread's first posts are read from the archive. */
const LONG_THREAD = 200;
/** One entry holds a thread's posts among this many of the archive's. */
const CHUNK = 4096;

const prefixOf = (site: string, thread: string): string => `${threadScope(site, thread)}\0`;
const keyOf = ({ site, thread, number }: Post): string => prefixOf(site, thread ?? '') + numberKey(number / CHUNK);

function linkOf({ number, post, parent, author, thread }: Post): NumberedLink {
  return { number, post, parent, author: author === null ? null : hashText(`${thread} ${author}`) >>> 2 };
}

export function dropLink({ links }: AnalysisTables, post: Post): void {
  const key = keyOf(post);
  const kept = links.get(key)?.filter(({ number }) => number !== post.number);
  if (kept?.length === 0) links.delete(key);
  else if (kept) links.put(key, kept);
}

export function keepLink({ links }: AnalysisTables, reads: Reads, post: Post): void {
  if ((reads.threadOf(post)?.posts ?? 0) > LONG_THREAD) forChange(links, keyOf(post), () => []).push(linkOf(post));
}

/** In the order of their ids. */
export async function linksOf(
  { links }: AnalysisTables,
  reads: Reads,
  thread: Thread,
  limit: number,
): Promise<NumberedLink[]> {
  const found = new Map<number, NumberedLink>();
  for await (const batch of links.batches({ prefix: prefixOf(thread.site, thread.thread) }))
    for (const [, chunk] of batch) for (const link of chunk) found.set(link.number, link);
  // The others are mostly the thread's first posts.
  const isComplete = found.size >= thread.posts;
  for (const { number } of isComplete ? [] : (await reads.membersOf(thread)).slice(0, limit)) {
    const post = found.has(number) ? undefined : reads.post(number);
    if (post) found.set(number, linkOf(post));
  }
  return [...found.values()].sort(inMemberOrder).slice(0, limit);
}
