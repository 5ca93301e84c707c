import { deflateRawSync, inflateRawSync } from 'node:zlib';
import { blankPost, blankThread, PLAIN_POST, PLAIN_THREAD } from './blanks.js';
import { bodyFrom, bodyTo, type PackedBody } from './content.js';
import type { Post, Stamp, Thread, Version, VersionHead } from './records.js';
import type { Codec } from '../../kv/table.js';

/** A version before the latest. */
export interface StoredVersion extends VersionHead {
  /** The start of its text's MD5, in hex. It proves that the deltas rebuilt the right text. */
  readonly check: string;
  /** Makes this version from the next one or, if `whole`, from nothing. */
  readonly delta: Buffer;
  readonly whole: boolean;
}

const [TIME, CHECK, FLAGS, OFFSETS] = [0, 8, 12, 13];
const [WRITTEN, WHOLE, READERS_SHIFT] = [1, 2, 2];

/**
 * Binary, since a small edit's delta is shorter than the same head in JSON. The other four times follow as a line of
 * offsets in base 36, empty for null: capture times in microseconds, and server dates in milliseconds.
 */
export const versionCodec: Codec<StoredVersion> = {
  encode({ time, requested, rendered, shown, written, readers, whole, check, delta }) {
    const head = Buffer.alloc(OFFSETS);
    head.writeDoubleBE(time, TIME);
    head.write(check, CHECK, 'hex');
    head.writeUInt8((written ? WRITTEN : 0) | (whole ? WHOLE : 0) | (readers << READERS_SHIFT), FLAGS);
    const second = Math.floor(time / 1000) * 1000;
    const offsets = [
      (time - requested) * 1000,
      ((shown?.time ?? NaN) - time) * 1000,
      (rendered ?? NaN) - second,
      (shown?.rendered ?? NaN) - second,
    ].map((offset) => (Number.isNaN(offset) ? '' : Math.round(offset).toString(36)));
    return Buffer.concat([head, Buffer.from(`${offsets.join()}\n`), delta]);
  },
  decode(bytes) {
    const time = bytes.readDoubleBE(TIME);
    const end = bytes.indexOf('\n', OFFSETS);
    const [took, waited, rendered, shownRendered] = bytes.toString('latin1', OFFSETS, end).split(',');
    const date = (offset?: string): number | null =>
      offset ? Math.floor(time / 1000) * 1000 + parseInt(offset, 36) : null;
    return {
      time,
      requested: time - parseInt(took!, 36) / 1000,
      rendered: date(rendered),
      shown: waited ? { time: time + parseInt(waited, 36) / 1000, rendered: date(shownRendered) } : null,
      written: (bytes.readUInt8(FLAGS) & WRITTEN) !== 0,
      readers: bytes.readUInt8(FLAGS) >> READERS_SHIFT,
      whole: (bytes.readUInt8(FLAGS) & WHOLE) !== 0,
      check: bytes.toString('hex', CHECK, FLAGS),
      delta: bytes.subarray(end + 1),
    };
  },
};

export function checkOf(md5: string): string {
  return md5.slice(0, (FLAGS - CHECK) * 2);
}

/** From this size, deflate saves enough over LevelDB's own compression to be worth its time. */
export const DEFLATE_CHARS = 4096;
const DEFLATED = Buffer.from('z');

export function deflated(text: string): Buffer {
  return Buffer.concat([DEFLATED, deflateRawSync(text, { level: 1 })]);
}

/** The text of a record of JSON, which may be deflated. */
export function inflated(bytes: Buffer): string {
  return (bytes[0] === DEFLATED[0] ? inflateRawSync(bytes.subarray(1)) : bytes).toString();
}

/** Gives the fields that differ from `plain` as an object, and 0 if none does, as is usual. */
function unusualFields<Fields extends object>(plain: Fields): (record: Fields) => Partial<Fields> | 0 {
  const names = Object.keys(plain) as (keyof Fields)[];
  return (record) => {
    let found: Partial<Fields> | undefined;
    for (const name of names) {
      const value = record[name];
      if (value !== plain[name] && !(Array.isArray(value) && value.length === 0)) found = { ...found, [name]: value };
    }
    return found ?? 0;
  };
}

/** Most of a record's stamps are those of one page, so 0 stands for the usual one. */
type PackedStamp = readonly [time: number, rendered: number | null] | 0 | null;

function stampTo(stamp: Stamp | null, time: number | undefined, rendered: number | null | undefined): PackedStamp {
  return stamp && (stamp.time === time && stamp.rendered === rendered ? 0 : [stamp.time, stamp.rendered]);
}

function stampFrom(packed: PackedStamp, usual: Stamp | null): Stamp | null {
  return packed === 0 ? usual : packed && { time: packed[0], rendered: packed[1] };
}

type PackedVersion = [
  time: number | null,
  requested: number,
  rendered: number | null,
  shown: PackedStamp,
  flags: number,
  body: PackedBody,
];

function versionTo(version: Version, seen: number): PackedVersion {
  const { time, requested, rendered, shown, written, readers } = version;
  const flags = (written ? WRITTEN : 0) | (readers << READERS_SHIFT);
  return [time === seen ? null : time, requested, rendered, stampTo(shown, time, rendered), flags, bodyTo(version)];
}

