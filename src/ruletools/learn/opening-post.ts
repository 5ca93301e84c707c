import type { HTMLElement } from 'node-html-parser';
import type { Pick, PostsRule } from '../../rules/format.js';
import { Json } from '../../markup/json-path.js';
import { descendants } from '../../markup/selector.js';
import { authorPicks } from './author.js';
import { datePicks } from './post-details.js';
import { echoesOf, isMainText, weightOf, type SubmittedText } from './echoes.js';
import { elementsHolding, kindOf, pageTree, wrapperOf, type ListLayout, type OpeningPostLayout } from './layout.js';
import { best, distinct, groupBy, spread } from './lists.js';
import { eachOf, postIdPicks, type ShownPost, type ThreadPage } from './pages.js';
import type { OpeningPostId, PageKind } from './page-kind.js';
import { readId, readText } from './picks.js';
import { familyOf, type RouteLearner } from './routes.js';
import type { ParsedExchange } from './traffic.js';
import { ancestors, namesOf, select, selectorsOf, within } from './tree.js';
import type { Vocabulary } from './vocabulary.js';
import { contains, typedWords, wordsIn, wordsOf } from './words.js';

const SAMPLE_PAGES = 20;
const PREFIX = 't';

/** The selectors for the one element of a kind that stands above the replies. */
function openingLayoutOf(
  place: HTMLElement,
  roots: readonly HTMLElement[],
  { each, text: listed }: ListLayout,
  routes: RouteLearner,
): OpeningPostLayout | undefined {
  const { isPrintable } = routes.vocabulary;
  const kind = kindOf(place);
  const samples = roots.map((root) => {
    const replies = select(root, each.css!).filter((post) => select(post, listed.css!).length > 0);
    const texts = [...descendants(root)].filter((one) => one.rawTagName === place.rawTagName && kindOf(one) === kind);
    return { root, replies, text: texts.find((one) => one.range[0] < (replies[0]?.range[0] ?? Infinity)) };
  });
  const model = best(
    samples.filter(({ text }) => text),
    ({ replies }) => replies.length,
    0,
  );
  if (!model?.text) return undefined;
  // The selector for the replies may fit it too, and must then find the same element.
  const outermost =
    select(model.root, each.css!).find((post) => within(model.text!, post)) ??
    wrapperOf(model.text, model.replies.slice(-1));
  for (const wrapper of [model.text, ...ancestors(model.text)].filter((one) => within(one, outermost)).reverse()) {
    const css = namesOf(wrapper).find(
      (name) =>
        isPrintable(name) &&
        samples.every(({ root, text }) => {
          const [found, ...others] = select(root, name);
          if (!found || !text) return !found && !text;
          return others.length === 0 && within(text, found);
        }),
    );
    if (css === undefined) continue;
    const text = selectorsOf(model.text, wrapper).find(
      (inner) =>
        isPrintable(inner) &&
        samples.every((one) => !one.text || select(select(one.root, css)[0]!, inner)[0] === one.text),
    );
    if (text !== undefined) return { each: css, first: css.replace(/^[a-z\d*-]+/, ':scope'), text };
  }
  return undefined;
}

/**
 * An opening post that is built unlike the replies: a form's text came back on a thread page that listed no post, and
 * never in the list. Pages with replies have the same element above them.
 */
export function learnOpeningPost(
  layout: ListLayout,
  submissions: readonly SubmittedText[],
  all: readonly ParsedExchange[],
  routes: RouteLearner,
): OpeningPostLayout | undefined {
  const each = layout.each.css;
  if (each === undefined) return undefined;
  const pages = all.filter(
    (one) => one.isPage && !(one.body instanceof Json) && familyOf(routes.ofRequest(one)) === layout.family,
  );
  const textsOf = (page: ParsedExchange): HTMLElement[] =>
    select(pageTree(page), each).flatMap((post) => select(post, layout.text.css!).slice(0, 1));
  const texts = new Map(pages.map((page) => [page, textsOf(page)]));
  const bare = pages.filter((page) => texts.get(page)!.length === 0);
  const isListed = ({ recorded, own }: SubmittedText): boolean =>
    pages.some(
      (page) =>
        page.at > recorded.at &&
        texts.get(page)!.some((text) => contains(wordsIn(text), own) && wordsIn(text).length < 1.2 * own.length + 2),
    );
  const echoes = echoesOf(submissions.filter(isMainText), bare, (page, submission) => {
    const isTitle = contains(wordsOf(readText('title', { item: page.body }) ?? ''), submission.own);
    return isTitle
      ? []
      : elementsHolding(pageTree(page), submission).filter(({ rawTagName }) => !/^h\d$/.test(rawTagName));
  }).filter(({ submission }) => !isListed(submission));
  const likeliest = best(groupBy(echoes, ({ place }) => kindOf(place)).values(), weightOf);
  if (!likeliest) return undefined;
  const sample = [
    ...spread(
      pages.filter((page) => !bare.includes(page)),
      SAMPLE_PAGES,
    ),
    ...likeliest.map(({ page }) => page),
  ];
  return openingLayoutOf(likeliest[0]!.place, sample.map(pageTree), layout, routes);
}

