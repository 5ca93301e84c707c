// Guesses from one address what a site's other thread addresses look like, and where they hold the thread's id.
import { escapeRegExp } from '../../../core/wildcard.js';
import type { Pick } from '../../../rules/format.js';
import { Address } from '../../../rules/url-shape.js';
import { best } from '../../learn/lists.js';
import { FORUM, THREAD } from './hints.js';

export interface ThreadAddress {
  /** A URL shape. */
  readonly request: string;
  /** Takes the thread's id from the request. */
  readonly thread: Pick;
  /** The steps that take it from a whole address. */
  readonly inAddress: Pick;
  /** The id is a slug. */
  readonly isWord: boolean;
  /** The id in this address. */
  readonly id: string;
}

/** Pages that show posts outside their threads. */
const NOT_A_THREAD =
  /^(?:search\w*|find\w*|results?|profiles?|members?|memberlist|users?|u|people|authors?|tags?|tagged|recent\w*|latest|unread\w*|whats-new|activity|feed|pms?|private\w*|inbox|conversations?|ucp|login|register|posting|newreply|editpost|preview|print\w*|blogs?|articles?|news|reviews?|products?)$/i;
const PAGING = /^(?:page|pg|start|st|offset|p|pp|seite|order|sort|limit|s|sid|h)$/i;
const BOARD = /^(?:f|fid|forum\w*|board\w*|cat\w*|c|b|group\w*)$/i;
const POSTS = /^(?:p|posts?|messages?|comments?)$/;
const SCRIPT = /\.(?:php\d?|aspx?|cgi|pl|jsp|cfm|do)$/i;
const PLAIN_WORD = /^[a-z_]{1,20}$/i;

function isOtherPage({ path, pairs }: Address): boolean {
  const segments = path.split('/').map((segment) => segment.replace(/\.\w{2,4}$/, ''));
  // A board may well be called "news".
  const isUnderThreads = segments.some((segment) => PLAIN_WORD.test(segment) && THREAD.test(segment));
  const isUnderForum = (at: number): boolean =>
    at < segments.length - 1 && segments.slice(0, at).some((one) => FORUM.test(one));
  const isTopical = (segment: string): boolean => /^(?:news|reviews?|products?|articles?|blogs?)$/i.test(segment);
  return (
    segments.some(
      (segment, at) => NOT_A_THREAD.test(segment) && !(isTopical(segment) && (isUnderThreads || isUnderForum(at))),
    ) ||
    pairs.some((word, at) =>
      at % 2
        ? /^(?:act|action|do|mode?|view|area|sa)$/.test(pairs[at - 1]!) && NOT_A_THREAD.test(word)
        : /^(?:q|query|keywords?|search\w*)$/.test(word),
    )
  );
}

interface Candidate extends ThreadAddress {
  readonly score: number;
}

/** A segment as a shape: fixed words stay, and what may be a board's or a thread's name does not. */
const shapeOfSegment = (segment: string, at: number, all: readonly string[]): string =>
  POSTS.test(segment) ||
  (PLAIN_WORD.test(segment) && (FORUM.test(segment) || THREAD.test(segment) || (at === 0 && all.length > 2))) ||
  (SCRIPT.test(segment) && /^[\w.-]+$/.test(segment))
    ? segment
    : '*';

/** `p` is mostly a page's number. With `takesPosts` it is a post's id, for a script that is named for threads. */
function inQuery({ path, pairs }: Address, takesPosts = false): Candidate[] {
  const segments = path.split('/').slice(1);
  const script = `/${segments.map((segment) => (/^[a-z_][\w.-]*$/i.test(segment) || segment === '' ? segment : '*')).join('/')}`;
  return pairs.flatMap((name, at): Candidate[] => {
    if (at % 2) return [];
    const value = pairs[at + 1]!;
    if (at === 0 && value === '') {
      if (name.includes('/'))
        return inSegments(name.replace(/^\//, ''), '\\?', '\\?').map((one) => ({
          ...one,
          request: `${script}?=${/^\/?(?:[a-z]+\/)?/i.exec(name)![0]}*`,
        }));
      // A query of bare numbers, such as `?2,147,150`, of which the board's is the shortest.
      const numbers = /^[\d,]*/.exec(name)![0].split(',');
      const id = best(numbers, ({ length }) => length, 0);
      const match = `\\?${'\\d+,'.repeat(id ? numbers.indexOf(id) : 0)}(\\d+)`;
      return id
        ? [
            {
              request: `${script}?=*`,
              thread: { request: 'url', match },
              inAddress: { match },
              isWord: false,
              id,
              score: 1,
            },
          ]
        : [];
    }
    const id = /^\d{1,18}/.exec(value)?.[0];
    const isPaging = PAGING.test(name) && !(takesPosts && name === 'p' && THREAD.test(segments.at(-1)!));
    if (!id || id === '0' || !/^[\w-]+$/.test(name) || BOARD.test(name) || isPaging) return [];
    const score = THREAD.test(name) ? 4 : /id$/i.test(name) ? 1 : 0;
    return [
      {
        request: `${script}?${name}`,
        thread: { query: name, match: '^\\d+' },
        inAddress: { match: `[?&;]${name}=(\\d+)` },
        isWord: false,
        id,
        score,
      },
    ];
  });
}

