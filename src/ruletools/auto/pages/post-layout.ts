// Finds the repeated block that holds a page's posts, from that one page.
import { lettersOf } from '../../../core/words.js';
import { best, count, distinct, groupBy, spread } from '../../learn/lists.js';
import { AUTHOR, BODY, looksLikeDate, PROFILE_LINK, SIGNATURE, SURE_BODY } from './hints.js';
import {
  ancestorsOf,
  chainsTo,
  contains,
  cssOf,
  type Chain,
  type PageElement,
  type PageTree,
  type PageSpan,
} from './page-tree.js';
import { findAuthor, findId, hasDate, nameIn, type AuthorPlace, type IdPlace, type PostSpan } from './post-fields.js';
import { findTextHeader } from './text-header.js';

export interface PostLayout {
  /** A simple selector for each post's element. */
  readonly each: string;
  /** `each` only marks where a post starts, as in a table that gives each post several rows. */
  readonly isOpen: boolean;
  readonly text: Chain;
  readonly posts: readonly PostSpan[];
  readonly id: IdPlace;
  readonly author: AuthorPlace;
  readonly score: number;
}

type Draft = Omit<PostLayout, 'id' | 'author'>;

const MAX_POSTS = 500;
const TEXT_CANDIDATES = 60;
const LAYOUTS_TRIED = 40;
/** A name scores this with a link to a profile, or a class that says what it is. */
export const SURE_AUTHOR = 3;
const SAMPLE_POSTS = 25;
/** Beside one post's text: when it was written and edited, and when its author joined and was last seen. */
const MAX_DATES = 8;
const LAST_POST = /last[-_]?(?:post|repl|activ)|latest/;
/** Authors' own markup, which holds a part of a text at most. */
export const NO_BODY = /^(?:a|b|i|u|em|strong|ul|ol|h\d|blockquote|pre|code|html|body|\*|label|option|button)$/;

/** A well-named element holds a text, even if a byline inside it or what its authors all repeat outweighs that. */
const proseOf = ({ prose, written, words }: PageElement): number =>
  written > 0 && prose < written / 2 && SURE_BODY.test(words) ? written / 2 : prose;

/** A long post must not outweigh many short ones. */
export const weightOf = (element: PageElement): number => {
  const prose = proseOf(element);
  return Math.sign(prose) * Math.sqrt(Math.abs(prose));
};

/** Breaks ties between an element and the wrappers around it. */
export function bonusOf(body: PageElement): number {
  if (/^(?:text|articleBody|commentText)$/.test(body.attributes.itemprop ?? '')) return 1.1;
  if (SIGNATURE.test(body.words)) return 0.5;
  return BODY.test(body.words) ? 1.05 : body.tag === 'p' ? 0.95 : 1;
}

function textCandidates(tree: PageTree): Chain[] {
  const totals = new Map<string, { chain: Chain; weight: number }>();
  for (const element of tree.elements) {
    if (proseOf(element) <= 0 || NO_BODY.test(element.tag)) continue;
    for (const chain of chainsTo(element, { from: 0 }, 1)) {
      // Each post on this page may have one paragraph, and those on the next have more.
      if (chain.at(-1) === 'p') continue;
      const css = cssOf(chain);
      if (!totals.has(css)) totals.set(css, { chain, weight: 0 });
      totals.get(css)!.weight +=
        weightOf(element) * (element.names.length > 1 && chain.at(-1) === element.tag ? 0.3 : 1);
    }
  }
  const ranked = [...totals.values()].sort((a, b) => b.weight - a.weight).map(({ chain }) => chain);
  return [1, 2].flatMap((steps) => ranked.filter(({ length }) => length === steps).slice(0, TEXT_CANDIDATES / 2));
}

/** As the sensor reads them: a post ends where the next one starts, so replies may be nested. */
function spansOf(tree: PageTree, elements: readonly PageElement[], isOpen: boolean): PageSpan[] {
  return elements.map((element, at) => {
    const next = elements[at + 1]?.index ?? tree.elements.length;
    return { element, from: element.index + 1, to: isOpen ? next : Math.min(element.end, next) };
  });
}

