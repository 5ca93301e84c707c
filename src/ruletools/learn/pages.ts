import type { HTMLElement } from 'node-html-parser';
import type { Pick } from '../../rules/format.js';
import { Json } from '../../markup/json-path.js';
import { asRegion, textOf, type Item } from '../../rules/pick.js';
import { Region } from '../../markup/region.js';
import { cover } from './set-cover.js';
import { inPageOrder, type ListLayout } from './layout.js';
import { best, count, distinct, groupBy, spread } from './lists.js';
import {
  ID,
  idPicks,
  isTrue,
  marksOf,
  numbersIn,
  readAll,
  readId,
  locationsOf,
  type ValueLocation,
  type PickTarget,
} from './picks.js';
import { familyOf, type RouteLearner } from './routes.js';
import type { ParsedExchange } from './traffic.js';
import { parse, select, treeOf, within } from './tree.js';
import { wordsIn, type Words } from './words.js';

/** A post on one page. */
export interface ShownPost extends PickTarget {
  readonly item: Item;
  readonly page: ThreadPage;
  post: string;
  /** Whether it is an opening post that is built unlike the replies. */
  readonly isOpening: boolean;
  /** Its text as a DOM; null if the page holds that back. */
  readonly content: HTMLElement | null;
  readonly words: Words;
}

/** The pick for all the posts of a page. */
export const eachOf = ({ each, openingPost }: ListLayout): Pick =>
  openingPost ? { css: inPageOrder(openingPost.each, each.css!) } : each;

/** Orders the posts of a thread. Only an opening post's id can be other than a number. */
export const rankOf = (post: string): number => Number(post) || 0;

/** The response or, as a document of its own, the JSON that it carries. */
function documentIn({ body }: ParsedExchange, layout: ListLayout): Item {
  if (!layout.in) return body;
  const [inner] = readAll(layout.in, { item: body });
  return new Json(inner instanceof Json ? inner.value : {});
}

export class ThreadPage implements PickTarget {
  posts: ShownPost[];
  thread = '';
  board: string | undefined;
  readonly item: Item;

  constructor(
    readonly recorded: ParsedExchange,
    readonly layout: ListLayout,
  ) {
    this.item = documentIn(recorded, layout);
    const { openingPost } = layout;
    this.posts = readAll(eachOf(layout), this, true).map((item) => {
      const isOpening = openingPost !== undefined && isTrue(openingPost.first, { item });
      const [text] = readAll(isOpening ? openingPost.text : layout.text, { item });
      const content = text === undefined ? null : parse(text instanceof Region ? text.inner() : textOf(text));
      return { item, page: this, post: '', isOpening, content, words: content ? wordsIn(content) : [] };
    });
  }

  get context(): PickTarget['context'] {
    return this.recorded.context;
  }

  /** Its posts, but for an opening one that stands apart. */
  get listed(): ShownPost[] {
    return this.posts.filter(({ isOpening }) => !isOpening);
  }

  get at(): number {
    return this.recorded.at;
  }

  /** Tells picks that start above or below the posts where those are. */
  settle(): void {
    const [first, last] = [this.posts[0]?.item, this.posts.at(-1)?.item];
    if (this.item instanceof Region && first instanceof Region && last instanceof Region)
      this.recorded.context.postsSpan = { page: this.item, start: first.start, end: last.end };
  }

  /** The elements of its posts. Of an opening post that stands apart only the text, as the rest is the thread's. */
  private wrappers(): HTMLElement[] {
    const { each, openingPost } = this.layout;
    if (each.css === undefined) return [];
    const root = treeOf(asRegion(this.item));
    const texts = openingPost ? select(root, openingPost.each).flatMap((one) => select(one, openingPost.text)) : [];
    return [...texts, ...select(root, each.css).filter((post) => !texts.some((text) => within(text, post)))];
  }

  /** The values around its posts. */
  locations(): ValueLocation[] {
    const wrappers = this.wrappers();
    return locationsOf(this.item, wrappers).filter(({ element }) => !element || !wrappers.includes(element));
  }

  /** The structure around its posts. */
  marks(): Pick[] {
    return marksOf(this.item, this.wrappers());
  }
}

/** The values around a post's text. */
export function locationsAround({ item, page, isOpening }: ShownPost): ValueLocation[] {
  const { css, json }: Pick = isOpening ? { css: page.layout.openingPost!.text } : page.layout.text;
  if (json !== undefined) return locationsOf(item).filter((location) => location.picks()[0]!.json !== json);
  return locationsOf(
    item,
    css === undefined || css === ':scope' ? [] : select(treeOf(asRegion(item)), css).slice(0, 1),
  );
}

