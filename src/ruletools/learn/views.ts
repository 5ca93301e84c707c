import type { ViewRule } from '../../rules/format.js';
import { boardPicks, viewRequests, type Boards } from './addresses.js';
import { authorPicks } from './author.js';
import { datePicks, deletedRules, openingRules, parentPicks, titlePicks } from './details.js';
import type { Written } from './history.js';
import { leadRules } from './lead.js';
import { count, plural } from './lists.js';
import { isTrue, readId, readText } from './probes.js';
import type { Medium } from './lead.js';
import type { Survey } from './survey.js';
import type { Recorded } from './traffic.js';

export interface Known {
  readonly titles: ReadonlyMap<Written, { readonly value: string }>;
  readonly boards: Boards;
  readonly parentOf: ReadonlyMap<string, string>;
}

/** The rule for one medium's pages, and the evidence for its keys by their paths. */
export function learnView(
  medium: Medium,
  survey: Survey,
  { titles, boards, parentOf }: Known,
): { rule: ViewRule; fragment?: ViewRule; notes: Record<string, string> } {
  const { layout, pages, id, thread } = medium;
  const { all, routes, history, writes, removals, drafts } = survey;
  const { vocabulary } = routes;
  const sightings = pages.flatMap(({ listed }) => listed);
  const author = authorPicks(sightings, vocabulary);
  const others = all.filter((one) => one.isPage && !history.isView(one));
  const { request, when, unless, lookalikes } = viewRequests(medium, others, routes);
  const date = datePicks(sightings, vocabulary);
  const opening: ReturnType<typeof openingRules> = layout.lead
    ? { posts: leadRules(layout.lead, medium, { author, date }, vocabulary) }
    : openingRules(pages, history, vocabulary);
  const deleted = deletedRules(pages, removals, history, vocabulary);
  const rule: ViewRule = {
    request,
    when,
    unless: [...unless, ...drafts.map(({ mark }) => mark)],
    thread,
    title: titlePicks(pages, titles, writes, vocabulary),
    board: boardPicks(pages, boards, routes),
    firstPage: opening.firstPage,
    deleted: deleted.deleted,
    posts: {
      each: layout.each,
      id,
      text: layout.text,
      author,
      date,
      parent: parentPicks(sightings, parentOf, vocabulary),
      ...opening.posts,
      ...deleted.posts,
    },
  };
  const posts = new Set(sightings.map(({ post }) => post)).size;
  const threads = new Set(pages.map((page) => page.thread)).size;
  const names = new Set(sightings.flatMap((one) => readText(author, one) ?? [])).size;
  const marked = 'Only what was still shown after its deletion had this.';
  const notes = {
    request: `${plural(pages.length, 'page')} of ${plural(threads, 'thread')}.`,
    when: 'Other pages at such addresses list posts too, but lack this.',
    unless:
      drafts.length > 0
        ? 'Marks a thread that seems to be a draft, or a page that only lists posts.'
        : 'Marks other pages that list posts.',
    thread: `Found on ${count(pages, (page) => readId(thread, page))} pages: equal where they share posts, and named by the requests that led there.`,
    title: `The subject of ${plural(titles.size, 'new thread')} came back here.`,
    board: 'Links to the board that new threads were sent to.',
    firstPage: 'What later pages have, and first pages lack.',
    deleted: marked,
    'posts.each': `The repeated part in which ${plural(layout.texts, 'submitted text')} came back.`,
    'posts.id': `Tells ${plural(posts, 'post')} apart, and stays with each from page to page.`,
    'posts.author': `${plural(names, 'name')}, and each post keeps its own.`,
    'posts.date': "Stays with each post, and rises with the posts' ids.",
    'posts.parent': 'Names the post that a reply quoted.',
    'posts.first': layout.lead
      ? 'The text of a new thread came back in this element, which stands apart from the replies.'
      : 'Held for the oldest post of each thread, and for no other.',
    'posts.firstId': "The opening post's own number or, if it shows none, its thread's.",
    'posts.firstPrefix': 'Threads and replies seem to be counted apart, so their numbers may clash.',
    'posts.reply': 'Held for every post but the oldest of its thread.',
    'posts.deleted': marked,
    'posts.withheld': 'A notice stood in place of the text.',
  };
  // An answer with no form around its posts is no editor, but a piece that a script adds to the open thread.
  const byThread = request.filter((shape) => shape.includes('{thread}'));
  const isPiece = (one: Recorded): boolean => !isTrue('form, textarea', one) && isTrue(unless, one);
  const hasPieces = layout.each.css && byThread.length > 0 && lookalikes.length > 0 && lookalikes.every(isPiece);
  const fragment = {
    request: byThread,
    when: { any: unless },
    unless: drafts.map(({ mark }) => mark),
    counts: false,
    posts: { each: layout.each, id, text: layout.text, author },
  };
  return { rule, fragment: hasPieces ? fragment : undefined, notes };
}
