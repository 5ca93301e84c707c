import type { Block, Observed } from '../../forum/observation.js';
import { rewoundPost } from '../evidence/clock-steps.js';
import { superseded, withDeletionByPage } from '../evidence/deletions.js';
import type { History } from '../evidence/history.js';
import { isStale, pageStamp, type Sight } from '../evidence/order.js';
import { withEditNotice, withShownText } from '../evidence/shown-text.js';
import { withWrittenTitle } from '../evidence/titles.js';
import { withWrittenText } from '../evidence/written-text.js';
import type { Post, Stamp, Thread } from '../format/records.js';
import type { Tombstones } from '../maintenance/tombstones.js';
import { urlOf, type Writer } from '../write/writer.js';
import type { CaptureClock } from './capture-clock.js';
import type { HiddenText } from './hidden-text.js';
import type { PendingWrite, PendingWriteMatcher } from './pending-writes.js';
import type { ThreadStore } from './thread-store.js';

const MAX_FORMER_NAMES = 8;

/** Loads, changes and saves one post, in the steps that pages and writes have in common. */
export class PostStore {
  constructor(
    private readonly writer: Writer,
    readonly history: History,
    private readonly clock: CaptureClock,
    private readonly threads: ThreadStore,
    private readonly hidden: HiddenText,
    private readonly tombstones: Tombstones,
    private readonly pending: PendingWriteMatcher,
  ) {}

  /** The post that has the id, with no stamp that lies in the future of the observation in hand. */
  byId(site: string, id: string): Post | undefined {
    return this.rewound(this.writer.reads.postById(site, id));
  }

  byNumber(number: number): Post | undefined {
    return this.rewound(this.writer.reads.post(number));
  }

  inThread(post: Post, { thread, number }: Thread, placeSetAt: Stamp): Post {
    return { ...post, thread, threadNumber: number, placeSetAt };
  }

  named(post: Post, { postUrl }: Observed, id: string): Post {
    return { ...post, post: id, url: urlOf(postUrl, id) };
  }

  /** Takes its id from a post that the forum no longer has. */
  supersede(post: Post, seen: Observed): void {
    this.save(superseded(post, this.writer.reads.isDeleted(post), seen.time), seen);
  }

  /** Stores the post, and hands what it said as an opening post to its thread once it has one. */
  save(post: Post, seen: Stamp, opens = false): Post {
    const { opening } = post;
    const thread = opening && this.writer.reads.threadOf(post);
    if (thread) {
      const write = { time: post.seen, rendered: null };
      const titled =
        opening.title !== null && this.threads.mayTitle(thread)
          ? withWrittenTitle(thread, opening.title, write, null, true)
          : thread;
      this.threads.save(thread, thread.board === null ? { ...titled, board: opening.board } : titled);
    }
    const saved = this.hidden.post(thread ? { ...post, opening: null } : post);
    this.writer.savePost(saved, opens || thread?.opener === null, seen);
    return saved;
  }

  /** Gives a waiting write its id. `known` is the post that has that id already, if there is one. */
  join(waiting: PendingWrite, seen: Observed, id: string, known: Post | undefined): Post | undefined {
    const pending = this.byNumber(waiting.number);
    this.pending.stopWaiting(seen.site, waiting.thread, waiting.number);
    if (!pending) return known;
    if (!known) return this.named(pending, seen, id);
    const title = this.writer.reads.threadOf(pending)?.titles[0]?.title ?? null;
    const opening = pending.opening ?? (waiting.opens ? { title, board: null } : null);
    const { latest } = pending;
    this.writer.removePost(pending, 'joined');
    const merged = latest ? withWrittenText(this.history, known, latest, latest.content, true) : known;
    return { ...merged, created: true, seen: pending.seen, parent: known.parent ?? pending.parent, opening };
  }

  /**
   * The post with all that the block says of it, but for its thread. On a deleted thread's page, its own mark
   * tells nothing.
   */
  withBlock(post: Post, block: Block, page: Sight, threadDeleted: boolean): Post {
    const { site } = post;
    const { tombstones, history } = this;
    const found = post.deletedSetAt === null;
    const details = { actor: tombstones.unlessErased(site, block.deleter), found };
    let next = threadDeleted ? post : withDeletionByPage(post, block.deleted, page, details);
    if (next.deletedSetAt === null) next = { ...next, deletedSetAt: pageStamp(page) };
    if (block.content && this.hidden.mayKeepText(next)) {
      const content = tombstones.redact(site, block.content);
      const before = next;
      next = withShownText(history, next, page, content);
      const editor = tombstones.unlessErased(site, block.editor);
      if (editor !== null) next = withEditNotice(history, before, next, editor, content);
    }
    const isOld = isStale(page, next.latest) && next.latest?.time !== page.time;
    const parent = isOld || page.audience === 'guest' ? (next.parent ?? block.parent) : (block.parent ?? next.parent);
    const posted = next.posted ?? block.posted;
    next = withAuthor(next, block, isOld, page);
    return parent === next.parent && posted === next.posted ? next : { ...next, parent, posted };
  }

  private rewound(post: Post | undefined): Post | undefined {
    const rewound = post && rewoundPost(this.history, post, this.clock);
    if (rewound !== post) this.writer.savePost(rewound!);
    return rewound;
  }
}

/** A member's earlier names are kept, so that an erasure finds the posts that no page has shown since. */
function withAuthor(post: Post, { author, authorId }: Block, isOld: boolean, page: Sight): Post {
  const id = isOld ? (post.authorId ?? authorId ?? null) : (authorId ?? post.authorId);
  if (author === null || author === post.author) return id === post.authorId ? post : { ...post, authorId: id };
  if (post.author === null) return { ...post, author, authorId: id };
  const isFormer = post.formerNames.includes(author);
  if (isFormer && (isOld || page.audience !== 'member')) return post;
  // A post that was given to another member says nothing of that member's names.
  if (post.authorId !== null && authorId !== undefined && authorId !== post.authorId)
    return isOld ? post : { ...post, author, authorId, formerNames: [] };
  const [current, former] = isOld ? [post.author, author] : [author, post.author];
  const formerNames = [...post.formerNames.filter((name) => name !== current), former].slice(-MAX_FORMER_NAMES);
  // A name without an id is the one that a forum gives to all deleted accounts.
  return { ...post, author: current, authorId: isOld ? id : (authorId ?? null), formerNames };
}
