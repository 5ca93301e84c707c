import type { Deed } from '../../rules/format.js';
import type { SubmittedText } from './echoes.js';
import { count, groupBy } from './lists.js';
import { rankOf, type ShownPost, type ThreadPage } from './pages.js';
import { looksLikeRemoval } from './hints.js';
import type { ParsedExchange } from './traffic.js';
import { contains, sameWords, share, typedWords, type Words } from './words.js';

/** A request whose effect showed on later pages. */
export interface ConfirmedAction {
  readonly recorded: ParsedExchange;
  readonly does: Deed;
  readonly thread: string;
  /** When a whole thread is deleted: its opening post if the request names that, and else null. */
  readonly post: string | null;
}

export interface ConfirmedWrite extends ConfirmedAction {
  readonly submission: SubmittedText;
  /** The first showing of the text. */
  readonly shown: ShownPost;
}

/** What the thread pages showed, over time. */
export class PageHistory {
  readonly shownPosts: readonly ShownPost[];
  readonly posts: ReadonlyMap<string, readonly ShownPost[]>;
  readonly threads: ReadonlyMap<string, readonly ThreadPage[]>;
  private readonly views: Set<ParsedExchange>;

  constructor(readonly pages: readonly ThreadPage[]) {
    this.shownPosts = pages.flatMap(({ posts }) => posts);
    this.posts = groupBy(this.shownPosts, ({ post }) => post);
    this.threads = groupBy(pages, ({ thread }) => thread);
    this.views = new Set(pages.map(({ recorded }) => recorded));
  }

  addView(recorded: ParsedExchange): void {
    this.views.add(recorded);
  }

  isView(recorded: ParsedExchange): boolean {
    return this.views.has(recorded);
  }

  shownAfter(post: string | null, at: number): ShownPost[] {
    return (this.posts.get(post ?? '') ?? []).filter(({ page }) => page.at > at);
  }

  pagesAfter(thread: string | null, at: number): ThreadPage[] {
    return (this.threads.get(thread ?? '') ?? []).filter((page) => page.at > at);
  }

  /** Whether the next post would start another page. Until a later page is seen, only a round number suggests it. */
  isFull({ listed }: ThreadPage): boolean {
    const isLongest = this.pages.every((page) => page.listed.length <= listed.length);
    return isLongest && (listed.length % 5 === 0 || this.hasLaterPage);
  }

  /** Whether each thread has the id of its opening post. */
  get isNamedByOpening(): boolean {
    return (
      count([...this.threads.keys()], (thread) => this.posts.get(thread)?.[0]!.page.thread === thread) >
      this.threads.size / 2
    );
  }

  get hasLaterPage(): boolean {
    // An opening post that stands apart may head every page.
    const follows = ({ thread, posts, listed: [top] }: ThreadPage): boolean =>
      posts[0]!.isOpening &&
      top !== undefined &&
      this.threads
        .get(thread)!
        .some(({ listed }) => listed.length > 2 && rankOf(listed.at(-1)!.post) < rankOf(top.post));
    return this.pages.some((page) => !this.isOldest(page.posts[0]!) || follows(page));
  }

  /** Whether no page of its thread showed an older post. */
  isOldest({ post, page }: ShownPost): boolean {
    return this.threads
      .get(page.thread)!
      .every(({ posts }) => posts.every((other) => rankOf(other.post) >= rankOf(post)));
  }
}

/** A text that a post was not seen with before. */
interface TextChange {
  readonly shown: ShownPost;
  readonly before: ShownPost | undefined;
}

function changesOf(history: PageHistory): TextChange[] {
  return [...history.posts.values()].flatMap((shownPosts) =>
    shownPosts
      .filter(({ content }) => content)
      .map((shown, at, all) => ({ shown, before: all[at - 1] }))
      .filter(({ shown, before }) => !before || !sameWords(before.words, shown.words)),
  );
}

const sent = new WeakMap<ParsedExchange, Words>();

/** The words of all of a request's fields: a quote may travel beside the text. */
export function wordsSent(recorded: ParsedExchange): Words {
  if (!sent.has(recorded))
    sent.set(
      recorded,
      recorded.fields.flatMap(({ value }) => typedWords(value)),
    );
  return sent.get(recorded)!;
}

