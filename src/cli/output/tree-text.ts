import type { PostHeadRow } from '../../archive/format/records.js';
import type { ThreadRow } from '../../archive/read/rows.js';
import { counted } from '../../core/numbers.js';
import { threadCaption } from '../../export/captions.js';
import { oneLine, utcMinute } from '../../export/wording.js';
import { happeningLine, paint } from './post-text.js';

/** Replies nest no deeper than this, or a long back-and-forth would run off the screen. */
const MAX_DEPTH = 8;

/** A post with the lines to print under its heading. */
export interface DrawnPost extends PostHeadRow {
  readonly date: string | null;
  readonly lines: readonly string[];
}

/** Draws a thread as a tree of who answered whom. The post with the number `marked` gets an arrow. */
export function* threadLines(
  head: ThreadRow,
  at: string | null,
  posts: readonly DrawnPost[],
  marked: number | null,
): Generator<string> {
  const totals = [counted(posts.length, 'post'), ...(at === null ? [counted(head.views, 'view')] : [])];
  yield paint('bold', oneLine(head.title ?? '(title unknown)')) + (head.deleted ? paint('red', '  deleted') : '');
  yield paint('dim', oneLine([...threadCaption({ head, at }), ...totals].join(' · ')));
  for (const entry of head.timeline)
    yield happeningLine(entry, (id) => head.boards.find(({ board }) => board === id)?.name);
  yield '';
  const { roots, children } = arrange(posts);
  // A stack, since a chain of replies can be deeper than the call stack.
  const due = roots.map((post) => ({ post, branch: '', indent: '', depth: 0 })).reverse();
  for (let next = due.pop(); next; next = due.pop()) {
    const { post, branch, indent, depth } = next;
    const replies = children.get(post) ?? [];
    const nests = depth < MAX_DEPTH;
    yield* postLines(post, branch, indent + (replies.length > 0 && nests ? '│ ' : '  '), post.number === marked);
    for (const [back, reply] of replies.toReversed().entries()) {
      const place = nests
        ? { branch: indent + (back === 0 ? '└─ ' : '├─ '), indent: indent + (back === 0 ? '   ' : '│  ') }
        : { branch: indent, indent };
      due.push({ post: reply, ...place, depth: depth + 1 });
    }
  }
}

export function* postLines(post: DrawnPost, branch = '', indent = '  ', marked = false): Generator<string> {
  const name = `${post.post === null ? '(no id yet)' : `#${post.post}`} ${post.author ?? '(author unknown)'}`;
  const heading = [
    paint('bold', oneLine(name)),
    post.date !== null && paint('dim', utcMinute(post.date)),
    post.parent !== null && paint('dim', oneLine(`answers #${post.parent}`)),
    post.deleted && paint('red', 'deleted'),
    marked && paint('yellow', '◀'),
  ];
  yield branch + heading.filter(Boolean).join('  ');
  for (const line of [...post.lines, '']) yield (indent + line).trimEnd();
}

/** Posts are in order of id, and a reply goes under its parent only if that comes first, which rules out a ring. */
function arrange<Post extends PostHeadRow>(posts: readonly Post[]): { roots: Post[]; children: Map<Post, Post[]> } {
  const opener = posts.find(({ first }) => first);
  const roots = opener ? [opener] : [];
  const children = new Map<Post, Post[]>();
  const earlier = new Map<string, Post>();
  for (const post of posts) {
    if (post === opener) continue;
    const parent = (post.parent === null ? undefined : earlier.get(post.parent)) ?? opener;
    if (parent && !children.has(parent)) children.set(parent, []);
    (parent ? children.get(parent)! : roots).push(post);
    if (post.post !== null) earlier.set(post.post, post);
  }
  return { roots, children };
}