const SAMPLE_POSTS = 3;
/** More would not change a guess. */
export const MAX_SHOWN_POSTS = 150;

/** A post's id is the number that no other post on its page has, and that comes with the same text on other pages. */
export function postIdPicks(shownPosts: readonly ShownPost[], routes: RouteLearner, fallbacks = 1): Pick[] {
  const shown = shownPosts.filter(({ content }) => content).slice(0, 2 * MAX_SHOWN_POSTS);
  const scored = spread(shown, SAMPLE_POSTS).flatMap((sample) => {
    const locations = (fallbacks > 0 ? locationsAround(sample) : locationsOf(sample.item)).filter(
      ({ element, attr, value }) => (element ? attr : ID.test(value)),
    );
    const mentions = groupBy(
      locations.flatMap(({ value }) => numbersIn(value)),
      String,
    );
    return [...mentions].flatMap(([id, { length }]) =>
      locations
        .flatMap((location) => idPicks([location], id).filter(routes.vocabulary.isPrintable).slice(0, 5))
        .slice(0, 30)
        .map((pick) => ({ pick, mentions: length })),
    );
  });
  const winner = best(
    distinct(scored, ({ pick }) => JSON.stringify(pick)),
    ({ pick, mentions }) => {
      const read = shown.flatMap((one) => [{ one, id: readId(pick, one) }].filter(({ id }) => id !== undefined));
      const unique = distinct(read, ({ one, id }) => `${one.page.at} ${id}`).length;
      const pairs = distinct(read, ({ one, id }) => `${id} ${one.words.join(' ')}`).length;
      const [ids, texts] = [
        new Set(read.map(({ id }) => id)).size,
        new Set(read.map(({ one }) => one.words.join(' '))).size,
      ];
      const isNamed = /id$/i.test(pick.json ?? pick.attr ?? '');
      const tooLong = read.some(({ id }) => id!.length > 9);
      return (
        unique -
        2 * (pairs - ids) -
        2 * (pairs - texts) +
        Math.min(mentions, 6) / 4 +
        (isNamed ? 0.5 : 0) -
        (tooLong ? 1 : 0)
      );
    },
    shown.length / 3,
  );
  if (!winner) return [];
  // An opening post, or a guest's page, may lack that place.
  const rest = shown.filter((one) => readId(winner.pick, one) === undefined);
  return [winner.pick, ...(rest.length > 0 && fallbacks > 0 ? postIdPicks(rest, routes, fallbacks - 1) : [])];
}

const MIN_SIMILARITY = 0.7;

function isLike(a: ThreadPage, b: ThreadPage): boolean {
  const [own, other] = [a, b].map((page) => new Set(page.marks().map((mark) => JSON.stringify(mark))));
  return count([...own!], (mark) => other!.has(mark)) >= MIN_SIMILARITY * Math.max(own!.size, other!.size);
}

/**
 * The pages that show a thread in this layout, and the pick for their posts' ids. A page of another family counts
 * only if it is built alike and shows the same posts, since editors and private messages use the same markup.
 */
export function readPages(
  layout: ListLayout,
  all: readonly ParsedExchange[],
  routes: RouteLearner,
): { pages: ThreadPage[]; id: Pick[] } {
  const fitting = all
    .filter(({ isPage, body }) => isPage && body instanceof Json === (layout.each.json !== undefined))
    .map((recorded) => new ThreadPage(recorded, layout))
    .filter(({ posts }) => posts.some(({ content }) => content));
  const families = groupBy(fitting, ({ recorded }) => familyOf(routes.ofRequest(recorded)));
  const main = families.get(layout.family) ?? [];
  const id = postIdPicks(
    main.flatMap(({ listed }) => listed),
    routes,
  );
  if (id.length === 0) return { pages: [], id };
  for (const page of fitting) {
    // Until the threads have their ids, an opening post that stands apart is known by its text.
    for (const one of page.posts)
      one.post = one.isOpening ? `openingPost ${one.words.join(' ')}` : (readId(id, one) ?? '');
    page.posts = distinct(
      page.posts.filter(({ post }) => post),
      ({ post }) => post,
    );
  }
  const key = ({ post, words }: ShownPost): string => `${post} ${words.join(' ')}`;
  const known = new Set(main.flatMap(({ posts }) => posts.map(key)));
  const written = new Set(all.filter(({ method }) => method !== 'GET').map((one) => familyOf(routes.ofRequest(one))));
  const isView = ([family, pages]: [string, ThreadPage[]]): boolean =>
    family === layout.family ||
    (!written.has(family) &&
      pages.some(({ posts }) => posts.some((one) => known.has(key(one)))) &&
      spread(main, 6).some((page) => spread(pages, 3).some((other) => isLike(page, other))));
  const pages = [...families].filter(isView).flatMap(([, some]) => some);
  return { pages: pages.filter(({ posts }) => posts.length > 0).sort((a, b) => a.at - b.at), id };
}

