import { Json } from '../../markup/json-path.js';
import { textOf } from '../../rules/pick.js';
import type { Act, History, Written } from './history.js';
import type { Sighting, ThreadPage } from './pages.js';
import { marksOf, spotsOf } from './probes.js';
import { familyOf, pathKey, type Routes } from './routes.js';
import type { Recorded } from './traffic.js';
import { contains, share, typedWords } from './words.js';
import { isHinted, isWorded, REMOVING } from './removal-hints.js';

/** A dialog that asks first answers with a form. */
const isFinal = ({ redirect, context }: Recorded): boolean =>
  redirect !== undefined || !textOf(context.body()).includes('<form');

/** A GET that answers with a page only asks. */
function mayChange({ method, status, redirect, body }: Recorded): boolean {
  return (
    status < 400 && (method !== 'GET' || redirect !== undefined || body instanceof Json || textOf(body).length < 300)
  );
}

/** When a page first lacked the post, though it showed the posts that had stood around it. */
function missedAt(last: Sighting, history: History): number | undefined {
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

/** Whether the post's next sight after a request had lost its text, or bore a mark that no post had borne before. */
export function looksRemoved(post: string, { at }: Recorded, history: History): 'emptied' | 'marked' | undefined {
  const [next] = history.sightingsAfter(post, at);
  const previous = history.posts.get(post)?.findLast(({ page }) => page.at < at);
  if (!next || !previous?.content) return undefined;
  if (share(previous.words, next.words) < 0.3 && previous.words.length > 0) return 'emptied';
  const marks = ({ item }: Sighting): string[] => marksOf(item).map((mark) => JSON.stringify(mark));
  const usual = new Set([...previous.page.posts, ...next.page.posts.filter((one) => one !== next)].flatMap(marks));
  return marks(next).some((mark) => !usual.has(mark)) ? 'marked' : undefined;
}

/** The request that most likely did it: the last, since the question comes before the deed. */
const culprit = (suspects: readonly Recorded[]): Recorded | undefined => suspects.findLast(isHinted) ?? suspects.at(-1);

function postRemoval(sightings: readonly Sighting[], requests: readonly Recorded[], history: History): Act[] {
  const last = sightings.at(-1)!;
  const { post, page } = last;
  const suspects = requests.filter(({ at, numbers }) => at > sightings[0]!.page.at && numbers.includes(post));
  const missed = missedAt(last, history);
  const isLastBeforeSight = (one: Recorded): boolean =>
    !suspects.some(({ at }) => at > one.at && at < history.sightingsAfter(post, one.at)[0]!.page.at);
  const isEchoed = ({ at, fields }: Recorded): boolean =>
    fields.some(
      ({ value }) =>
        /\p{L}/u.test(value) &&
        /\s/.test(value) &&
        contains(history.sightingsAfter(post, at)[0]!.words, typedWords(value)),
    );
  const changed = suspects.filter((one) => {
    const look = looksRemoved(post, one, history);
    return (
      look &&
      isLastBeforeSight(one) &&
      (isHinted(one) || (look === 'emptied' && one.method !== 'GET' && !isEchoed(one)))
    );
  });
  const unseenSince = suspects.filter(({ at }) => at > page.at && at < (missed ?? Infinity));
  // A post alone on its page leaves no gap to see.
  const gone =
    missed === undefined
      ? unseenSince.filter((one) => isHinted(one) && page.posts.length === 1 && !history.isOldest(last))
      : unseenSince;
  const recorded = culprit(changed) ?? culprit(gone);
  if (!recorded) return [];
  // Where a thread has the id of its opening post, the two go together.
  if (post === page.thread && history.isNamedByOpening)
    return [{ recorded, does: 'delete-thread', thread: post, post: null }];
  return [{ recorded, does: 'delete-post', thread: page.thread, post }];
}

/** Whether asking for the thread failed after a time, or a list that had linked to it no longer did. */
function isGone(thread: string, after: number, history: History, all: readonly Recorded[], routes: Routes): boolean {
  const families = new Set(history.pages.map(({ recorded }) => familyOf(routes.ofRequest(recorded))));
  const isAddress = (url: string, base: Recorded): boolean =>
    new RegExp(`(?<!\\d)${thread}(?!\\d)`).test(url) && families.has(familyOf(routes.of(url, base)));
  const links = (page: Recorded): boolean =>
    spotsOf(page.body).some(({ attr, value }) => attr === 'href' && isAddress(value, page));
  const pathOf = ({ exchange }: Recorded): string => exchange.request.path;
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
  history: History,
  writes: readonly Written[],
  all: readonly Recorded[],
  routes: Routes,
): Act[] {
  const written = new Set(writes.map(({ recorded }) => recorded));
  const kindOf = (one: Recorded): string => {
    const route = routes.ofRequest(one);
    return [pathKey(route), ...route.switches].join(' ');
  };
  const formOf = (one: Recorded): string => `${kindOf(one)} ${one.fields.map(({ name }) => name).join()}`;
  const writing = new Set(writes.map(({ recorded }) => kindOf(recorded)));
  const viewing = new Set(history.pages.map(({ recorded }) => familyOf(routes.ofRequest(recorded))));
  const requests = all.filter((one) => {
    if (!mayChange(one) || written.has(one) || history.isView(one)) return false;
    return (
      isHinted(one) || !(one.method === 'GET' ? viewing.has(familyOf(routes.ofRequest(one))) : writing.has(kindOf(one)))
    );
  });
  const posts = [...history.posts.values()].flatMap((sightings) => postRemoval(sightings, requests, history));
  const used = new Set(posts.map(({ recorded }) => formOf(recorded)));
  const rest = requests.filter((one) =>
    history.isNamedByOpening ? !posts.some(({ recorded }) => recorded === one) : !used.has(formOf(one)),
  );
  const threads = [...history.threads].flatMap(([thread, pages]): Act[] => {
    const last = pages.at(-1)!;
    const ids = new Set(pages.flatMap((page) => page.posts.map(({ post }) => post)));
    const suspects = rest.filter(
      ({ at, numbers }) =>
        at > pages[0]!.at &&
        numbers.includes(thread) &&
        !numbers.some((id) => id !== thread && ids.has(id) && Number(id) > 1),
    );
    const final = culprit(suspects.filter(({ at }) => at > last.at));
    if (
      final &&
      ((isWorded(final) && isFinal(final)) ||
        (final.method === 'DELETE' && final.address.path.endsWith(`/${thread}`)) ||
        isGone(thread, final.at, history, all, routes))
    )
      return [{ recorded: final, does: 'delete-thread', thread, post: null }];
    const isSoft = (one: Recorded): boolean =>
      isHinted(one) &&
      isFinal(one) &&
      marksGained(thread, one, history).some((mark) => isWorded(one) || REMOVING.test(mark));
    const soft = suspects.findLast(isSoft);
    if (soft) return [{ recorded: soft, does: 'delete-thread', thread, post: null }];
    // Some engines delete a thread by its opening post.
    const opening = last.posts[0]!;
    const byPost = culprit(requests.filter(({ at, numbers }) => at > last.at && numbers.includes(opening.post)));
    const leavesThread = (one: Recorded): boolean =>
      one.redirect !== undefined && !viewing.has(familyOf(routes.of(one.redirect, one)));
    const isWhole =
      byPost &&
      isHinted(byPost) &&
      history.isOldest(opening) &&
      (leavesThread(byPost) || isGone(thread, byPost.at, history, all, routes));
    return isWhole ? [{ recorded: byPost, does: 'delete-thread', thread, post: opening.post }] : [];
  });
  return [...posts, ...threads];
}

/** The marks that the thread's next page after a request bore, and none of its pages before. */
export function marksGained(thread: string, { at }: Recorded, history: History): string[] {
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
export function removalNaming(post: string, write: Recorded, all: readonly Recorded[]): Recorded | undefined {
  return all.findLast((one) => one.at > write.at && mayChange(one) && isHinted(one) && one.numbers.includes(post));
}
