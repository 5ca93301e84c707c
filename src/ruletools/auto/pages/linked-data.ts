// Posts in a page's JSON-LD, by schema.org's types.
import { Json } from '../../../markup/json-path.js';
import type { Pick, PostsRule } from '../../../rules/format.js';
import { LINKED_DATA } from './page-tree.js';

const THREAD_TYPES = ['DiscussionForumPosting', 'Question'];
const ROOTS = ['.', 'mainEntity', '["@graph"][*]', '["@graph"][*].mainEntity', '[*]', '[*].mainEntity'];
const REPLY_KEYS = ['comment', 'acceptedAnswer', 'suggestedAnswer'];
const TEXT_KEYS = ['text', 'articleBody'];
const ID_KEYS = ['identifier', 'url', '@id'];
/** The last number in an address or an anchor. */
const LAST_NUMBER = '(\\d+)/?$';
const MAX_DEPTH = 4;

type Thing = Readonly<Record<string, unknown>>;
const isThing = (value: unknown): value is Thing =>
  typeof value === 'object' && value !== null && !Array.isArray(value);
const things = (value: unknown): Thing[] => [value].flat().filter(isThing);
const textOf = (thing: Thing): string =>
  TEXT_KEYS.map((key) => thing[key]).find((text) => typeof text === 'string') ?? '';

function rootsOf(document: unknown): Thing[] {
  const tops = things(document).flatMap((top) => [top, ...things(top['@graph'])]);
  return tops.flatMap((top) => [top, ...things(top.mainEntity)]);
}

/** The schema.org types that a page gives itself. */
export function declaredTypes(scripts: readonly string[]): string[] {
  return scripts
    .flatMap((script) => rootsOf(Json.parse(script)?.value))
    .flatMap((thing) => [thing['@type']].flat().map(String));
}

function repliesOf(thing: Thing, depth = 0): Thing[] {
  const direct = depth < MAX_DEPTH ? REPLY_KEYS.flatMap((key) => things(thing[key])) : [];
  return direct.flatMap((reply) => [reply, ...repliesOf(reply, depth + 1)]);
}

export interface LinkedPosts {
  readonly in: Pick[];
  readonly posts: PostsRule;
  readonly title: Pick[];
  readonly count: number;
}

/** Undefined unless each post is complete: it has an author, a date and a text that is not cut short, and each reply an id. */
export function findLinkedPosts(scripts: readonly string[], threadInAddress: Pick): LinkedPosts | undefined {
  const opening = scripts
    .flatMap((script) => rootsOf(Json.parse(script)?.value))
    .find((thing) => THREAD_TYPES.includes(String(thing['@type'])));
  if (!opening) return undefined;
  const replies = repliesOf(opening);
  const all = [opening, ...replies];
  const idKey = ID_KEYS.find((key) => {
    const ids = replies.map((reply) => new RegExp(LAST_NUMBER).exec(String(reply[key]))?.[1]);
    return ids.every(Boolean) && new Set(ids).size === ids.length;
  });
  const cutShort = all.filter(
    (thing) => textOf(thing).length > 100 && /(?:\.\.\.|…)$/.test(textOf(thing).trim()),
  ).length;
  const isComplete = all.every((thing) => textOf(thing) && thing.author && (thing.datePublished ?? thing.dateCreated));
  if (idKey === undefined || !isComplete || cutShort > all.length / 3) return undefined;

  const isOpening: Pick = { json: '["@type"]', is: THREAD_TYPES };
  const repliesPick = (depth: number): Pick => ({
    any: REPLY_KEYS.flatMap((key) => [{ json: `${key}[*]` }, { json: key }]),
    inside: { all: [{ json: 'text' }, { any: [{ json: '.' }, ...(depth > 1 ? [repliesPick(depth - 1)] : [])] }] },
  });
  const nested = replies.length > repliesOf(opening, MAX_DEPTH - 1).length;
  return {
    in: [
      {
        css: LINKED_DATA,
        inside: { any: ROOTS.map((json) => ({ json })), inside: { all: [isOpening, { json: '.' }] } },
      },
    ],
    title: [{ json: 'headline' }, { json: 'name' }],
    count: all.length,
    posts: {
      each: { any: [{ json: '.' }, repliesPick(nested ? MAX_DEPTH : 1)] },
      id: (replies.length > 0 ? [idKey] : ID_KEYS).map((key) => ({ json: `["${key}"]`, match: LAST_NUMBER })),
      first: isOpening,
      firstId: ['url', '@id', 'mainEntityOfPage'].map((key) => ({ json: `["${key}"]`, ...threadInAddress })),
      firstPrefix: 't',
      text: TEXT_KEYS.map((json) => ({ json })),
      author: [{ json: 'author.name' }, { json: 'author[0].name' }, { json: 'author' }],
      date: [{ json: 'datePublished' }, { json: 'dateCreated' }],
    },
  };
}
