import { ThreadtapError } from '../../core/errors.js';
import { checkOf, type StoredVersion } from '../format/codecs.js';
import { packContent, unpackContent } from '../format/content.js';
import { undoDelta } from '../format/delta.js';
import {
  isoTime,
  type Period,
  type Post,
  type PostHeadRow,
  type PostPastRow,
  type PostRow,
  type Site,
  type Thread,
  type Version,
  type VersionRow,
} from '../format/records.js';
import * as schema from '../format/schema.js';
import { numberAt, numberKey, type ReadTable, type Tables } from '../../kv/table.js';

/** Every this many versions one is stored whole, so that rebuilding any of them takes a bounded number of steps. */
export const WHOLE_EVERY = 256;
const RUN_VERSIONS = 64;

export function versionRow({ time, content, written, shown }: Version): VersionRow {
  const evidence = written ? 'write' : 'page';
  return {
    time: isoTime(time),
    ...content,
    media: content.media ?? [],
    source: null,
    evidence,
    confirmed: shown !== null,
    editor: null,
  };
}

/** Reads the live archive or a snapshot. */
export class Reads {
  private readonly postTable: ReadTable<Post>;
  private readonly threadTable: ReadTable<Thread>;
  private readonly idTable: ReadTable<number>;
  private readonly versionTable: ReadTable<StoredVersion>;

  constructor(readonly tables: Tables) {
    this.postTable = tables.table(schema.POSTS);
    this.threadTable = tables.table(schema.THREADS);
    this.idTable = tables.table(schema.POST_IDS);
    this.versionTable = tables.table(schema.VERSIONS);
  }

  post(number: number): Post | undefined {
    return this.postTable.get(numberKey(number));
  }

  postById(site: string, id: string): Post | undefined {
    const number = this.idTable.get(schema.siteKey(site, id));
    return number === undefined ? undefined : this.post(number);
  }

  thread(site: string, id: string): Thread | undefined {
    return this.threadTable.get(schema.siteKey(site, id));
  }

  threadByNumber(number: number): Thread | undefined {
    const key = this.tables.table(schema.THREAD_NUMBERS).get(numberKey(number));
    return key === undefined ? undefined : this.threadTable.get(key);
  }

  threadOf({ site, thread }: Post): Thread | undefined {
    return thread === null ? undefined : this.thread(site, thread);
  }

  site(name: string): Site | undefined {
    return this.tables.table(schema.SITES).get(name);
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
    let bytes = packContent(post.latest.content);
    for (let index = Math.min(whole, last - 1); index >= from; index -= 1) {
      const { delta, whole, check, ...head } = this.storedVersion(post, index);
      try {
        bytes = whole ? delta : undoDelta(bytes, delta);
        if (index >= to) continue;
        found.push({ ...head, content: unpackContent(bytes) });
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

  /** Give `thread` when it is at hand. */
  headRow(post: Post, thread = this.threadOf(post)): PostHeadRow {
    const first = thread?.opener === post.number;
    const answersOpener =
      post.parent !== null &&
      thread !== undefined &&
      this.idTable.get(schema.siteKey(post.site, post.parent)) === thread.opener;
    return {
      host: post.site,
      thread: post.thread,
      post: post.post,
      parent: answersOpener ? null : post.parent,
      author: post.author,
      authorId: null,
      deletion: null,
      superseded: false,
      title: first ? thread.title : (post.opening?.title ?? null),
      deleted: post.deleted || (thread?.deleted ?? false),
      board: thread?.board ?? post.opening?.board ?? null,
      posted: post.posted,
      first: first || post.opening !== null,
      url: post.url,
      number: post.number,
    };
  }

  pastRow(_post: Post): PostPastRow {
    return { titles: [], renderings: [], timeline: [] };
  }

  /** The ids and numbers of a thread's posts, in order of id, without reading the posts. */
  async membersOf(thread: Thread): Promise<Pick<Post, 'post' | 'number'>[]> {
    const members = [];
    for await (const { post, number } of this.postsOf(thread)) members.push({ post, number });
    return members;
  }

  /** The post as `export` gives it. */
  row(post: Post, thread = this.threadOf(post)): PostRow {
    return { ...this.headRow(post, thread), ...this.pastRow(post), versions: this.versions(post).map(versionRow) };
  }

  /** Every post with a number above `after`, in order of number. */
  async *posts(after = 0): AsyncGenerator<Post> {
    for await (const batch of this.postTable.batches({ gt: numberKey(after) }))
      for (const [, post] of batch) yield post;
  }

  async *threads(site?: string): AsyncGenerator<Thread> {
    const prefix = site === undefined ? '' : schema.siteKey(site, '');
    for await (const batch of this.threadTable.batches({ prefix })) for (const [, thread] of batch) yield thread;
  }

  /** In order of id, from the one after `after`, which is a `cursorOf`. */
  async *postsOf(thread: Thread, after?: string): AsyncGenerator<Post> {
    const prefix = numberKey(thread.number);
    const members = this.tables.table(schema.MEMBERS);
    for await (const batch of members.batches({ prefix, gt: prefix + (after ?? '') })) {
      for (const [, number] of batch) {
        const post = this.post(number);
        if (post?.thread === thread.thread) yield post;
      }
    }
  }

  cursorOf(thread: Thread, post: Post): string {
    return schema.memberKey(thread, post).slice(numberKey(thread.number).length);
  }

  /** Every post of which some version has this MD5. */
  async *postsByContent(md5: string): AsyncGenerator<Post> {
    const prefix = schema.md5Key(md5);
    for await (const [key] of this.tables.table(schema.CONTENT_HASHES).range({ prefix })) {
      const post = this.post(numberAt(key, prefix.length));
      if (post && this.hasVersion(post, md5)) yield post;
    }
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

  /** What has this canonical address, given as `//host/path`. */
  async *byUrl(url: string): AsyncGenerator<Post | Thread> {
    const prefix = schema.md5Key(schema.md5Of(url));
    for await (const [, owner] of this.tables.table(schema.URL_HASHES).range({ prefix })) {
      const found = 'number' in owner ? this.post(owner.number) : this.thread(owner.site, owner.thread);
      if (found?.url === url) yield found;
    }
  }

  async sites(): Promise<Site[]> {
    const sites = [];
    for await (const [, site] of this.tables.table(schema.SITES).range()) sites.push(site);
    return sites;
  }

  /** The periods in which a sensor was watching that touch `from` to `to`, oldest first. The rest is downtime. */
  async periods(from = 0, to = Infinity): Promise<Period[]> {
    const periods = [];
    for await (const [, period] of this.tables.table(schema.PERIODS).range({ reverse: true })) {
      if (period.to < from) break;
      if (period.from <= to) periods.push(period);
    }
    return periods.reverse();
  }
}

function damaged(post: Post, index: number, fault: string): ThreadtapError {
  const name = `post ${post.post ?? `number ${post.number}`} of ${post.site}`;
  return new ThreadtapError('ARCHIVE_DAMAGED', `version ${index + 1} of ${name} ${fault}`);
}
