import { unescape } from 'node:querystring';
import { ThreadtapError } from '../../core/errors.js';
import { NO_TEXT, NO_TITLE } from '../format/blanks.js';
import { checkOf, type StoredVersion } from '../format/codecs.js';
import { md5Of, packBody, unpackBody } from '../format/content.js';
import { CONTENT_HASHES, numbersByHash } from '../format/content-index.js';
import { undoDelta } from '../format/delta.js';
import { type IdBucket, numberOfId, POST_IDS } from '../format/id-index.js';
import { getPost, postBatches, type PostPack, POSTS } from '../format/post-table.js';
import type {
  WatchedPeriod,
  Post,
  PostHeadRow,
  PostPastRow,
  PostRow,
  SiteRecord,
  StoredBoard,
  Thread,
  Version,
} from '../format/records.js';
import * as schema from '../format/schema.js';
import { numberAt, numberKey, type ReadTable, type Tables } from '../../kv/table.js';
import { deletionRow, pastRow, versionRow } from './describe.js';

export { versionRow };

/** Every this many versions one is stored whole, so that rebuilding any of them takes a bounded number of steps. */
export const WHOLE_EVERY = 256;
const RUN_VERSIONS = 64;
const MAX_BOARD_DEPTH = 40;
const MAX_ADDRESS_PARTS = 32;

/** The post without the words that `dropDeletedText` has hidden. */
export function visiblePost(post: Post): Post {
  return post.hiddenSince === null
    ? post
    : { ...post, ...NO_TEXT, opening: post.opening && { ...post.opening, title: null } };
}

export function visibleThread(thread: Thread): Thread {
  return thread.hiddenSince === null ? thread : { ...thread, ...NO_TITLE };
}

/** Reads the live archive or a snapshot. */
export class Reads {
  private readonly postTable: ReadTable<PostPack>;
  private readonly threadTable: ReadTable<Thread>;
  private readonly idTable: ReadTable<IdBucket>;
  private readonly versionTable: ReadTable<StoredVersion>;
  private readonly siteTable: ReadTable<SiteRecord>;
  private readonly boardTable: ReadTable<StoredBoard>;

  /** Only the archive's own code reads `withHidden`. */
  constructor(
    readonly tables: Tables,
    private readonly withHidden = false,
  ) {
    this.postTable = tables.table(POSTS);
    this.threadTable = tables.table(schema.THREADS);
    this.idTable = tables.table(POST_IDS);
    this.versionTable = tables.table(schema.VERSIONS);
    this.siteTable = tables.table(schema.SITES);
    this.boardTable = tables.table(schema.BOARDS);
  }

  post(number: number): Post | undefined {
    const post = getPost(this.postTable, number);
    return !post || this.withHidden ? post : visiblePost(post);
  }

  /** The post that has the id now. */
  postById(site: string, id: string): Post | undefined {
    const number = numberOfId(this.idTable, site, id);
    return number === undefined ? undefined : this.post(number);
  }

  /** The thread that has the id now. */
  thread(site: string, id: string): Thread | undefined {
    return this.threadByKey(schema.siteKey(site, id));
  }

  threadByNumber(number: number): Thread | undefined {
    const key = this.tables.table(schema.THREAD_NUMBERS).get(numberKey(number));
    return key === undefined ? undefined : this.threadByKey(key);
  }

  threadOf({ site, thread: id, threadNumber }: Pick<Post, 'site' | 'thread' | 'threadNumber'>): Thread | undefined {
    if (id === null || threadNumber === null) return undefined;
    const thread = this.thread(site, id);
    return thread?.number === threadNumber ? thread : this.threadByNumber(threadNumber);
  }

  /** It or its thread is deleted. */
  isDeleted(post: Post): boolean {
    return post.deleted || (this.threadOf(post)?.deleted ?? false);
  }

  site(name: string): SiteRecord | undefined {
    return this.siteTable.get(name);
  }

  board(site: string, id: string): StoredBoard | undefined {
    return this.boardTable.get(schema.siteKey(site, id));
  }

  /** The ids of a board's known parents, outermost first, and then its own. */
  boardTrail(site: string, id: string): string[] {
    const trail: string[] = [];
    for (let at: string | null = id; at !== null && !trail.includes(at) && trail.length < MAX_BOARD_DEPTH;) {
      trail.unshift(at);
      at = this.board(site, at)?.parent ?? null;
    }
    return trail;
  }

