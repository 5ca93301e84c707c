// One post on a page, when it is neither unchanged nor simply new.
import type { Block, View } from '../../forum/observation.js';
import { provesMove, withDeletionByPage, withMove } from '../evidence/deletions.js';
import { withdrawn } from '../evidence/first-page.js';
import { follows, isStale, missedNothing, type Sight } from '../evidence/order.js';
import { isAnotherPost, showsPredecessor, wasGoneBefore } from '../evidence/reused-ids.js';
import type { Post } from '../format/records.js';
import type { Parts } from './parts.js';
import type { PendingWrite } from './pending-writes.js';
import { withEarlierPurge } from './purges.js';

/** Some layouts give a post's position in its thread and no id. The position then stands in for the id. */
function standInIdOf(thread: string | null, block: Block): string | null {
  return thread === null || block.number === undefined ? null : `${thread}-${block.number}`;
}

export function isStandIn(view: View, block: Block): boolean {
  return block.number !== undefined && block.post === standInIdOf(view.thread, block);
}

/** Gives the post as it is now stored, or null if the block is left out. */
export function applyBlock(
  parts: Parts,
  view: View,
  page: Sight,
  block: Block,
  waiting: PendingWrite | undefined,
): Post | null {
  const { reads, writer, posts, pending, removals, events } = parts;
  let stored = posts.byId(view.site, block.post);
  if (parts.tombstones.coversBlock(view, block, stored)) {
    for (const post of [stored, waiting && reads.post(waiting.number)]) if (post) removals.erasedPost(post);
    if (block.first) removals.erasedTitle(reads.thread(view.site, view.thread)!);
    return null;
  }
  if (stored && showsPredecessor(reads, stored, block, page)) return null;
  const isReused =
    stored &&
    ((waiting && wasGoneBefore(reads, stored, waiting)) || isAnotherPost(reads, stored, block, view.thread, page));
  const replaces = isReused ? stored!.number : null;
  if (isReused) {
    posts.supersede(stored!, view);
    stored = undefined;
  }
  const standIn = isStandIn(view, block) ? undefined : storedStandIn(parts, view.site, view.thread, block);
  if (stored && standIn) removals.post(standIn, 'joined');
  const known = stored ?? (standIn && posts.named(standIn, view, block.post));
  let post = (waiting ? posts.join(waiting, view, block.post, known) : known) ?? writer.newPost(view, block.post);
  if (replaces !== null) post = { ...post, replaces };

  const thread = reads.thread(view.site, view.thread)!;
  // A post of an earlier thread with the same id is not in this one, whatever a cache shows.
  const isLeftOver = post.thread === view.thread && page.audience !== 'member';
  if (post.threadNumber !== thread.number && !isLeftOver && provesMove(post, view.thread, page)) {
    // A thread that only a form named is no place that the post has left.
    const from = post.author === null && !post.created ? null : post.thread;
    post = { ...withMove(post, from, view.thread, page), thread: view.thread, threadNumber: thread.number };
  }
  post = withStandInId(posts.withBlock(post, block, page, view.deleted), view.thread, block);
  if (!known && !waiting) post = withEarlierPurge(parts, post, page);
  if (stored?.latest && post.latest && post.versions > stored.versions) {
    const folded = pending.matchFolded(view, stored.latest.content, post.latest.content);
    if (folded) removals.post(folded, 'joined');
  }
  if (view.time < post.seen) post = { ...post, seen: view.time };
  if (post.url === null && view.postUrl !== null && post.post === block.post)
    post = posts.named(post, view, block.post);
  const claimsOpener = block.first === true && post.threadNumber === thread.number && thread.opener !== post.number;
  const opens = claimsOpener && replacesOpener(reads.post(thread.opener ?? 0), post, page);
  if (post !== stored || opens) post = posts.save(post, view, opens);
  if (waiting?.held) events.emitCreation(waiting.held, post, waiting.opens);
  return post;
}

/** A cache may show a deleted opening post still in its place. */
function replacesOpener(opener: Post | undefined, post: Post, page: Sight): boolean {
  return !opener || (!isStale(page, opener.placeSetAt) && (!post.deleted || opener.deleted));
}

/** The post that is stored under this block's position, if no page has given its id yet. */
export function storedStandIn({ reads }: Parts, site: string, thread: string | null, block: Block): Post | undefined {
  const id = standInIdOf(thread, block);
  const post = id === null ? undefined : reads.postById(site, id);
  return post?.post === id ? post : undefined;
}

export function withStandInId(post: Post, thread: string | null, block: Block): Post {
  const standInId = standInIdOf(thread, block);
  return standInId === null || standInId === post.standInId || standInId === block.post ? post : { ...post, standInId };
}

/** Posts that the page shows as waiting for approval. What a write sent to one of them was never published. */
export function applyHeld({ reads, posts, history, unshown }: Parts, view: View, page: Sight): void {
  const thread = view.blocks.length === 0 ? reads.thread(view.site, view.thread) : undefined;
  const opener = thread?.posts === 1 ? reads.post(thread.opener ?? 0) : undefined;
  for (const id of view.held ?? []) {
    // A thread that is held as a whole has no page to give its opening post an id.
    const stored = posts.byId(view.site, id) ?? (opener?.post === null ? reads.post(opener.number) : undefined);
    if (!stored || !follows(page, stored.latest)) continue;
    const isUnshown = stored.latest?.shown === null && missedNothing(page, stored.latest);
    if (isUnshown && stored.created && stored.versions === 1) unshown.withdraw(stored);
    else if (stored.post !== null) {
      const post = withDeletionByPage(isUnshown ? withdrawn(history, stored) : stored, true, page, {
        reason: 'unapproved',
      });
      if (post !== stored) posts.save(post, view);
    }
  }
}
