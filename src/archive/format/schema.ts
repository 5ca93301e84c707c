import { DAY } from '../../core/time.js';
import { md5Of } from './content.js';
import { threadCodec, versionCodec, uint32Codec } from './codecs.js';
import type { ChangeKind, WatchedPeriod, Post, SiteRecord, StoredBoard, Thread } from './records.js';
import { defineTable, markCodec, numberKey } from '../../kv/table.js';

export interface Meta {
  /** Random, in hex. */
  readonly readerKey: string;
  readonly erasureKey: string;
  /** The last numbers given out. */
  readonly posts: number;
  readonly threads: number;
  readonly sites: number;
  /** An erasure has removed records whose bytes may still be in the files. */
  readonly rewriteDue: boolean;
  /** The policy that all stored posts have been held against, as JSON, or nothing. */
  readonly enforced: string;
}

/** One entry, under the empty key. */
export const META = defineTable<Meta>('sm');
/** By name. */
export const SITES = defineTable<SiteRecord>('ss');
/** By `siteKey`. An entry under the empty id says that the site's pages name the parents of boards. */
export const BOARDS = defineTable<StoredBoard>('sb');
/** By `threadKey`. */
export const THREADS = defineTable('st', threadCodec);
/** From `numberKey` to `threadKey`. */
export const THREAD_NUMBERS = defineTable<string>('sn');
/** By `versionKey`. */
export const VERSIONS = defineTable('sv', versionCodec);

/** `left` is for a post that has moved on. The entry stays, so that the thread can be shown as it was. */
export type MemberEntry = readonly [number: number, post: string | null, left?: 1];
/** By `membersKey`. */
export const MEMBERS = defineTable<MemberEntry[]>('sk');
/** By `urlKey`. */
export const URL_HASHES = defineTable('su', markCodec);
/** By `changePrefix` and `changeSuffix`. */
export const CHANGES = defineTable('sh', markCodec);
/** By `ageKey`. An entry stays when its posts change, until retention has passed its day. */
export const AGES = defineTable('sa', markCodec);
/** By `numberKey` of a run of `RUN_POSTS` posts: the `authorHash` of each. A purge reads these and not the posts. */
export const AUTHORS = defineTable('sA', uint32Codec);
/** From `p` or `t` and a `numberKey` to `hiddenSince`. */
export const HIDDEN = defineTable<number>('sH');
/** By `numberKey` of the start. They never overlap. */
export const PERIODS = defineTable<WatchedPeriod>('so');

export function siteKey(site: string, id: string): string {
  return `${site}\0${id}`;
}

export function versionKey(number: number, index: number): string {
  return numberKey(number) + numberKey(index);
}

/** A superseded thread makes way for the one that has its id now. */
export function threadKey({ site, thread, superseded, number }: Thread): string {
  return superseded ? `${siteKey(site, thread)}\0${numberKey(number)}` : siteKey(site, thread);
}

/** Posts with numbers this close share index entries, so that a page of new posts costs few keys. */
export const RUN_POSTS = 512;

export function membersKey(thread: number, post: number): string {
  return numberKey(thread) + numberKey(post / RUN_POSTS);
}

/** A thread's posts sort by id, shorter first, and those without an id come last. */
export function cursorOf({ post, number }: Pick<Post, 'post' | 'number'>): string {
  return `${post === null ? '~' : numberKey(post.length) + post} ${numberKey(number)}`;
}

/** The order of `cursorOf`, without making the cursors. */
export function inMemberOrder(a: Pick<Post, 'post' | 'number'>, b: Pick<Post, 'post' | 'number'>): number {
  if (a.post === null || b.post === null || a.post === b.post)
    return Number(a.post === null) - Number(b.post === null) || a.number - b.number;
  return a.post.length - b.post.length || (a.post < b.post ? -1 : 1);
}

/** The first 72 bits of the hash. What an index finds by them is checked against the record. */
export function md5Key(md5: string): string {
  return Buffer.from(md5, 'hex').toString('base64url', 0, 9);
}

/** The hash alone is no proof, so the thread's number keeps two addresses with one hash apart. */
export function urlKey(url: string, { number }: Thread): string {
  return md5Key(md5Of(url)) + numberKey(number);
}

/** FNV-1a of the author's id or else name, and 0 when neither is known. It is stored, so it must never change. */
export function authorHash({ authorId, author }: Pick<Post, 'authorId' | 'author'>): number {
  const name = authorId ?? author;
  if (name === null) return 0;
  let hash = 0x811c9dc5;
  for (let at = 0; at < name.length; at += 1) hash = Math.imul(hash ^ name.charCodeAt(at), 0x01000193);
  return hash >>> 0 || 1;
}

export function hiddenKey(owner: Post | Thread): string {
  return ('opener' in owner ? 't' : 'p') + numberKey(owner.number);
}

/** Each site has a list of changes, and all but the first, which is often the only one, also share the list 0. */
export function changeLists(site: SiteRecord): number[] {
  return site.number === 1 ? [1] : [site.number, 0];
}

export const LISTS_OF_ALL_SITES = [0, 1];

export function changePrefix(list: number, kind: ChangeKind): string {
  return numberKey(list) + kind.charAt(0);
}

/** Orders changes by time. A whole thread has the post number 0, followed by its own. */
export function changeSuffix(time: number, owner: Post | Thread): string {
  return numberKey(time) + ('opener' in owner ? numberKey(0) : '') + numberKey(owner.number);
}

/** What retention goes by. */
export function lastChange(post: Post): number {
  return post.latest?.time ?? post.seen;
}

export function ageKey(post: Post): string {
  return numberKey(lastChange(post) / DAY) + numberKey(post.number / RUN_POSTS);
}