  /** The thread is on the board or on one below it. With no board, every thread is. */
  isOnBoard(thread: Thread | undefined, board: string | undefined): boolean {
    if (board === undefined) return true;
    return !!thread && thread.board !== null && this.boardTrail(thread.site, thread.board).includes(board);
  }

  /** The highest number that a post has had. */
  lastPostNumber(): number {
    return this.tables.table(schema.META).get('')?.posts ?? 0;
  }

  lastThreadNumber(): number {
    return this.tables.table(schema.META).get('')?.threads ?? 0;
  }

  /** Versions `from` up to but not including `to`, oldest first. */
  versions(post: Post, from = 0, to = post.versions): Version[] {
    const last = post.versions - 1;
    if (!post.latest || from >= Math.min(to, post.versions)) return [];
    const found = to > last ? [post.latest] : [];
    if (from === last) return found;
    const whole = Math.ceil(to / WHOLE_EVERY) * WHOLE_EVERY - 1;
    let bytes = packBody(post.latest);
    for (let index = Math.min(whole, last - 1); index >= from; index -= 1) {
      const { delta, whole, check, ...head } = this.storedVersion(post, index);
      try {
        bytes = whole ? delta : undoDelta(bytes, delta);
        if (index >= to) continue;
        found.push({ ...head, ...unpackBody(bytes) });
      } catch {
        throw damaged(post, index, 'cannot be rebuilt');
      }
      if (checkOf(found.at(-1)!.content.md5) !== check) throw damaged(post, index, 'does not match its hash');
    }
    return found.reverse();
  }

  /** Oldest first, with few in memory at a time: a long text edited often may not fit there whole. */
  *eachVersion(post: Post): Generator<Version> {
    for (let from = 0; from < post.versions; from += RUN_VERSIONS)
      yield* this.versions(post, from, from + RUN_VERSIONS);
  }

  /** A version before the latest, without the cost of rebuilding it. */
  storedVersion(post: Post, index: number): StoredVersion {
    const stored = this.versionTable.get(schema.versionKey(post.number, index));
    if (!stored) throw damaged(post, index, 'is missing');
    return stored;
  }

