import type { Pick, Rules } from '../../rules/format.js';
import { UrlShape } from '../../rules/url-shape.js';
import { cover, separate, type PickExample } from './set-cover.js';
import type { ConfirmedAction, PageHistory, ConfirmedWrite } from './history.js';
import { best, count, distinct, groupBy, spread } from './lists.js';
import { selfNamingFirst, locationsAround, type ThreadPage } from './pages.js';
import { idPicks, isTrue, readId, locationsOf } from './picks.js';
import { familyOf, idShapes, pathKey, shapeOf, type Labels, type RouteLearner, type UrlSample } from './routes.js';
import type { PageKind } from './page-kind.js';
import { REMOVING } from './hints.js';
import type { ParsedExchange } from './traffic.js';
import { isToken } from './vocabulary.js';

const labelsOf = ({ thread, posts, board }: ThreadPage): Labels => ({
  thread: [thread],
  post: posts.map(({ post }) => post),
  board: board === undefined ? undefined : [board],
});
const samplesOf = (pages: readonly ThreadPage[], routes: RouteLearner): UrlSample[] =>
  pages.map((page) => [routes.ofRequest(page.recorded), labelsOf(page)]);

const SAMPLE_POSTS = 40;

/** The shapes of links to threads and posts: from requests, from posts' own links, and from where writes lead. */
export function learnUrls(
  history: PageHistory,
  acts: readonly ConfirmedAction[],
  all: readonly ParsedExchange[],
  routes: RouteLearner,
): NonNullable<Rules['urls']> {
  const views = samplesOf(history.pages, routes);
  const permalinks = all.flatMap((recorded): UrlSample[] => {
    if (recorded.method !== 'GET' || recorded.redirect === undefined || acts.some((act) => act.recorded === recorded))
      return [];
    const { path, query } = routes.of(recorded.redirect, recorded).address;
    const page = history.pages.find(({ at }) => at > recorded.at);
    const isFollowed = page?.recorded.address.path === path && page.recorded.address.query === query;
    return isFollowed ? [[routes.ofRequest(recorded), labelsOf(page)]] : [];
  });
  const families = new Set([...views, ...permalinks].map(([route]) => familyOf(route)));
  const links = spread(history.shownPosts, SAMPLE_POSTS).flatMap((one) =>
    locationsAround(one)
      .filter(({ attr, value }) => attr === 'href' && value.includes(one.post))
      .map(({ value }): UrlSample => [
        routes.of(value, one.page.recorded),
        { thread: [one.page.thread], post: [one.post] },
      ])
      .filter(
        ([route]) =>
          route.switches.length <= 1 &&
          !REMOVING.test(route.address.query) &&
          (families.has(familyOf(route)) || route.address.fragment.endsWith(one.post)),
      ),
  );
  const onward = acts.flatMap(({ recorded, does, thread, post }): UrlSample[] =>
    recorded.redirect === undefined || does.startsWith('delete')
      ? []
      : [[routes.of(recorded.redirect, recorded), { thread: [thread], post: [post!] }]],
  );
  const threadSamples = [...views, ...onward];
  return {
    thread: idShapes(threadSamples, 'thread', true).map((shape) => shape.replace(/\}\*$/, '}(*)')),
    post: idShapes([...links, ...threadSamples, ...permalinks], 'post'),
  };
}

/** The requests for thread pages. A script that serves nothing else is taken whatever its parameters. */
export function viewRequests(
  { layout, pages, id: postId, thread: threadPicks }: PageKind,
  others: readonly ParsedExchange[],
  routes: RouteLearner,
): { request: string[]; unless: Pick[]; when: Pick[]; lookalikes: ParsedExchange[] } {
  const families = [...groupBy(pages, ({ recorded }) => familyOf(routes.ofRequest(recorded))).values()].sort(
    (a, b) => b.length - a.length,
  );
  const shapes: UrlShape[] = [];
  const fits = ({ address }: ParsedExchange): boolean => shapes.some((shape) => shape.match(address));
  for (const family of families) {
    const samples = samplesOf(family, routes);
    const wide = [...groupBy(samples, ([route]) => pathKey(route)).values()]
      .sort((a, b) => b.length - a.length)
      .map((some) => shapeOf(some, { open: true }));
    const otherMatches = count(others, ({ address }) => wide.some((shape) => new UrlShape(shape).match(address)));
    const isOwn = otherMatches <= family.length / 4 && !wide.some((shape) => /^(?:index\.\w+|\?|\*+)$/.test(shape));
    const byThread = idShapes(samples, 'thread', true);
    const isSelfNaming = family.every((page) => readId(threadPicks, page));
    for (const text of [...byThread, ...(isOwn && isSelfNaming ? [] : idShapes(samples, 'post', true)), ...wide]) {
      const shape = new UrlShape(text);
      if (family.some(({ recorded }) => !fits(recorded) && shape.match(recorded.address))) shapes.push(shape);
    }
    // Permalinks that the capture lacks are likely to go to the same script.
    if (isOwn && isSelfNaming && !shapes.some(({ text }) => text === wide[0])) shapes.push(new UrlShape(wide[0]!));
  }
  // An editor may list earlier posts, and be reached by an address that fits.

  const lookalikes = others.filter((one) => fits(one) && !layout.in && isTrue({ ...layout.each, inside: postId }, one));
  const switches = lookalikes.flatMap((one) =>
    routes.ofRequest(one).switches.map((written) => ({ query: written.split('=')[0]! })),
  );
  const marks = lookalikes.length > 0 ? pages[0]!.marks().filter(routes.vocabulary.isPrintable) : [];
  const { when, unless } = separate(
    pages.map(({ recorded }) => recorded),
    lookalikes,
    [...switches, ...marks],
  );
  return { request: shapes.map(({ text }) => text), when, unless, lookalikes };
}

