import { useLocation } from 'preact-iso/router';

export type Parameters = Record<string, string | number | boolean | null | undefined>;

/** Leaves out the parameters that have no value. */
export function address(path: string, parameters: Parameters = {}): string {
  const search = new URLSearchParams();
  for (const [name, value] of Object.entries(parameters))
    if (value !== undefined && value !== null && value !== '') search.set(name, String(value));
  return search.size > 0 ? `${path}?${search.toString()}` : path;
}

const under = (kind: string, host: string, id: string): string =>
  `/${kind}/${encodeURIComponent(host)}/${encodeURIComponent(id)}`;

export const threadPath = (host: string, thread: string): string => under('threads', host, thread);
export const postPath = (host: string, post: string): string => under('posts', host, post);
export const topicPath = (host: string, thread: string): string => under('topics', host, thread);

/** A post whose id the traffic has not revealed goes by the archive's own number for it. */
export function storedPostPath(
  { host, post, number }: { host: string; post: string | null; number: number },
  parameters: Parameters = {},
): string {
  return address(postPath(host, post ?? ''), post === null ? { number, ...parameters } : parameters);
}

/** The page of a post or, while its id is unknown, of its thread. */
export function closestPath(place: { host: string; thread: string | null; post?: string | null }): string | undefined {
  if (place.post) return postPath(place.host, place.post);
  return place.thread === null ? undefined : threadPath(place.host, place.thread);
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
