import { useLocation } from 'preact-iso/router';

export type Parameters = Record<string, string | number | boolean | null | undefined>;

/** Adds parameters to a path, which may have some already. Those without a value are left out. */
export function address(target: string, parameters: Parameters = {}): string {
  const [path = '', query] = target.split('?');
  const search = new URLSearchParams(query);
  for (const [name, value] of Object.entries(parameters))
    if (value !== undefined && value !== null && value !== '') search.set(name, String(value));
  return search.size > 0 ? `${path}?${search.toString()}` : path;
}

const under = (kind: string, host: string, id: string): string =>
  `/${kind}/${encodeURIComponent(host)}/${encodeURIComponent(id)}`;

export const threadPath = (host: string, thread: string): string => under('threads', host, thread);
export const topicPath = (host: string, thread: string): string => under('topics', host, thread);

interface PostIds {
  host: string;
  post?: string | null;
  /** The archive's own number, which finds a post whose id the traffic has not revealed. */
  number?: number | null;
}

export function postPath({ host, post, number }: PostIds): string {
  return address(under('posts', host, post ?? ''), { number: post ? null : number });
}

/** The page of the post if there is one, else of the thread. */
export function closestPath(ids: PostIds & { thread: string | null }): string | undefined {
  if (ids.post || typeof ids.number === 'number') return postPath(ids);
  return ids.thread === null ? undefined : threadPath(ids.host, ids.thread);
}

/** The address of this page with some parameters changed. */
export function useVariant(): (changes: Parameters) => string {
  const { path, query } = useLocation();
  return (changes) => address(path, { ...query, ...changes });
}

/** A stranger's link as a whole http(s) address, or null when it is anything else. */
export function webAddress(href: string, base?: string | null): string | null {
  const absoluteBase = base?.replace(/^\/\//, 'https://');
  const candidate = href.replace(/^\/\//, 'https://');
  if (!URL.canParse(candidate, absoluteBase)) return null;
  const url = new URL(candidate, absoluteBase);
  return url.protocol === 'https:' || url.protocol === 'http:' ? url.href : null;
}
