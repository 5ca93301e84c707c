import type { Pick, PickList, ViewRule } from '../../rules/format.js';
import { boardPicks, viewRequests, type LearntBoards } from './addresses.js';
import { authorPicks } from './author.js';
import { datePicks, deletedRules, mentionPicks, openingRules, parentPicks, titlePicks } from './post-details.js';
import type { ConfirmedWrite } from './history.js';
import { openingPostRules } from './opening-post.js';
import { count, plural } from './lists.js';
import { isTrue, readId, readText } from './picks.js';
import type { PageKind } from './page-kind.js';
import type { CaptureAnalysis } from './analysis.js';
import { heldMarks } from './flags.js';
import type { Privacy } from './privacy.js';
import type { ParsedExchange } from './traffic.js';

export interface LearntFacts {
  readonly titles: ReadonlyMap<ConfirmedWrite, { readonly value: string }>;
  readonly boards: LearntBoards;
  readonly parentOf: ReadonlyMap<string, string>;
  readonly privacy: Privacy;
  /** Finds the quoted post's id in a quote. */
  readonly quotePost: PickList | undefined;
}

/** A path that starts at `$` was learnt on the inner document, and must lead there from the script's own root. */
function rooted(rule: ViewRule, json: string): ViewRule {
  return json === '.' ? rule : (JSON.parse(JSON.stringify(rule).replaceAll('"$.', `"$$.${json}.`)) as ViewRule);
}

/** The rule for one kind of page, and the evidence for its keys by their paths. */
export function learnView(
  pageKind: PageKind,
  analysis: CaptureAnalysis,
  { titles, boards, parentOf, privacy, quotePost }: LearntFacts,
): { rule: ViewRule; fragment?: ViewRule; notes: Record<string, string> } {
  const { layout, pages, id, thread } = pageKind;
  const { all, routes, history, writes, removals, drafts } = analysis;
  const { vocabulary } = routes;
  const shownPosts = pages.flatMap(({ listed }) => listed);
  const author = authorPicks(shownPosts, vocabulary);
  const others = all.filter((one) => one.isPage && !history.isView(one));
  const { request, when, unless, lookalikes } = viewRequests(pageKind, others, routes);
  const date = datePicks(shownPosts, vocabulary);
  const opening: ReturnType<typeof openingRules> = layout.openingPost
    ? { posts: openingPostRules(layout.openingPost, pageKind, { author, date }, vocabulary) }
    : openingRules(pages, history, vocabulary);
  const deleted = deletedRules(pages, removals, history, vocabulary);
  const removed = shownPosts.filter(({ post, page }) =>
    removals.some((act) => act.recorded.at < page.at && act.thread === page.thread && (act.post ?? post) === post),
  );
  const mark = privacy.marks.get(pageKind);
  // One post's page has that post's subject, which is the thread's title only if it opens the thread.
  const titleOfOpening = (): Pick[] => {
    const { first, reply } = opening.posts;
    const opens = first ? { any: first } : reply && { not: reply };
    const openers = pages.filter(({ posts }) => history.isOldest(posts[0]!));
    return opens ? titlePicks(openers, titles, writes, vocabulary).map((pick) => ({ all: [opens, pick] })) : [];
  };
  const rule: ViewRule = {
    request,
    in: layout.in,
    private: mark,
    public: mark && { not: mark },
    when,
    unless: [...unless, ...drafts.map(({ mark }) => mark)],
    thread,
    title: pageKind === analysis.single ? titleOfOpening() : titlePicks(pages, titles, writes, vocabulary),
    board: boardPicks(pages, boards, routes),
    firstPage: opening.firstPage,
    deleted: deleted.deleted,
    posts: {
      each: layout.each,
      id,
      text: layout.text,
      author,
      date,
      parent: [
        ...parentPicks(shownPosts, parentOf, writes, history, vocabulary),
        ...mentionPicks(pageKind, writes, history, quotePost),
      ],
      unless: heldMarks(shownPosts, true).filter(
        (held) => vocabulary.isPrintable(held) && !removed.some((one) => isTrue(held, one)),
      ),
      ...opening.posts,
      ...deleted.posts,
    },
  };
  const posts = new Set(shownPosts.map(({ post }) => post)).size;
  const threads = new Set(pages.map((page) => page.thread)).size;
  const names = new Set(shownPosts.flatMap((one) => readText(author, one) ?? [])).size;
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
    private: 'Named like the mark of a private thread, and held on no page that a guest was shown.',
    in: 'The page carries the same document that the application fetches.',
    'posts.unless': 'Named like the mark of a post that waits for approval.',
    firstPage: 'What later pages have, and first pages lack.',
    deleted: marked,
    'posts.each': `The repeated part in which ${plural(layout.texts, 'submitted text')} came back.`,
    'posts.id': `Tells ${plural(posts, 'post')} apart, and stays with each from page to page.`,
    'posts.author': `${plural(names, 'name')}, and each post keeps its own.`,
    'posts.date': "Stays with each post, and rises with the posts' ids.",
    'posts.parent': 'Names the post that a reply quoted.',
    'posts.first': layout.openingPost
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
  const isPiece = (one: ParsedExchange): boolean => !isTrue('form, textarea', one) && isTrue(unless, one);
  const hasPieces = layout.each.css && byThread.length > 0 && lookalikes.length > 0 && lookalikes.every(isPiece);
  const fragment = {
    request: byThread,
    when: { any: unless },
    unless: drafts.map(({ mark }) => mark),
    counts: false,
    posts: { each: layout.each, id, text: layout.text, author },
  };
  return {
    rule: layout.in ? rooted(rule, layout.in.inside.json) : rule,
    fragment: hasPieces ? fragment : undefined,
    notes,
  };
}