function versionFrom([own, requested, rendered, shown, flags, body]: PackedVersion, seen: number): Version {
  const time = own ?? seen;
  const { content, source, editor } = bodyFrom(body);
  return {
    time,
    requested,
    rendered,
    written: (flags & WRITTEN) !== 0,
    shown: stampFrom(shown, { time, rendered }),
    readers: flags >> READERS_SHIFT,
    content,
    source,
    editor,
  };
}

type Text = string | null;
type PackedPost = [
  number: number,
  site: string,
  seen: number,
  url: Text,
  thread: Text,
  threadNumber: number | null,
  post: Text,
  parent: Text,
  author: Text,
  authorId: Text,
  posted: Text,
  deletedSetAt: PackedStamp,
  placeSetAt: PackedStamp,
  versions: number,
  latest: PackedVersion | null,
  unusual: Partial<Post> | 0,
];

const unusualInPost = unusualFields(PLAIN_POST);

export function encodePost(post: Post): string {
  const { latest, seen } = post;
  return JSON.stringify([
    post.number,
    post.site,
    seen,
    post.url,
    post.thread,
    post.threadNumber,
    post.post,
    post.parent,
    post.author,
    post.authorId,
    post.posted,
    stampTo(post.deletedSetAt, latest?.requested, latest?.rendered),
    stampTo(post.placeSetAt, latest?.requested, latest?.rendered),
    post.versions,
    latest && versionTo(latest, seen),
    unusualInPost(post),
  ] satisfies PackedPost);
}

export function decodePost(line: string): Post {
  const packed = JSON.parse(line) as PackedPost;
  const [number, site, seen, url, thread, threadNumber, id, parent, author, authorId, posted] = packed;
  const latest = packed[14] && versionFrom(packed[14], seen);
  const page = latest && { time: latest.requested, rendered: latest.rendered };
  const post = blankPost(number, site, seen);
  post.url = url;
  post.thread = thread;
  post.threadNumber = threadNumber;
  post.post = id;
  post.parent = parent;
  post.author = author;
  post.authorId = authorId;
  post.posted = posted;
  post.deletedSetAt = stampFrom(packed[11], page);
  post.placeSetAt = stampFrom(packed[12], page);
  post.versions = packed[13];
  post.latest = latest;
  return packed[15] ? Object.assign(post, packed[15]) : post;
}

type PackedTitle = [time: number | null, title: string, sent: Text, actor: Text, readers: number];
type PackedThread = [
  number: number,
  site: string,
  seen: number,
  thread: string,
  url: Text,
  board: Text,
  opener: number | null,
  views: number,
  posts: number,
  active: number | null,
  lastPost: number,
  placeSetAt: PackedStamp,
  titleSetAt: PackedStamp,
  titles: PackedTitle[],
  highest: [id: number, time: number | null, rendered: number | null] | null,
  unusual: Partial<Thread> | 0,
];

const unusualInThread = unusualFields(PLAIN_THREAD);

export const threadCodec: Codec<Thread> = {
  encode(thread) {
    const { seen, placeSetAt, highest } = thread;
    const unlessSeen = (time: number): number | null => (time === seen ? null : time);
    return JSON.stringify([
      thread.number,
      thread.site,
      seen,
      thread.thread,
      thread.url,
      thread.board,
      thread.opener,
      thread.views,
      thread.posts,
      unlessSeen(thread.active),
      thread.lastPost,
      stampTo(placeSetAt, undefined, undefined),
      stampTo(thread.titleSetAt, placeSetAt?.time, placeSetAt?.rendered),
      thread.titles.map(({ time, title, sent, actor, readers }) => [unlessSeen(time), title, sent, actor, readers]),
      highest && [highest.id, unlessSeen(highest.time), highest.rendered],
      unusualInThread(thread),
    ] satisfies PackedThread);
  },
  decode(bytes) {
    const packed = JSON.parse(bytes.toString()) as PackedThread;
    const [number, site, seen, id, url, board, opener, views, posts, active, lastPost, placed, titled] = packed;
    const [titles, highest, unusual] = [packed[13], packed[14], packed[15]];
    const thread = blankThread(number, site, seen, id);
    thread.url = url;
    thread.board = board;
    thread.opener = opener;
    thread.views = views;
    thread.posts = posts;
    thread.replies = posts - (opener === null ? 0 : 1);
    thread.active = active ?? seen;
    thread.lastPost = lastPost;
    thread.placeSetAt = stampFrom(placed, null);
    thread.titleSetAt = stampFrom(titled, thread.placeSetAt);
    thread.titles = titles.map(([time, title, sent, actor, readers]) => ({
      time: time ?? seen,
      title,
      sent,
      actor,
      readers,
    }));
    thread.title = thread.titles.at(-1)?.title ?? null;
    thread.highest = highest && { id: highest[0], time: highest[1] ?? seen, rendered: highest[2] };
    return unusual ? Object.assign(thread, unusual) : thread;
  },
};

/** Whole numbers of 32 bits, little-endian. */
export const uint32Codec: Codec<number[]> = {
  encode(words) {
    const bytes = Buffer.allocUnsafe(words.length * 4);
    for (let at = 0; at < words.length; at += 1) bytes.writeUInt32LE(words[at] ?? 0, at * 4);
    return bytes;
  },
  decode(bytes) {
    const words = [];
    for (let at = 0; at < bytes.length; at += 4) words.push(bytes.readUInt32LE(at));
    return words;
  },
};
