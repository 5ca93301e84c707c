import { Json } from '../../markup/json-path.js';
import { textOf } from '../../rules/pick.js';
import type { ConfirmedAction, PageHistory, ConfirmedWrite } from './history.js';
import type { ShownPost, ThreadPage } from './pages.js';
import { marksOf, locationsOf } from './picks.js';
import { familyOf, pathKey, type RouteLearner } from './routes.js';
import type { ParsedExchange } from './traffic.js';
import { contains, share, typedWords } from './words.js';
import { looksLikeRemoval, isRestoring, namesRemoval, removalTarget, REMOVING } from './hints.js';

/** A dialog that asks first answers with a form. */
const isFinal = ({ redirect, context }: ParsedExchange): boolean =>
  redirect !== undefined || !textOf(context.body()).includes('<form');

/** A GET that answers with a page only asks. */
function mayChange({ method, status, redirect, body }: ParsedExchange): boolean {
  return (
    status < 400 && (method !== 'GET' || redirect !== undefined || body instanceof Json || textOf(body).length < 300)
  );
}

/** When a page first lacked the post, though it showed the posts that had stood around it. */
function missedAt(last: ShownPost, history: PageHistory): number | undefined {
  const ids = last.page.posts.map(({ post }) => post);
  const place = ids.indexOf(last.post);
  const neighbours = place > 0 ? ids.slice(0, place) : ids.slice(1);

  return history.pagesAfter(last.page.thread, last.page.at).find((page) => {
    const { posts } = page;
    const isCutShort = history.isFull(page) && posts.length > place && posts.at(-1)!.post === ids[place - 1];
    // An opening post that stands apart may head every page, so it does not tell which page this is.
    const isSamePage = page.listed.length === 0 || page.listed.some(({ post }) => ids.includes(post));
    return !isCutShort && isSamePage && posts.some(({ post }) => neighbours.includes(post));
  })?.at;
}

/** Whether the post's next showing after a request had lost its text, or bore a mark that no post had borne before. */
export function looksRemoved(
  post: string,
  { at }: ParsedExchange,
  history: PageHistory,
): 'emptied' | 'marked' | undefined {
  const [next] = history.shownAfter(post, at);
  const previous = history.posts.get(post)?.findLast(({ page }) => page.at < at);
  if (!next || previous?.content === null) return undefined;
  if (previous && share(previous.words, next.words) < 0.3 && previous.words.length > 0) return 'emptied';
  const marks = ({ item }: ShownPost): string[] => marksOf(item).map((mark) => JSON.stringify(mark));
  const usual = new Set(
    [...(previous?.page.posts ?? []), ...next.page.posts.filter((one) => one !== next)].flatMap(marks),
  );
  return marks(next).some((mark) => !usual.has(mark) && (previous ?? REMOVING.test(mark))) ? 'marked' : undefined;
}

/** The request that most likely did it: the last, since the question comes before the action. */
const likeliestCause = (suspects: readonly ParsedExchange[]): ParsedExchange | undefined =>
  suspects.findLast(looksLikeRemoval) ?? suspects.at(-1);

