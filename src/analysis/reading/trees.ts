import { iso } from '../../core/time.js';
import type { Thread } from '../../archive/format/records.js';
import { linksOf } from '../links.js';
import { rounded } from '../phrases.js';
import type { EventTree, TreeNode } from '../results.js';
import type { NumberedLink } from '../tables.js';
import type { Analysis } from '../analysis.js';
import { type Branch, growTree } from '../tree.js';
import { excerptOf, ownText } from '../words/text.js';
import { nameOf } from './names.js';

const MAX_SUB_EVENTS = 20;

export async function eventTree(
  { tables, reads, limits }: Analysis,
  thread: Thread,
  { offset: given, around, limit }: { offset: number; around?: number | undefined; limit: number },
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
    const content = post.latest?.content;
    const node = {
      number: post.number,
      post: post.post,
      parent: above?.link.post ?? null,
      author: post.author,
      time: post.created ? iso(post.seen) : (post.posted ?? iso(post.seen)),
      excerpt: content ? excerptOf(ownText(content) || content.text) : '',
      versions: post.versions,
      deleted: post.deleted || thread.deleted,
      influence: rounded(influence),
    };
    return [{ ...node, ...place }];
  };
  const subEvents = branches.filter(({ subEvent }) => subEvent).sort((a, b) => b.influence - a.influence);
  const wanted = branches.findIndex(({ link }) => link.number === around);
  const offset = wanted < 0 ? given : wanted - (wanted % limit);
  return {
    ...nameOf(thread),
    posts: branches.length,
    offset,
    nodes: branches.slice(offset, offset + limit).flatMap(nodeOf),
    subEvents: subEvents.slice(0, MAX_SUB_EVENTS).flatMap(nodeOf),
  };
}
