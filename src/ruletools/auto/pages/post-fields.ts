// Finds where each of some repeated blocks has its id, its author and its date.
import { escapeRegExp } from '../../../core/wildcard.js';
import { readDate } from '../../../forum/dates.js';
import type { Pick } from '../../../rules/format.js';
import { best, count, distinct, groupBy } from '../../learn/lists.js';
import { AUTHOR, looksLikeDate, NAME, NOT_A_NAME, OTHER_ID, POST_ID, PROFILE_LINK, THREAD, WEEKDAY } from './hints.js';
import {
  ancestorsOf,
  chainsTo,
  contains,
  cssOf,
  prefixOf,
  spanOf,
  type Chain,
  type PageElement,
  type PageTree,
  type PageSpan,
} from './page-tree.js';

/** A block that may be a post. */
export interface PostSpan extends PageSpan {
  readonly body: PageElement;
}

/** The elements of a post that its author did not write. */
function around(tree: PageTree, post: PostSpan): PageElement[] {
  return [post.element, ...tree.within(post)].filter((one) => !isInText(one, post));
}

/** Some layouts put the name and date at the top of the element that holds the text. */
const BYLINE_PIECES = 3;

function isInText(element: PageElement, { body }: PostSpan): boolean {
  if (element === body || !contains(body, element)) return false;
  const inner = [element, ...ancestorsOf(element).filter(({ index }) => index > body.index)];
  return (
    element.textBefore - body.textBefore > BYLINE_PIECES ||
    inner.some(({ tag, words }) => /quot|mention/.test(tag + words))
  );
}

export interface IdPlace {
  readonly pick: Pick;
  readonly ids: readonly (string | undefined)[];
  /** The place is named like a post's id. */
  readonly isNamed: boolean;
  /** The ids count the posts of one thread, so other threads have them too. */
  readonly isPosition: boolean;
}

interface Mention {
  readonly pick: Pick;
  readonly label: string;
  readonly id: string;
}

