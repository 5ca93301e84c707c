// Rules for a forum of no known engine, from one of its thread pages.
import { isUnreadable } from '../../../forum/counts.js';
import {
  FORMAT_VERSION,
  type ContentRule,
  type Pick,
  type PostsRule,
  type Rules,
  type ViewRule,
} from '../../../rules/format.js';
import { Address } from '../../../rules/url-shape.js';
import { PAGES } from '../report.js';
import { furnitureIn, signaturePattern } from './furniture.js';
import { FORUM } from './hints.js';
import { declaredTypes, findLinkedPosts } from './linked-data.js';
import { findOpeningPost } from './opening-post.js';
import { cssOf, PageTree } from './page-tree.js';
import { findDate, findId } from './post-fields.js';
import { findLayout, SURE_AUTHOR, type PostLayout } from './post-layout.js';
import { cluesIn, routesOf } from './routes.js';
import { mayBeThread, threadAddress, type PageClues } from './thread-address.js';

const linksTo = (...words: string[]): string => words.map((word) => `a[href*=${word} i]`).join(', ');

/**
 * Guests often carry a session cookie too. A page is a guest's if it offers a way in and no way out. Links count only
 * above the posts, since members write links too.
 */
export const GUEST: Pick = {
  all: [
    {
      any: [
        'form input[type=password]',
        {
          all: [
            { part: 'above', css: linksTo('login', 'signin', 'sign-in', 'sign_in') },
            { part: 'above', css: linksTo('register', 'signup', 'sign-up', 'sign_up') },
          ],
        },
      ],
    },
    { not: [linksTo('logout', 'log-out', 'logoff', 'signout', 'sign-out', 'sign_out'), 'form[action*=logout i]'] },
  ],
};

/** The same for every site, since the page that rules are inferred from need not show them. */
const CONTENT = {
  drop: [
    '[class*=signature i]',
    '[data-role*=signature i]',
    '.sig',
    '[class$=_sig]',
    '[class*=lastedit i]',
    '[class*=last-edit i]',
    '[class*=edited i]',
    'blockquote > cite',
    'blockquote > div > cite',
  ],
} satisfies ContentRule;

const ARTICLE_TYPES = /^(?:\w*Article|BlogPosting|Product|Recipe|Review)$/;
const FORUM_TYPES = /^(?:DiscussionForumPosting|QAPage|Question)$/;

