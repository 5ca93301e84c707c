import { readDate } from '../../forum/dates.js';
import { listOf, type Pick, type PostsRule, type PickList } from '../../rules/format.js';
import { cover, markOf, type PickExample } from './set-cover.js';
import type { ConfirmedAction, PageHistory, ConfirmedWrite } from './history.js';
import type { PageKind } from './page-kind.js';
import { best, count, distinct, groupBy, spread } from './lists.js';
import { MAX_SHOWN_POSTS, locationsAround, type ShownPost, type ThreadPage } from './pages.js';
import { idPicks, isText, isTrue, marksOf, readId, readText, locationsOf, type ValueLocation } from './picks.js';
import type { Vocabulary } from './vocabulary.js';
import { ancestors } from './tree.js';
import { removalFlags } from './flags.js';
import { sameWords, share, wordsOf } from './words.js';

/** A programmer's names for an opening post, as against the top one of any page. */
const OPENING = /[._#-](?:topic|thread|discussion|question|opening|root)(?:post|head)?$|^h1$/i;

/** A date that needs no time zone, and is the same on each page. */
export function datePicks(shownPosts: readonly ShownPost[], vocabulary: Vocabulary): Pick[] {
  const dateOf = (text = ''): string | null => readDate(text, {}, () => null);
  const shown = spread(
    shownPosts.filter(({ content }) => content),
    MAX_SHOWN_POSTS,
  );
  const candidates = locationsAround(shown[0]!)
    .filter(({ value }) => dateOf(value))
    .flatMap((location) => location.picks());
  const pick = candidates.filter(vocabulary.isPrintable).find((one) => {
    const dates = distinct(
      shown.map((shownPost) => [Number(shownPost.post.replace(/\D/g, '')), dateOf(readText(one, shownPost))] as const),
    ).sort((a, b) => a[0] - b[0]);
    const inOrder = count(
      dates.slice(1).map(([, date], at) => date! >= dates[at]![1]!),
      Boolean,
    );
    return (
      dates.every(([, date]) => date) &&
      new Set(dates.map(([post]) => post)).size === dates.length &&
      inOrder >= 0.9 * (dates.length - 1)
    );
  });
  return pick ? [pick] : [];
}

/** The fields of new threads, other than the text, that came back whole on the thread's page. */
export function titleFieldsOf(writes: readonly ConfirmedWrite[]): Map<ConfirmedWrite, { name: string; value: string }> {
  const found = writes
    .filter(({ does }) => does === 'new-thread')
    .flatMap((write) => {
      const texts = locationsOf(write.shown.page.item)
        .filter(isText)
        .map(({ value }) => wordsOf(value));
      const heading = wordsOf(write.shown.page.layout.each.css ? (readText('title', write.shown.page) ?? '') : '');
      return write.recorded.fields
        .filter((field) => field.source === 'form' && field !== write.submission.field && /\p{L}/u.test(field.value))
        .map((field) => ({ write, field, words: wordsOf(field.value) }))
        .map((one) => ({
          ...one,
          points: Number(texts.some((text) => sameWords(text, one.words))) + Number(share(one.words, heading) === 1),
        }))
        .filter(({ points }) => points > 0);
    });
  const usual = best(groupBy(found, ({ field }) => field.name).values(), (some) =>
    some.reduce((sum, { points, words }) => sum + points + Math.min(words.length, 5) / 5, 0),
  );
  return new Map(usual?.map(({ write, field }) => [write, field]));
}

const SEPARATORS = [' - ', ' | ', ' – ', ' — ', ' • ', ' · ', ' / ', ' » '];

/** Where every page of a thread has its title: in a heading if one fits, or else in the page's own title. */
export function titlePicks(
  pages: readonly ThreadPage[],
  titled: ReadonlyMap<ConfirmedWrite, { value: string }>,
  writes: readonly ConfirmedWrite[],
  vocabulary: Vocabulary,
): Pick[] {
  const key = (text = ''): string => wordsOf(text).join(' ');
  const cases = pages.flatMap((page) => {
    const [start, field] = [...titled].find(([{ thread }]) => thread === page.thread) ?? [];
    const isRenamed = writes.some(
      ({ does, post, recorded }) => does === 'edit' && post === start?.post && recorded.at < page.at,
    );
    return field && !isRenamed ? [{ page, title: key(field.value) }] : [];
  });
  const rank = ({ element }: ValueLocation): number =>
    element && [element, ...ancestors(element).slice(0, 2)].some(({ rawTagName }) => /^h\d$/.test(rawTagName)) ? 0 : 1;
  const locations = distinct(cases, ({ title }) => title)
    .slice(0, 3)
    .flatMap(({ page, title }) => page.locations().filter(({ value }) => key(value) === title));
  // On a later page, a heading may hold the page's number beside the element with the title.
  const innerElements = ({ element }: ValueLocation): number => element?.children.length ?? 0;
  const exact = locations
    .toSorted(
      (a, b) => Number(isText(b)) - Number(isText(a)) || rank(a) - rank(b) || innerElements(a) - innerElements(b),
    )
    .flatMap((location) => location.picks());
  const candidates = distinct<Pick>([
    ...exact,
    ...exact.flatMap((pick): Pick[] => (pick.css ? [{ part: 'above', ...pick, last: true }] : [])),
    ...SEPARATORS.flatMap((split) => [
      { css: 'title', split },
      { css: 'title', split, last: true },
    ]),
  ]).filter(vocabulary.isPrintable);
  const sample = spread(pages, 40);
  const threads = new Set(sample.map(({ thread }) => thread)).size;
  const winner = best(
    candidates.filter(
      (pick) => cases.length > 0 && spread(cases, 30).every(({ page, title }) => key(readText(pick, page)) === title),
    ),
    (pick) => {
      const read = sample.map((page) => [page.thread, readText(pick, page)]);
      const raw =
        count(cases, ({ page }) => [...titled.values()].some(({ value }) => value.trim() === readText(pick, page))) /
        cases.length;
      return count(read, ([, title]) => title) - Math.abs(distinct(read).length - threads) / 2 + raw;
    },
  );
  if (!winner) return [];
  const isEscaped = winner.json && pages.some((page) => /&(?:amp|quot|lt|gt|#\w+);/.test(readText(winner, page) ?? ''));
  return [isEscaped ? { ...winner, decode: true } : winner];
}

/** How the opening post shows: by the number 1, by a mark that only it or only replies have, or by its page. */
export function openingRules(
  pages: readonly ThreadPage[],
  history: PageHistory,
  vocabulary: Vocabulary,
): { posts: Partial<PostsRule>; firstPage?: Pick } {
  const shownPosts = pages.flatMap(({ posts }) => posts).filter(({ content }) => content);
  const [openers, replies] = [true, false].map((wanted) =>
    spread(
      shownPosts.filter((one) => history.isOldest(one) === wanted),
      MAX_SHOWN_POSTS,
    ),
  ) as [ShownPost[], ShownPost[]];
  if (openers.length === 0 || replies.length === 0) return { posts: {} };
  const printable = (picks: readonly Pick[]): Pick[] => picks.filter(vocabulary.isPrintable);
  const counted = locationsAround(openers[0]!).flatMap((location): Pick[] => {
    if (!isText(location) && !/index|number|pos/.test(location.attr!)) return [];
    if (!location.element || location.attr)
      return /^[01]$/.test(location.value) &&
        location.picks().some((pick) => /index|number|pos/i.test(pick.json ?? pick.attr!))
        ? location.picks().map((pick) => ({ ...pick, is: location.value }))
        : [];
    return /^\D{1,8}1$|^1\D{0,3}$/.test(location.value)
      ? location.picks().map((pick) => ({ ...pick, match: '^\\D*1\\D*$' }))
      : [];
  });
  const numbered = markOf(openers, replies, printable(counted));
  if (numbered) return { posts: { first: numbered } };
  // Without a later page, only its name tells the mark of an opening post from that of a page's top post.
  const isLater = ({ posts }: ThreadPage): boolean => !history.isOldest(posts[0]!);
  const [later, first] = [pages.filter(isLater), pages.filter((page) => !isLater(page))];
  const isTrusted = ({ css, json }: Pick): boolean => later.length > 0 || OPENING.test(css ?? json!);
  const opener = markOf(openers, replies, printable(marksOf(openers[0]!.item)).filter(isTrusted));
  if (opener) return { posts: { first: opener } };
  if (later.length === 0) return { posts: {} };
  const reply = markOf(replies, openers, printable(marksOf(replies[0]!.item)));
  if (reply) return { posts: { reply } };
  const paged = later[0]!.locations().flatMap((location) =>
    location.element?.getAttribute('rel') === 'canonical' && location.attr === 'href'
      ? [...location.value.matchAll(/[?&;/]([a-z]+[=/-])[1-9]/g)].map(([, name]) => ({
          css: 'link[rel=canonical]',
          attr: 'href',
          match: `\\b${name}[1-9]`,
        }))
      : [],
  );
  const onLater = markOf(
    later,
    first,
    printable([...paged, ...later[0]!.marks().filter(({ css = '' }) => /prev/.test(css))]),
  );
  return { posts: {}, firstPage: onLater && { not: onLater } };
}

/** What marks a post, and a page, that a moderator is still shown after its deletion. */
export function deletedRules(
  pages: readonly ThreadPage[],
  removals: readonly ConfirmedAction[],
  history: PageHistory,
  vocabulary: Vocabulary,
): { posts: Partial<PostsRule>; deleted?: Pick } {
  const isGone = ({ post, thread, recorded }: ConfirmedAction, at: number): boolean =>
    !removals.some(
      (act) =>
        act.does.startsWith('restore') &&
        act.post === post &&
        act.thread === thread &&
        act.recorded.at > recorded.at &&
        act.recorded.at < at,
    );
  const deletions = removals.filter(({ does }) => does.startsWith('delete'));
  const gonePages = deletions
    .flatMap((act) =>
      act.does === 'delete-thread'
        ? history.pagesAfter(act.thread, act.recorded.at).filter(({ at }) => isGone(act, at))
        : [],
    )
    .filter((page) => pages.includes(page));
  const livePages = pages.filter((page) => !gonePages.includes(page));
  const gone = deletions
    .flatMap((act) => history.shownAfter(act.post, act.recorded.at).filter(({ page }) => isGone(act, page.at)))
    .filter(({ page }) => livePages.includes(page));
  const live = livePages.flatMap(({ posts }) => posts).filter((one) => !gone.includes(one) && one.content);
  const marks = removalFlags(pages.flatMap(({ posts }) => posts));
  for (const one of gone) {
    const mark = !isTrue(marks, one) && markOf([one], live, marksOf(one.item).filter(vocabulary.isPrintable));
    if (mark) marks.push(mark);
  }
  const isReplaced = gone.some(
    ({ post, content, words }) => content && share(history.posts.get(post)![0]!.words, words) < 0.3,
  );
  const pageMarks = gonePages
    .slice(0, 1)
    .flatMap((page) => [...marks, ...page.marks()])
    .filter(vocabulary.isPrintable);
  return {
    posts: { deleted: marks, withheld: isReplaced ? marks : [] },
    deleted: markOf(gonePages, livePages, pageMarks),
  };
}

/** Where a post names the one that it answers, outside its text. */
export function parentPicks(
  shownPosts: readonly ShownPost[],
  parentOf: ReadonlyMap<string, string>,
  writes: readonly ConfirmedWrite[],
  history: PageHistory,
  vocabulary: Vocabulary,
): Pick[] {
  const answers = spread(
    shownPosts.filter(({ post }) => parentOf.has(post)),
    MAX_SHOWN_POSTS,
  );
  const written = new Set(writes.filter(({ does }) => does !== 'edit').map(({ post }) => post));
  const others = spread(
    shownPosts.filter(({ post }) => written.has(post) && !parentOf.has(post)),
    MAX_SHOWN_POSTS,
  );
  // Naming the opening post is the same as naming none.
  const namesReply = (pick: Pick, one: ShownPost): boolean => {
    const named = readId(pick, one);
    const [shown] = history.posts.get(named ?? '') ?? [];
    return named !== undefined && !(shown && named !== one.post && history.isOldest(shown));
  };
  const candidates = distinct(answers, ({ post }) => post)
    .slice(0, 3)
    .flatMap((one) =>
      idPicks(
        locationsAround(one).filter(({ element, value }) => element ?? !/\s/.test(value)),
        parentOf.get(one.post)!,
      ),
    )
    .filter(
      (pick) => vocabulary.isPrintable(pick) && count(others, (one) => namesReply(pick, one)) <= others.length / 3,
    )
    .filter((pick) => answers.some((one) => namesReply(pick, one)));
  return cover(
    answers.map((one): PickExample => [one, parentOf.get(one.post)!]),
    candidates,
  ).slice(0, 1);
}

/** Where a reply names the post that it answers as a quote does, but quotes nothing. */
export function mentionPicks(
  { layout }: PageKind,
  writes: readonly ConfirmedWrite[],
  history: PageHistory,
  quotePost: PickList | undefined,
): Pick[] {
  const pick = { ...layout.text, inside: listOf(quotePost) };
  const mentions = ({ does, shown, thread }: ConfirmedWrite): boolean => {
    const named = does === 'reply' && !shown.content?.querySelector('blockquote') ? readId(pick, shown) : undefined;
    return history.posts.get(named ?? '')?.[0]!.page.thread === thread;
  };
  return layout.text.json !== undefined && writes.some(mentions) ? [pick] : [];
}
