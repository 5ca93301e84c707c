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
export const threadPostsPath = (host: string, thread: string): string => `${threadPath(host, thread)}/posts`;
export const topicPath = (host: string, thread: string): string => under('topics', host, thread);

interface PostIds {
  host: string;
  post?: string | null;
  /** The archive's own number, which finds a post whose id the traffic has not revealed. */
  number?: number | null;
}

/** The number goes along with the id, because a forum may give a deleted post's id to a new one. */
export function postPath({ host, post, number }: PostIds): string {
  return address(under('posts', host, post ?? ''), { number });
}

/** `version` is an index from 0, as the API gives it. */
export function versionPath(ids: PostIds, version: number | null): string {
  return address(postPath(ids), { version: version === null ? null : version + 1 });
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