/** Comments under an article, reviews and calendars have ids, names and dates too. */
function kindOfPage(tree: PageTree, host: string, { path, pairs }: Address): 'forum' | 'article' | 'unknown' {
  const types = [
    ...declaredTypes(tree.linkedData),
    ...tree.elements.flatMap(({ attributes: { itemtype } }) => itemtype?.split('/').at(-1) ?? []),
  ];
  // The questions under an article are its own author's.
  if (types.includes('FAQPage') && !types.includes('DiscussionForumPosting') && !FORUM.test(host + path))
    return 'article';
  if (types.some((type) => FORUM_TYPES.test(type))) return 'forum';
  const takesComments = tree
    .named('form', tree.whole)
    .some(({ attributes: { action = '' } }) => /comments?-post/.test(action));
  const folders = path.replace(/[\w%]+(?:-[\w%]+){2,}/g, '');
  if (!takesComments && (FORUM.test(`${host} ${folders} ${pairs.join(' ')}`) || /\/[td]\//.test(folders)))
    return 'forum';
  const isBlog = tree.elements.some(({ tag, words }) =>
    (tag === 'body' ? /\bsingle-post\b/ : /\bcomment-?list\b/).test(words),
  );
  const isDated = /\/(?:19|20)\d\d\/\d\d\//.test(path);
  return takesComments || isBlog || isDated || types.some((type) => ARTICLE_TYPES.test(type)) ? 'article' : 'unknown';
}

const ARTICLE_PROSE = 2500;

/** Where nothing says that a page is a forum's, its posts must leave no doubt. */
function isBeyondDoubt(tree: PageTree, { posts, id, author }: PostLayout): boolean {
  const above = tree.elements.filter(({ end }) => end <= posts[0]!.element.index);
  const followsArticle = above.some(({ prose }) => prose > ARTICLE_PROSE);
  return (
    posts.length > 1 && (id.isNamed || author.score > SURE_AUTHOR + 1) && author.score > SURE_AUTHOR && !followsArticle
  );
}

function titlePicks(tree: PageTree): Pick[] {
  const meta = tree.byName.get('meta[property="og:title"]')?.[0]?.attributes.content;
  const headings = tree.byName.get('h1') ?? [];
  const heading = headings.length === 1 ? headings[0]!.text?.trim() : undefined;
  const inMeta = { css: 'meta[property="og:title"]', attr: 'content' };
  // A heading may name the whole site, and the other titles often end with that name.
  const fromHeading = heading && meta?.startsWith(heading) ? [{ css: 'h1' }] : [];
  return [...fromHeading, ...(meta ? [inMeta] : []), { css: 'title' }];
}

function postsRule(tree: PageTree, layout: PostLayout): PostsRule {
  const { each, isOpen, text, posts, id, author } = layout;
  const replies = {
    each,
    open: isOpen || undefined,
    // The same element may also wrap what is no post, such as a thread's title.
    id: tree.byName.get(each)!.length > posts.length ? { all: [cssOf(text), id.pick] } : id.pick,
    text: cssOf(text),
    author: author.picks,
    date: findDate(tree, posts),
  };
  // A post that is built otherwise would lose its first lines with the others' headers.
  const opening = author.header ? undefined : findOpeningPost(tree, layout);
  if (!opening) return replies;
  const first = `:scope:is(${opening.each})`;
  const both = (own: readonly Pick[], others: readonly Pick[]): Pick[] => [
    ...own.map((pick) => ({ all: [first, pick] })),
    ...others,
  ];
  const own = findId(tree, [opening.post], false);
  const sharesIds =
    own?.isNamed === true && own.ids[0]!.length >= id.ids.find(Boolean)!.length - 1 && !id.ids.includes(own.ids[0]);
  return {
    ...replies,
    each: isOpen ? `${opening.each}, ${each}` : `:is(${opening.each}, ${each})`,
    first,
    ...(sharesIds ? { firstId: { css: opening.each, inside: own.pick } } : { firstPrefix: 't' }),
    text: both([{ css: cssOf(opening.text) }], [{ css: replies.text }]),
    author: both(opening.author.picks, author.picks),
    date: both(findDate(tree, [opening.post]), replies.date),
  };
}

function rulesOf(views: Record<string, ViewRule>, content: ContentRule, hasWords: boolean): Rules {
  return { format: FORMAT_VERSION, name: PAGES, ...(hasWords && { ids: 'words' }), content, views };
}

function markupRules(tree: PageTree, url: string, layout: PostLayout, clues: PageClues): Rules | null {
  const routes = routesOf(tree, url, layout, clues);
  if (!routes) return null;
  const view = {
    guest: GUEST,
    guestsOnly: true,
    title: titlePicks(tree),
    idsPerThread: layout.id.isPosition || undefined,
    posts: postsRule(tree, layout),
  };
  const remove = [...(layout.author.header ?? []), signaturePattern(tree, layout) ?? []].flat();
  return rulesOf(
    Object.fromEntries(Object.entries(routes.views).map(([name, route]) => [name, { ...route, ...view }])),
    { drop: [...CONTENT.drop, ...furnitureIn(tree, layout)], remove: remove.length > 0 ? remove : undefined },
    routes.isWord || layout.id.ids.some((id) => /\D/.test(id ?? '')),
  );
}

function treeOf(html: string): PageTree | null {
  try {
    return new PageTree(html);
  } catch (error) {
    if (isUnreadable(error)) return null;
    throw error;
  }
}

/** Rules that read this page and its like for guests, or null if it is no thread's page. `url` is a path and query. */
export function inferRules(host: string, url: string, html: string): Rules | null {
  const address = new Address(url);
  const tree = mayBeThread(url) ? treeOf(html) : null;
  const kind = tree && kindOfPage(tree, host, address);
  if (!tree || kind === 'article') return null;
  const layout = findLayout(tree, url);
  if (kind === 'unknown' && !(layout && isBeyondDoubt(tree, layout))) return null;
  const clues = cluesIn(tree, layout);
  const place = threadAddress(url, clues);
  const linked = place && findLinkedPosts(tree.linkedData, place.inAddress);
  // The markup has the links, quotes and pictures that linked data leaves out, so it wins if it shows as many posts.
  if (layout && layout.posts.length + 1 >= (linked?.count ?? 0)) return markupRules(tree, url, layout, clues);
  if (!linked) return null;
  const { request, thread, isWord } = place;
  const guest: Pick = { part: 'above', inside: GUEST };
  const page = { request, guest, guestsOnly: true, thread, in: linked.in, title: linked.title, posts: linked.posts };
  return rulesOf({ page }, {}, isWord);
}