/** Pages that share a post, and so show one thread. */
function clustersOf(pages: readonly ThreadPage[]): ThreadPage[][] {
  let clusters: { posts: Set<string>; pages: ThreadPage[] }[] = [];
  for (const page of pages) {
    const ids = page.posts.map(({ post }) => post);
    const joined = clusters.filter(({ posts }) => ids.some((id) => posts.has(id)));
    const posts = new Set([...ids, ...joined.flatMap((cluster) => [...cluster.posts])]);
    const together = [...joined.flatMap((cluster) => cluster.pages), page].sort((a, b) => a.at - b.at);
    clusters = [...clusters.filter((cluster) => !joined.includes(cluster)), { posts, pages: together }];
  }
  return clusters.map((cluster) => cluster.pages);
}

/** Places that name the page itself come before links, which may lead anywhere. */
export function selfNamingFirst(locations: readonly ValueLocation[]): ValueLocation[] {
  const rank = ({ element, attr }: ValueLocation): number => {
    if (!element || element.getAttribute('rel') === 'canonical') return 0;
    return /^(?:link|meta|body)$/.test(element.rawTagName) || attr?.startsWith('data-')
      ? 1
      : attr === 'href'
        ? 3
        : attr === 'id'
          ? 4
          : 2;
  };
  return locations.toSorted((a, b) => rank(a) - rank(b));
}

/**
 * Gives each page its thread's id: the number that is the same on pages with the same posts, differs between others,
 * and stands in the requests that led to them. Returns the picks that read it from a page.
 */
export function nameThreads(
  pages: readonly ThreadPage[],
  all: readonly ParsedExchange[],
  routes: RouteLearner,
): Pick[] {
  const clusters = clustersOf(pages);
  const writes = all.filter(({ method }) => method !== 'GET');
  const writeBefore = (page: ThreadPage): string[] => writes.findLast(({ at }) => at < page.at)?.numbers ?? [];
  const support = (cluster: readonly ThreadPage[], id: string): number => {
    const [first] = cluster;
    const inAddress = count(cluster, ({ recorded }) => recorded.numbers.includes(id)) / cluster.length;
    const inWrites = cluster.slice(1).some((page) => writeBefore(page).includes(id));
    // The request that starts a thread can name its board, but not yet the thread.
    const tooEarly = first!.posts.length === 1 && writeBefore(first!).includes(id);
    // A permalink has a post's id in its address.
    const isPost = cluster.some(({ posts }) => posts.some(({ post }) => post === id));
    return 1 + (isPost ? 0.5 : 2) * inAddress + 2 * Number(inWrites) - Number(tooEarly) / 2;
  };
  const asked = new Set(all.flatMap(({ numbers }) => numbers));
  const picks = spread(clusters, SAMPLE_POSTS).flatMap((cluster) => {
    const locations = selfNamingFirst(cluster.at(-1)!.locations());
    const ids = new Set(locations.flatMap(({ value }) => numbersIn(value)).filter((id) => asked.has(id)));
    return locations.flatMap((location) =>
      numbersIn(location.value).flatMap((id) => (ids.has(id) ? idPicks([location], id).slice(0, 4) : [])),
    );
  });
  const candidates = distinct(picks).filter(routes.vocabulary.isPrintable);
  const inAddress = (place: number) => (page: ThreadPage) => page.recorded.numbers[place];
  const readers = [...candidates.map((pick) => (page: ThreadPage) => readId(pick, page)), ...[0, 1, 2].map(inAddress)];
  const idsBy = (
    read: (page: ThreadPage) => string | undefined,
  ): { id: string; agree: number; cluster: ThreadPage[] }[] =>
    clusters.flatMap((cluster) => {
      const sample = spread(cluster, 6);
      const votes = groupBy(
        sample.flatMap((page) => read(page) ?? []),
        String,
      );
      const usual = best(votes.values(), ({ length }) => length);
      return usual ? [{ id: usual[0]!, agree: usual.length / sample.length, cluster }] : [];
    });
  const winner = best(readers.map(idsBy), (found) =>
    [...groupBy(found, ({ id }) => id).values()].reduce(
      (sum, same) =>
        sum +
        Math.max(...same.map(({ id, agree, cluster }) => agree ** 2 * support(cluster, id))) +
        (same.length - 1) / 2,
      0,
    ),
  );
  for (const { id, cluster } of winner ?? []) for (const page of cluster) page.thread = id;
  return cover(
    pages.filter(({ thread }) => thread).map((page) => [page, page.thread]),
    candidates,
  );
}
