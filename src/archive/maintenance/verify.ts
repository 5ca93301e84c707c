import { messageOf } from '../../core/errors.js';
import { pacer } from '../../core/pacer.js';
import { Reads } from '../read/reads.js';
import { CONTENT_HASHES, hashBucketKey, numbersWith } from '../format/content-index.js';
import { indexedIds, numberOfId, POST_IDS } from '../format/id-index.js';
import type { Post, Thread } from '../format/records.js';
import type { VerifyRow } from '../read/rows.js';
import * as schema from '../format/schema.js';
import type { Snapshot } from '../../kv/snapshot.js';
import { numberKey, type TableSpec } from '../../kv/table.js';
import { listedChanges } from '../write/indexes.js';

/** The tables whose every entry follows from a post or a thread, with their names in a fault. */
const DERIVED = new Map<TableSpec<unknown>, string>([
  [schema.VERSIONS, 'the table of versions'],
  [CONTENT_HASHES, 'the content index'],
  [schema.URL_HASHES, 'the address index'],
  [POST_IDS, 'the index of ids'],
  [schema.HIDDEN, 'the list of hidden texts'],
  [schema.THREAD_NUMBERS, "the index of threads' numbers"],
]);

/** Rebuilds every version and checks its hash, every index and every total. Gives the faults, then one summary. */
export async function* verifyArchive(snapshot: Snapshot, signal: AbortSignal): AsyncGenerator<VerifyRow> {
  const check = new Check(snapshot);
  let faults = 0;
  try {
    for await (const fault of check.everything(signal)) {
      faults += 1;
      yield { fault };
    }
  } catch (error) {
    signal.throwIfAborted();
    faults += 1;
    yield { fault: `the check had to stop: ${messageOf(error)}` };
  }
  yield { ...check.totals, faults };
}

class Check {
  readonly totals = { threads: 0, posts: 0, versions: 0 };
  private readonly reads: Reads;
  /** How many entries each derived table was found to need and to have. */
  private readonly found = new Map<TableSpec<unknown>, number>();
  private readonly bySite = new Map<string, Check['totals']>();
  private readonly last = new Map<TableSpec<unknown>, { key: string; value: unknown }>();
  private readonly postsByThread = new Map<number, number>();

  constructor(private readonly snapshot: Snapshot) {
    this.reads = new Reads(snapshot, true);
  }

  async *everything(signal: AbortSignal): AsyncGenerator<string> {
    yield* this.snapshot.damage(signal);
    const pace = pacer();
    for await (const post of this.reads.posts()) {
      for (const fault of this.post(post))
        yield `post ${post.post ?? `number ${post.number}`} of ${post.site}: ${fault}`;
      signal.throwIfAborted();
      await pace();
    }
    for await (const thread of this.reads.threads()) {
      for (const fault of this.thread(thread)) yield `thread ${thread.thread} of ${thread.site}: ${fault}`;
      await pace();
    }
    for (const site of await this.reads.sites()) {
      for (const name of ['threads', 'posts', 'versions'] as const) {
        const counted = this.bySite.get(site.site)?.[name] ?? 0;
        if (counted !== site[name]) yield `${site.site} has ${counted} ${name}, but its total says ${site[name]}`;
      }
    }
    // Reading every table to its end also finds a damaged file that holds nothing of the above.
    const sizes = new Map<string, number>();
    for await (const batch of this.snapshot.everything()) {
      for (const [key, bytes] of batch) {
        const prefix = key.slice(0, 2);
        const pairs = [CONTENT_HASHES, POST_IDS].find((spec) => spec.prefix === prefix)?.codec.decode(bytes);
        sizes.set(prefix, (sizes.get(prefix) ?? 0) + (pairs ? pairs.length / 2 : 1));
      }
      signal.throwIfAborted();
    }
    for (const [spec, name] of DERIVED) {
      const stray = (sizes.get(spec.prefix) ?? 0) - (this.found.get(spec) ?? 0);
      if (stray > 0)
        yield `${name} has ${stray} ${stray === 1 ? 'entry that belongs' : 'entries that belong'} to nothing`;
    }
  }

