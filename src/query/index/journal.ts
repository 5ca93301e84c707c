import pLimit from 'p-limit';
import type { Archive } from '../../archive/archive.js';
import type { ForumEvent, Post, Thread } from '../../archive/format/records.js';
import { defineTable, markCodec, numberAt, numberKey, type Table } from '../../kv/table.js';
import type { Collection } from '../model.js';
import { Pacer } from '../../core/pacer.js';

/** `members` lists threads of which every post may have changed. */
export type Noted = Collection | 'members';

export interface IndexProgress {
  /** Records up to this number are in the indexes, unless they are noted. Later ones need no note. */
  readonly indexed: number;
  /** No record past this number has any entry in the indexes. */
  readonly begun: number;
}

const NOTES = defineTable('qj', markCodec);
const PROGRESS = defineTable<IndexProgress>('qp');
const NOT_BEGUN: IndexProgress = { indexed: 0, begun: 0 };

/** Which records the indexes do not have as they are now. A note goes to disk in the same batch as its cause. */
export class IndexJournal {
  readonly noted: Record<Noted, Set<number>> = { post: new Set(), thread: new Set(), members: new Set() };
  readonly progress: Record<Collection, IndexProgress>;
  private readonly notes: Table<true>;
  private readonly inTurn = pLimit(1);

  constructor(private readonly archive: Archive) {
    this.notes = archive.table(NOTES);
    const stored = (collection: Collection): IndexProgress => archive.table(PROGRESS).get(collection) ?? NOT_BEGUN;
    this.progress = { post: stored('post'), thread: stored('thread') };
  }

  get everIndexed(): boolean {
    return Object.keys(this.progress).some((collection) => this.archive.table(PROGRESS).get(collection));
  }

  /** Adds the notes that earlier runs left. */
  async load(): Promise<void> {
    for (const [kind, numbers] of Object.entries(this.noted))
      for await (const batch of this.notes.batches({ prefix: kind }))
        for (const [key] of batch) numbers.add(numberAt(key, kind.length));
  }

  advance(collection: Collection, change: Partial<IndexProgress>): void {
    this.progress[collection] = { ...this.progress[collection], ...change };
    this.archive.table(PROGRESS).put(collection, this.progress[collection]);
  }

  /** Nothing is indexed any more, so nothing needs a note. */
  reset(): void {
    for (const collection of ['post', 'thread'] as const) {
      this.advance(collection, NOT_BEGUN);
      for (const number of this.noted[collection]) this.notes.delete(collection + numberKey(number));
      this.noted[collection].clear();
    }
  }

  /** Turns the notes of whole threads into notes of their posts. */
  noteMembers(): Promise<void> {
    return this.inTurn(async () => {
      const pacer = new Pacer();
      for (const number of Array.from(this.noted.members)) await this.noteMembersOf(number, pacer);
    });
  }

  private async noteMembersOf(number: number, pacer: Pacer): Promise<void> {
    const { reads } = this.archive;
    const thread = reads.threadByNumber(number);
    this.noted.members.delete(number);
    try {
      for await (const post of thread ? reads.postsOf(thread) : []) {
        this.note('post', post.number);
        if (pacer.due) await pacer.pause();
      }
    } catch (error) {
      this.noted.members.add(number);
      throw error;
    }
    this.done('members', number);
  }

  private note(kind: Noted, number: number): void {
    if (kind === 'members' ? this.progress.post.begun === 0 : number > this.progress[kind].begun) return;
    if (this.noted[kind].has(number)) return;
    this.noted[kind].add(number);
    this.notes.put(kind + numberKey(number), true);
  }

  /** For a number that was taken out of `noted` and dealt with. If it was noted again meanwhile, the note stays. */
  done(kind: Noted, number: number): void {
    if (!this.noted[kind].has(number)) this.notes.delete(kind + numberKey(number));
  }

  event({ behavior, host, thread }: ForumEvent): void {
    if (behavior !== 'GTB' || thread === null || this.progress.thread.begun === 0) return;
    const viewed = this.archive.reads.thread(host, thread);
    if (viewed) this.note('thread', viewed.number);
  }

  postChanged(before: Post | null, after: Post | null): void {
    this.note('post', (after ?? before)!.number);
    if (!before || !after || before.post === after.post) return;
    // Replies to the opening post have no parent, which shows only once its id is known.
    const thread = this.archive.reads.threadOf(after);
    if (thread?.opener === after.number) this.note('members', thread.number);
  }

  threadChanged(before: Thread | null, after: Thread | null): void {
    this.note('thread', (after ?? before)!.number);
    if (!before || !after) return;
    // Each of these shows in the rows or the timelines of the thread's posts.
    if ((['board', 'deleted', 'opener', 'title', 'timeline'] as const).some((key) => before[key] !== after[key]))
      this.note('members', after.number);
  }
}