/** How well a submission accounts for a change, from 0 to 3. */
function fitOf({ shown, before }: TextChange, { recorded, own, words }: SubmittedText): number {
  if (recorded.at > shown.page.at || (before && recorded.at < before.page.at) || !contains(shown.words, own)) return 0;
  // A signature and an edit notice can outweigh a short text, so it is enough that a form names the known post.
  const isNamed = before && own.length > 2 && recorded.numbers.includes(shown.post) && !looksLikeRemoval(recorded);
  if (own.length < 6 && !isNamed && share(shown.words, wordsSent(recorded)) < 0.4) return 0;
  if (own.length < 2 && share(shown.words, words) < 0.5) return 0;
  // A page that changed for another reason is no proof that an edit went through.
  const isStale =
    before &&
    (share(own, shown.words) < share(own, before.words) ||
      own.some(
        (word) =>
          !before.words.includes(word) &&
          !shown.words.includes(word) &&
          share(own, shown.words) === share(own, before.words),
      ));
  return isStale ? 0 : 2 * share(own, shown.words) + share(shown.words, words);
}

/** Ids as small as this also turn up as page numbers and flags. */
const DISTINCTIVE_ID = 20;

function actionKindOf({ shown, before }: TextChange, { at, numbers }: ParsedExchange, history: PageHistory): Deed {
  const { post, page } = shown;
  const isKnown = (one: ShownPost): boolean => one.page.at < at && Number(one.post) >= Number(post);
  const isNamed =
    numbers.includes(post) &&
    post !== page.thread &&
    (Number(post) > DISTINCTIVE_ID || history.shownPosts.some(isKnown));
  if (before || isNamed) return 'edit';
  const opens = page.layout.openingPost ? shown.isOpening : history.isOldest(shown);
  const isNew = history.threads.get(page.thread)![0]!.at > at && opens;
  if (shown.isOpening && (!isNew || page.listed.length > 0) && numbers.includes(page.thread)) return 'edit';
  return isNew ? 'new-thread' : 'reply';
}

/**
 * Ties each new text on a page to the request that sent it. Of equal ones that is the latest, since a preview or a
 * refusal comes before the form that goes through.
 */
export function findWrites(history: PageHistory, submissions: readonly SubmittedText[]): ConfirmedWrite[] {
  const pairs = changesOf(history).flatMap((change) =>
    submissions
      .map((submission) => ({ change, submission, fit: fitOf(change, submission) }))
      .filter(({ fit }) => fit > 0),
  );
  const uses = groupBy(pairs, ({ submission }) => submission.field.name);
  const usage = new Map([...uses].map(([name, some]) => [name, new Set(some.map(({ change }) => change)).size]));
  const most = Math.max(...usage.values());
  // The field that mostly holds the text, in a request that names the thread, is likelier than a copy elsewhere.
  const likelihood = ({ shown }: TextChange, { field, recorded }: SubmittedText): number =>
    usage.get(field.name)! / most + (recorded.numbers.includes(shown.page.thread) ? 0.05 : 0);
  const ranked = pairs
    .map((pair) => ({ ...pair, fit: pair.fit + likelihood(pair.change, pair.submission) }))
    .sort(
      (a, b) =>
        b.fit - a.fit ||
        a.change.shown.page.at - b.change.shown.page.at ||
        b.submission.recorded.at - a.submission.recorded.at,
    );
  const taken = new Set<TextChange | ParsedExchange>();
  const writes: ConfirmedWrite[] = [];
  for (const { change, submission } of ranked) {
    const { recorded } = submission;
    if (taken.has(change) || taken.has(recorded) || recorded.status >= 400) continue;
    taken.add(change).add(recorded);
    const { shown } = change;
    writes.push({
      recorded,
      does: actionKindOf(change, recorded, history),
      thread: shown.page.thread,
      post: shown.post,
      submission,
      shown,
    });
  }
  return writes.sort((a, b) => a.recorded.at - b.recorded.at);
}
