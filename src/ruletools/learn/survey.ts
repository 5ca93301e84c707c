import { findDrafts, type Draft } from './drafts.js';
import { submissionsOf, type Submission } from './echoes.js';
import { findWrites, History, type Act, type Written } from './history.js';
import { layoutsOf } from './layout.js';
import { findLead, type Medium, nameLeads } from './lead.js';
import { nameThreads, readPages } from './pages.js';
import { findRemovals } from './removals.js';
import { Routes } from './routes.js';
import type { Recorded } from './traffic.js';
import { Vocabulary } from './vocabulary.js';
import { count } from './lists.js';

/** What happened in a capture, as far as its own pages tell. */
export interface Survey {
  readonly all: readonly Recorded[];
  readonly routes: Routes;
  readonly submissions: readonly Submission[];
  /** None if no text came back in a list of posts. */
  readonly media: readonly Medium[];
  readonly history: History;
  readonly writes: readonly Written[];
  readonly drafts: readonly Draft[];
  readonly removals: readonly Act[];
}

function findMedia(submissions: readonly Submission[], all: readonly Recorded[], routes: Routes): Medium[] {
  const media: Medium[] = [];
  for (const list of layoutsOf(submissions, all, routes)) {
    if (media.some((known) => (known.layout.each.json === undefined) === (list.each.json === undefined))) continue;
    const layout = { ...list, lead: findLead(list, submissions, all, routes) };
    const { pages, id } = readPages(layout, all, routes);
    if (pages.length === 0) continue;
    const thread = nameThreads(pages, all, routes);
    const named = pages.filter((page) => page.thread);
    const leadId = layout.lead && nameLeads(layout.lead, named, thread, all, routes);
    // A second medium must show the first one's posts, under the same threads.
    const threadOf = new Map(
      media.flatMap((known) =>
        known.pages.flatMap((page) => page.posts.map(({ post }) => [post, page.thread] as const)),
      ),
    );
    const shared = named.flatMap(({ posts }) => posts).filter(({ post }) => threadOf.has(post));
    const agrees =
      media.length === 0 || count(shared, ({ post, page }) => threadOf.get(post) === page.thread) > 0.9 * shared.length;
    if (named.length > 0 && agrees) media.push({ layout, pages: named, id, thread, leadId });
  }
  return media;
}

export function survey(all: readonly Recorded[]): Survey {
  const routes = new Routes(all, new Vocabulary(all));
  const submissions = submissionsOf(all);
  const media = findMedia(submissions, all, routes);
  const history = new History(media.flatMap(({ pages }) => pages).sort((a, b) => a.at - b.at));
  const found = findWrites(history, submissions);
  const drafts = findDrafts(found, history);
  const writes = found.filter((write) => !drafts.some((draft) => draft.write === write));
  return {
    all,
    routes,
    submissions,
    media,
    history,
    writes,
    drafts,
    removals: findRemovals(history, found, all, routes),
  };
}
