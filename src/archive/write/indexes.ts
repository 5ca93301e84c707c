import { NONE } from '../format/blanks.js';
import { addHash, CONTENT_HASHES, type HashBucket, removeHash } from '../format/content-index.js';
import { type IdBucket, indexedIds, numberOfId, POST_IDS, setId } from '../format/id-index.js';
import type { ChangeKind, Post, SiteRecord, Thread } from '../format/records.js';
import * as schema from '../format/schema.js';
import { numberKey, type Table, type TableSpec } from '../../kv/table.js';

interface WritableTables {
  table<Value>(spec: TableSpec<Value>): Table<Value>;
}

function moveEntry<Value>(table: Table<Value>, from: string | null, to: string | null, value: Value): void {
  if (from === to) return;
  if (from !== null) table.delete(from);
  if (to !== null) table.put(to, value);
}

/** The kinds and times under which `CHANGES` lists its deletions, restorations, moves and titles. */
export function listedChanges(owner: Post | Thread): readonly { kind: ChangeKind; time: number }[] {
  const titles = 'opener' in owner ? owner.titles : NONE;
  if (owner.timeline.length === 0 && titles.length < 2) return NONE;
  const renamings = titles.slice(1).map(({ time }) => ({ kind: 'title' as const, time }));
  return [...owner.timeline.filter(({ found }) => !found), ...renamings];
}

/**
 * Keeps the tables that follow from posts and threads. `before` is null for a new record, and `after` for a
 * removed one.
 */
export class Indexes {
  private readonly ids: Table<IdBucket>;
  private readonly members: Table<schema.MemberEntry[]>;
  private readonly hashes: Table<HashBucket>;
  private readonly ages: Table<true>;
  private readonly authors: Table<number[]>;
  private readonly sites: Table<SiteRecord>;

  constructor(private readonly tables: WritableTables) {
    this.ids = tables.table(POST_IDS);
    this.members = tables.table(schema.MEMBERS);
    this.hashes = tables.table(CONTENT_HASHES);
    this.ages = tables.table(schema.AGES);
    this.authors = tables.table(schema.AUTHORS);
    this.sites = tables.table(schema.SITES);
  }

  /** The short way for posts that one page brought to `thread`: each has an id, at most one version and no past. */
  addPosts(thread: Thread, posts: readonly Post[]): void {
    let members: schema.MemberEntry[] = [];
    let authors: number[] = [];
    for (const post of posts) {
      const { number } = post;
      if (post === posts[0] || number % schema.RUN_POSTS === 0) {
        const [key, run] = [schema.membersKey(thread.number, number), numberKey(number / schema.RUN_POSTS)];
        const isFirstOfRun = thread.lastPost === 0 || thread.lastPost < number - (number % schema.RUN_POSTS);
        this.members.put(key, (members = (isFirstOfRun ? undefined : this.members.get(key)) ?? []));
        this.authors.put(run, (authors = this.authors.get(run) ?? []));
        this.ages.put(schema.ageKey(post), true);
      }
      members.push([number, post.post]);
      authors[number % schema.RUN_POSTS] = schema.authorHash(post);
      setId(this.ids, post.site, post.post!, number);
      if (post.standInId !== null) setId(this.ids, post.site, post.standInId, number);
      if (post.latest) addHash(this.hashes, post.latest.content.md5, number);
    }
  }

  replacePost(before: Post | null, after: Post | null): void {
    const { number, site } = (after ?? before)!;
    const [oldIds, newIds] = [before ? indexedIds(before) : [], after ? indexedIds(after) : []];
    for (const id of oldIds)
      if (!newIds.includes(id) && numberOfId(this.ids, site, id) === number) setId(this.ids, site, id, null);
    for (const id of newIds) if (!oldIds.includes(id)) setId(this.ids, site, id, number);
    if (after && (!before || schema.ageKey(before) !== schema.ageKey(after))) this.ages.put(schema.ageKey(after), true);
    if (before?.threadNumber !== after?.threadNumber || before?.post !== after?.post) {
      if (before) this.setMember(before, after && [number, before.post, 1]);
      if (after) this.setMember(after, [number, after.post]);
    }
    const author = after ? schema.authorHash(after) : 0;
    if (author !== (before ? schema.authorHash(before) : 0)) {
      const run = numberKey(number / schema.RUN_POSTS);
      const authors = this.authors.get(run) ?? [];
      authors[number % schema.RUN_POSTS] = author;
      this.authors.put(run, authors);
    }
    this.replaceState(before, after);
  }

  replaceThread(before: Thread | null, after: Thread | null): void {
    const { tables } = this;
    if (before?.url !== after?.url) {
      const keyOf = (thread: Thread | null): string | null => (thread?.url ? schema.urlKey(thread.url, thread) : null);
      moveEntry(tables.table(schema.URL_HASHES), keyOf(before), keyOf(after), true);
    }
    if (!after) tables.table(schema.THREAD_NUMBERS).delete(numberKey(before!.number));
    else if (before?.superseded !== after.superseded)
      tables.table(schema.THREAD_NUMBERS).put(numberKey(after.number), schema.threadKey(after));
    if (after && after.board !== null && after.board !== before?.board) {
      const [boards, key] = [tables.table(schema.BOARDS), schema.siteKey(after.site, after.board)];
      if (!boards.get(key)) boards.put(key, { name: null, parent: null });
    }
    this.replaceState(before, after);
  }

  /** Counts a version in or out of the content index. */
  countContent(post: Post, md5: string, step: 1 | -1): void {
    (step > 0 ? addHash : removeHash)(this.hashes, md5, post.number);
  }

  /** Puts a change in the lists of its site and of all sites, or takes it out. */
  listChange(kind: ChangeKind, time: number, owner: Post | Thread, listed: boolean): void {
    const table = this.tables.table(schema.CHANGES);
    for (const list of schema.changeLists(this.sites.get(owner.site)!)) {
      const key = schema.changePrefix(list, kind) + schema.changeSuffix(time, owner);
      if (listed) table.put(key, true);
      else table.delete(key);
    }
  }

  private replaceState<Owner extends Post | Thread>(before: Owner | null, after: Owner | null): void {
    const owner = (after ?? before)!;
    for (const { kind, time } of before ? listedChanges(before) : NONE) this.listChange(kind, time, owner, false);
    for (const { kind, time } of after ? listedChanges(after) : NONE) this.listChange(kind, time, owner, true);
    const since = after?.hiddenSince ?? null;
    if (since === (before?.hiddenSince ?? null)) return;
    if (since === null) this.tables.table(schema.HIDDEN).delete(schema.hiddenKey(owner));
    else this.tables.table(schema.HIDDEN).put(schema.hiddenKey(owner), since);
  }

  private setMember({ threadNumber, number }: Post, entry: schema.MemberEntry | null): void {
    if (threadNumber === null) return;
    const key = schema.membersKey(threadNumber, number);
    const entries = (this.members.get(key) ?? []).filter(([other]) => other !== number);
    if (entry) entries.push(entry);
    if (entries.length > 0) this.members.put(key, entries);
    else this.members.delete(key);
  }
}