  /** How many versions the post had by the end of the millisecond `time`. */
  versionsAt(post: Post, time: number): number {
    if (!post.latest || post.latest.time < time + 1) return post.versions;
    let [low, high] = [0, post.versions - 1];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (this.storedVersion(post, middle).time < time + 1) low = middle + 1;
      else high = middle;
    }
    return low;
  }

  /** Give `thread` when it is at hand. */
  headRow(post: Post, thread = this.threadOf(post)): PostHeadRow {
    const first = thread?.opener === post.number;
    const answersOpener = post.parent !== null && post.parent === this.post(thread?.opener ?? 0)?.post;
    return {
      host: post.site,
      thread: post.thread,
      post: post.post,
      parent: answersOpener ? null : post.parent,
      author: post.author,
      authorId: post.authorId,
      title: first ? thread.title : (post.opening?.title ?? null),
      deleted: post.deleted || (thread?.deleted ?? false),
      deletion: deletionRow(post) ?? (thread ? deletionRow(thread) : null),
      superseded: post.superseded,
      board: thread?.board ?? post.opening?.board ?? null,
      posted: post.posted,
      first: first || post.opening !== null,
      url: post.url,
      number: post.number,
    };
  }

  /** Give `versions` when all are at hand. */
  pastRow(post: Post, thread = this.threadOf(post), versions: Iterable<Version> = this.eachVersion(post)): PostPastRow {
    return pastRow(post, thread, versions);
  }

  /** The post as `export` gives it. */
  row(post: Post, thread = this.threadOf(post)): PostRow {
    const versions = this.versions(post);
    return { ...this.headRow(post, thread), ...pastRow(post, thread, versions), versions: versions.map(versionRow) };
  }

  /** Every post with a number above `after`, in order of number. */
  async *posts(after = 0): AsyncGenerator<Post> {
    for await (const batch of postBatches(this.postTable, after))
      for (const post of batch) yield this.withHidden ? post : visiblePost(post);
  }

  async *threads(site?: string): AsyncGenerator<Thread> {
    const prefix = site === undefined ? '' : schema.siteKey(site, '');
    for await (const batch of this.threadTable.batches({ prefix }))
      for (const [, thread] of batch) yield this.withHidden ? thread : visibleThread(thread);
  }

  /** The ids and numbers of a thread's posts, in order of id, without reading the posts. */
  async membersOf(thread: Thread, { withFormer = false } = {}): Promise<Pick<Post, 'post' | 'number'>[]> {
    const members = [];
    for await (const batch of this.tables.table(schema.MEMBERS).batches({ prefix: numberKey(thread.number) }))
      for (const [, entries] of batch)
        for (const [number, post, left] of entries) if (withFormer || !left) members.push({ post, number });
    return members.sort(schema.inMemberOrder);
  }

  /** The numbers of the thread's posts, the last stored first, without a scan. */
  *memberNumbers(thread: Thread): Generator<number> {
    const members = this.tables.table(schema.MEMBERS);
    for (let at = thread.lastPost, due = thread.posts; due > 0 && at >= 0; at -= schema.RUN_POSTS) {
      const entries = members.get(schema.membersKey(thread.number, at)) ?? [];
      for (const [number] of entries.filter(([, , left]) => !left).reverse()) {
        due -= 1;
        yield number;
      }
    }
  }

  /** In order of id. */
  async *postsOf(thread: Thread): AsyncGenerator<Post> {
    for (const { number } of await this.membersOf(thread)) {
      const post = this.post(number);
      if (post?.threadNumber === thread.number) yield post;
    }
  }

  /** Every post of which some version has this MD5. */
  async *postsByContent(md5: string): AsyncGenerator<Post> {
    for await (const number of numbersByHash(this.tables.table(CONTENT_HASHES), md5)) {
      const post = this.post(number);
      if (post && this.hasVersion(post, md5)) yield post;
    }
  }

  /**
   * What has this canonical address, given as `//host/path`: a thread by the address's MD5, and a post by the id
   * in it.
   */
  async *byUrl(url: string): AsyncGenerator<Post | Thread> {
    const prefix = schema.md5Key(md5Of(url));
    for await (const [key] of this.tables.table(schema.URL_HASHES).range({ prefix, reverse: true })) {
      const thread = this.threadByNumber(numberAt(key, prefix.length));
      if (thread?.url === url) yield thread;
    }
    const ids = idsIn(url);
    for (const { site } of await this.sites()) {
      for (const id of ids) {
        const post = this.postById(site, id);
        if (post?.url === url && post.post === id) yield post;
      }
    }
  }

  async sites(): Promise<SiteRecord[]> {
    const sites = [];
    for await (const [, site] of this.siteTable.range()) sites.push(site);
    return sites;
  }

  /** The periods in which a sensor was watching that touch `from` to `to`, oldest first. The rest is downtime. */
  async periods(from = 0, to = Infinity): Promise<WatchedPeriod[]> {
    const periods = [];
    for await (const [, period] of this.tables.table(schema.PERIODS).range({ reverse: true })) {
      if (period.to < from) break;
      if (period.from <= to) periods.push(period);
    }
    return periods.reverse();
  }

  private threadByKey(key: string): Thread | undefined {
    const thread = this.threadTable.get(key);
    return !thread || this.withHidden ? thread : visibleThread(thread);
  }

  private hasVersion(post: Post, md5: string): boolean {
    if (post.latest?.content.md5 === md5) return true;
    for (let index = 0; index < post.versions - 1; index += 1)
      if (
        this.storedVersion(post, index).check === checkOf(md5) &&
        this.versions(post, index, index + 1)[0]?.content.md5 === md5
      )
        return true;
    return false;
  }
}

/** Every part of an address's path, query and fragment that may be an id. */
function idsIn(url: string): Set<string> {
  const rest = url.replace(/^\/\/[^/]*/, '');
  const parts = [/\d+/g, /[a-z\d]+/gi, /[^/?&;#=]+/g].flatMap(
    (part) => rest.match(part)?.slice(-MAX_ADDRESS_PARTS) ?? [],
  );
  return new Set(parts.map((part) => unescape(part)));
}

function damaged(post: Post, index: number, fault: string): ThreadtapError {
  const name = `post ${post.post ?? `number ${post.number}`} of ${post.site}`;
  return new ThreadtapError('ARCHIVE_DAMAGED', `version ${index + 1} of ${name} ${fault}`);
}
