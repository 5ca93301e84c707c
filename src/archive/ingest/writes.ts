// New threads, replies and edits that the forum accepted.
import type { Content, Removal, Write } from '../../forum/observation.js';
import { withoutUnprovenDeletion } from '../evidence/deletions.js';
import { surelyBefore, writeStamp } from '../evidence/order.js';
import { wasGoneBefore } from '../evidence/reused-ids.js';
import { sameWords } from '../evidence/similarity.js';
import { withWrittenTitle } from '../evidence/titles.js';
import { withWrittenText } from '../evidence/written-text.js';
import { appended } from '../format/content.js';
import { type Post, READERS, type Thread } from '../format/records.js';
import { storedStandIn, withStandInId } from './blocks.js';
import type { Parts } from './parts.js';
import { firstSight, type PendingWrite } from './pending-writes.js';

/** `threadId` is the write's own, or that of its post or parent. */
export function applyWrite(parts: Parts, write: Write, threadId: string | null): void {
  const { writer, tombstones, events } = parts;
  const id = write.post ?? write.shown?.post ?? null;
  const content = tombstones.redact(write.site, write.content);
  if (tombstones.coversWrite(write, threadId, id, content)) return writer.counters.add('observations_excluded');
  const thread = threadId === null ? undefined : threadWritten(parts, write, threadId, id, content);
  if (id !== null) writeById(parts, write, thread, id, content);
  else if (write.behavior !== 'ETB') createWithoutId(parts, write, thread, content);
  // The thread's next page shows which post it was.
  else if (thread) events.emit(write, 'ETB', threadId, null, null);
  else writer.counters.add('unplaced_write');
}

function threadWritten(
  { reads, writer, threads }: Parts,
  write: Write,
  id: string,
  post: string | null,
  content: Content,
): Thread {
  let thread = threads.ensure(write, id);
  const opener = reads.post(thread.opener ?? 0);
  if (write.behavior === 'PNTB' && surelyBefore({ time: thread.seen, rendered: null }, write)) {
    // A form that is sent twice gets its first thread's id.
    const isRepeat =
      opener?.latest && (post ?? opener.post) === opener.post && sameWords(opener.latest.content, content);
    if (thread.deleted || (thread.posts > 0 && !isRepeat)) thread = threads.supersede(thread, write);
  } else if (write.behavior === 'PNTB' && thread.deleted && thread.deletedSetAt!.time < write.requested)
    thread = threads.supersede(thread, write);
  let next = withoutUnprovenDeletion(thread, writeStamp(write));
  if (next.board === null && write.board !== null)
    next = { ...next, board: write.board, otherBoards: write.otherBoards ?? next.otherBoards };
  if (write.time < next.seen) next = { ...next, seen: write.time };
  return writer.touchThread(threads.save(thread, next), Math.max(thread.active, write.time), 0);
}

function writeById(parts: Parts, write: Write, thread: Thread | undefined, id: string, content: Content): void {
  const { reads, writer, posts, threads, events, clock, removals, unshown } = parts;
  const creates = write.behavior !== 'ETB';
  const stored = creates ? posts.byId(write.site, id) : undefined;
  if (stored && reusesId(parts, stored, write, thread)) posts.supersede(stored, write);
  const found = findPost(parts, write, thread, id, content);
  const replaces = stored && stored.number !== found.post.number ? stored.number : found.post.replaces;
  const { created, latest } = found.post;
  const existed = existedBefore(found.post, write);
  const isAddition = creates && latest !== null && (created || existed);
  // A form sent twice gets its first post's id, and a reply to one's own last post may be folded into that post.
  if (isAddition && created && sameWords(latest.content, content)) return writer.counters.add('observations_repeated');
  const folded = isAddition && existed && !sameWords(latest.content, content);
  let post = withText(
    parts,
    { ...withoutUnprovenDeletion(found.post, writeStamp(write)), replaces },
    write,
    folded ? appended(latest.content, content) : content,
  );
  if (write.shown) {
    // The response shows the post as the write left it.
    const answer = clock.sight({ ...writeStamp(write), requested: write.time }, 'member', READERS.ANSWER);
    post = withStandInId(
      posts.withBlock(post, write.shown, { ...answer, inOrder: true }, false),
      post.thread,
      write.shown,
    );
    const standIn = storedStandIn(parts, write.site, post.thread, write.shown);
    if (standIn && standIn.number !== post.number) removals.post(standIn, 'joined');
  }
  post = posts.save(post, write, write.shown?.first === true);
  const own = reads.threadOf(post);
  if (!creates && own?.opener === post.number && write.title && threads.mayTitle(own))
    threads.save(own, withWrittenTitle(own, write.title, write, actorOf(parts, write), false));
  if (thread && write.behavior === 'RTB' && !latest && post.latest?.shown === null) unshown.add(thread, post);
  if (found.waiting?.held) events.emitCreation(found.waiting.held, post, found.waiting.opens);
  events.emit(write, write.behavior, thread?.thread ?? post.thread, id, post);
}

