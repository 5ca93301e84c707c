import { firstItem, firstText, holds, type Item } from '../rules/pick.js';
import { label, type Found } from './blocks.js';
import { Unreadable } from './counts.js';
import { zoneOffset } from './dates.js';
import type { Candidate, ViewRoute } from './engine.js';
import type { Block, View } from './observation.js';
import { applies, idIn, observed, own, type Reading } from './reading.js';

function findPosts({ site, messages, blocks }: Reading, route: ViewRoute, scope: Item): Found {
  if (!route.posts) return { blocks: [], count: 0, held: 0, span: null };
  const { engine, name } = site;
  let offset: number | null | undefined;
  const zone = (): number | null => {
    if (offset === undefined)
      offset = zoneOffset(engine.dates, firstText(route.clock, scope, messages), messages.rendered);
    return offset;
  };
  return blocks.read(route.posts, scope, { site: name, engine, zone });
}

/** On the first page the top post opens the thread, unless the reader has turned the order round. */
function markFirst({ site, messages, blocks: reader }: Reading, route: ViewRoute, scope: Item, found: Found): Block[] {
  const { blocks, count } = found;
  // A theme that lacks the mark of a reply makes every post look like the opening one.
  if (blocks.filter((block) => block.first).length > 1)
    return blocks.map((block) => reader.withFirst(block, null, site.name));
  if (!route.rule.firstPage || Number(blocks[0]?.post) > Number(blocks.at(-1)?.post)) return blocks;
  const isFirstPage = holds(route.firstPage, scope, messages);
  return blocks.map((block) => {
    // A lone post on a later page may still be the opening one, in a turned order.
    if (block.first !== null || (!isFirstPage && count === 1)) return block;
    return reader.withFirst(block, isFirstPage && block.post === found.top, site.name);
  });
}

/** What one rule makes of a page: a view, `other` for a page that is rightly none, or `empty` if it found no post. */
function readWith(reading: Reading, candidate: Candidate<ViewRoute>): View | 'other' | 'empty' {
  const { site, messages, trace } = reading;
  const { route, ids } = candidate;
  const scope = route.rule.in ? firstItem(route.in, undefined, messages) : messages.body();
  if (scope === undefined) {
    trace?.(route.name, '"in" found nothing');
    return 'empty';
  }
  messages.postsSpan = null;
  const found = findPosts(reading, route, scope);
  messages.postsSpan = found.span;
  if (!applies(reading, route, scope)) return 'other';
  if (route.posts && found.count === 0) {
    const isError = holds(route.error, scope, messages);
    trace?.(route.name, isError ? 'an error page' : '"posts.each" and "posts.id" found no post');
    return isError || route.rule.counts === false ? 'other' : 'empty';
  }
  if (found.count > 0 && found.held === found.count) {
    trace?.(route.name, '"posts.unless" holds for every post');
    return 'other';
  }
  // The page knows best: a link to a post may name the thread that it was moved from.
  const thread = idIn(reading, route.thread, scope) ?? (ids.thread && own(ids.thread));
  if (!thread) throw new Unreadable('page_without_thread');
  trace?.(route.name, 'matched');
  return {
    kind: 'view',
    ...observed(reading, candidate),
    reader:
      route.rule.counts === false ? null : reading.readers.of(messages.exchange.request, site.name, site.isOwnHost),
    thread,
    title: label(firstText(route.title, scope, messages), site.engine),
    board: idIn(reading, route.board, scope) ?? ids.board ?? null,
    deleted: holds(route.deleted, scope, messages),
    blocks: markFirst(reading, route, scope, found),
  };
}

/** The view that the first fitting rule finds in a page. */
export function readView(reading: Reading, candidates: readonly Candidate<ViewRoute>[]): View | null {
  const { tally } = reading.site;
  let expected = false;
  for (const candidate of candidates) {
    reading.rule = candidate.route.name;
    const view = readWith(reading, candidate);
    if (view === 'empty') expected = true;
    else if (view !== 'other') {
      if (view.reader) tally.add('site_thread_pages');
      if (view.reader && view.blocks.length > 0 && view.blocks.every((block) => !block.content && !block.deleted))
        tally.add('site_thread_pages_without_blocks');
      return view;
    }
  }
  if (expected) {
    tally.add('site_thread_pages');
    tally.add('site_thread_pages_without_blocks');
  }
  return null;
}