function postRemoval(
  shownPosts: readonly ShownPost[],
  requests: readonly ParsedExchange[],
  history: PageHistory,
): ConfirmedAction[] {
  const last = shownPosts.at(-1)!;
  const { post, page } = last;
  const naming = requests
    .filter(({ at, numbers }) => at > shownPosts[0]!.page.at && numbers.includes(post))
    .filter((one) => (removalTarget(one) ?? post) === post);
  const restored = naming.findLast(isRestoring)?.at ?? -1;
  const suspects = naming.filter(({ at }) => at > restored);
  const missed = missedAt(last, history);
  const isLastBeforeSight = (one: ParsedExchange): boolean =>
    !suspects.some(({ at }) => at > one.at && at < history.shownAfter(post, one.at)[0]!.page.at);
  const isEchoed = ({ at, fields }: ParsedExchange): boolean =>
    fields.some(
      ({ value }) =>
        /\p{L}/u.test(value) && /\s/.test(value) && contains(history.shownAfter(post, at)[0]!.words, typedWords(value)),
    );
  const changed = suspects.filter((one) => {
    const look = looksRemoved(post, one, history);
    return (
      look &&
      isLastBeforeSight(one) &&
      (looksLikeRemoval(one) || (look === 'emptied' && one.method !== 'GET' && !isEchoed(one)))
    );
  });
  const unseenSince = suspects.filter(({ at }) => at > page.at && at < (missed ?? Infinity));
  // A post alone on its page leaves no gap to see.
  const gone =
    missed === undefined
      ? unseenSince.filter((one) => looksLikeRemoval(one) && page.posts.length === 1 && !history.isOldest(last))
      : unseenSince;
  const recorded = likeliestCause(changed) ?? likeliestCause(gone);
  if (!recorded) return [];
  // Where a thread has the id of its opening post, the two go together.
  if (post === page.thread && history.isNamedByOpening)
    return [{ recorded, does: 'delete-thread', thread: post, post: null }];
  return [{ recorded, does: 'delete-post', thread: page.thread, post }];
}

/** Whether asking for the thread failed after a time, or a list that had linked to it no longer did. */
function isGone(
  thread: string,
  after: number,
  history: PageHistory,
  all: readonly ParsedExchange[],
  routes: RouteLearner,
): boolean {
  const families = new Set(history.pages.map(({ recorded }) => familyOf(routes.ofRequest(recorded))));
  const isAddress = (url: string, base: ParsedExchange): boolean =>
    new RegExp(`(?<!\\d)${thread}(?!\\d)`).test(url) && families.has(familyOf(routes.of(url, base)));
  const links = (page: ParsedExchange): boolean =>
    locationsOf(page.body).some(({ attr, value }) => attr === 'href' && isAddress(value, page));
  const pathOf = ({ exchange }: ParsedExchange): string => exchange.request.path;
  const others = all.filter((one) => one.method === 'GET' && !history.isView(one));
  return others.some((later) => {
    if (later.at <= after || later.redirect !== undefined) return false;
    if (isAddress(pathOf(later), later)) return later.status >= 400;
    const earlier = others.findLast((one) => one.at < after && pathOf(one) === pathOf(later));
    return later.isPage && earlier !== undefined && links(earlier) && !links(later);
  });
}

