/** Keeps who answered whom in long threads close together, so that their trees take no look-up for each post. */
import type { Reads } from '../store/reads.js';
import type { Post, Thread } from '../store/records.js';
import { MEMBERS } from '../store/schema.js';
import { numberKey } from '../store/table.js';
import { hashText } from './hash.js';
import { type AnalysisTables, forChange, type NumberedLink, threadScope } from './tables.js';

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
  const kept = new Map<number, NumberedLink>();
  for await (const batch of links.batches({ prefix: prefixOf(thread.site, thread.thread) }))
    for (const [, chunk] of batch) for (const link of chunk) kept.set(link.number, link);
  const found = [];
  for await (const batch of reads.tables.table(MEMBERS).batches({ prefix: numberKey(thread.number), limit })) {
    for (const entry of batch) {
      const link = kept.get(entry[1]);
      const post = link ? undefined : reads.post(entry[1]);
      if (link) found.push(link);
      else if (post) found.push(linkOf(post));
    }
  }
  return found;
}
