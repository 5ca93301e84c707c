// Finds a thread's opening post where it is not one of the repeated blocks.
import { best } from '../../learn/lists.js';
import { BODY } from './hints.js';
import { ancestorsOf, chainsTo, contains, spanOf, type Chain, type PageElement, type PageTree } from './page-tree.js';
import { findAuthor, hasDate, nameIn, type AuthorPlace, type PostSpan } from './post-fields.js';
import { bonusOf, NO_BODY, SURE_AUTHOR, weightOf, type PostLayout } from './post-layout.js';

/** An opening post that is built unlike the replies, as a question is above its answers. */
export interface OpeningPost {
  readonly each: string;
  readonly text: Chain;
  readonly post: PostSpan;
  readonly author: AuthorPlace;
}

const MIN_OPENING_PROSE = 40;
const NOT_A_POST = /summary|notice|announce|crumb|banner|login|welcome/;
/** An element with more pieces of text above the post's own is the page, whose names are anybody's. */
const MAX_BYLINE_PIECES = 30;

export function findOpeningPost(tree: PageTree, layout: PostLayout): OpeningPost | undefined {
  const top = layout.posts[layout.id.ids.findIndex(Boolean)]!;
  const above = tree.elements.slice(0, top.element.index).filter(({ end }) => end <= top.element.index);
  const heading = above.findLast(({ tag }) => tag === 'h1');
  const topName = nameIn(tree, top, layout.author)?.text?.trim();
  // A class of the page's grid says nothing.
  const textNames = top.body.names
    .slice(0, -1)
    .filter((name) => tree.byName.get(name)!.length <= 3 * layout.posts.length + 3);
  const isLikeReplies = ({ names }: PageElement): boolean => names.some((name) => textNames.includes(name));
  // The comments under a question have texts, ids and names of their own.
  const commentLists = above.filter(
    (one) => /(?<![\w-])comments\b/.test(one.words) && tree.within(spanOf(one)).some(({ isDate }) => isDate),
  );
  const bodies = above
    .filter(
      (one) =>
        !NO_BODY.test(one.tag) &&
        (isLikeReplies(one) ? one.prose > 0 : one.prose > MIN_OPENING_PROSE && BODY.test(one.words)),
    )
    .filter(
      (one) =>
        isLikeReplies(one) || (one.index > (heading?.index ?? 0) && !commentLists.some((list) => contains(list, one))),
    )
    .map((body) => ({ body, score: weightOf(body) * bonusOf(body) * (isLikeReplies(body) ? 1.3 : 1) }))
    .sort((a, b) => b.score - a.score || b.body.index - a.body.index)
    .slice(0, 6);
  for (const { body } of bodies) {
    const end = (commentLists.find(({ index }) => index >= body.end) ?? top.element).index;
    const found = ancestorsOf(body, 6).flatMap((element): OpeningPost[] => {
      const post = { element, from: element.index + 1, to: Math.min(element.end, end), body };
      // The sensor would end the post at a reply's element, before its text.
      if (tree.named(layout.each, { from: post.from, to: body.index }).length > 0) return [];
      const each = element.names.slice(0, -1).find((name) => tree.byName.get(name)!.length === 1);
      const text = chainsTo(body, post).find((chain) => tree.first(chain, post) === body);
      const isNear = body.textBefore - element.textBefore < MAX_BYLINE_PIECES;
      const author = each && text && isNear && hasDate(tree, post) ? findAuthor(tree, [post], false) : undefined;
      const name = author && nameIn(tree, post, author);
      if (!author || !name || author.score < 2.5 || contains(body, name)) return [];
      // A thread's header repeats the name of whoever wrote the top post.
      const isHeader = !isLikeReplies(body) && name.text?.trim() === topName && body.prose < 3 * MIN_OPENING_PROSE;
      // An element around all posts also holds the page's menus, which link to members too.
      const slack = contains(element, top.element) ? 0 : MAX_BYLINE_PIECES / 3;
      const isAboveTitle = name.textBefore < (heading?.textBefore ?? (slack ? 0 : Infinity)) - slack;
      const isSure = isLikeReplies(body) || (author.score > SURE_AUTHOR && !NOT_A_POST.test(body.words));
      return isHeader || isAboveTitle || !isSure ? [] : [{ each: each!, text: text!, post, author }];
    });
    // The smallest element that has a good name in it.
    const winner = best(found, ({ author }) => Math.min(author.score, 4));
    if (winner) return winner;
  }
  return undefined;
}
