import type { Observed } from '../../forum/observation.js';
import type { ChangeListener, RemovalCause } from '../change-listener.js';
import type { ArchiveCounters } from '../counts.js';
import { blankPost, blankThread, type Mutable } from '../format/blanks.js';
import { appendPosts, type PostPack, POSTS, setPost } from '../format/post-table.js';
import type { HighestId, Post, SiteRecord, Stamp, Thread } from '../format/records.js';
import * as schema from '../format/schema.js';
import type { Database } from '../../kv/database.js';
import type { Table } from '../../kv/table.js';
import type { ArchiveLimits } from '../limits.js';
import { Reads, visiblePost, visibleThread } from '../read/reads.js';
import { postNews, threadNews } from './announce.js';
import { Indexes } from './indexes.js';
import { VersionWriter } from './versions.js';

/** A site's counters change with every view, so its record is changed in place. */
export type SiteState = Mutable<SiteRecord> & { events: Mutable<SiteRecord['events']> };

const REVISION_SLOTS = 2 ** 18;

/** Every change to a post or a thread goes through here, which keeps the indexes and totals and tells the listeners. */
export class Writer {
  /** These reads see hidden text too. */
  readonly reads: Reads;
  readonly versions: VersionWriter;
  readonly listeners: ChangeListener[] = [];
  private readonly indexes: Indexes;
  private readonly metas: Table<Mutable<schema.Meta>>;
  private readonly sites: Table<SiteRecord>;
  private readonly threads: Table<Thread>;
  private readonly posts: Table<PostPack>;
  private readonly revisions = new Uint32Array(REVISION_SLOTS);

  constructor(
    readonly database: Database<ArchiveLimits>,
    readonly counters: ArchiveCounters,
  ) {
    this.reads = new Reads(database, true);
    this.indexes = new Indexes(database);
    this.versions = new VersionWriter(database, this.reads, this.indexes);
    this.metas = database.table(schema.META);
    this.sites = database.table(schema.SITES);
    this.threads = database.table(schema.THREADS);
    this.posts = database.table(POSTS);
  }

  get limits(): ArchiveLimits {
    return this.database.limits;
  }

  get meta(): schema.Meta {
    return this.metas.get('')!;
  }

  setMeta(change: Partial<schema.Meta>): void {
    this.metas.put('', { ...this.meta, ...change });
  }

  /** Changes whenever the post does, and now and then when another does. */
  revision(number: number): number {
    return this.revisions[number % REVISION_SLOTS]!;
  }

  /** Gets the site's record, to be changed in place before the next commit. */
  site(name: string): SiteState {
    const site = this.sites.get(name)!;
    this.sites.put(name, site);
    return site;
  }

  /** Gets or creates the site, and extends its time range. */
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

  /** A thread that is not stored until it is saved. */
  newThread({ site, time, threadUrl }: Observed, id: string): Mutable<Thread> {
    const thread = blankThread(this.nextNumber('threads'), site, time, id);
    thread.url = urlOf(threadUrl, id);
    return thread;
  }

  /** A post that is not stored until it is saved. */
  newPost({ site, time, postUrl }: Observed, id: string | null): Mutable<Post> {
    const post = blankPost(this.nextNumber('posts'), site, time);
    post.post = id;
    post.url = urlOf(postUrl, id);
    return post;
  }

  /** The thread as it is stored now. */
  current({ site, thread, number }: Thread): Thread | undefined {
    return this.reads.threadOf({ site, thread, threadNumber: number });
  }

  /** Updates the view count and activity time without notifying listeners. `thread` must be the stored record. */
  touchThread(thread: Thread, active: number, views: number): Thread {
    const touched = { ...thread, views: thread.views + views, active };
    this.threads.put(schema.threadKey(thread), touched);
    return touched;
  }

  changeThread(thread: Thread, change: Partial<Thread>): Thread {
    const before = this.current(thread)!;
    const after = { ...before, ...change };
    after.replies = after.posts - (after.opener === null ? 0 : 1);
    this.replaceThread(before, after);
    return after;
  }

  /**
   * `before` must be the stored record, or null for a new thread. A thread's posts must be gone before it is
   * removed.
   */
  replaceThread(before: Thread | null, after: Thread | null): void {
    if (before && before.superseded !== after?.superseded) this.threads.delete(schema.threadKey(before));
    if (after) this.threads.put(schema.threadKey(after), after);
    this.indexes.replaceThread(before, after);
    if (!before || !after) this.site((after ?? before)!.site).threads += after ? 1 : -1;
    const [was, is] = [before && visibleThread(before), after && visibleThread(after)];
    for (const listener of this.listeners) listener.threadChanged?.(was, is);
    if (!is || (is.timeline === (was?.timeline ?? is.timeline) && is.titles === (was?.titles ?? is.titles))) return;
    for (const news of threadNews(was, is))
      for (const listener of this.listeners) listener.changed?.({ ...news, site: is.site, thread: is, post: null });
  }

