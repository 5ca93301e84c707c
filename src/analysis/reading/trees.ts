import type { Thread } from '../../archive/format/records.js';
import { linksOf } from '../links.js';
import { rounded } from '../phrases.js';
import type { EventTree, TreeNode } from '../results.js';
import type { NumberedLink } from '../tables.js';
import { iso } from '../time.js';
import type { Analysis } from '../analysis.js';
import { type Branch, growTree } from '../tree.js';
import { nameOf } from './names.js';

const EXCERPT_CHARS = 200;
const MAX_SUB_EVENTS = 20;

export async function eventTree(
  { tables, reads, limits }: Analysis,
  thread: Thread,
  offset: number,
  limit: number,
): Promise<EventTree> {
  const links = await linksOf(tables, reads, thread, limits.maxTreePosts);
  const opener = links.find(({ number }) => number === thread.opener);
  const branches = growTree(
    opener,
    links.filter((link) => link !== opener),
  );

  const nodeOf = ({ link, above, influence, ...place }: Branch<NumberedLink>): TreeNode[] => {
    const post = reads.post(link.number);
    if (!post) return [];
    const { text = '', quotes = [] } = post.latest?.content ?? {};
    const own = text.replace(quotes[0]?.text ?? '', '').trim() || text;
    const excerpt = own
      .slice(0, EXCERPT_CHARS)
      .replace(/\s+/g, ' ')
      .replace(/[\ud800-\udbff]$/, '');
    const node = {
      post: post.post,
      parent: above?.link.post ?? null,
      author: post.author,
      time: post.created ? iso(post.seen) : (post.posted ?? iso(post.seen)),
      excerpt: own.length > EXCERPT_CHARS ? `${excerpt}…` : excerpt,
      versions: post.versions,
      deleted: post.deleted || thread.deleted,
      influence: rounded(influence),
    };
    return [{ ...node, ...place }];
  };
  const subEvents = branches.filter(({ subEvent }) => subEvent).sort((a, b) => b.influence - a.influence);
  return {
    ...nameOf(thread),
    posts: branches.length,
    nodes: branches.slice(offset, offset + limit).flatMap(nodeOf),
    subEvents: subEvents.slice(0, MAX_SUB_EVENTS).flatMap(nodeOf),
  };
}
