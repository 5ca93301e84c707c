import { EXCLUDED_THREADS } from '../ingest/policy-filter.js';
import { TASKS, type Keeper } from '../ingest/keeper.js';
import { APPLIED, PROGRESS } from '../ingest/dedup-log.js';
import { CHANGE_KINDS, type Post, type Thread } from '../format/records.js';
import { AGES, changePrefix, CHANGES, DAY, lastChange, POSTS, siteKey } from '../format/schema.js';
import { numberAt, numberKey, type Range, type TableSpec } from '../../kv/table.js';

/** Applies the policy to what is stored already. Capture goes on between its steps, so each one reads afresh. */
export class Maintenance {
  private sweptCutoff = -Infinity;

  constructor(
    private readonly keeper: Keeper,
    /** Commits when much has changed, which keeps memory bounded. */
    readonly breathe: () => Promise<void>,
  ) {}

  /** A crash may have left some. They wait for a holder that has a policy. */
  async findTasks(): Promise<void> {
    const { exclude, dropDeletedText } = this.keeper.filter.policy;
    if (exclude.length === 0 && !dropDeletedText) return;
    for await (const _ of this.keeper.writer.database.table(TASKS).range({ limit: 1 })) this.keeper.tasksDue = true;
  }

  /** Deals with the threads that were deleted or excluded since the last time. */
  async runTasks(): Promise<void> {
    const { keeper } = this;
    keeper.tasksDue = false;
    const tasks = keeper.writer.database.table(TASKS);
    for await (const [key, { site, thread: id }] of tasks.range()) {
      const thread = keeper.reads.thread(site, id);
      if (thread) await this.enforce(thread);
      tasks.delete(key);
    }
  }

  /** For a policy that the stored posts have not been held against. It reads them all if need be. */
  async enforceEverywhere(): Promise<void> {
    const { keeper } = this;
    const { exclude, dropDeletedText } = keeper.filter.policy;
    if (exclude.length > 0 || dropDeletedText)
      for await (const thread of keeper.reads.threads()) await this.enforce(thread);
    if (!dropDeletedText) return;
    for await (const batch of keeper.writer.database.table(POSTS).batches()) {
      for (const [, { number, deleted }] of batch) if (deleted) this.dropText(keeper.reads.post(number));
      await this.breathe();
    }
  }

  async expire(cutoff: number): Promise<void> {
    const { keeper } = this;
    const { database, counters } = keeper.writer;
    for await (const batch of database.table(AGES).batches({ lt: numberKey(cutoff / DAY + 1) })) {
      for (const [key] of batch) {
        const post = keeper.reads.post(numberAt(key, numberKey(numberAt(key)).length));
        if (!post || lastChange(post) >= cutoff) continue;
        const thread = keeper.reads.threadOf(post);
        keeper.remove(post);
        counters.add('posts_expired');
        if (thread) this.removeIfIdle(thread, cutoff);
      }
      await this.breathe();
    }
    for (const { site, from, to } of await keeper.reads.sites())
      if (from < Math.min(cutoff, to)) keeper.writer.site(site).from = Math.min(cutoff, to);
    // The rest holds no post's text and takes whole scans, so once a day is enough.
    if (cutoff - this.sweptCutoff < DAY) return;
    this.sweptCutoff = cutoff;
    for await (const thread of keeper.reads.threads()) if (thread.posts === 0) this.removeIfIdle(thread, cutoff);
    await this.sweep(APPLIED, {}, (day) => (day + 1) * DAY < cutoff);
    await this.sweep(PROGRESS, {}, (time) => time < cutoff);
    for (const list of [0, ...(await keeper.reads.sites()).map(({ number }) => number)]) {
      for (const prefix of CHANGE_KINDS.map((kind) => changePrefix(list, kind)))
        await this.sweep(CHANGES, { prefix, lt: prefix + numberKey(cutoff) }, () => true);
    }
  }

  /** Calls `change` for each post of the thread as it is stored at that instant. */
  async eachPost(thread: Thread, change: (post: Post) => void): Promise<void> {
    for await (const { number } of this.keeper.reads.postsOf(thread)) {
      const post = this.keeper.reads.post(number);
      if (post?.thread === thread.thread) change(post);
      await this.breathe();
    }
  }

  removeIfIdle({ site, thread: id }: Thread, cutoff: number): void {
    const thread = this.keeper.reads.thread(site, id);
    if (!thread || thread.posts > 0 || thread.active >= cutoff) return;
    this.keeper.writer.removeThread(thread);
    this.keeper.pendingWrites.forgetThread(site, id);
  }

  private async enforce(thread: Thread): Promise<void> {
    const { keeper } = this;
    const { writer } = keeper;
    const { site, thread: id, board, placed } = thread;
    if (keeper.filter.excludes(site, id)) {
      const noted = writer.database.table(EXCLUDED_THREADS);
      if (board !== null && !noted.get(siteKey(site, id)))
        noted.put(siteKey(site, id), { board, stamp: placed ?? { time: 0, rendered: null } });
      await this.eachPost(thread, (post) => {
        keeper.remove(post);
        writer.counters.add('posts_expired');
      });
      this.removeIfIdle(thread, Infinity);
    } else if (thread.deleted && keeper.filter.policy.dropDeletedText) {
      await this.eachPost(thread, (post) => this.dropText(post));
      const now = keeper.reads.thread(site, id);
      if (now?.deleted && now.title !== null) writer.changeThread(now, { title: null });
    }
  }

  private dropText(post: Post | undefined): void {
    if (post?.latest && !this.keeper.mayKeepText(post))
      this.keeper.writer.savePost(this.keeper.writer.dropVersions(post));
  }

  private async sweep<Value>(spec: TableSpec<Value>, range: Range, isOld: (value: Value) => boolean): Promise<void> {
    const table = this.keeper.writer.database.table(spec);
    for await (const batch of table.batches(range)) {
      for (const [key, value] of batch) if (isOld(value)) table.delete(key);
      await this.breathe();
    }
  }
}