const openingPostsOf = (pages: readonly ThreadPage[]): ShownPost[] =>
  pages.flatMap(({ posts }) => posts.filter(({ isOpening }) => isOpening));

/** Gives each such post its id: its own number, or its thread's. One that a reply could have too gets a prefix. */
export function numberOpeningPosts(
  openingPost: OpeningPostLayout,
  pages: readonly ThreadPage[],
  thread: readonly Pick[],
  all: readonly ParsedExchange[],
  routes: RouteLearner,
): OpeningPostId {
  const openingPosts = openingPostsOf(pages);
  const replies = pages.flatMap(({ listed }) => listed);
  const isFresh = ({ page }: ShownPost): boolean =>
    page.listed.length === 0 &&
    pages.find((other) => other.thread === page.thread) === page &&
    all.some(
      ({ at, fields }) =>
        at < page.at &&
        at >= page.at - 2 &&
        fields.some(({ value }) => contains(typedWords(value), page.posts[0]!.words)),
    );
  /** Whether these numbers come from the counter that numbers the replies. */
  const isInStep = (idOf: (one: ShownPost) => string | undefined): boolean => {
    const numbered = openingPosts.map((one) => ({ one, id: Number(idOf(one)) }));
    const fits = ({ one, id }: (typeof numbered)[number]): boolean => {
      const isNew = isFresh(one);
      return replies.every(({ post, page }) => {
        if (page.thread === one.page.thread) return Number(post) > id;
        return isNew && page.at < one.page.at ? Number(post) < id : Number(post) !== id;
      });
    };
    return (
      numbered.every(({ one, id }) => id > 0 && fits({ one, id })) &&
      distinct(numbered, ({ id }) => id).length === distinct(openingPosts, ({ page }) => page.thread).length &&
      numbered.some(({ id }) => replies.some(({ post }) => Number(post) <= id + 1))
    );
  };
  const own = postIdPicks(openingPosts, routes);
  if (own.length > 0 && isInStep((one) => readId(own, one))) {
    for (const one of openingPosts) one.post = readId(own, one)!;
    return { firstId: [{ css: openingPost.each, inside: own }] };
  }
  const firstPrefix = isInStep(({ page }) => page.thread) ? undefined : PREFIX;
  for (const one of openingPosts) one.post = (firstPrefix ?? '') + one.page.thread;
  return { firstId: thread, firstPrefix };
}

/** The keys of `posts` that read both the opening post and the replies. */
export function openingPostRules(
  openingPost: OpeningPostLayout,
  { layout, pages, openingId }: PageKind,
  replies: { readonly author: Pick[]; readonly date: Pick[] },
  vocabulary: Vocabulary,
): Partial<PostsRule> {
  const openingPosts = openingPostsOf(pages).filter(({ content }) => content);
  const both = (own: Pick[], others: Pick[]): Pick[] => {
    const isSame = openingPosts.every((one) => readText(own, one) === readText(others, one));
    return own.length === 0 || isSame
      ? others
      : [...own.map((pick) => ({ all: [openingPost.first, pick] })), ...others];
  };
  return {
    each: eachOf(layout),
    text: both([{ css: openingPost.text }], [layout.text]),
    author: both(authorPicks(openingPosts, vocabulary), replies.author),
    date: both(datePicks(openingPosts, vocabulary), replies.date),
    first: openingPost.first,
    ...openingId,
  };
}
