// The addresses at which a layout is read: a thread's own, and those that have only the id of one of its posts.
import type { Pick } from '../../../rules/format.js';
import { THREAD } from './hints.js';
import type { PageTree } from './page-tree.js';
import { findThreadId } from './post-fields.js';
import type { PostLayout } from './post-layout.js';
import { mayBeThread, postAddress, threadAddress, type PageClues, type ThreadAddress } from './thread-address.js';

export interface Routes {
  /** By the names of their views. */
  readonly views: Readonly<Record<string, { readonly request: string; readonly thread: Pick; readonly when?: Pick }>>;
  /** A thread's id is a slug. */
  readonly isWord: boolean;
}

const OWN_ADDRESS = [
  { css: 'link[rel=canonical]', name: 'link[rel="canonical"]', attr: 'href' },
  { css: 'meta[property="og:url"]', name: 'meta[property="og:url"]', attr: 'content' },
];

export function cluesIn(tree: PageTree, layout: PostLayout | undefined): PageClues {
  const named = tree.elements.flatMap(({ attributes }) =>
    Object.entries(attributes).flatMap(([key, value]) => {
      const label = key === 'value' ? attributes.name : key === 'id' || key === 'class' ? value : key;
      return THREAD.test(label ?? '') && key !== 'href' ? (value.match(/\d+/g) ?? []) : [];
    }),
  );
  const postIds = layout?.id.isPosition ? [] : (layout?.id.ids.filter((id) => id !== undefined) ?? []);
  return { title: tree.title, named: new Set(named), postIds };
}

/** The path and query that a link on the page at `url` leads to. */
function targetOf(link: string, url: string): string | undefined {
  const base = `http://host${url}`;
  if (!URL.canParse(link, base)) return undefined;
  const { pathname, search } = new URL(link, base);
  return mayBeThread(pathname + search) ? pathname + search : undefined;
}

/** The thread that a page gives as its own address, and how to take it from there. */
function canonicalOf(tree: PageTree, url: string, clues: PageClues): { place: ThreadAddress; pick: Pick } | undefined {
  for (const { css, name, attr } of OWN_ADDRESS) {
    const link = tree.byName.get(name)?.[0]?.attributes[attr];
    const target = link && targetOf(link, url);
    const place = target && threadAddress(target, clues);
    if (place) return { place, pick: { css, attr, ...place.inAddress } };
  }
  return undefined;
}

/** The address of a post's link to itself, if that names no thread. Links to quote or report it have no fragment. */
function permalinkIn(
  tree: PageTree,
  url: string,
  { posts, id }: PostLayout,
  thread: string,
): ThreadAddress | undefined {
  const own = id.ids.at(-1);
  if (!own || id.isPosition) return undefined;
  for (const { attributes } of tree.named('a', posts.at(-1)!)) {
    const [link = '', fragment] = (attributes.href ?? '').split('#');
    const target = fragment?.includes(own) ? targetOf(link, url) : undefined;
    if (target && !target.split(/\D+/).includes(thread) && !target.includes(`/${thread}`))
      return postAddress(target, (one) => one === own);
  }
  return undefined;
}

/** Undefined if neither the address nor the page names a thread. */
export function routesOf(tree: PageTree, url: string, layout: PostLayout, clues: PageClues): Routes | undefined {
  const isPost = (id: string): boolean => clues.postIds.includes(id);
  const requested = threadAddress(url, clues);
  const canonical = canonicalOf(tree, url, clues);
  const inLink = (fits: (id: string) => boolean): Pick | undefined => {
    const pick = findThreadId(tree, layout.posts[0]!.body, fits);
    return pick && { part: 'above', ...pick };
  };
  const routes = (
    own: ThreadAddress | undefined,
    post: ThreadAddress | undefined,
    thread: Pick | undefined,
  ): Routes => {
    const permalink = post && thread && { request: post.request, when: thread, thread };
    const page = own && own.request !== permalink?.request && { request: own.request, thread: own.thread };
    return {
      views: page ? { ...(permalink && { permalink }), page } : { page: permalink! },
      isWord: own?.isWord ?? false,
    };
  };

  const ofPost = !requested || requested.isWord || isPost(requested.id) ? postAddress(url, isPost) : undefined;
  if (ofPost && canonical && canonical.place.id !== ofPost.id) return routes(canonical.place, ofPost, canonical.pick);
  const linked = ofPost && inLink((id) => id !== ofPost.id);
  if (linked) return routes(undefined, ofPost, linked);
  if (!requested) return undefined;
  const thread = canonical?.place.id === requested.id ? canonical.pick : inLink((id) => id === requested.id);
  const permalink = permalinkIn(tree, url, layout, requested.id);
  // A shape of wildcards would also take profiles.
  const isOwnShape = permalink && permalink.request !== requested.request && /\?\w|\w\/?\*\(/.test(permalink.request);
  return routes(requested, isOwnShape ? permalink : undefined, thread);
}
