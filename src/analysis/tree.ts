/** Event trees: who answered whom, and which replies outgrew what they answer. */

/** How much of an answer's own influence counts for the post that it answers. */
const PASSED_ON = 0.5;

export interface ReplyLink {
  readonly post: string | null;
  readonly parent: string | null;
  /** Anything that is equal for one person's posts. */
  readonly author: string | number | null;
}

export interface Branch<L extends ReplyLink> {
  readonly link: L;
  /** Null directly under the root. */
  above: Branch<L> | null;
  depth: number;
  answers: number;
  descendants: number;
  influence: number;
  subEvent: boolean;
}

/**
 * Depth first, with `opener`, if it is known, at the start. A post's influence is one for each answer by someone else,
 * plus half of every answer's own influence. A post whose parent is unknown, or in a loop of quotes, answers the root.
 */
export function growTree<L extends ReplyLink>(opener: L | undefined, replies: L[]): Branch<L>[] {
  const grow = (link: L, above: Branch<L> | null = null): Branch<L> => ({
    link,
    above,
    depth: 0,
    answers: 0,
    descendants: 0,
    influence: 0,
    subEvent: false,
  });
  const ids = new Set(replies.map(({ post }) => post));
  const answersTo = new Map<string | null, L[]>();
  for (const link of replies) {
    const parent = ids.has(link.parent) ? link.parent : null;
    if (!answersTo.get(parent)?.push(link)) answersTo.set(parent, [link]);
  }

  const branches: Branch<L>[] = [];
  const stack: Branch<L>[] = [];
  const placed = new Set<L>();
  for (const top of (answersTo.get(null) ?? []).concat(replies)) {
    if (placed.size === replies.length) break;
    if (!placed.has(top)) stack.push(grow(top));
    for (let branch = stack.pop(); branch; branch = stack.pop()) {
      const { link, above } = branch;
      if (placed.has(link)) continue;
      placed.add(link);
      branch.depth = (above?.depth ?? 0) + 1;
      branches.push(branch);
      if (link.post !== null)
        for (const answer of answersTo.get(link.post)?.toReversed() ?? []) stack.push(grow(answer, branch));
    }
  }

  const root = opener && grow(opener);
  const rootSums = root ?? { answers: 0, descendants: 0, influence: 0 };
  for (const { link, above, descendants, influence } of branches.toReversed()) {
    const sums = above ?? rootSums;
    const isOwn = link.author !== null && link.author === (above ?? root)?.link.author;
    sums.answers += 1;
    sums.descendants += 1 + descendants;
    sums.influence += (isOwn ? 0 : 1) + PASSED_ON * influence;
  }

  // The influence of the root of the event that each depth lies in, along the current path.
  const toBeat = [rootSums.influence];
  for (const branch of branches) {
    const best = toBeat[branch.depth - 1]!;
    branch.subEvent = branch.influence > best;
    toBeat[branch.depth] = Math.max(best, branch.influence);
  }
  return root ? [root, ...branches] : branches;
}
