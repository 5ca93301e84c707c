import type { Observed } from '../../forum/observation.js';
import { checkOf } from '../format/codecs.js';
import { packContent } from '../format/content.js';
import type { ArchiveCounters } from '../counts.js';
import type { Database } from '../../kv/database.js';
import { makeDelta } from '../format/delta.js';
import type { ChangeListener } from '../change-listener.js';
import type { ArchiveLimits } from '../limits.js';
import { Reads, WHOLE_EVERY } from '../read/reads.js';
import type { ChangeKind, Post, Site, Thread, Version } from '../format/records.js';
import * as schema from '../format/schema.js';
import { numberKey, type Table } from '../../kv/table.js';

type Mutable<Record> = { -readonly [Key in keyof Record]: Record[Key] };
/** A site's counters change with every view, so its record alone is changed in place. */
export type SiteState = Mutable<Site> & { events: Mutable<Site['events']> };

const REVISION_SLOTS = 2 ** 18;

/** Every change to a post or a thread goes through here, which keeps the indexes and totals and tells the followers. */
export class Writer {
  readonly reads: Reads;
  readonly listeners: ChangeListener[] = [];
  private readonly sites: Table<Site>;
  private readonly threads: Table<Thread>;
  private readonly revisions = new Uint32Array(REVISION_SLOTS);

  constructor(
    readonly database: Database<ArchiveLimits>,
    readonly counters: ArchiveCounters,
  ) {
    this.reads = new Reads(database);
    this.sites = database.table(schema.SITES);
    this.threads = database.table(schema.THREADS);
  }

  get limits(): ArchiveLimits {
    return this.database.limits;
  }

  get meta(): schema.Meta {
    return this.database.table(schema.META).get('')!;
  }

  setMeta(change: Partial<schema.Meta>): void {
    this.database.table(schema.META).put('', { ...this.meta, ...change });
  }

  /** Changes whenever the post does, and now and then when another does. */
  revision(number: number): number {
    return this.revisions[number % REVISION_SLOTS]!;
  }

  /** The site's record, to be changed in place before the next commit. */
  site(name: string): SiteState {
    const site = this.sites.get(name)!;
    this.sites.put(name, site);
    return site;
  }

  /** The same, made if it is new, and stretched over the observation. */
  siteOf({ site: name, time, threadUrl, postUrl }: Observed): SiteState {
    const site: SiteState = this.sites.get(name) ?? {
      number: this.nextNumber('sites'),
      site: name,
      threads: 0,
      posts: 0,
      versions: 0,
      events: { PNTB: 0, RTB: 0, ETB: 0, DTB: 0, GTB: 0 },
      from: time,
      to: time,
      threadUrl,
      postUrl,
      erasures: false,
    };
    site.from = Math.min(site.from, time);
    site.to = Math.max(site.to, time);
    site.threadUrl = threadUrl ?? site.threadUrl;
    site.postUrl = postUrl ?? site.postUrl;
    this.sites.put(name, site);
    return site;
  }

  /** The stored thread, which is stored now if it is new. */
  thread({ site, time, threadUrl }: Observed, id: string): Thread {
    const known = this.reads.thread(site, id);
    if (known) return known;
    const thread: Thread = {
      number: this.nextNumber('threads'),
      site,
      thread: id,
      title: null,
      board: null,
      deleted: false,
      opener: null,
      views: 0,
      posts: 0,
      replies: 0,
      seen: time,
      active: time,
      url: urlOf(threadUrl, id),
      titled: null,
      placed: null,
      stated: null,
    };
    this.replaceThread(null, thread);
    return thread;
  }

  /** A post that is not stored until it is saved. */
  newPost({ site, time }: Observed): Post {
    return {
      number: this.nextNumber('posts'),
      site,
      thread: null,
      post: null,
      parent: null,
      author: null,
      posted: null,
      deleted: false,
      seen: time,
      created: false,
      versions: 0,
      latest: null,
      url: null,
      placed: null,
      stated: null,
      reverts: 0,
      sent: null,
      retouched: false,
      opening: null,
    };
  }

  /** The quiet way, for what every view changes. */
  touchThread(thread: Thread, time: number, views: number): void {
    const touched = { ...thread, views: thread.views + views, active: Math.max(thread.active, time) };
    this.threads.put(schema.siteKey(thread.site, thread.thread), touched);
  }

  changeThread({ site, thread: id }: Pick<Thread, 'site' | 'thread'>, change: Partial<Thread>): Thread {
    const before = this.reads.thread(site, id)!;
    const after = { ...before, ...change };
    after.replies = after.posts - (after.opener === null ? 0 : 1);
    this.replaceThread(before, after);
    return after;
  }

  /** Its posts must be gone. */
  removeThread(thread: Thread): void {
    this.replaceThread(thread, null);
  }

  /** The post's thread must be stored. `opens` makes the post its opener. */
  savePost(post: Post, opens = false): void {
    const before = this.reads.post(post.number) ?? null;
    if (!before) this.counters.add('posts_stored');
    this.counters.add('versions_stored', Math.max(0, post.versions - (before?.versions ?? 0)));
    this.replacePost(before, post, opens);
  }

  removePost(post: Post): void {
    this.dropVersions(post);
    this.replacePost(post, null, false);
  }

  /** Gives the post as it must then be saved. */
  dropVersions(post: Post): Post {
    let index = 0;
    for (const version of this.reads.eachVersion(post)) this.index(post, version, index++, -1);
    this.deleteStoredVersions(post, 0);
    return { ...post, versions: 0, latest: null, sent: null };
  }