  /** The short way for posts that one page showed for the first time. Their numbers follow each other. */
  addPosts(thread: Thread, posts: readonly Post[], opener: number | null, seen: Stamp): void {
    const site = this.site(thread.site);
    let [versions, highest] = [0, -1];
    for (const post of posts) {
      versions += post.versions;
      highest = Math.max(highest, numericId(post.post) ?? -1);
    }
    appendPosts(this.posts, posts);
    this.indexes.addPosts(thread, posts);
    site.posts += posts.length;
    site.versions += versions;
    site.highest = raised(site.highest ?? null, highest, seen) ?? undefined;
    this.counters.add('posts_stored', posts.length);
    this.counters.add('versions_stored', versions);
    const after: Mutable<Thread> = { ...thread };
    after.posts += posts.length;
    after.opener = opener ?? thread.opener;
    after.replies = after.posts - (after.opener === null ? 0 : 1);
    after.lastPost = posts.at(-1)!.number;
    after.highest = raised(thread.highest, highest, seen);
    this.replaceThread(thread, after);
    for (const listener of this.listeners) for (const post of posts) listener.postChanged?.(null, post);
  }

  /** The post's thread must be stored. `opens` makes the post its opener, and `seen` is when its id came to light. */
  savePost(post: Post, opens = false, seen?: Stamp): void {
    const before = this.reads.post(post.number) ?? null;
    if (!before) this.counters.add('posts_stored');
    this.counters.add('versions_stored', Math.max(0, post.versions - (before?.versions ?? 0)));
    setPost(this.posts, post.number, post);
    this.updateTotals(before, post, opens, seen);
    const visible = visiblePost(post);
    for (const listener of this.listeners) listener.postChanged?.(before && visiblePost(before), visible);
    for (const news of postNews(before, visible)) {
      const thread = this.reads.threadOf(post);
      const change = { ...news, site: post.site, thread: thread ? visibleThread(thread) : null, post: visible };
      for (const listener of this.listeners) listener.changed?.(change);
    }
  }

  /** `post` must be the stored record. */
  removePost(post: Post, cause: RemovalCause): void {
    this.versions.drop(post);
    setPost(this.posts, post.number, null);
    this.updateTotals(post, null, false);
    for (const listener of this.listeners) listener.postChanged?.(visiblePost(post), null, cause);
  }

  private updateTotals(before: Post | null, after: Post | null, opens: boolean, seen?: Stamp): void {
    const { number, site: name } = (after ?? before)!;
    this.revisions[number % REVISION_SLOTS]! += 1;
    this.indexes.replacePost(before, after);
    const site = this.site(name);
    site.posts += Number(after !== null) - Number(before !== null);
    site.versions += (after?.versions ?? 0) - (before?.versions ?? 0);
    const id = numericId(after?.post ?? null) ?? -1;
    if (seen) site.highest = raised(site.highest ?? null, id, seen) ?? undefined;

    const moved = before?.threadNumber !== after?.threadNumber;
    const left = before && moved ? this.reads.threadOf(before) : undefined;
    if (left) {
      const [opener, hasFormerPosts] = [
        left.opener === number ? null : left.opener,
        left.hasFormerPosts || after !== null,
      ];
      this.changeThread(left, { posts: left.posts - 1, opener, hasFormerPosts });
    }
    const entered = after && this.reads.threadOf(after);
    if (!entered) return;
    const highest = seen ? raised(entered.highest, id, seen) : entered.highest;
    const opener = opens ? number : entered.opener;
    if (moved || opener !== entered.opener || highest !== entered.highest) {
      const lastPost = Math.max(entered.lastPost, number);
      this.changeThread(entered, { posts: entered.posts + Number(moved), opener, highest, lastPost });
    }
  }

  private nextNumber(kind: 'posts' | 'threads' | 'sites'): number {
    const meta = this.metas.get('')!;
    this.metas.put('', meta);
    return (meta[kind] += 1);
  }
}

function raised(highest: HighestId | null, id: number, { time, rendered }: Stamp): HighestId | null {
  if (id <= (highest?.id ?? -1)) return highest;
  return highest && highest.time > time ? { ...highest, id } : { id, time, rendered };
}

export function numericId(id: string | null): number | null {
  return id !== null && /^\d{1,15}$/.test(id) ? Number(id) : null;
}

let lastPattern = { text: '', pieces: [''] };

export function urlOf(pattern: string | null, id: string | null): string | null {
  if (pattern === null || id === null) return null;
  // A page's posts share one pattern, and searching it again for each would cost as much as indexing the post.
  if (pattern !== lastPattern.text) lastPattern = { text: pattern, pieces: pattern.split('{id}') };
  return lastPattern.pieces.join(encodeURIComponent(id));
}
