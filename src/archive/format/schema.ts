import { hash } from 'node:crypto';
import { postCodec, versionCodec } from './codecs.js';
import type { ChangeKind, Period, Post, Site, Thread } from './records.js';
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
export const SITES = defineTable<Site>('ss');
/** By `siteKey`. */
export const THREADS = defineTable<Thread>('st');
/** From `numberKey` to a thread's `siteKey`. */
export const THREAD_NUMBERS = defineTable<string>('sn');
/** By `numberKey`. */
export const POSTS = defineTable('sp', postCodec);
/** From `siteKey` to a post's number. */
export const POST_IDS = defineTable<number>('si');
/** By `versionKey`. */
export const VERSIONS = defineTable('sv', versionCodec);
/** From `memberKey` to a post's number. */
export const MEMBERS = defineTable<number>('sk');
/** From `md5Key` and a post's number to how many of its versions have that hash. */
export const CONTENT_HASHES = defineTable<number>('sc');
/** By `urlKey`. The value is the thread's id for a thread. */
export const URL_HASHES = defineTable<{ site: string; thread: string } | { number: number }>('su');
/** By `changeKey`. The value is a thread's id for a change to a whole thread. */
export const CHANGES = defineTable<{ site: string; thread: string } | 0>('sh');
/** By `ageKey`. */
export const AGES = defineTable('sa', markCodec);
/** By `numberKey` of the start. They never overlap. */
export const PERIODS = defineTable<Period>('so');

export function siteKey(site: string, id: string): string {
  return `${site}\0${id}`;
}

export function versionKey(number: number, index: number): string {
  return numberKey(number) + numberKey(index);
}

/** A thread's posts sort by id, shorter first, and those without an id come last. */
export function memberKey(thread: Thread, { post, number }: Post): string {
  return numberKey(thread.number) + (post === null ? `~${numberKey(number)}` : numberKey(post.length) + post);
}

/** The order of `memberKey`, without making the keys. */
export function inMemberOrder(a: Pick<Post, 'post' | 'number'>, b: Pick<Post, 'post' | 'number'>): number {
  if (a.post === null || b.post === null)
    return Number(a.post === null) - Number(b.post === null) || a.number - b.number;
  return a.post.length - b.post.length || (a.post < b.post ? -1 : 1);
}

/** The first 72 bits of the hash. What an index finds by them is checked against the record. */
export function md5Key(md5: string): string {
  return Buffer.from(md5, 'hex').toString('base64url', 0, 9);
}

export function md5Of(text: string): string {
  return hash('md5', text);
}

/** The hash alone is no proof, so the owner's number keeps two addresses with one hash apart. */
export function urlKey(url: string, owner: Post | Thread): string {
  return md5Key(md5Of(url)) + ('opener' in owner ? 't' : 'p') + numberKey(owner.number);
}

/** Each site has a list of changes, and all but the first, which is often the only one, also share the list 0. */
export function changeLists(site: Site): number[] {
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

export const DAY = 86_400_000;

/** What retention goes by. */
export function lastChange(post: Post): number {
  return post.latest?.time ?? post.seen;
}

export function ageKey(post: Post): string {
  return numberKey(lastChange(post) / DAY) + numberKey(post.number);
}
