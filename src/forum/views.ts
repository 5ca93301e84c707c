import { allItems, firstItem, firstText, holds, type Item } from '../rules/pick.js';
import { NOTHING_FOUND, type FoundBlocks } from './blocks.js';
import { withFirst } from './blocks/reuse.js';
import { Unreadable } from './counts.js';
import { readClock, type PageClock } from './dates.js';
import type { Candidate, ViewRoute } from './engine.js';
import type { Audience, Block, Board, Concealment, View } from './observation.js';
import {
  applies,
  isAnonymous,
  mayBePrivate,
  idIn,
  observed,
  otherBoardsIn,
  detachedId,
  pageOf,
  type Reading,
} from './reading.js';
import { BOARD_SLUG } from '../rules/format.js';

const MAX_BOARD_LINKS = 40;

function findPosts(reading: Reading, candidate: Candidate<ViewRoute>, scope: Item): FoundBlocks {
  const { route } = candidate;
  if (!route.posts) return NOTHING_FOUND;
  const {
    site: { engine },
    messages,
  } = reading;
  let known: PageClock | undefined;
  const clock = (): PageClock =>
    (known ??= readClock(engine.dates, firstText(route.clock, scope, messages), messages.rendered));
  let id: string | undefined;
  const thread = (): string | undefined => (id ??= threadOf(reading, candidate, scope));
  return reading.blocks.read(route.posts, scope, pageOf(reading, clock, thread));
}

/** On the first page the top post opens the thread, unless the reader has turned the order round. */
function markFirst(
  { messages }: Reading,
  route: ViewRoute,
  scope: Item,
  { blocks, sightings }: FoundBlocks,
): readonly Block[] {
  const top = sightings[0]?.post;
  // A theme that lacks the mark of a reply makes every post look like the opening one.
  if (blocks.filter((block) => block.first).length > 1) return blocks.map((block) => withFirst(block, null));
  if (!route.rule.firstPage || Number(top) > Number(blocks.at(-1)?.post)) return blocks;
  const isFirstPage = holds(route.firstPage, scope, messages);
  // A lone post on a later page may still be the opening one, in a turned order.
  if (!isFirstPage && sightings.length === 1) return blocks;
  return blocks.map((block) => (block.first === null ? withFirst(block, isFirstPage && block.post === top) : block));
}

function withThreadInIds(block: Block, thread: string): Block {
  return { ...block, post: `${thread}-${block.post}`, parent: block.parent && `${thread}-${block.parent}` };
}

/** The page knows best: a link to a post may name the thread that it was moved from. */
function threadOf(reading: Reading, { route, ids }: Candidate<ViewRoute>, scope: Item): string | undefined {
  return idIn(reading, route.thread, scope) ?? (ids.thread && detachedId(ids.thread));
}

function audienceOf(reading: Reading, route: ViewRoute, scope: Item): Audience | undefined {
  if (holds(route.member, scope, reading.messages)) return 'member';
  return isAnonymous(reading) || holds(route.guest, scope, reading.messages) ? 'guest' : undefined;
}

function boardsOf(reading: Reading, { boards }: ViewRoute, scope: Item): Board[] {
  const { site, messages } = reading;
  const found: Board[] = [];
  for (const item of allItems(boards.each, scope, messages, MAX_BOARD_LINKS)) {
    const id = site.engine.rules.boardSlugs
      ? site.engine.label(firstText(boards.id, item, messages, BOARD_SLUG)?.toLowerCase())
      : idIn(reading, boards.id, item);
    // Many themes repeat the trail below the posts.
    if (id !== null && !found.some((board) => board.id === id))
      found.push({ id, name: site.engine.label(firstText(boards.name, item, messages)) });
  }
  return found;
}