/** Ties posts and threads that went missing to the requests that named them just before. */
export function findRemovals(
  history: PageHistory,
  writes: readonly ConfirmedWrite[],
  all: readonly ParsedExchange[],
  routes: RouteLearner,
): ConfirmedAction[] {
  const written = new Set(writes.map(({ recorded }) => recorded));
  const kindOf = (one: ParsedExchange): string => {
    const route = routes.ofRequest(one);
    return [pathKey(route), ...route.switches].join(' ');
  };
  const formOf = (one: ParsedExchange): string => `${kindOf(one)} ${one.fields.map(({ name }) => name).join()}`;
  const writing = new Set(writes.map(({ recorded }) => kindOf(recorded)));
  const viewing = new Set(history.pages.map(({ recorded }) => familyOf(routes.ofRequest(recorded))));
  const requests = all.filter((one) => {
    if (!mayChange(one) || written.has(one) || history.isView(one)) return false;
    return (
      looksLikeRemoval(one) ||
      isRestoring(one) ||
      !(one.method === 'GET' ? viewing.has(familyOf(routes.ofRequest(one))) : writing.has(kindOf(one)))
    );
  });
  const posts = [...history.posts.values()].flatMap((shownPosts) => postRemoval(shownPosts, requests, history));
  const used = new Set(posts.map(({ recorded }) => formOf(recorded)));
  const rest = requests.filter((one) =>
    history.isNamedByOpening ? !posts.some(({ recorded }) => recorded === one) : !used.has(formOf(one)),
  );
  const threads = [...history.threads].flatMap(([thread, pages]): ConfirmedAction[] => {
    const last = pages.at(-1)!;
    const ids = new Set(pages.flatMap((page) => page.posts.map(({ post }) => post)));
    const suspects = rest.filter(
      ({ at, numbers }) =>
        at > pages[0]!.at &&
        numbers.includes(thread) &&
        !numbers.some((id) => id !== thread && ids.has(id) && Number(id) > 1),
    );
    const final = likeliestCause(suspects.filter(({ at }) => at > last.at));
    if (
      final &&
      ((namesRemoval(final) && isFinal(final)) ||
        (final.method === 'DELETE' && final.address.path.endsWith(`/${thread}`)) ||
        isGone(thread, final.at, history, all, routes))
    )
      return [{ recorded: final, does: 'delete-thread', thread, post: null }];
    const isSoft = (one: ParsedExchange): boolean =>
      looksLikeRemoval(one) &&
      isFinal(one) &&
      marksGained(thread, one, history).some((mark) => namesRemoval(one) || REMOVING.test(mark));
    const soft = suspects.findLast(isSoft);
    if (soft) return [{ recorded: soft, does: 'delete-thread', thread, post: null }];
    // Some engines delete a thread by its opening post.
    const opening = last.posts[0]!;
    const byPost = likeliestCause(requests.filter(({ at, numbers }) => at > last.at && numbers.includes(opening.post)));
    const leavesThread = (one: ParsedExchange): boolean =>
      one.redirect !== undefined && !viewing.has(familyOf(routes.of(one.redirect, one)));
    const isWhole =
      byPost &&
      looksLikeRemoval(byPost) &&
      history.isOldest(opening) &&
      (leavesThread(byPost) || isGone(thread, byPost.at, history, all, routes));
    return isWhole ? [{ recorded: byPost, does: 'delete-thread', thread, post: opening.post }] : [];
  });
  const removals = [...posts, ...threads];
  return [
    ...removals,
    ...undoneRemovals(
      requests.filter((one) => !removals.some(({ recorded }) => recorded === one)),
      history,
    ),
  ];
}

/** A post that was marked or missing between a request that hid it and one that brought it back. */
function undoneRemovals(requests: readonly ParsedExchange[], history: PageHistory): ConfirmedAction[] {
  return requests.filter(isRestoring).flatMap((restoring) =>
    restoring.numbers.flatMap((post): ConfirmedAction[] => {
      const [back] = history.shownAfter(post, restoring.at);
      const hiding = requests.findLast(
        (one) => one.at < restoring.at && looksLikeRemoval(one) && one.numbers.includes(post),
      );
      if (!back || !hiding) return [];
      const { thread } = back.page;
      const between = history.pagesAfter(thread, hiding.at).filter(({ at }) => at < restoring.at);
      const wasGone = between.some(({ posts }) => !posts.some((one) => one.post === post));
      if (between.length === 0 || !(wasGone || looksRemoved(post, hiding, history))) return [];
      const subject = post === thread && history.isNamedByOpening ? 'thread' : 'post';
      const ids = { thread, post: subject === 'post' ? post : null };
      return [
        { recorded: hiding, does: `delete-${subject}`, ...ids },
        { recorded: restoring, does: `restore-${subject}`, ...ids },
      ];
    }),
  );
}

/** The marks that the thread's next page after a request bore, and none of its pages before. */
export function marksGained(thread: string, { at }: ParsedExchange, history: PageHistory): string[] {
  const marks = ({ item }: ThreadPage): string[] => marksOf(item).map((mark) => JSON.stringify(mark));
  const usual = new Set(
    history.threads
      .get(thread)
      ?.filter((page) => page.at < at)
      .flatMap(marks),
  );
  return history
    .pagesAfter(thread, at)
    .slice(0, 1)
    .flatMap(marks)
    .filter((mark) => !usual.has(mark));
}

/** The request after `write` that seems to have deleted its post. */
export function removalNaming(
  post: string,
  write: ParsedExchange,
  all: readonly ParsedExchange[],
): ParsedExchange | undefined {
  return all.findLast(
    (one) => one.at > write.at && mayChange(one) && looksLikeRemoval(one) && one.numbers.includes(post),
  );
}
