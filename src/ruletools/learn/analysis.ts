import { findDrafts, type DraftThread } from './drafts.js';
import { submissionsOf, type SubmittedText } from './echoes.js';
import { findWrites, PageHistory, type ConfirmedAction, type ConfirmedWrite } from './history.js';
import { layoutsOf } from './layout.js';
import { learnOpeningPost, numberOpeningPosts } from './opening-post.js';
import type { PageKind } from './page-kind.js';
import { nameThreads, readPages } from './pages.js';
import { embeddedCopy, findSinglePostPages } from './other-pages.js';
import { findRemovals } from './removals.js';
import { RouteLearner } from './routes.js';
import type { ParsedExchange } from './traffic.js';
import { Vocabulary } from './vocabulary.js';
import { count } from './lists.js';

/** What happened in a capture, as far as its own pages tell. */
export interface CaptureAnalysis {
  readonly all: readonly ParsedExchange[];
  readonly routes: RouteLearner;
  readonly submissions: readonly SubmittedText[];
  /** None if no text came back in a list of posts. */
  readonly pageKinds: readonly PageKind[];
  /** A kind of page that shows one post of a thread. It is not in the history, since it cannot show that a post is gone. */
  readonly single: PageKind | undefined;
  readonly history: PageHistory;
  readonly writes: readonly ConfirmedWrite[];
  readonly drafts: readonly DraftThread[];
  readonly removals: readonly ConfirmedAction[];
}

function findPageKinds(
  submissions: readonly SubmittedText[],
  all: readonly ParsedExchange[],
  routes: RouteLearner,
): PageKind[] {
  const pageKinds: PageKind[] = [];
  for (const list of layoutsOf(submissions, all, routes)) {
    if (pageKinds.some((known) => (known.layout.each.json === undefined) === (list.each.json === undefined))) continue;
    const layout = { ...list, openingPost: learnOpeningPost(list, submissions, all, routes) };
    const { pages, id } = readPages(layout, all, routes);
    if (pages.length === 0) continue;
    const thread = nameThreads(pages, all, routes);
    const named = pages.filter((page) => page.thread);
    const openingId = layout.openingPost && numberOpeningPosts(layout.openingPost, named, thread, all, routes);
    // A second kind of page must show the first one's posts, under the same threads.
    const threadOf = new Map(
      pageKinds.flatMap((known) =>
        known.pages.flatMap((page) => page.posts.map(({ post }) => [post, page.thread] as const)),
      ),
    );
    const shared = named.flatMap(({ posts }) => posts).filter(({ post }) => threadOf.has(post));
    const agrees =
      pageKinds.length === 0 ||
      count(shared, ({ post, page }) => threadOf.get(post) === page.thread) > 0.9 * shared.length;
    if (named.length > 0 && agrees) pageKinds.push({ layout, pages: named, id, thread, openingId });
  }
  const read = new Set(pageKinds.flatMap(({ pages }) => pages.map(({ recorded }) => recorded)));
  const unread = all.filter((one) => !read.has(one));
  return [...pageKinds, ...pageKinds.flatMap((pageKind) => embeddedCopy(pageKind, unread, routes) ?? [])];
}

export function analyze(all: readonly ParsedExchange[]): CaptureAnalysis {
  const routes = new RouteLearner(all, new Vocabulary(all));
  const submissions = submissionsOf(all);
  const pageKinds = findPageKinds(submissions, all, routes);
  const history = new PageHistory(pageKinds.flatMap(({ pages }) => pages).sort((a, b) => a.at - b.at));
  const found = findWrites(history, submissions);
  const single = findSinglePostPages(history, found, all, routes);
  for (const { recorded } of single?.pages ?? []) history.addView(recorded);
  const drafts = findDrafts(found, history);
  const writes = found.filter((write) => !drafts.some((draft) => draft.write === write));
  return {
    all,
    routes,
    submissions,
    pageKinds,
    single,
    history,
    writes,
    drafts,
    removals: findRemovals(history, found, all, routes),
  };
}
