// Deletions, restorations, merges and changes of title that a request made.
import type { Removal, Rename } from '../../forum/observation.js';
import { withDeletionByWrite } from '../evidence/deletions.js';
import { withWrittenTitle } from '../evidence/titles.js';
import type { Parts } from './parts.js';
import { actorOf, findPost } from './writes.js';

/** A page that ends this soon after a removal may have been asked for before it. */
const RACE_MS = 10_000;

/** `threadId` is the removal's own, or that of its post. */
export function applyRemoval(parts: Parts, removal: Removal, threadId: string | null): void {
  const { reads, writer, posts, threads, events } = parts;
  const { site, unproven } = removal;
  const deleted = removal.kind === 'delete';
  const details = { actor: actorOf(parts, removal), reason: removal.reason ?? null, to: removal.into ?? null };
  // If the opening post's thread is unknown, all that can be said is that the post is gone.
  const id = removal.wholeThread && threadId !== null ? null : removal.post;
  if (id === null && threadId === null) return writer.counters.add('unplaced_write');
  // Anyone can name ids in a request that proves nothing, and an approval says nothing of a post that was never shown.
  const mayAdd = deleted && !unproven;
  const thread =
    threadId === null ? undefined : mayAdd ? threads.ensure(removal, threadId) : threads.byId(site, threadId);
  let post = null;
  if (id !== null && (mayAdd || reads.postById(site, id) || parts.pending.matchId(removal, threadId, id, null))) {
    const found = findPost(parts, removal, thread, id, null);
    post = posts.save(withDeletionByWrite(found.post, deleted, removal, details), removal);
    if (found.waiting?.held) events.emitCreation(found.waiting.held, post, found.waiting.opens);
    expectMergedText(parts, removal, details.actor);
  } else if (id === null && thread) {
    // With no change of state on record, the thread was there when it was first seen.
    const since = thread.deletedSetAt ?? { time: thread.seen - RACE_MS, rendered: null };
    threads.save(thread, withDeletionByWrite(thread, deleted, removal, details, since));
  }
  if (deleted && (id === null ? thread : post)) events.emit(removal, 'DTB', threadId ?? post?.thread ?? null, id, post);
}

/** The post that takes in another's words changes by this request, and not by its author's hand. */
function expectMergedText(
  { posts }: Parts,
  { site, into, unproven, time, requested, rendered }: Removal,
  editor: string | null,
): void {
  const target = into === undefined || unproven ? undefined : posts.byId(site, into);
  if (target?.latest && target.latest.time < time)
    posts.save(
      { ...target, sent: null, silentEdit: { time, requested, rendered, source: null, editor } },
      { time, rendered },
    );
}

export function applyRename(parts: Parts, rename: Rename, threadId: string | null): void {
  const { reads, threads, writer } = parts;
  if (threadId === null) return writer.counters.add('unplaced_write');
  const thread = threads.ensure(rename, threadId);
  // A reply has a subject too, which is not its thread's title.
  if (
    rename.post !== null &&
    reads.postById(rename.site, rename.post)?.number !== thread.opener &&
    rename.thread === null
  )
    return;
  if (threads.mayTitle(thread))
    threads.save(thread, withWrittenTitle(thread, rename.title, rename, actorOf(parts, rename), false));
}
