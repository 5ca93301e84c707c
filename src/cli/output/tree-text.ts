import { styleText } from 'node:util';
import type { PostRow } from '../../archive/format/records.js';
import type { DiffPart, ThreadRow } from '../../archive/read/rows.js';
import { wordDiff } from '../../archive/read/word-diff.js';

export interface Look {
  /** Makes a stranger's text safe for the terminal. */
  readonly safe: (text: string) => string;
  readonly colour: boolean;
}

/** Replies nest no deeper than this, or a long back-and-forth would run off the screen. */
const MAX_DEPTH = 8;
/** Unchanged text kept on each side of a change. */
const CONTEXT_CHARS = 60;

/** Draws threads and posts for a terminal, line by line. */
export class TreeText {
  constructor(private readonly look: Look) {}

  *thread(thread: ThreadRow, posts: readonly PostRow[], marked: number | null): Generator<string> {
    const facts = [
      `${thread.host} thread ${thread.thread}`,
      thread.board !== null && `board ${thread.board}`,
      `${thread.posts} ${thread.posts === 1 ? 'post' : 'posts'}`,
      `${thread.views} ${thread.views === 1 ? 'view' : 'views'}`,
    ];
    yield (
      this.paint('bold', oneLine(thread.title ?? '(title unknown)')) +
      (thread.deleted ? this.paint('red', '  deleted') : '')
    );
    yield this.paint('dim', oneLine(facts.filter(Boolean).join(' · ')));
    yield '';
    const { roots, children } = arrange(posts);
    // A stack, since a chain of replies can be deeper than the call stack.
    const due = roots.map((post) => ({ post, branch: '', indent: '', depth: 0 })).reverse();
    for (let next = due.pop(); next; next = due.pop()) {
      const { post, branch, indent, depth } = next;
      const replies = children.get(post) ?? [];
      const nests = depth < MAX_DEPTH;
      yield* this.post(post, branch, indent + (replies.length > 0 && nests ? '│ ' : '  '), post.number === marked);
      for (const [back, reply] of replies.toReversed().entries()) {
        const place = nests
          ? { branch: indent + (back === 0 ? '└─ ' : '├─ '), indent: indent + (back === 0 ? '   ' : '│  ') }
          : { branch: indent, indent };
        due.push({ post: reply, ...place, depth: depth + 1 });
      }
    }
  }

  /** The first version whole, and each later one as what it changed. */
  *post(post: PostRow, branch = '', indent = '  ', marked = false): Generator<string> {
    const [first, ...edits] = post.versions;
    const heading = [
      this.paint(
        'bold',
        oneLine(`${post.post === null ? '(no id yet)' : `#${post.post}`} ${post.author ?? '(author unknown)'}`),
      ),
      first && this.paint('dim', minute(post.posted ?? first.time)),
      post.parent !== null && this.paint('dim', oneLine(`answers #${post.parent}`)),
      post.deleted && this.paint('red', 'deleted'),
      marked && this.paint('yellow', '◀'),
    ];
    const lines = (text: string): string[] => text.split('\n').map((line) => (indent + line).trimEnd());
    yield branch + heading.filter(Boolean).join('  ');
    yield* lines(first ? this.look.safe(first.text) : this.paint('dim', '(no text)'));
    for (const [at, { text, time }] of edits.entries()) {
      yield indent + this.paint('cyan', `version ${at + 2}, ${minute(time)}:`);
      const parts = wordDiff(post.versions[at]!.text, text);
      yield* lines(parts.map((part, place) => this.part(part, place > 0, place < parts.length - 1)).join(''));
    }
    const files = post.versions.at(-1)?.attachments.map(({ name }) => name) ?? [];
    if (files.length > 0) yield indent + this.paint('dim', oneLine(`attached: ${files.join(', ')}`));
    yield indent.trimEnd();
  }

  private part({ kind, text }: DiffPart, follows: boolean, precedes: boolean): string {
    if (kind === 'removed') return this.paint('red', `[-${text}-]`);
    if (kind === 'added') return this.paint('green', `{+${text}+}`);
    const chars = Array.from(text);
    if (chars.length <= CONTEXT_CHARS * 3) return this.look.safe(text);
    const [start, end] = [follows ? chars.slice(0, CONTEXT_CHARS) : [], precedes ? chars.slice(-CONTEXT_CHARS) : []];
    return this.look.safe(start.join('')) + this.paint('dim', '[…]') + this.look.safe(end.join(''));
  }

  private paint(style: Parameters<typeof styleText>[0], text: string): string {
    const lines = this.look.safe(text).split('\n');
    return (this.look.colour ? lines.map((line) => styleText(style, line)) : lines).join('\n');
  }
}

/** Posts are in order of id, and a reply goes under its parent only if that comes first, which rules out a ring. */
function arrange(posts: readonly PostRow[]): { roots: PostRow[]; children: Map<PostRow, PostRow[]> } {
  const opener = posts.find(({ first }) => first);
  const roots = opener ? [opener] : [];
  const children = new Map<PostRow, PostRow[]>();
  const earlier = new Map<string, PostRow>();
  for (const post of posts) {
    if (post === opener) continue;
    const parent = (post.parent === null ? undefined : earlier.get(post.parent)) ?? opener;
    if (parent && !children.has(parent)) children.set(parent, []);
    (parent ? children.get(parent)! : roots).push(post);
    if (post.post !== null) earlier.set(post.post, post);
  }
  return { roots, children };
}

function oneLine(text: string): string {
  return text.replace(/\s+/g, ' ');
}

function minute(time: string): string {
  return time.slice(0, 16).replace('T', ' ');
}