/** The write makes a post under the id of one that was deleted, or that is in another thread. */
function reusesId({ reads }: Parts, stored: Post, write: Write, thread: Thread | undefined): boolean {
  if (reads.isDeleted(stored)) return wasGoneBefore(reads, stored, write);
  return (
    thread !== undefined &&
    stored.threadNumber !== null &&
    stored.threadNumber !== thread.number &&
    existedBefore(stored, write)
  );
}

function createWithoutId(parts: Parts, write: Write, thread: Thread | undefined, content: Content): void {
  const { writer, posts, pending, events, unshown } = parts;
  const described = pending.describe(write, thread?.thread ?? null, content);
  const shown = pending.matchWrite(write.site, described, content);
  let post = shown ?? writer.newPost(write, null);
  if (!shown && thread) post = posts.inThread(post, thread, writeStamp(write));
  post = posts.save(withText(parts, post, write, content), write);
  if (!shown) pending.wait(write.site, { ...described, number: post.number });
  if (!shown && thread && write.behavior === 'RTB') unshown.add(thread, post);
  // An id found by text may be a twin's, so an event gives one only where it has no other.
  if (thread) events.emit(write, write.behavior, thread.thread, null, post);
  else if (shown) events.emit(write, write.behavior, post.thread, post.post, post);
}

/** The post with this id: a stored one, a waiting one that this reveals the id of, or a new one. */
export function findPost(
  { writer, posts, pending }: Parts,
  seen: Write | Removal,
  thread: Thread | undefined,
  id: string,
  content: Content | null,
): { post: Post; waiting?: PendingWrite } {
  const stored = posts.byId(seen.site, id);
  const creates = seen.kind === 'write' && seen.behavior !== 'ETB';
  const waiting = stored || creates ? undefined : pending.matchId(seen, thread?.thread ?? null, id, content);
  let post = (waiting ? posts.join(waiting, seen, id, undefined) : stored) ?? writer.newPost(seen, id);
  // A form may name the thread that the post was in when the form was opened, so only a page moves a post.
  if (post.thread === null && thread) post = posts.inThread(post, thread, writeStamp(seen));
  return { post: { ...post, seen: Math.min(post.seen, seen.time) }, waiting };
}

export function actorOf({ tombstones }: Parts, { site, actor }: { site: string; actor?: string }): string | null {
  return tombstones.unlessErased(site, actor);
}

function withText(parts: Parts, post: Post, write: Write, content: Content): Post {
  const { time, requested, rendered } = write;
  const creates = write.behavior !== 'ETB';
  const submission = {
    time,
    requested,
    rendered,
    source: write.source ?? null,
    editor: creates ? null : actorOf(parts, write),
  };
  const next = parts.hidden.mayKeepText(post)
    ? withWrittenText(parts.history, post, submission, content, creates && !existedBefore(post, write))
    : post;
  const isLatest = !creates && next.latest?.time === write.time;
  return {
    ...next,
    created: next.created || creates,
    seen: Math.min(next.seen, write.time),
    deletedSetAt: next.deletedSetAt ?? writeStamp(write),
    parent: isLatest ? (write.parent ?? next.parent) : (next.parent ?? write.parent),
    opening: write.behavior === 'PNTB' ? { title: write.title, board: write.board } : next.opening,
  };
}

function existedBefore(post: Post, write: Write): boolean {
  return post.created ? post.seen < write.requested : surelyBefore(firstSight(post), write);
}