function draftOf(
  tree: PageTree,
  each: string,
  isOpen: boolean,
  texts: readonly Chain[],
  spans = spansOf(tree, tree.byName.get(each)!, isOpen),
): Draft | undefined {
  const drafts = texts.map((text): Draft => {
    const posts: PostSpan[] = [];
    let score = 0;
    for (const span of spans) {
      const body = tree.first(text, span);
      if (!body || body.end > span.to) continue;
      posts.push({ ...span, body });
      score += Math.max(weightOf(body) * bonusOf(body), body.prose < -20 ? -3 : 0) + 0.5;
    }
    const sturdiness = text.length === 1 && /[.#[]/.test(text[0]!) ? 1 : /[.#[]/.test(text.at(-1) ?? '') ? 0.995 : 0.98;
    return {
      each,
      isOpen,
      text,
      posts,
      score: score * sturdiness * (isOpen ? 0.8 : 1) * (posts.length / spans.length) ** 0.1,
    };
  });
  return best(drafts, ({ score }) => score, 0);
}

/** Whether each block links elsewhere under a title of its own, as in a list of threads or of search results. */
function isListOfLinks(tree: PageTree, layout: PostLayout, url: string): boolean {
  const posts = spread(layout.posts, SAMPLE_POSTS);
  const names =
    layout.author.score > SURE_AUTHOR ? posts.flatMap((post) => nameIn(tree, post, layout.author) ?? []) : [];
  const ownTitle = lettersOf(tree.title.replace(/\d/g, ''));
  const opensBody = (link: PageElement, body: PageElement): boolean =>
    !/quot|mention/.test(
      ancestorsOf(link, 4)
        .map(({ tag, words }) => tag + words)
        .join(),
    ) && link.textBefore === body.textBefore;
  const links = posts.flatMap((post) =>
    tree
      .named('a', post)
      .filter(({ attributes: { href = '#' }, text, length }) => {
        const title = text?.trim();
        if (href.startsWith('#') || length < 4 || (title && looksLikeDate(title) && length < 45)) return false;
        return (
          !PROFILE_LINK.test(href.replace(/[\w%]+(?:-[\w%]+){2,}/g, '')) && !(url.length > 12 && href.includes(url))
        );
      })
      .filter(
        (link) =>
          ![link, ...ancestorsOf(link, 8)].some(
            ({ words, index, end }) =>
              index >= post.from && (SIGNATURE.test(words) || (AUTHOR.test(words) && end <= post.body.index)),
          ),
      )
      .filter((link) => !names.some((name) => contains(name, link) || contains(link, name)))
      .filter((link) => link.index < post.body.index || opensBody(link, post.body))
      .map((link) => ({
        post,
        link,
        title: lettersOf((link.text ?? String(link.index)).replace(/^\s*\p{L}{1,6} ?:|\d/gu, '')),
      }))
      .filter(({ title }) => title === '' || !ownTitle.includes(title.slice(-20))),
  );
  const groups = groupBy(links, ({ link }) => [link, ...ancestorsOf(link, 2)].map(({ tag }) => tag).join());
  return [...groups.values()].some((group) => {
    const own = distinct(group, ({ post }) => post);
    const titles = distinct(own, ({ title }) => title);
    const isWordy =
      count(
        titles,
        ({ link, title }) =>
          title.length >= (/[\u3000-\ud7ff]/.test(title) ? 6 : 11) && !/^\s*[!-~]+\s*$/.test(link.text ?? ''),
      ) >=
      titles.length / 2;
    return own.length >= 0.8 * posts.length && titles.length >= Math.max(2, 0.4 * own.length) && isWordy;
  });
}

const datesAround = (tree: PageTree, post: PostSpan): number =>
  count(tree.within(post), (one) => one.isDate && !contains(post.body, one));

function complete(tree: PageTree, draft: Draft): PostLayout | undefined {
  const { isOpen, posts } = draft;
  const sample = spread(posts, SAMPLE_POSTS);
  if (count(sample, (post) => hasDate(tree, post)) < 0.6 * sample.length) return undefined;
  if (count(sample, ({ body }) => proseOf(body) > 0) < sample.length / 3) return undefined;
  const id = findId(tree, posts, isOpen);
  const author = id && (findTextHeader(tree, sample, draft.text) ?? findAuthor(tree, sample, isOpen));
  if (!id || !author) return undefined;
  // A list of threads or boards names whoever posted last in each.
  const name = nameIn(tree, posts[0]!, author);
  if (name && ancestorsOf(name, 4).some(({ words }) => LAST_POST.test(words))) return undefined;
  // Nothing repeats on a page with one post, so its names must speak for it.
  if (posts.length === 1 && !(id.isNamed && BODY.test(posts[0]!.body.words) && author.score > SURE_AUTHOR))
    return undefined;
  if (posts.length === 1 && datesAround(tree, posts[0]!) > MAX_DATES) return undefined;
  if (posts.length === 1 && tree.named(posts[0]!.body.names[0]!, posts[0]!).length > 1) return undefined;
  const numbered = count(id.ids, Boolean) / posts.length;
  const sureness =
    0.7 +
    0.05 * Math.min(author.score, 5) +
    (id.isNamed ? 0.03 : 0) +
    (id.pick.css ? 0 : 0.02) -
    (id.isPosition ? 0.05 : 0) -
    (id.pick.attr === 'href' && !id.isNamed ? 0.25 : 0);
  return { ...draft, id, author, score: draft.score * numbered * sureness * (posts.length === 1 ? 0.6 : 1) };
}

/** Short comments under each answer may together outweigh the answers. This finds the answers around them. */
function layoutAround(tree: PageTree, inner: PostLayout, texts: readonly Chain[]): PostLayout | undefined {
  const comments = inner.posts.map(({ element }) => element);
  const names = new Set(comments.flatMap((one) => ancestorsOf(one, 10).flatMap(({ names }) => names.slice(0, -1))));
  const layouts = [...names].flatMap((name) => {
    const elements = tree.byName.get(name)!;
    if (elements.length < 2 || elements.length > MAX_POSTS || elements.some((one) => comments.includes(one))) return [];
    // The question has comments too.
    const below = comments.filter(({ index }) => index > elements[0]!.index);
    if (!below.every((comment) => elements.some((one) => contains(one, comment)))) return [];
    const spans = spansOf(tree, elements, false).map((span) => ({
      ...span,
      to: Math.min(span.to, comments.find(({ index }) => index >= span.from)?.index ?? Infinity),
    }));
    const draft = draftOf(tree, name, false, texts, spans);
    const isLonger = draft && draft.score / elements.length > inner.score / comments.length;
    return (isLonger && draft.posts.length > 1 && complete(tree, draft)) || [];
  });
  return best(
    layouts.filter(({ author }) => author.score > SURE_AUTHOR),
    ({ score }) => score,
  );
}

/** `url` is the page's path and query. Undefined for a page without posts, such as an index or a list. */
export function findLayout(tree: PageTree, url: string): PostLayout | undefined {
  const texts = [...textCandidates(tree), []];
  const drafts = [...tree.byName].flatMap(([name, elements]) => {
    if (/^(?:html|body)\b/.test(name)) return [];
    if (elements.length > MAX_POSTS || (!/[.[]/.test(name) && !/^(?:article|li|tr|table)$/.test(name))) return [];
    const holdsMore = elements.some(({ index, end }) => end - index > 3);
    const mayMark =
      elements.length > 1 &&
      (/\[(?:id|name|data-)/.test(name) || /^t(?:r|able|d)\.|(?:post|msg|message)[-_]?head/.test(name));
    return [
      holdsMore && draftOf(tree, name, false, texts),
      mayMark && draftOf(tree, name, true, texts.slice(0, -1)),
    ].filter((draft) => draft !== false && draft !== undefined);
  });
  const layouts: PostLayout[] = [];
  const listed: PostSpan[] = [];
  const ranked = distinct(
    drafts.sort((a, b) => b.score - a.score),
    ({ posts, isOpen }) => `${isOpen} ${posts.map(({ from }) => from).join()}`,
  );
  let tried = 0;
  for (const draft of ranked) {
    if (layouts.some(({ score }) => score >= draft.score) || tried >= LAYOUTS_TRIED) break;
    if (!hasDate(tree, draft.posts[0]!) && !hasDate(tree, draft.posts.at(-1)!)) continue;
    tried++;
    const layout = complete(tree, draft);
    if (!layout) continue;
    if (draft.posts.length > 1 && isListOfLinks(tree, layout, url)) {
      if (!draft.isOpen) listed.push(...draft.posts);
    } else layouts.push(layout);
  }
  const overlapsList = ({ posts }: PostLayout): boolean =>
    count(posts, ({ body }) => listed.some(({ element }) => contains(element, body) || contains(body, element))) >
    posts.length / 2;
  const winner = best(
    layouts.filter((layout) => !overlapsList(layout)),
    ({ score }) => score,
  );
  const outer = winner && layoutAround(tree, winner, texts.slice(0, -1));
  return outer && !isListOfLinks(tree, outer, url) ? outer : winner;
}