  private *post(post: Post): Generator<string> {
    const { number, site } = post;
    this.count(site, { threads: 0, posts: 1, versions: post.versions });
    if (number > this.reads.lastPostNumber()) yield 'its number has not been given out';
    if ((post.latest === null) !== (post.versions === 0)) yield 'its count of versions is wrong';
    this.add(schema.VERSIONS, Math.max(0, post.versions - 1));
    const uses = new Map<string, number>();
    let time = -Infinity;
    let place = 0;
    try {
      for (const version of this.reads.eachVersion(post)) {
        const { md5 } = version.content;
        place += 1;
        if (version.time < time) yield `version ${place} is older than the one before`;
        time = version.time;
        uses.set(md5, (uses.get(md5) ?? 0) + 1);
      }
    } catch (error) {
      yield messageOf(error);
    }
    for (const [md5, count] of uses) {
      const bucket = this.snapshot.table(CONTENT_HASHES).get(hashBucketKey(md5, number)) ?? [];
      const listed = numbersWith(bucket, md5).filter((other) => other === number).length;
      this.add(CONTENT_HASHES, Math.min(listed, count));
      if (listed < count) yield 'a version does not match its hash in the content index';
    }
    for (const id of indexedIds(post)) {
      if (numberOfId(this.snapshot.table(POST_IDS), site, id) === number) this.add(POST_IDS, 1);
      // A position in a thread may since have gone to another post.
      else if (id === post.post) yield 'its entry in the index of ids is missing';
    }
    if (!this.cached(schema.AGES, schema.ageKey(post))) yield 'its entry in the index of ages is missing';
    const authors = this.cached(schema.AUTHORS, numberKey(number / schema.RUN_POSTS));
    if ((authors?.[number % schema.RUN_POSTS] ?? 0) !== schema.authorHash(post))
      yield 'its entry in the index of authors is wrong';
    yield* this.state(post);
    const thread = this.reads.threadOf(post);
    if (thread) {
      this.postsByThread.set(thread.number, (this.postsByThread.get(thread.number) ?? 0) + 1);
      const members = this.cached(schema.MEMBERS, schema.membersKey(thread.number, number));
      if (
        !members?.some(([other, id, left]) => other === number && id === post.post && !left) ||
        number > thread.lastPost
      )
        yield "its entry in the index of threads' posts is missing";
    } else if (post.thread !== null) yield `its thread ${post.thread} is missing`;
  }

  private *thread(thread: Thread): Generator<string> {
    const { site, opener, url, number } = thread;
    this.count(site, { threads: 1, posts: 0, versions: 0 });
    const posts = this.postsByThread.get(number) ?? 0;
    if (posts !== thread.posts) yield `it has ${posts} posts, but its total says ${thread.posts}`;
    const listed = [...this.reads.memberNumbers(thread)];
    if (listed.some((member) => this.reads.post(member)?.threadNumber !== number))
      yield 'its index lists a post that is not in it';
    if (opener !== null && this.reads.post(opener)?.threadNumber !== number) yield 'its opening post is missing';
    if (url !== null) yield* this.expect(schema.URL_HASHES, schema.urlKey(url, thread), true);
    yield* this.expect(schema.THREAD_NUMBERS, numberKey(number), schema.threadKey(thread));
    yield* this.state(thread);
  }

  private *state(owner: Post | Thread): Generator<string> {
    const { timeline, deleted, hiddenSince } = owner;
    if ((timeline.findLast(({ kind }) => kind !== 'move')?.kind === 'delete') !== deleted)
      yield 'its timeline does not end in its state';
    if (hiddenSince !== null) yield* this.expect(schema.HIDDEN, schema.hiddenKey(owner), hiddenSince);
    for (const { kind, time } of listedChanges(owner)) {
      const key =
        schema.changePrefix(this.reads.site(owner.site)?.number ?? 0, kind) + schema.changeSuffix(time, owner);
      if (!this.snapshot.table(schema.CHANGES).get(key)) yield 'its entry in the list of changes is missing';
    }
  }

  /** Posts that follow each other mostly share these entries, so the last one of each table is kept. */
  private cached<Value>(spec: TableSpec<Value>, key: string): Value | undefined {
    if (this.last.get(spec)?.key !== key) this.last.set(spec, { key, value: this.snapshot.table(spec).get(key) });
    return this.last.get(spec)!.value as Value | undefined;
  }

  private *expect<Value>(spec: TableSpec<Value>, key: string, value: Value): Generator<string> {
    const stored = this.snapshot.table(spec).get(key);
    if (stored !== undefined) this.add(spec, 1);
    if (JSON.stringify(stored) !== JSON.stringify(value))
      yield `its entry in ${DERIVED.get(spec)} is ${stored === undefined ? 'missing' : 'wrong'}`;
  }

  private add(spec: TableSpec<unknown>, entries: number): void {
    this.found.set(spec, (this.found.get(spec) ?? 0) + entries);
  }

  private count(site: string, more: Check['totals']): void {
    if (!this.bySite.has(site)) this.bySite.set(site, { threads: 0, posts: 0, versions: 0 });
    for (const totals of [this.totals, this.bySite.get(site)!])
      for (const name of ['threads', 'posts', 'versions'] as const) totals[name] += more[name];
  }
}
