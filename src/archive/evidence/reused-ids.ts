// Forums give ids out again: SQLite after a deletion, and any database after a backup is restored.
import { HOUR } from '../../core/time.js';
import type { Block, Content } from '../../forum/observation.js';
import type { ExchangeTime, Post, Thread } from '../format/records.js';
import type { Reads } from '../read/reads.js';
import { isStale, type Sight, surelyBefore } from './order.js';
import { sameContent } from './same-content.js';
import { ALIKE, sameWords, similarity } from './similarity.js';

/** A page's dates may be in any reader's time zone. */
export const ZONES_MS = 27 * HOUR;
const MAX_COMPARED_VERSIONS = 16;

export function lastTextsOf(reads: Reads, post: Post): Content[] {
  const versions = reads.versions(post, Math.max(0, post.versions - MAX_COMPARED_VERSIONS));
  return [...versions, ...post.renderings].map(({ content }) => content);
}

/** The post was there and was deleted before the write began, so the write may have been given its id. */
export function wasGoneBefore(reads: Reads, post: Post, write: ExchangeTime): boolean {
  const deleted = post.deleted ? post : reads.threadOf(post);
  if (!deleted?.deleted || post.seen >= write.requested || (deleted.deletedSetAt?.time ?? 0) >= write.time)
    return false;
  // If the deletion is all that is known of it, another sensor may have seen that before this write.
  return post.created || post.versions > 0 || surelyBefore({ time: post.seen, rendered: null }, write);
}

/** The block has the post's id, but is another post: it has other words, and another author, date or thread. */
export function isAnotherPost(reads: Reads, post: Post, block: Block, thread: string, page: Sight): boolean {
  const { content } = block;
  if (!content || sameContent(post.latest?.content, content) || isStale(page, post.deletedSetAt)) return false;
  const differ = (a: string | null | undefined, b: string | null | undefined): boolean => !!a && !!b && a !== b;
  const isOtherAuthor =
    post.authorId && block.authorId ? post.authorId !== block.authorId : differ(post.author, block.author);
  const isLater = Date.parse(block.posted ?? '') - Date.parse(post.posted ?? '') > ZONES_MS;
  const own = reads.threadOf(post);
  const isOtherThread = own !== undefined && (own.thread !== thread || own.superseded);
  const signs =
    Number(isOtherAuthor) + Number(isLater) + Number(isOtherThread) + Number(post.deleted || own?.deleted === true);
  if (signs < 2) return false;
  const texts = lastTextsOf(reads, post);
  return texts.length === 0
    ? isOtherAuthor
    : texts.every((known) => similarity(known, content) < ALIKE || (isOtherAuthor && !sameWords(known, content)));
}

/** The block shows the post that had this one's id before, as only a cache can. */
export function showsPredecessor(reads: Reads, post: Post, block: Block, page: Sight): boolean {
  const earlier = post.replaces === null ? undefined : reads.post(post.replaces);
  if (post.replaces === null || !block.content || sameContent(post.latest?.content, block.content)) return false;
  if (page.time < post.seen) return true;
  const { content, author } = block;
  if (page.audience === 'member' || !earlier) return false;
  return (
    lastTextsOf(reads, earlier).some((known) => sameWords(known, content)) ||
    (author === earlier.author && post.author !== null && author !== post.author)
  );
}

/** The page, whose first block is `top`, shows the thread that had this one's id before. */
export function showsEarlierThread(reads: Reads, thread: Thread, top: Block, page: Sight): boolean {
  if (thread.replaces === null) return false;
  if (page.time < thread.seen) return true;
  const known = reads.postById(thread.site, top.post);
  if (!known || !top.content) return false;
  if (known.threadNumber !== thread.replaces) return showsPredecessor(reads, known, top, page);
  return page.audience !== 'member' && sameContent(known.latest?.content, top.content);
}

/** The thread's opening post, if the block opens the thread in its place. If it is another post, so is the thread. */
export function openerInQuestion(reads: Reads, thread: Thread, top: Block): Post | undefined {
  const opener = top.first ? reads.post(thread.opener ?? 0) : undefined;
  const known = opener && reads.postById(thread.site, top.post);
  if (!opener || known?.number === opener.number) return opener;
  // A post that is known from elsewhere has come to the top by a deletion or a merge.
  return thread.deleted && (!known || reads.isDeleted(known)) && known?.threadNumber !== thread.number
    ? opener
    : undefined;
}
