// Finds what a template prints inside the element of each post's text.
import { best, distinct, groupBy } from '../../learn/lists.js';
import { contains, cssOf, spanOf, type PageElement, type PageTree } from './page-tree.js';
import { nameIn } from './post-fields.js';
import type { PostLayout } from './post-layout.js';

const RULED_LINE = /^(?:_{8,40}|-{8,40})$/;

/** Old templates mark a signature only by a typed line above it. Two authors who drew the same one did not type it. */
export function signaturePattern(tree: PageTree, { posts, author }: PostLayout): string | undefined {
  const lines = posts.flatMap((post) => {
    const line = tree.textsIn(post.body).findLast((text) => RULED_LINE.test(text));
    return line ? [{ line, name: nameIn(tree, post, author)?.text }] : [];
  });
  const groups = [...groupBy(lines, ({ line }) => line).values()];
  const line = best(groups, (group) => distinct(group, ({ name }) => name).length, 1)?.[0]!.line;
  return line && `(?<=>)\\s*${line[0]}{${line.length}}\\s*<[\\s\\S]*`;
}

/** A short last line with a date, as an edit leaves. */
function isClosingNotice(tree: PageTree, element: PageElement, body: PageElement): boolean {
  const isLast = tree.elements.slice(element.end, body.end).every(({ length }) => length === 0);
  const isDated = tree.elements.slice(element.index, element.end).some(({ isDate }) => isDate);
  return isLast && isDated && element.length < 150 && element.textBefore > body.textBefore && element.words !== '';
}

/** Selectors for what a template puts inside the element of each text, such as buttons or the author's name. */
export function furnitureIn(tree: PageTree, { posts, author }: PostLayout): string[] {
  const inside = posts.map(({ body }) => tree.within(spanOf(body)));
  const names = groupBy(
    inside.flatMap((elements, at) =>
      elements.flatMap((element) => element.names.slice(0, -1).map((name) => ({ name, element, at }))),
    ),
    ({ name }) => name,
  );
  const found = [...names.values()].filter((uses) => {
    const isEverywhere = new Set(uses.map(({ at }) => at)).size >= Math.max(2, 0.7 * posts.length);
    const isOwn = uses.some(({ element, at }) => element.prose > 0 || element.length >= 0.9 * posts[at]!.body.length);
    const isNotice = uses.every(({ element, at }) => isClosingNotice(tree, element, posts[at]!.body));
    return (
      (isNotice || (isEverywhere && !isOwn)) &&
      uses.some(({ element }) => element.length > 0) &&
      !/quote|cod|mention|link|^a\b/i.test(uses[0]!.name)
    );
  });
  const outermost = found.filter(
    ([use]) =>
      !found.some((other) => other.some(({ element }) => element !== use!.element && contains(element, use!.element))),
  );
  const own = author.chains.filter((chain) => posts.every(({ body }) => tree.first(chain, spanOf(body)))).map(cssOf);
  return [...distinct(outermost, ([use]) => use!.element).map(([use]) => use!.name), ...own];
}
