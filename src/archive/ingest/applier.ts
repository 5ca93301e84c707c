import { LRUCache } from 'lru-cache';
import { assertNever } from '../../core/errors.js';
import { DAY } from '../../core/time.js';
import type { Block, Concealment, Observation, Purge, Removal, Rename, View, Write } from '../../forum/observation.js';
import { lastDeletionChange } from '../evidence/deletions.js';
import { disproves, proofOf } from '../evidence/proof.js';
import type { Exclusion } from '../exclusions.js';
import { NONE } from '../format/blanks.js';
import type { ForumEvent, ObservationSource } from '../format/records.js';
import { siteKey } from '../format/schema.js';
import { DedupLog } from './dedup-log.js';
import { applyRemoval, applyRename } from './moderation.js';
import type { Parts } from './parts.js';
import type { PolicyDecision } from './policy-filter.js';
import { applyPurge } from './purges.js';
import { sightOf, Views } from './views.js';
import { type WaitingWrite, WaitingWrites } from './waiting-writes.js';
import { applyWrite } from './writes.js';

const [MAX_HELD_CHARS, ENTRY_CHARS] = [2 ** 20, 50];

/** Lets each observation take effect once, if the policy allows it and the evidence bears it out. */
export class Applier {
  readonly dedup: DedupLog;
  readonly views: Views;
  /** Writes that wait for a page to name their board, and those that wait for a page to show their words. */
  private readonly awaitingBoard: WaitingWrites;
  private readonly awaitingProof: WaitingWrites;
  /**
   * By `siteKey`: posts that their last page showed as waiting for approval. An edit of one is answered like any
   * other.
   */
  private readonly awaitingApproval = new LRUCache<string, true>({
    maxSize: MAX_HELD_CHARS,
    sizeCalculation: (_, key) => key.length + ENTRY_CHARS,
  });
  private arrivals = 0;

  constructor(private readonly parts: Parts) {
    const { writer } = parts;
    this.dedup = new DedupLog(writer.database);
    this.views = new Views(parts);
    this.awaitingBoard = new WaitingWrites(writer, () => writer.counters.add('writes_given_up'));
    this.awaitingProof = new WaitingWrites(writer, () => writer.counters.add('write_never_shown'));
  }

  apply(observations: readonly Observation[], source: ObservationSource): ForumEvent[] {
    const { clock, events } = this.parts;
    const exclude = source.exclude ?? NONE;
    clock.begin(source);
    for (const [at, given] of observations.entries()) {
      const seen = clock.advance(given, observations[at + 1]);
      if (seen.kind === 'view') this.view(seen, given, source, exclude);
      else if (seen.kind === 'conceal') this.conceal(seen);
      else if (this.dedup.hasAction(seen) || this.isWaiting(seen)) this.repeated();
      else if (seen.kind === 'purge') this.purge(seen, exclude);
      else this.action({ seen, exclude, order: this.arrivals++ });
    }
    const now = observations.at(-1)?.time ?? -Infinity;
    if (now < Date.now() + DAY) this.awaitingProof.giveUpWhile(({ seen }) => now - seen.time > DAY);
    return events.take();
  }

  isWaiting(seen: Pick<Observation, 'site' | 'id'>): boolean {
    return this.awaitingBoard.has(seen) || this.awaitingProof.has(seen);
  }

  /** Counts the writes that are still waiting as given up. */
  close(): void {
    for (const waiting of [this.awaitingBoard, this.awaitingProof]) waiting.giveUpWhile(() => true);
  }

  /** `given` keeps the uncorrected time, by which a repeat is recognised. */
  private view(view: View, given: Observation, source: ObservationSource, exclude: readonly Exclusion[]): void {
    const { filter, writer, clock } = this.parts;
    const verdict = filter.judge(view, view.thread, exclude);
    if (verdict !== 'admitted') return this.refuseView(view, verdict);
    for (const id of view.held ?? NONE) this.awaitingApproval.set(siteKey(view.site, id), true);
    if (this.awaitingBoard.size + this.awaitingProof.size > 0) this.release(view);
    if (this.dedup.addView(given, source)) {
      const site = writer.siteOf(view);
      this.views.apply(clock.withBelievableDate(view, site), site);
    } else {
      this.repeated();
      this.views.complete(view);
    }
  }

  /** Applies the waiting writes that this page places or proves, in the order in which they came. */
  private release(view: View): void {
    const { reads } = this.parts;
    const board = view.board ?? reads.thread(view.site, view.thread)?.board ?? null;
    const page = sightOf(this.parts, view);
    const placed = new Set(this.awaitingBoard.aboutPage(view));
    const proofs = new Set<Block | true>();
    for (const write of [...placed, ...this.awaitingProof.aboutPage(view)].sort((a, b) => a.order - b.order)) {
      const { seen } = write;
      const isUnnamed = seen.thread === null && seen.post === null;
      if (seen.kind === 'write' || seen.kind === 'rename') {
        const proof = placed.has(write) && !isUnnamed ? null : proofOf(reads, seen, view, page);
        if (proof === undefined && disproves(view, page, seen)) this.awaitingProof.giveUp(write);
        if (proof === undefined || (proof !== null && proofs.has(proof))) continue;
        if (proof !== null) proofs.add(proof);
      }
      (placed.has(write) ? this.awaitingBoard : this.awaitingProof).remove(write);
      // A form may name a thread that its post is not in.
      const isHere = (seen.thread ?? view.thread) === view.thread || view.blocks.some(({ post }) => post === seen.post);
      this.action(write, isHere ? { thread: view.thread, board } : undefined, true);
    }
  }

