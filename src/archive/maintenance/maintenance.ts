import { DAY } from '../../core/time.js';
import { NO_TITLE } from '../format/blanks.js';
import type { Thread } from '../format/records.js';
import { AGES, BOARDS, HIDDEN, lastChange, RUN_POSTS } from '../format/schema.js';
import { APPLIED, PROGRESS } from '../ingest/dedup-log.js';
import type { Parts } from '../ingest/parts.js';
import { PURGES } from '../ingest/purges.js';
import { numberAt, numberKey, type TableSpec } from '../../kv/table.js';

/** What the policy has removed from the archive. */
export interface Expired {
  /** By retention or by an exclusion. */
  posts: number;
  threads: number;
  /** Deleted posts whose hidden text was destroyed. */
  texts: number;
}

/** Applies the policy to what is stored already. Capture goes on at each `pause`, so every step reads afresh. */
export class Maintenance {
  private totals: Expired = { posts: 0, threads: 0, texts: 0 };
  private sweptCutoff = -Infinity;

  constructor(
    private readonly parts: Parts,
    private readonly pause: () => Promise<void>,
  ) {}

  /** What has been removed since the last call. */
  takeTotals(): Expired {
    const { totals } = this;
    this.totals = { posts: 0, threads: 0, texts: 0 };
    return totals;
  }

  /** For a policy that the stored posts have not been held against. It reads them all if need be. */
  async enforce(): Promise<void> {
    const { reads, writer, filter, hidden, removals } = this.parts;
    const { exclude, dropDeletedText } = filter.policy;
    filter.sweepDue = false;
    if (!dropDeletedText && exclude.every(({ boards, threads }) => boards.length + threads.length === 0)) return;
    for await (const found of reads.threads()) {
      const thread = writer.current(found);
      if (thread && filter.excludes(thread)) {
        this.totals.posts += thread.posts;
        this.totals.threads += 1;
        removals.thread(thread, 'excluded');
      } else if (thread && hidden.thread(thread) !== thread) writer.replaceThread(thread, hidden.thread(thread));
      await this.pause();
    }
    const boards = writer.database.table(BOARDS);
    for await (const [key, board] of boards.range()) {
      const [site, id] = key.split('\0') as [string, string];
      if (!board.excluded && filter.isExcludedBoard(site, id))
        boards.put(key, { ...board, name: null, excluded: true });
    }
    for await (const found of reads.posts()) {
      const mayChange = found.opening !== null || (dropDeletedText && reads.isDeleted(found));
      const post = mayChange ? reads.post(found.number) : undefined;
      if (post?.opening?.board && filter.isExcludedBoard(post.site, post.opening.board)) {
        this.totals.posts += 1;
        removals.post(post, 'excluded');
      } else if (post && hidden.post(post) !== post) writer.savePost(hidden.post(post));
      await this.pause();
    }
  }

  /** Destroys the words that have been hidden since before `cutoff`. */
  async destroyHidden(cutoff: number): Promise<void> {
    const { reads, writer } = this.parts;
    for await (const [key] of writer.database.table(HIDDEN).range()) {
      const owner = key.startsWith('t') ? reads.threadByNumber(numberAt(key, 1)) : reads.post(numberAt(key, 1));
      if (!owner || (owner.hiddenSince ?? Infinity) > cutoff) continue;
      if ('opener' in owner) writer.changeThread(owner, { ...NO_TITLE, hiddenSince: null });
      else {
        const opening = owner.opening && { ...owner.opening, title: null };
        writer.savePost({ ...writer.versions.drop(owner), opening, hiddenSince: null });
        writer.counters.add('texts_dropped');
        this.totals.texts += 1;
      }
      await this.pause();
    }
  }

  /** Removes the posts that last changed before `cutoff`, and the threads that this leaves empty and idle. */
  async expire(cutoff: number): Promise<void> {
    const { reads, writer, removals } = this.parts;
    const ages = writer.database.table(AGES);
    for await (const [key] of ages.range({ lt: numberKey(cutoff / DAY + 1) })) {
      const day = numberAt(key);
      const first = numberAt(key, numberKey(day).length) * RUN_POSTS;
      for (let number = first; number < first + RUN_POSTS; number += 1) {
        const post = reads.post(number);
        if (!post || lastChange(post) >= cutoff) continue;
        removals.post(post, 'expired');
        this.totals.posts += 1;
        this.removeIfIdle(reads.threadOf(post), cutoff);
      }
      if ((day + 1) * DAY <= cutoff) ages.delete(key);
      await this.pause();
    }
    for (const { site, from, to } of await reads.sites())
      if (from < Math.min(cutoff, to)) writer.site(site).from = Math.min(cutoff, to);
    // The rest holds no post's text and takes whole scans, so once a day is enough.
    if (cutoff - this.sweptCutoff < DAY) return;
    this.sweptCutoff = cutoff;
    for await (const thread of reads.threads()) {
      if (thread.posts === 0) this.removeIfIdle(writer.current(thread), cutoff);
      await this.pause();
    }
    await this.sweep(APPLIED, (day) => (day + 1) * DAY < cutoff);
    await this.sweep(PROGRESS, (time) => time < cutoff);
    await this.sweep(PURGES, (time) => time < cutoff);
  }

  private removeIfIdle(thread: Thread | undefined, cutoff: number): void {
    if (!thread || thread.posts > 0 || thread.active >= cutoff) return;
    this.parts.removals.emptyThread(thread);
    this.totals.threads += 1;
  }

  private async sweep(spec: TableSpec<number>, isOld: (value: number) => boolean): Promise<void> {
    const table = this.parts.writer.database.table(spec);
    for await (const batch of table.batches()) {
      for (const [key, value] of batch) if (isOld(value)) table.delete(key);
      await this.pause();
    }
  }
}