  /** Puts `tail` in place of the versions from `from` on, and gives the post as it must then be saved. */
  spliceVersions(post: Post, from: number, tail: readonly Version[]): Post {
    // The version before the tail is stored as a delta against it.
    const start = Math.max(0, from - 1);
    const old = this.reads.versions(post, start);
    const kept = [...old.slice(0, from - start), ...tail];
    const stays = (list: Version[], version: Version, at: number): boolean =>
      list[at]?.time === version.time && list[at].content.md5 === version.content.md5;
    for (const [at, version] of old.entries()) if (!stays(kept, version, at)) this.index(post, version, start + at, -1);
    for (const [at, version] of kept.entries()) if (!stays(old, version, at)) this.index(post, version, start + at, 1);

    const table = this.database.table(schema.VERSIONS);
    const count = start + kept.length;
    this.deleteStoredVersions(post, Math.max(0, count - 1));
    const packed = kept.length > 1 ? kept.map(({ content }) => packContent(content)) : [];
    for (const [at, { content, ...head }] of kept.slice(0, -1).entries()) {
      const whole = (start + at + 1) % WHOLE_EVERY === 0;
      const delta = whole ? packed[at]! : makeDelta(packed[at + 1]!, packed[at]!, this.limits.maxDeltaBytes);
      table.put(schema.versionKey(post.number, start + at), { ...head, check: checkOf(content.md5), delta, whole });
    }
    return { ...post, versions: count, latest: kept.at(-1) ?? null };
  }

  /** Lists a change among the recent ones, for its site and for all. */
  listChange(kind: ChangeKind, time: number, owner: Post | Thread, listed = true): void {
    const table = this.database.table(schema.CHANGES);
    for (const list of schema.changeLists(this.sites.get(owner.site)!)) {
      const key = schema.changePrefix(list, kind) + schema.changeSuffix(time, owner);
      if (listed) table.put(key, 'opener' in owner ? { site: owner.site, thread: owner.thread } : 0);
      else table.delete(key);
    }
  }

  private deleteStoredVersions({ number, versions }: Post, from: number): void {
    for (let index = from; index < versions - 1; index += 1)
      this.database.table(schema.VERSIONS).delete(schema.versionKey(number, index));
  }

  private index(post: Post, { time, content }: Version, index: number, step: 1 | -1): void {
    const hashes = this.database.table(schema.CONTENT_HASHES);
    const key = schema.md5Key(content.md5) + numberKey(post.number);
    const uses = (post.versions === 0 && index === 0 ? 0 : (hashes.get(key) ?? 0)) + step;
    if (uses > 0) hashes.put(key, uses);
    else hashes.delete(key);
    if (index > 0) this.listChange('edit', time, post, step > 0);
  }

  private replacePost(before: Post | null, after: Post | null, opens: boolean): void {
    const { number, site: name } = (after ?? before)!;
    const { database } = this;
    this.revisions[number % REVISION_SLOTS]! += 1;
    if (after) database.table(schema.POSTS).put(numberKey(number), after);
    else database.table(schema.POSTS).delete(numberKey(number));

    const reindex = <Value>(table: Table<Value>, keyOf: (post: Post) => string | null, value: Value): void =>
      moveEntry(table, before && keyOf(before), after && keyOf(after), value);
    reindex(database.table(schema.POST_IDS), ({ post }) => (post === null ? null : schema.siteKey(name, post)), number);
    reindex(database.table(schema.AGES), schema.ageKey, true);
    if (before?.url !== after?.url)
      reindex(database.table(schema.URL_HASHES), (post) => post.url && schema.urlKey(post.url, post), { number });
    const left = before && this.reads.threadOf(before);
    const entered = after && this.reads.threadOf(after);
    moveEntry(
      database.table(schema.MEMBERS),
      left ? schema.memberKey(left, before) : null,
      entered ? schema.memberKey(entered, after) : null,
      number,
    );

    const moved = left?.number !== entered?.number;
    if (left && moved)
      this.changeThread(left, { posts: left.posts - 1, opener: left.opener === number ? null : left.opener });
    if (entered && (moved || (opens && entered.opener !== number)))
      this.changeThread(entered, { posts: entered.posts + Number(moved), opener: opens ? number : entered.opener });
    const site = this.site(name);
    site.posts += Number(after !== null) - Number(before !== null);
    site.versions += (after?.versions ?? 0) - (before?.versions ?? 0);
    for (const listener of this.listeners) listener.postChanged?.(before, after);
  }

  private replaceThread(before: Thread | null, after: Thread | null): void {
    const { site, thread } = (after ?? before)!;
    if (after) this.threads.put(schema.siteKey(site, thread), after);
    else this.threads.delete(schema.siteKey(site, thread));
    if (before?.url !== after?.url) {
      const keyOf = (owner: Thread | null): string | null => (owner?.url ? schema.urlKey(owner.url, owner) : null);
      moveEntry(this.database.table(schema.URL_HASHES), keyOf(before), keyOf(after), { site, thread });
    }
    if (!before || !after) {
      const keyOf = (owner: Thread | null): string | null => owner && numberKey(owner.number);
      moveEntry(this.database.table(schema.THREAD_NUMBERS), keyOf(before), keyOf(after), schema.siteKey(site, thread));
      this.site(site).threads += after ? 1 : -1;
    }
    for (const listener of this.listeners) listener.threadChanged?.(before, after);
  }

  private nextNumber(kind: 'posts' | 'threads' | 'sites'): number {
    const number = this.meta[kind] + 1;
    this.setMeta({ [kind]: number });
    return number;
  }
}

function moveEntry<Value>(table: Table<Value>, from: string | null, to: string | null, value: Value): void {
  if (from === to) return;
  if (from !== null) table.delete(from);
  if (to !== null) table.put(to, value);
}

export function urlOf(pattern: string | null, id: string | null): string | null {
  return pattern === null || id === null ? null : pattern.replaceAll('{id}', encodeURIComponent(id));
}