const HASH = /^(?=.*\d)(?=.*[a-z])(?:\w\w_)?[a-z\d-]{6,60}$/i;
const LABELLED_NUMBER = /(?:^|[^a-z_%\d-])([a-z_][a-z_-]{0,30}[=/(.:]?|#)(\d{1,18})(?![\da-z])/gi;

function mentionsIn(element: PageElement, isBlock: boolean): Mention[] {
  const { tag, attributes } = element;
  return Object.entries(attributes).flatMap(([attr, value]): Mention[] => {
    if (value.length > 400 || !/\d/.test(value) || !/^[a-z][a-z_-]*$/.test(attr)) return [];
    const where = (test: string): Pick => (isBlock ? { attr } : { css: `${tag}[${attr}${test}]`, attr });
    if (attr === 'href' || attr === 'itemid' || (attr === 'class' && isBlock)) {
      return [...value.matchAll(LABELLED_NUMBER)].map(([, written, id]) => {
        // A title may stand in front of the number.
        const label = (attr === 'href' && /-.*([-.]|-[a-z])$/.exec(written!)?.[1]) || written!;
        const match = `${/^\w/.test(label) ? '\\b' : ''}${escapeRegExp(label)}(\\d+)`;
        return { pick: { ...where(`*="${label}"`), match }, label, id: id! };
      });
    }
    if (attr !== 'id' && !(attr === 'name' && tag === 'a') && !attr.startsWith('data-')) return [];
    if (attr.startsWith('data-') && !attr.endsWith('id') && !POST_ID.test(attr) && !POST_ID.test(value)) return [];
    if (/^\d{1,18}$/.test(value)) return [{ pick: { ...where(''), match: '^\\d+$' }, label: attr, id: value }];
    const prefix = prefixOf(value) ?? '';
    const rest = value.slice(prefix.length);
    const label = `${attr.startsWith('data-') ? attr : ''} ${prefix}`;
    const start = where(prefix && `^="${prefix}"`);
    const [, before, id] = /^(\d+[_:-])?(\d{1,18})(?:[_:-][a-z_-]*)?$/i.exec(rest) ?? [];
    if (id)
      return [{ pick: { ...start, match: `^${escapeRegExp(prefix)}${before ? '\\d+[_:-]' : ''}(\\d+)` }, label, id }];
    if (!attr.endsWith('id')) return [];
    if (/[_:-]$/.test(prefix) && POST_ID.test(isBlock ? `${prefix} ${element.words}` : prefix) && HASH.test(rest))
      return [{ pick: { ...start, match: `^${escapeRegExp(prefix)}([\\w-]+)$` }, label, id: rest }];
    return HASH.test(value) && (isBlock || attr !== 'id') ? [{ pick: where(''), label: attr, id: value }] : [];
  });
}

/** The id is what differs in each block, is mentioned most often there, and is named like one. */
export function findId(tree: PageTree, posts: readonly PostSpan[], isOpen: boolean): IdPlace | undefined {
  const places = new Map<string, { pick: Pick; label: string; ids: (string | undefined)[] }>();
  const mentions = posts.map((post, at) => {
    const counts = new Map<string, number>();
    for (const element of around(tree, post)) {
      if (isOpen && element.index > post.body.index) break;
      for (const { pick, label, id } of mentionsIn(element, element === post.element)) {
        const key = `${pick.css} ${pick.attr} ${pick.match}`;
        if (!places.has(key)) places.set(key, { pick, label, ids: [] });
        const { ids } = places.get(key)!;
        if (ids[at] !== undefined || id === '0') continue;
        ids[at] = id;
        counts.set(id, (counts.get(id) ?? 0) + 1);
      }
    }
    return counts;
  });
  const scored = [...places.values()].flatMap(({ pick, label, ids: sparse }) => {
    const ids = posts.map((_, at) => sparse[at]);
    const found = ids.filter((id) => id !== undefined);
    const unique = new Set(found).size;
    if (unique < 0.85 * found.length || found.length < 0.6 * posts.length) return [];
    const steps = found.slice(1).map((id, at) => Number(id) - Number(found[at]));
    const isNamed = POST_ID.test(label);
    const isOther = OTHER_ID.test(label);
    if (isOther && !isNamed) return [];
    const start = Number(found[0]);
    const counting = count(steps, (step) => step === 1) >= 0.75 * steps.length;
    const isSmall = !isNamed && found.every((id) => Number(id) < 1000);
    const isPosition = isSmall || (counting && (start <= 2 || (start < 1000 && start % 5 <= 1 && steps.length > 3)));
    const votes = ids.reduce((sum, id, at) => sum + (mentions[at]!.get(id ?? '') ?? 0), 0) / found.length;
    const isOrdered = steps.every((step) => step > 0) || steps.every((step) => step < 0);
    const points =
      3 +
      Math.min(votes, 5) / 2 +
      (isNamed ? 2 : 0) -
      (isOther ? 2 : 0) +
      (isOrdered ? 1 : 0) -
      (isPosition ? 4 : counting && steps.length > 1 ? 1 : 0) +
      (pick.css ? 0 : 0.5) -
      (pick.attr === 'href' || pick.attr === 'class' ? 0.7 : 0) -
      (/\D/.test(found[0]!) ? 1.5 : 0);
    return [{ pick, ids, isNamed, isPosition, score: points * (unique / posts.length) ** 2 }];
  });
  return best(scored, ({ score }) => score, 0);
}

/** Where a page has a thread's id, as in a link to reply. From the first text on, links may be to any thread. */
export function findThreadId(tree: PageTree, firstText: PageElement, fits: (id: string) => boolean): Pick | undefined {
  const mentions = tree.elements.slice(0, firstText.index).flatMap((element) => mentionsIn(element, false));
  const places = [...groupBy(mentions, ({ pick }) => `${pick.css} ${pick.match}`).values()];
  const named = places.filter(([first]) => THREAD.test(first!.label) && !OTHER_ID.test(first!.label)).flat();
  // Links to other threads leave it open which one this is.
  return named.every(({ id }) => id === named[0]!.id && fits(id)) ? named[0]?.pick : undefined;
}

const MAX_NAME_CHARS = 50;
/** "Posted by mira on 5 May" or "Posted on 5 May by mira": the word before the name, and what ends it. */
const BYLINE = /(?:^| )((?:by|von|par|por|door):? ).{2,50}?( (?:on|am|le|el|op|at|[-–»]) |[,·•|]|$)/i;
/** "mira, 5 May". */
const BARE_BYLINE = '^([^,·•|]+)[,·•|]';
const NOT_A_BYLINE = /edit|modif|ändert|bearbeit|updat|last|letzte|dernier|quot/i;

/** The name in a line that also gives a date, and a pattern that takes it from such lines. */
function bylineOf({ text }: PageElement): { name: string; match: string } | undefined {
  const line = text?.trim() ?? '';
  if (!looksLikeDate(line)) return undefined;
  const [, by, end = ''] = BYLINE.exec(line) ?? [];
  const match = by ? `\\b${by}(.{2,50}?)${escapeRegExp(end) || '$'}` : BARE_BYLINE;
  const name = new RegExp(match).exec(line)?.[1]!.trim();
  if (!name || looksLikeDate(name) || WEEKDAY.test(name)) return undefined;
  return NOT_A_BYLINE.test(line.slice(0, line.indexOf(name))) ? undefined : { name, match };
}

/** A link to a profile may hold a badge or an initial beside the name, each in an element of its own. */
const hasBadge = ({ tag, words, text, bareText }: PageElement): boolean =>
  (tag === 'a' || NAME.test(words)) &&
  text !== null &&
  text.trim() !== bareText.trim() &&
  /\p{L}{3}/u.test(bareText) &&
  !bareText.includes(':');

const textOf = (element: PageElement): string =>
  bylineOf(element)?.name ?? (hasBadge(element) ? element.bareText : (element.text ?? '')).trim();
const hasText = (element: PageElement): boolean => element.length > 0;

function linkOf(tree: PageTree, element: PageElement): string {
  const near = [element, ...ancestorsOf(element, 3), ...tree.elements.slice(element.index, element.end)];
  return near.find(({ tag, length }) => tag === 'a' && length > 0)?.attributes.href ?? '';
}

/** How much an element looks like a member's name; 0 if it cannot be one. */
function nameScore(tree: PageTree, element: PageElement): number {
  const name = textOf(element);
  if (name.length < 2 || name.length > MAX_NAME_CHARS || !/\p{L}|^\d{4,}$/u.test(name)) return 0;
  if (/[:：]|^[#(]| #\d|^[\d,.]+k? |(?: .*){5}/.test(name) || (looksLikeDate(name) && name.includes(' '))) return 0;
  const link = linkOf(tree, element);
  const near = [element, ...ancestorsOf(element, 3).filter(({ length }) => length === element.length)];
  const own = near.map(({ words }) => words).join(' ');
  const outer = ancestorsOf(element, 4)
    .map(({ words }) => words)
    .join(' ');
  const isLabel =
    near.some(({ words }) => NOT_A_NAME.test(words) && !NAME.test(words)) &&
    (!PROFILE_LINK.test(link) || /group|badge/.test(own));
  const byline = bylineOf(element);
  const parts = tree.within(spanOf(element)).filter(({ length }) => length > 0 && length < element.length);
  const holdsMore = byline ? parts.some(({ text }) => text?.trim() === name) : !hasBadge(element) && parts.length > 0;
  const slug = name.toLowerCase().replace(/[^a-z\d]/g, '');
  const isInLink =
    slug.length > 2 &&
    link
      .toLowerCase()
      .replace(/%20|[^a-z\d]/g, '')
      .includes(slug);
  return (
    1 +
    (PROFILE_LINK.test(link) && !isLabel ? 2 : 0) +
    (isInLink ? 1 : 0) +
    (isLabel ? 0 : AUTHOR.test(own) ? 1.5 : AUTHOR.test(outer) ? 0.7 : 0) +
    (NAME.test(own) ? 1.5 : 0) +
    (near.some(({ tag }) => /^(?:b|strong|h\d|dt)$/.test(tag)) ? 0.5 : 0) -
    (NOT_A_NAME.test(element.words) ? 2 : NOT_A_NAME.test(own) ? 1 : 0) -
    (name.split(' ').length - 1) / 5 -
    (holdsMore ? 2.5 : 0) -
    (byline?.match === BARE_BYLINE ? 0.8 : 0)
  );
}

export interface AuthorPlace {
  /** Empty for a name that has no element of its own. */
  readonly chains: readonly Chain[];
  readonly picks: readonly Pick[];
  /** From about 1, for any short text, to 8. */
  readonly score: number;
  /** Patterns that take away the lines at the top of a text, where those hold the name. */
  readonly header?: readonly string[];
}

/** The element with a post's name, at the place that most posts have it. */
export const nameIn = (tree: PageTree, post: PostSpan, { chains: [chain] }: AuthorPlace): PageElement | undefined =>
  chain && tree.first(chain, post, hasText);

const SAMPLE_POSTS = 4;
const SURE_NAME = 2.4;

/** The author is a short text that links to a profile, or is named like one, and is not the same label everywhere. */
export function findAuthor(
  tree: PageTree,
  posts: readonly PostSpan[],
  isOpen: boolean,
  depth = 0,
): AuthorPlace | undefined {
  const scores = new Map<PageElement, number>();
  const scoreOf = (element: PageElement | undefined, post: PostSpan): number => {
    if (!element || element === post.body || isInText(element, post)) return 0;
    if (isOpen && element.index > post.body.index) return 0;
    if (!scores.has(element)) scores.set(element, nameScore(tree, element) * (contains(post.body, element) ? 0.7 : 1));
    return scores.get(element)!;
  };
  const chains = posts.slice(0, SAMPLE_POSTS).flatMap((post) =>
    around(tree, post)
      .filter((element) => element !== post.element && scoreOf(element, post) > 0)
      .sort((a, b) => scoreOf(b, post) - scoreOf(a, post))
      .slice(0, 8)
      .flatMap((element) => chainsTo(element, post)),
  );
  const tried = distinct(chains, cssOf).map((chain) => {
    const found = posts.map((post) => tree.first(chain, post, hasText));
    const points = found.map((element, at) => scoreOf(element, posts[at]!));
    const named = found.filter((element, at): element is PageElement => points[at]! > 0);
    // Something else in one post's place adds no name.
    const good = found.filter((element, at): element is PageElement => points[at]! > 0.6 * Math.max(...points));
    const names = new Set(good.map(textOf)).size;
    const links = new Set(named.map((element) => linkOf(tree, element))).size;
    // One text under many links is a label, such as "View profile".
    const variety =
      names > 1 ? 1 + Math.min(names, 5) / 10 : named.length < 2 ? 1 : links > 1 || points[0]! < SURE_NAME ? 0.2 : 0.7;
    const wrong = count(found, Boolean) - named.length;
    const place = named.reduce((sum, element) => sum + element.index, 0) / (named.length || 1) / tree.elements.length;
    const total = points.reduce((sum, one) => sum + one, 0) - wrong;
    return { chain, found, score: (variety * total) / posts.length - place / 100 };
  });
  const winner = best(tried, ({ score }) => score, depth === 0 ? 1 : SURE_NAME);
  if (!winner) return undefined;
  // A guest's or a deleted member's name has no link.
  const rest = posts.filter((_, at) => !winner.found[at]);
  const other = rest.length > 0 && depth === 0 ? findAuthor(tree, rest, isOpen, 1) : undefined;
  const all = [winner.chain, ...(other?.chains ?? [])];
  const byline = winner.found.map((element) => element && bylineOf(element)).find(Boolean);
  const pick = { css: cssOf(winner.chain), ...(byline && { match: byline.match }) };
  const bare =
    !byline && winner.found.some((element) => element && hasBadge(element)) ? [{ ...pick, without: '*' }] : [];
  // This page may have no guest. Elsewhere such a name keeps its class, in another element.
  const unlinked = depth === 0 && !byline ? /^a(\.[\w-]+)$/.exec(winner.chain.at(-1)!)?.[1] : undefined;
  const anyTag = unlinked ? [{ css: cssOf([...winner.chain.slice(0, -1), unlinked]) }] : [];
  return { chains: all, picks: [...bare, pick, ...(other?.picks ?? []), ...anyTag], score: winner.score };
}

export function hasDate(tree: PageTree, post: PostSpan): boolean {
  const textEnd = tree.elements[post.body.end]?.textBefore ?? Infinity;
  return [post.element, ...tree.within(post)].some((element) => {
    const { isDate, words, length, textBefore } = element;
    const isNamed = /date|time/.test(words) && length > 0 && length < 60;
    return (isDate || isNamed) && (textEnd - textBefore <= BYLINE_PIECES || !isInText(element, post));
  });
}

const DATE_ATTRIBUTES = /^(?:datetime|content|title|data-[a-z-]*(?:time|date|stamp)[a-z-]*)$/;
const NOT_POSTED = /join|regist|edit|modif|updat|seen|last/;

/** A date that needs no time zone. A local one could not be placed in time. */
export function findDate(tree: PageTree, posts: readonly PostSpan[]): Pick[] {
  const dateIn = (element: PageElement | undefined, attr: string): string | null =>
    readDate(element?.attributes[attr] ?? '', {}, () => null);
  const candidates = around(tree, posts.at(-1)!).flatMap((element) =>
    Object.keys(element.attributes)
      .filter((attr) => DATE_ATTRIBUTES.test(attr) && dateIn(element, attr))
      .filter(
        () => ![element, ...ancestorsOf(element, 2)].some(({ words, length }) => length < 80 && NOT_POSTED.test(words)),
      )
      .flatMap((attr) =>
        (element === posts.at(-1)!.element ? [[]] : chainsTo(element, posts.at(-1)!)).map((chain) => ({ chain, attr })),
      ),
  );
  const winner = best(
    candidates,
    ({ chain, attr }) => {
      const dates = posts.flatMap(
        (post) =>
          dateIn(
            tree.first(chain, post, (one) => attr in one.attributes),
            attr,
          ) ?? [],
      );
      return (
        new Set(dates).size +
        count(
          dates.slice(1).map((date, at) => date >= dates[at]!),
          Boolean,
        )
      );
    },
    0,
  );
  return winner ? [{ css: cssOf(winner.chain), attr: winner.attr }] : [];
}
