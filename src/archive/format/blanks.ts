// New records. Every record starts here, so that all have one shape, which V8 reads and copies fastest.
import type { Post, Thread } from './records.js';

export type Mutable<Record> = { -readonly [Key in keyof Record]: Record[Key] };

export const NONE: readonly never[] = [];

export function blankPost(number: number, site: string, seen: number): Mutable<Post> {
  return {
    number,
    site,
    seen,
    url: null,
    deleted: false,
    deletedSetAt: null,
    placeSetAt: null,
    timeline: NONE,
    hiddenSince: null,
    superseded: false,
    replaces: null,
    thread: null,
    threadNumber: null,
    post: null,
    standInId: null,
    parent: null,
    author: null,
    authorId: null,
    formerNames: NONE,
    posted: null,
    created: false,
    versions: 0,
    latest: null,
    renderings: NONE,
    sent: null,
    silentEdit: null,
    notice: null,
    varies: false,
    fleeting: 0,
    streak: null,
    opening: null,
  };
}

export function blankThread(number: number, site: string, seen: number, thread: string): Mutable<Thread> {
  return {
    number,
    site,
    seen,
    url: null,
    deleted: false,
    deletedSetAt: null,
    placeSetAt: null,
    timeline: NONE,
    hiddenSince: null,
    superseded: false,
    replaces: null,
    thread,
    title: null,
    titles: NONE,
    titleSetAt: null,
    board: null,
    otherBoards: NONE,
    opener: null,
    views: 0,
    posts: 0,
    replies: 0,
    active: seen,
    highest: null,
    lastPost: 0,
    hasFormerPosts: false,
  };
}

function pick<Record, Key extends keyof Record>(record: Record, ...keys: Key[]): Pick<Record, Key> {
  return Object.fromEntries(keys.map((key) => [key, record[key]])) as Pick<Record, Key>;
}

const COMMON = ['deleted', 'timeline', 'hiddenSince', 'superseded', 'replaces'] as const;

/** The fields that seldom leave their first value. They are stored by name, and only when they have. */
export const PLAIN_THREAD = pick(blankThread(0, '', 0, ''), ...COMMON, 'deletedSetAt', 'otherBoards', 'hasFormerPosts');
export const PLAIN_POST = pick(
  blankPost(0, '', 0),
  ...COMMON,
  'standInId',
  'formerNames',
  'created',
  'renderings',
  'sent',
  'silentEdit',
  'notice',
  'varies',
  'fleeting',
  'streak',
  'opening',
);

/** The fields of a post that has no text. */
export const NO_TEXT = pick(
  blankPost(0, '', 0),
  'versions',
  'latest',
  'renderings',
  'sent',
  'silentEdit',
  'streak',
  'fleeting',
);
export const NO_TITLE = pick(blankThread(0, '', 0, ''), 'title', 'titles');
