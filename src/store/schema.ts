import { hash } from 'node:crypto';
import type { ChangeKind, Period, Post, Site, Thread, VersionHead } from './records.js';
import { type Codec, defineTable, markCodec, numberKey } from './table.js';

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

/** A version before the latest. */
export interface StoredVersion extends VersionHead {
  readonly md5: string;
  /** Makes this version from the next one or, if `whole`, from nothing. */
  readonly delta: Buffer;
  readonly whole: boolean;
}

const [TIME, REQUESTED, RENDERED, SHOWN, WRITTEN, WHOLE, MD5, DELTA] = [0, 8, 16, 24, 32, 33, 34, 50];

/** Binary, since a small edit's delta is shorter than the same head in JSON. NaN stands for null. */
const versionCodec: Codec<StoredVersion> = {
  encode({ time, requested, rendered, shown, written, whole, md5, delta }) {
    const head = Buffer.alloc(DELTA);
    head.writeDoubleBE(time, TIME);
    head.writeDoubleBE(requested, REQUESTED);
    head.writeDoubleBE(rendered ?? NaN, RENDERED);
    head.writeDoubleBE(shown ?? NaN, SHOWN);
    head.writeUInt8(Number(written), WRITTEN);
    head.writeUInt8(Number(whole), WHOLE);
    head.write(md5, MD5, 'hex');
    return Buffer.concat([head, delta]);
  },
  decode(bytes) {
    const optional = (at: number): number | null =>
      Number.isNaN(bytes.readDoubleBE(at)) ? null : bytes.readDoubleBE(at);
    return {
      time: bytes.readDoubleBE(TIME),
      requested: bytes.readDoubleBE(REQUESTED),
      rendered: optional(RENDERED),
      shown: optional(SHOWN),
      written: bytes[WRITTEN] === 1,
      whole: bytes[WHOLE] === 1,
      md5: bytes.toString('hex', MD5, DELTA),
      delta: bytes.subarray(DELTA),
    };
  },
};

/** One entry, under the empty key. */
export const META = defineTable<Meta>('sm');
/** By name. */
export const SITES = defineTable<Site>('ss');
/** By `siteKey`. */
export const THREADS = defineTable<Thread>('st');
/** From `numberKey` to a thread's `siteKey`. */
export const THREAD_NUMBERS = defineTable<string>('sn');
/** By `numberKey`. */
export const POSTS = defineTable<Post>('sp');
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

export function md5Key(md5: string): string {
  return Buffer.from(md5, 'hex').toString('base64url');
}

export function md5Of(text: string): string {
  return hash('md5', text);
}

/** The hash alone is no proof, so the owner's number keeps two addresses with one hash apart. */
export function urlKey(url: string, owner: Post | Thread): string {
  return md5Key(md5Of(url)) + ('opener' in owner ? 't' : 'p') + numberKey(owner.number);
}

/** `scope` is a site's number, or 0 for the list of all sites. */
export function changePrefix(scope: number, kind: ChangeKind): string {
  return numberKey(scope) + kind.charAt(0);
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