  /** `shown` is where a later page showed it, and `isProven` says that the page bears it out. */
  private action(write: WaitingWrite, shown?: { thread: string; board: string | null }, isProven = false): void {
    const { seen, exclude } = write;
    const { filter, writer, clock } = this.parts;
    const thread = shown?.thread ?? seen.thread ?? this.storedThread(seen);
    const verdict = filter.judge(seen, thread, exclude, shown?.board);
    if (verdict !== 'admitted' && verdict !== 'unknown') return this.count(verdict);
    if (!isProven && seen.kind !== 'delete' && (seen.unproven || this.editsHeldPost(seen))) {
      // The next page tells whether a restoration took effect.
      if (seen.kind === 'restore') return;
      writer.counters.add('writes_unproven');
      return this.awaitingProof.add(write, thread);
    }
    if (verdict === 'unknown') {
      if (!isProven) this.count(verdict);
      return this.awaitingBoard.add(write, thread);
    }
    this.dedup.addAction(seen);
    this.admit(clock.withBelievableDate(seen, writer.siteOf(seen)), thread);
    if (isProven || this.awaitingBoard.size === 0 || thread === null) return;
    // A new thread or reply has told where the writes to it belong.
    for (const other of this.awaitingBoard
      .about(seen.site, thread, seen.post === null ? [] : [seen.post])
      .sort((a, b) => a.order - b.order)) {
      this.awaitingBoard.remove(other);
      this.action(other, undefined, true);
    }
  }

  private editsHeldPost(seen: Write | Removal | Rename): boolean {
    if (seen.kind !== 'write' || seen.behavior !== 'ETB' || seen.post === null) return false;
    const post = this.parts.reads.postById(seen.site, seen.post);
    return post
      ? post.deleted && lastDeletionChange(post)?.reason === 'unapproved'
      : this.awaitingApproval.has(siteKey(seen.site, seen.post));
  }

  private admit(seen: Write | Removal | Rename, thread: string | null): void {
    switch (seen.kind) {
      case 'write':
        return applyWrite(this.parts, seen, thread);
      case 'rename':
        return applyRename(this.parts, seen, thread);
      case 'delete':
      case 'restore':
        return applyRemoval(this.parts, seen, thread);
      default:
        return assertNever(seen);
    }
  }

  private purge(purge: Purge, exclude: readonly Exclusion[]): void {
    const verdict = this.parts.filter.judge(purge, null, exclude);
    if (verdict !== 'admitted') return this.count(verdict);
    this.dedup.addAction(purge);
    this.parts.writer.siteOf(purge);
    applyPurge(this.parts, purge);
  }

  private conceal(seen: Concealment): void {
    const { reads, filter, removals } = this.parts;
    const thread = reads.thread(seen.site, seen.thread);
    // An old capture may tell of an earlier thread with the same id.
    if (thread?.replaces && seen.time < thread.seen) return;
    if (filter.isOutdated(seen)) return;
    const posts = thread ? [...reads.memberNumbers(thread)].flatMap((number) => reads.post(number)!.post ?? []) : [];
    filter.notePrivate(seen, seen.thread, posts);
    this.dropWaiting((waiting) => waiting.about(seen.site, seen.thread, []));
    if (!thread) return;
    removals.thread(thread, 'excluded');
    removals.needsRewrite();
  }

  /** A page of a thread that may not be stored also tells which stored posts and waiting writes belong to it. */
  private refuseView(view: View, verdict: PolicyDecision): void {
    const { reads, pending, removals } = this.parts;
    this.count(verdict);
    if (verdict === 'unknown' || verdict === 'old') return;
    this.dropWaiting((waiting) =>
      waiting.about(
        view.site,
        view.thread,
        view.blocks.map(({ post }) => post),
      ),
    );
    if (verdict === 'skipped') return;
    const joined = [...pending.matchPage(view, view.blocks, false).values()].map(({ number }) => reads.post(number));
    for (const post of new Set([...joined, ...view.blocks.map((block) => reads.postById(view.site, block.post))])) {
      // A post that has since been moved out stays.
      if (!post || (post.thread !== view.thread && view.requested < (post.placeSetAt?.time ?? 0))) continue;
      if (verdict === 'erased') removals.erasedPost(post);
      else removals.post(post, 'excluded');
    }
    const thread = reads.thread(view.site, view.thread);
    if (thread && verdict === 'excluded') removals.thread(thread, 'excluded');
  }

  private dropWaiting(find: (waiting: WaitingWrites) => WaitingWrite[]): void {
    for (const waiting of [this.awaitingBoard, this.awaitingProof]) {
      for (const write of waiting.size === 0 ? NONE : find(waiting)) {
        waiting.remove(write);
        this.count('skipped');
      }
    }
  }

  /** The thread of its post or, for a reply whose form was opened from another post, of that one. */
  private storedThread(seen: Write | Removal | Rename): string | null {
    const { reads } = this.parts;
    const threadOf = (id: string | null): string | null =>
      id === null ? null : (reads.postById(seen.site, id)?.thread ?? null);
    if (seen.kind !== 'write' || seen.behavior === 'ETB') return threadOf(seen.post);
    // A new post may have the id of a deleted one, and be anywhere.
    const known = seen.post === null ? undefined : reads.postById(seen.site, seen.post);
    return (
      (known && !reads.isDeleted(known) ? known.thread : null) ??
      (seen.behavior === 'RTB' ? threadOf(seen.parent) : null)
    );
  }

  private repeated(): void {
    this.parts.clock.repeated();
    this.parts.writer.counters.add('observations_repeated');
  }

  private count(verdict: PolicyDecision): void {
    const { counters } = this.parts.writer;
    counters.add(verdict === 'unknown' ? 'observations_withheld' : 'observations_excluded');
    if (verdict === 'old') counters.add('observations_too_old');
  }
}