export interface LearntBoards {
  readonly urls: string[];
  /** By thread. */
  readonly ids: Map<string, string>;
}

/** A thread's board is the number that its form sent, and that is in the address of a page which its own links to. */
export function learnBoards(
  writes: readonly ConfirmedWrite[],
  history: PageHistory,
  all: readonly ParsedExchange[],
  routes: RouteLearner,
): LearntBoards {
  const lists = new Set(
    all.filter((one) => one.isPage && !history.isView(one)).map((one) => familyOf(routes.ofRequest(one))),
  );
  const isList = (family: string): boolean =>
    lists.has(family) && !writes.some(({ recorded }) => familyOf(routes.ofRequest(recorded)) === family);
  const found = writes
    .filter(({ does }) => does === 'new-thread')
    .flatMap(({ recorded, thread, shown: { page } }) => {
      const links = distinct(
        page
          .locations()
          .filter(({ attr }) => attr === 'href')
          .map(({ value }) => value),
      ).map((url) => routes.of(url, page.recorded));
      const inAddress = routes.ofRequest(recorded);
      const sent = [
        ...[inAddress.path, ...inAddress.numbered.values()].flatMap(({ numbers }) => numbers),
        ...recorded.numbers.filter((id) => id !== '1'),
      ];
      // Of several, the last wins: that of the list that the author came from, and least of all a 1, which may be a flag.
      const cameFrom = all.findLast(
        (one) => one.at < recorded.at && one.isPage && isList(familyOf(routes.ofRequest(one))),
      );
      const rank = (id: string): number => (cameFrom?.numbers.includes(id) ? 2 : 0) + (id === '1' ? 0 : 1);
      return distinct(sent.filter((id) => id !== '0' && !(id === thread && history.isNamedByOpening)))
        .sort((a, b) => rank(a) - rank(b))
        .flatMap((id) =>
          links.flatMap((route) =>
            isList(familyOf(route))
              ? idShapes([[route, { board: [id] }]], 'board', true).map((shape) => ({ shape, thread, id }))
              : [],
          ),
        );
    });
  const usual =
    best(
      groupBy(found, ({ shape }) => shape).values(),
      (some) => new Set(some.map(({ thread }) => thread)).size - (/[?&].*&/.test(some[0]!.shape) ? 0.5 : 0),
    ) ?? [];
  return {
    urls: usual.slice(0, 1).map(({ shape }) => shape),
    ids: new Map(usual.map(({ thread, id }) => [thread, id])),
  };
}

/** Where a page links to its own board: most often last in the trail above the posts. */
export function boardPicks(pages: readonly ThreadPage[], { ids }: LearntBoards, routes: RouteLearner): Pick[] {
  const cases = pages.flatMap((page): PickExample[] => (ids.has(page.thread) ? [[page, ids.get(page.thread)!]] : []));
  const page = pages.find(({ thread }) => ids.has(thread));
  if (!page) return [];
  const id = ids.get(page.thread)!;
  const locations = selfNamingFirst(page.locations());
  const links = locations.filter(
    ({ attr, value }) => attr === 'href' && page.recorded.context.link(value, 'board') === id,
  );
  const inTrail = links.flatMap((location) =>
    location.picks().map((pick): Pick => ({ part: 'above', ...pick, link: 'board', last: true })),
  );
  const candidates = page.layout.each.json === undefined ? inTrail : idPicks(locationsOf(page.item), id);
  return cover(cases, candidates.filter(routes.vocabulary.isPrintable)).slice(0, 1);
}

/** The names of URL parameters that hold a session or a token, and a pattern if such a name is itself random. */
export function learnSecrets(
  all: readonly ParsedExchange[],
  history: PageHistory,
  { vocabulary }: RouteLearner,
): NonNullable<Rules['secrets']> {
  const inLinks = spread(history.pages, 5)
    .flatMap(({ item }) => locationsOf(item))
    .flatMap(({ attr, value }) => (attr === 'href' ? [...value.matchAll(/[?&;](\w+)=([\w-]+)/g)] : []))
    .map(([, name, value]) => ({ name: name!, value: value! }));
  const tokens = [...all.flatMap(({ fields }) => fields.filter(({ source }) => source === 'query')), ...inLinks].filter(
    ({ value }) => isToken(value),
  );
  const unnamed = tokens.filter(({ name, value }) => !vocabulary.isFieldName(name) && /^[\da-f]{32}$/.test(value));
  return {
    params: distinct(tokens.map(({ name }) => name).filter((name) => vocabulary.isFieldName(name))),
    patterns: unnamed.length > 0 ? ['[;&]\\w{1,20}=[\\da-f]{32}\\b'] : [],
  };
}
