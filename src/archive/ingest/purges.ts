// A purge deletes all of one member's posts, with the threads that they opened.
import type { Purge } from '../../forum/observation.js';
import { withDeletionByWrite } from '../evidence/deletions.js';
import type { Sight } from '../evidence/order.js';
import type { Post } from '../format/records.js';
import { authorHash, AUTHORS, RUN_POSTS, siteKey } from '../format/schema.js';
import { defineTable, numberKey } from '../../kv/table.js';
import type { Parts } from './parts.js';

/** From a site and the id of a purged member to the time of the purge. */
export const PURGES = defineTable<number>('sU');

export function applyPurge(parts: Parts, purge: Purge): void {
  const { reads, writer, posts, threads, events } = parts;
  const { site, authorId } = purge;
  const byId = postsWhere(parts, site, [{ authorId, author: null }]).filter((post) => post.authorId === authorId);
  // Posts from format 1, and from layouts without profile links, have only the name.
  const names = [...new Set(byId.map(({ author }) => author))].filter((name) => name !== null);
  const byName = postsWhere(
    parts,
    site,
    names.map((author) => ({ authorId: null, author })),
  );
  const all = [...byId, ...byName.filter((post) => post.authorId === null && names.includes(post.author!))];
  const opens = (post: Post): boolean => !purge.keepsThreads && reads.threadOf(post)?.opener === post.number;

  for (const { number } of all.sort((a, b) => Number(opens(b)) - Number(opens(a)) || a.number - b.number)) {
    const post = posts.byNumber(number)!;
    if (reads.isDeleted(post)) continue;
    const removal = { ...purge, kind: 'delete', thread: post.thread, post: opens(post) ? null : post.post } as const;
    if (opens(post)) {
      const thread = threads.byId(site, post.thread!)!;
      const next = withDeletionByWrite(
        thread,
        true,
        purge,
        { reason: 'purged' },
        thread.deletedSetAt ?? post.deletedSetAt,
      );
      if (threads.save(thread, next).deleted) events.emit(removal, 'DTB', post.thread, null, null);
    } else {
      const next = withDeletionByWrite(post, true, purge, { reason: 'purged' });
      if (next.deleted) events.emit(removal, 'DTB', post.thread, post.post, posts.save(next, purge));
    }
  }
  if (purge.unproven) return;
  writer.site(site).purges = true;
  writer.database.table(PURGES).put(siteKey(site, authorId), purge.time);
}

export function purgeTime({ reads, writer }: Parts, site: string, authorId: string | null): number | undefined {
  return authorId !== null && reads.site(site)?.purges
    ? writer.database.table(PURGES).get(siteKey(site, authorId))
    : undefined;
}

/** A cache may show a purged member's post that the sensor had not seen before the purge. */
export function withEarlierPurge(parts: Parts, post: Post, page: Sight): Post {
  const time = page.audience === 'member' ? undefined : purgeTime(parts, post.site, post.authorId);
  if (time === undefined || Date.parse(post.posted ?? '') > time) return post;
  const purge = { id: '', site: post.site, time, requested: time, rendered: null, threadUrl: null, postUrl: null };
  return withDeletionByWrite(post, true, purge, { reason: 'purged' }, null);
}

/** The site's posts whose author has the hash of one of these. */
function postsWhere({ reads, writer }: Parts, site: string, authors: Pick<Post, 'authorId' | 'author'>[]): Post[] {
  const hashes = new Set(authors.map(authorHash));
  const found = [];
  for (let run = 0; hashes.size > 0 && run * RUN_POSTS <= reads.lastPostNumber(); run += 1) {
    for (const [at, hash] of (writer.database.table(AUTHORS).get(numberKey(run)) ?? []).entries()) {
      const post = hashes.has(hash) ? reads.post(run * RUN_POSTS + at) : undefined;
      if (post?.site === site && !post.superseded) found.push(post);
    }
  }
  return found;
}
