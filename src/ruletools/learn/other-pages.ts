// Further kinds of thread page, found by the posts that the first kind has made known.
import type { HTMLElement } from 'node-html-parser';
import { Json } from '../../markup/json-path.js';
import { cover } from './set-cover.js';
import type { PageHistory, ConfirmedWrite } from './history.js';
import { pageTree, type EmbeddedJson, type ListLayout } from './layout.js';
import type { PageKind } from './page-kind.js';
import { best, count, distinct, groupBy, spread } from './lists.js';
import { postIdPicks, selfNamingFirst, ThreadPage } from './pages.js';
import { idPicks, isTrue, readAll, readId } from './picks.js';
import { familyOf, type RouteLearner } from './routes.js';
import type { ParsedExchange } from './traffic.js';
import { ancestors, namesOf, select, selectorsOf } from './tree.js';
import { sameWords, wordsIn } from './words.js';

const SAMPLE_PAGES = 4;

/** The picks that may lead to a JSON document in one of a page's scripts. */
function documentsIn(page: ParsedExchange): EmbeddedJson[] {
  return select(pageTree(page), 'script').flatMap((script) => {
    const css = namesOf(script)[0] ?? 'script[type="application/json"]';
    const [document] = readAll({ css, inside: { json: '.' } }, { item: page.body });
    const value = document instanceof Json ? document.value : null;
    if (typeof value !== 'object' || value === null) return [];
    return ['.', ...Object.keys(value).filter((key) => /^\w+$/.test(key))].map((json) => ({ css, inside: { json } }));
  });
}

/** An application's first page carries the document that it later fetches. Lists carry posts too, but no thread's id. */
export function embeddedCopy(
  pageKind: PageKind,
  all: readonly ParsedExchange[],
  routes: RouteLearner,
): PageKind | undefined {
  const { layout, id, thread } = pageKind;
  if (layout.each.json === undefined || thread.length === 0) return undefined;
  const markup = all.filter(({ isPage, body }) => isPage && !(body instanceof Json));
  const threadOf = new Map(
    pageKind.pages.flatMap((page) => page.posts.map(({ post }) => [post, page.thread] as const)),
  );
  const places = distinct(markup.flatMap(documentsIn)).filter(routes.vocabulary.isPrintable);
  const found = places.map((place) =>
    markup
      .filter(({ body }) => isTrue({ any: place, inside: layout.each }, { item: body }))
      .map((recorded) => {
        const page = new ThreadPage(recorded, { ...layout, in: place });
        page.thread = readId(thread, page) ?? '';
        for (const one of page.posts) one.post = readId(id, one) ?? '';
        return page;
      })
      .filter(
        (page) =>
          page.thread && page.posts.every(({ post }) => post && (threadOf.get(post) ?? page.thread) === page.thread),
      ),
  );
  const pages = best(found, (some) => count(some, ({ posts }) => posts.some(({ post }) => threadOf.has(post))), 0);
  return pages && { layout: pages[0]!.layout, pages, id, thread };
}

interface Showing {
  readonly page: ParsedExchange;
  readonly post: string;
  readonly text: HTMLElement;
}

/** Where a page shows the text of the post that its address names. */
function showingOn(page: ParsedExchange, history: PageHistory): Showing[] {
  const root = pageTree(page);
  return distinct(page.numbers).flatMap((post) => {
    const known = (history.posts.get(post) ?? []).filter(({ words }) => words.length > 1);
    const texts =
      known.length === 0
        ? []
        : select(root, '*').filter((one) => known.some(({ words }) => sameWords(words, wordsIn(one))));
    const text = texts.findLast((one) => namesOf(one).length > 0) ?? texts[0];
    return text ? [{ page, post, text }] : [];
  });
}

function singleLayout(showings: readonly Showing[], routes: RouteLearner): ListLayout | undefined {
  const { isPrintable } = routes.vocabulary;
  const { page, post, text } = showings[0]!;
  const namesPost = (element: HTMLElement): boolean =>
    Object.values(element.attributes).some((value) => value.match(/\d+/g)?.includes(post));
  const above = ancestors(text).filter(({ rawTagName }) => !/^(?:html|body)$/.test(rawTagName));
  const wrapper =
    above.findLast(namesPost) ??
    above.find((one) => select(one, '*').some(namesPost) && wordsIn(one).length > wordsIn(text).length);
  const each =
    wrapper &&
    namesOf(wrapper).find(
      (css) => isPrintable(css) && showings.every((one) => select(pageTree(one.page), css).length === 1),
    );
  if (!wrapper || !each) return undefined;
  const inner = selectorsOf(text, wrapper).find(
    (css) =>
      isPrintable(css) && showings.every((one) => select(select(pageTree(one.page), each)[0]!, css)[0] === one.text),
  );
  const family = familyOf(routes.ofRequest(page));
  return inner === undefined
    ? undefined
    : { family, each: { css: each }, text: { css: inner }, texts: showings.length, weight: 0 };
}

/** Pages that show one post, as in a threaded forum. An editor that shows the post being answered is none. */
export function findSinglePostPages(
  history: PageHistory,
  writes: readonly ConfirmedWrite[],
  all: readonly ParsedExchange[],
  routes: RouteLearner,
): PageKind | undefined {
  const others = all.filter((one) => one.isPage && !(one.body instanceof Json) && !history.isView(one));
  const isLedTo = (page: ParsedExchange): boolean =>
    writes.some(
      ({ recorded }) =>
        recorded.redirect !== undefined &&
        routes.of(recorded.redirect, recorded).address.query === page.address.query &&
        page.at === recorded.at + 1,
    );
  const isForm = ({ body }: ParsedExchange): boolean =>
    isTrue('textarea, form[method=post i] input[type=submit]', { item: body });
  const families = groupBy(
    others
      .filter(({ body }) => isTrue('title', { item: body }))
      .flatMap((page) => showingOn(page, history).slice(0, 1)),
    ({ page }) => familyOf(routes.ofRequest(page)),
  );
  const showings = best(
    [...families.values()].filter((some) => some.some(({ page }) => !isForm(page) || isLedTo(page))),
    (some) => distinct(some, ({ post }) => post).length,
    1,
  );
  const layout = showings && singleLayout(showings, routes);
  if (!layout) return undefined;
  const pages = others
    .map((recorded) => new ThreadPage(recorded, layout))
    .filter(
      ({ posts, recorded }) =>
        posts.length === 1 &&
        posts[0]!.content &&
        (familyOf(routes.ofRequest(recorded)) === layout.family || !isForm(recorded) || isLedTo(recorded)),
    );
  const id = postIdPicks(
    pages.flatMap(({ posts }) => posts),
    routes,
  );
  for (const page of pages) {
    const [only] = page.posts;
    only!.post = readId(id, only!) ?? '';
    page.thread = page.recorded.numbers.includes(only!.post)
      ? (history.posts.get(only!.post)?.[0]!.page.thread ?? '')
      : '';
  }
  const named = pages.filter(({ thread }) => thread);
  const candidates = spread(named, SAMPLE_PAGES).flatMap((page) =>
    idPicks(selfNamingFirst(page.locations()), page.thread),
  );
  const thread = cover(
    named.map((page) => [page, page.thread]),
    candidates.filter(routes.vocabulary.isPrintable),
  ).slice(0, 1);
  return thread.length > 0 ? { layout, pages: named, id, thread } : undefined;
}