/** Where a segment has a number: alone, before a title, after one, or among other numbers. */
function numbersInSegment(segment: string): { id: string; pattern: string; shape: string }[] {
  const name = segment.replace(/\.[a-z]{2,5}$/i, '');
  if (/^\d+$/.test(name)) return [{ id: name, pattern: '^\\d+', shape: '*' }];
  if (/^[a-z_]{0,20}(?:[-_,]?\d+)+$/i.test(name) && (THREAD.test(name) || /^[a-z]{0,2}\d/i.test(name))) {
    const start = /^\D*/.exec(name)![0];
    return (name.match(/\d+/g) ?? []).map((id, at) => ({
      id,
      pattern: `^${start}${'\\d+[-_,]'.repeat(at)}(\\d+)`,
      shape: `${start}*`,
    }));
  }
  const found = [];
  const leading = /^([a-z]?)(\d+)([-._])/i.exec(name);
  if (leading) found.push({ id: leading[2]!, pattern: `^${leading[1]}(\\d+)${escapeRegExp(leading[3]!)}`, shape: '*' });
  const trailing = /([-._][a-z]{0,6})(\d+)(-\d{1,3})?$/i.exec(name);
  if (trailing) {
    const [mark, paged] = [escapeRegExp(trailing[1]!), trailing[3] !== undefined || /[a-z]/i.test(trailing[1]!)];
    const digits = trailing[2]!.length > 3 && paged ? '\\d{4,}' : '\\d+';
    found.push({
      id: trailing[2]!,
      pattern: `${mark}(${digits})${paged ? '(?:-\\d{1,3})?' : ''}(?:\\.[a-z]{2,5})?$`,
      shape: '*',
    });
  }
  return found;
}

/** `start` is a pattern for what stands before the segments in a request, and `wholeStart` in a whole address. */
function inSegments(path: string, start: string, wholeStart: string): Candidate[] {
  const segments = path.split('/').filter((segment, at, all) => segment !== '' || at < all.length - 1);
  const shapes = segments.map(shapeOfSegment);
  const lastSlug = segments.findLastIndex(
    (segment) =>
      !SCRIPT.test(segment) &&
      /\p{L}|%/u.test(segment) &&
      !/^(?:page|p|index|seite)[-_]?\d*(?:\.html?)?$/i.test(segment),
  );
  return segments.flatMap((segment, at): Candidate[] => {
    const before = segments[at - 1] ?? '';
    if (
      (PAGING.test(before) && !(before === 'p' && /^\d{5}/.test(segment))) ||
      /^(?:page|p|index|seite)[-_]?\d{1,3}(?:\.html?)?$/i.test(segment)
    )
      return [];
    const steps = (head: string, match: string): Pick => ({
      match: `${head}${'[^/?]+/'.repeat(at)}([^/?&#]+)`,
      inside: { match },
    });
    const candidate = (id: string, pattern: string, shape: string, score: number): Candidate => ({
      request: `/${[...shapes.slice(0, at), shape].join('/')}(/**)`,
      thread: { request: 'url', ...steps(`${start}/?`, pattern) },
      inAddress: steps(`${wholeStart}/`, pattern),
      isWord: !/^\d+$/.test(id),
      id,
      score:
        score + (PLAIN_WORD.test(before) && THREAD.test(before) ? 1.5 : BOARD.test(before) && at < lastSlug ? -1.5 : 0),
    });
    const numbers = numbersInSegment(segment).map(({ id, pattern, shape }) => {
      // A short number after a hyphen may end the title, or tell it from an equal one.
      const isInTitle = id.length < 5 && new RegExp(`[a-z]-${id}(?:\\.[a-z]+)?$`, 'i').test(segment);
      const isYear = /^(?:19|20)\d\d$/.test(id) && id !== segment;
      return candidate(id, pattern, shape, (isYear ? -2 : isInTitle ? -2 : 0.5) + (at >= lastSlug - 1 ? 0.5 : -1));
    });
    const slug = /^[\w-]{1,64}/.exec(segment)?.[0];
    return at === lastSlug && slug && !/^(?:forums?|community|boards?|index|discussions?|topics?|threads?)$/i.test(slug)
      ? [...numbers, candidate(slug, '^[\\w-]{1,64}', '*', 0)]
      : numbers;
  });
}

/** What a page tells of the numbers in its address. */
export interface PageClues {
  /** A number in the title is a part of the slug. */
  readonly title: string;
  /** The numbers in fields and attributes that are named like a thread's id. */
  readonly named: ReadonlySet<string>;
  readonly postIds: readonly string[];
}

function clueScore(id: string, { title, named, postIds }: PageClues): number {
  // Some forums give a thread the id of its opening post. A reply's id is that of a permalink.
  const isOpening = postIds.every((other) => Number(other) >= Number(id));
  const asPost = postIds.includes(id) ? (isOpening ? Number(id.length > 3) : -4) : 0;
  return asPost + (named.has(id) && id.length > 1 ? 2 : 0) - (title.match(/\d+/g)?.includes(id) ? 2 : 0);
}

/** Undefined if the address names no thread. */
export function threadAddress(url: string, clues?: PageClues): ThreadAddress | undefined {
  const address = new Address(url);
  return best(
    [...inQuery(address), ...inSegments(address.path.slice(1), '^', '^(?:(?:https?:)?//[^/]+)?')],
    ({ id, isWord, score }) =>
      isWord ? score : score + Math.min(id.length, 7) / 4 + (clues ? clueScore(id, clues) : 0),
  );
}

/** The shape of an address that has one of these posts' ids. */
export function postAddress(url: string, isPost: (id: string) => boolean): ThreadAddress | undefined {
  const address = new Address(url);
  const places = [...inQuery(address, true), ...inSegments(address.path.slice(1), '^', '')];
  return places.find(({ id, isWord }) => !isWord && isPost(id));
}

/** Whether a thread's page could be at this path and query. */
export function mayBeThread(url: string): boolean {
  const address = new Address(url);
  return !isOtherPage(address) && (threadAddress(url) !== undefined || inQuery(address, true).length > 0);
}