/** What one rule makes of a page: a view, `other` for a page that is rightly none, or `empty` if it found no post. */
function readWith(reading: Reading, candidate: Candidate<ViewRoute>): View | Concealment | 'other' | 'empty' {
  const { site, messages, trace } = reading;
  const { route, ids } = candidate;
  messages.postsSpan = null;
  const isRewritten = candidate.folder === null;
  if (isRewritten && !holds(route.anyAddress, undefined, messages)) {
    trace?.(route.name, '"anyAddress" does not hold');
    return 'other';
  }
  const scope = route.rule.in ? firstItem(route.in, undefined, messages) : messages.body();
  if (scope === undefined) {
    if (!applies(reading, route)) return 'other';
    trace?.(route.name, '"in" found nothing');
    return 'empty';
  }

  if (holds(route.private, scope, messages)) {
    trace?.(route.name, 'the thread is private');
    const thread = threadOf(reading, candidate, scope);
    return thread ? { kind: 'conceal', ...observed(reading, candidate), thread } : 'other';
  }
  const found = findPosts(reading, candidate, scope);
  messages.postsSpan = found.span;
  if (!applies(reading, route, scope)) return 'other';
  const audience = audienceOf(reading, route, scope);
  if (route.rule.guestsOnly && audience !== 'guest') {
    trace?.(route.name, 'the reader may be signed in');
    return 'other';
  }
  if (route.posts && found.sightings.length === 0) {
    const isError = holds(route.error, scope, messages);
    trace?.(route.name, isError ? 'an error page' : '"posts.each" and "posts.id" found no post');
    return isError || route.rule.counts === false ? 'other' : 'empty';
  }
  const thread = threadOf(reading, candidate, scope);
  if (route.posts && found.sightings.every(({ block }) => block === 'held')) {
    trace?.(route.name, '"posts.unless" holds for every post');
    if (!thread) return 'other';
    // Only the ids go on, so that an edit of one of these posts is not stored either.
    const held = found.sightings.map(({ post }) => post);
    const nothing = { reader: null, title: null, board: null, deleted: false, blocks: [] };
    const privacy = mayBePrivate(reading, route, scope);
    return { kind: 'view', ...observed(reading, candidate), ...nothing, thread, audience, held, mayBePrivate: privacy };
  }
  if (!thread) throw new Unreadable('page_without_thread');
  trace?.(route.name, 'matched');
  if (isRewritten) site.addresses.found(messages.address, thread);
  const charset = messages.pageCharset;
  // A fragment for a script may be in UTF-8 on a site that is not.
  const isWholePage = route.rule.counts !== false && messages.header('content-type')?.includes('html');
  if (isWholePage && charset !== undefined && charset !== site.charset) site.book.learn(site.name, { charset });
  const boards = boardsOf(reading, route, scope);
  const board = idIn(reading, route.board, scope) ?? boards.at(-1)?.id ?? ids.board ?? null;
  const held = found.sightings.filter(({ block }) => block === 'held').map(({ post }) => post);
  const blocks = markFirst(reading, route, scope, found);
  const { id, time, requested, rendered, threadUrl, postUrl } = observed(reading, candidate);
  // Spelt out, since a spread would cost as much as reading a post.
  return {
    kind: 'view',
    id,
    site: site.name,
    time,
    requested,
    rendered,
    threadUrl,
    postUrl,
    reader:
      route.rule.counts === false ? null : reading.readers.of(messages.exchange.request, site.name, site.isOwnHost),
    thread,
    title: site.engine.label(firstText(route.title, scope, messages)),
    board,
    boards: boards.at(-1)?.id === board ? boards : undefined,
    otherBoards: otherBoardsIn(reading, route, board, scope),
    audience,
    held: held.length > 0 ? held : undefined,
    pagesOnly: site.engine.pagesOnly || undefined,
    mayBePrivate: mayBePrivate(reading, route, scope),
    deleted: holds(route.deleted, scope, messages),
    blocks: route.rule.idsPerThread ? blocks.map((block) => withThreadInIds(block, thread)) : blocks,
  };
}

/** A page with a gap still counts as a view if its start shows a post. Any text may be cut short, so none is taken. */
function readStart(reading: Reading, candidates: readonly Candidate<ViewRoute>[]): View | Concealment | null {
  for (const candidate of candidates) {
    reading.rule = candidate.route.name;
    const view = readWith(reading, candidate);
    if (view === 'empty' || view === 'other') continue;
    if (view.kind === 'conceal') return view;
    if (!view.reader || view.blocks.length === 0) return null;
    return { ...view, title: null, audience: undefined, held: undefined, deleted: false, blocks: [] };
  }
  return null;
}

/** The view that the first fitting rule finds in a page. */
export function readView(reading: Reading, candidates: readonly Candidate<ViewRoute>[]): View | Concealment | null {
  const { counters } = reading.site;
  if (reading.messages.cutAtGap()) return readStart(reading, candidates);
  let expected = false;
  for (const candidate of candidates) {
    reading.rule = candidate.route.name;
    const view = readWith(reading, candidate);
    if (view === 'empty') expected = true;
    else if (view !== 'other') {
      if (view.kind === 'conceal') return view;
      if (view.reader) counters.add('site_thread_pages');
      if (view.reader && view.blocks.length > 0 && view.blocks.every((block) => !block.content && !block.deleted))
        counters.add('site_thread_pages_without_blocks');
      return view;
    }
  }
  if (expected) {
    counters.add('site_thread_pages');
    counters.add('site_thread_pages_without_blocks');
  }
  return null;
}
