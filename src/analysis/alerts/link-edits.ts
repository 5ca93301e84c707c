/** Which links to other sites an edit brought and took away. */
import type { Post } from '../../archive/format/records.js';
import type { Reads } from '../../archive/read/reads.js';
import type { Content } from '../../forum/observation.js';
import { numberKey } from '../../kv/table.js';
import { hashText } from '../hash.js';
import type { AnalysisTables } from '../tables.js';

const MAX_LISTED = 20;
/** A domain is familiar on a site while this many other members' standing posts link to it, of the few that are remembered. */
const [FAMILIAR_AUTHORS, REMEMBERED_POSTS] = [2, 6];

/** From when it was written, as far as that is known, and else from when it was first seen. */
export function ageAt({ created, posted, seen }: Post, time: number): number {
  return Math.max(0, time - (created || posted === null ? seen : Math.min(seen, Date.parse(posted) || seen)));
}

const hostOf = (url: URL): string => url.hostname.replace(/^www\./, '');

function webAddress(href: string): URL | null {
  const url = URL.parse(href.replace(/^\/\//, 'https://'));
  return url && /^https?:$/.test(url.protocol) ? url : null;
}

/** By what tells two links apart: neither the scheme, `www.`, a closing slash nor the fragment does. */
function outwardLinks({ links }: Content, ownHosts: string[]): Map<string, string> {
  const found = new Map<string, string>();
  for (const { href } of links) {
    const url = webAddress(href);
    if (url && !ownHosts.includes(hostOf(url)))
      found.set(hostOf(url) + url.pathname.replace(/\/$/, '') + url.search, href);
  }
  return found;
}

/** `version` is the one that the edit made. */
export function changedLinks(reads: Reads, post: Post, version: number): { added: string[]; removed: string[] } {
  const [before, after] = reads.versions(post, version - 1, version + 1).map(({ content }) => content);
  // A reader who was not shown all of the post may not have been shown its links.
  if (!before || !after || before.partial) return { added: [], removed: [] };
  const ownHosts = [`//${post.site}`, post.url, reads.threadOf(post)?.url].flatMap((address) => {
    const url = address ? webAddress(address) : null;
    return url ? [hostOf(url)] : [];
  });
  const [old, now] = [outwardLinks(before, ownHosts), outwardLinks(after, ownHosts)];
  // A page makes a link of an address that a form sent as plain text.
  const onlyIn = (links: Map<string, string>, others: Map<string, string>, { text }: Content): string[] =>
    [...links]
      .filter(([key, href]) => !others.has(key) && !text.split(/\s+/).includes(href))
      .map(([, href]) => href)
      .slice(0, MAX_LISTED);
  return { added: onlyIn(now, old, before), removed: onlyIn(old, now, after) };
}

function domainKey(site: string, href: string): string | null {
  const url = webAddress(href);
  return url && site + numberKey(hashText(hostOf(url)));
}

const domainKeysOf = ({ site, latest }: Post): Set<string> =>
  new Set(latest?.content.links.slice(0, MAX_LISTED).flatMap(({ href }) => domainKey(site, href) ?? []));

/** Takes note of the domains that a new post links to. */
export function learnDomains({ linkedDomains }: AnalysisTables, post: Post): void {
  for (const key of domainKeysOf(post))
    linkedDomains.put(key, [post.number, ...(linkedDomains.get(key) ?? [])].slice(0, REMEMBERED_POSTS));
}

/** Forgets those that the post has lost. `after` is null once it is gone. */
export function forgetDomains({ linkedDomains }: AnalysisTables, post: Post, after: Post | null): void {
  const kept = after && domainKeysOf(after);
  for (const key of domainKeysOf(post)) {
    if (kept?.has(key)) continue;
    const others = linkedDomains.get(key)?.filter((number) => number !== post.number);
    if (others?.length === 0) linkedDomains.delete(key);
    else if (others) linkedDomains.put(key, others);
  }
}

/** Members add links to a manual or a video all the time, and those go where other members' links do. */
export function isFamiliar({ linkedDomains }: AnalysisTables, reads: Reads, post: Post, href: string): boolean {
  const others = (linkedDomains.get(domainKey(post.site, href) ?? '') ?? []).flatMap((number) => {
    const other = reads.post(number);
    const stands = other && !other.deleted && !reads.threadOf(other)?.deleted;
    return stands && other.author !== null && other.author !== post.author ? [other.author] : [];
  });
  return new Set(others).size >= FAMILIAR_AUTHORS;
}
