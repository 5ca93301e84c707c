import type { Block, View } from '../../forum/observation.js';
import type { Waiting } from './pending-writes.js';
import type { Keeper } from './keeper.js';
import { sameText, wordsKey } from './similarity.js';
import { isStale, mayPrecedeDeletion, type Moment, pageStamp } from './order.js';
import type { Post, Thread } from '../format/records.js';
import { urlOf } from './writer.js';

/** A block that said nothing new of the post with this number, at this revision. */
interface Agreement {
  readonly site: string;
  readonly thread: string;
  readonly number: number;
  readonly revision: number;
}

/** Applies what pages show. */
export class Pages {
  private agreed = new WeakMap<Block, Agreement>();

  constructor(private readonly keeper: Keeper) {}

  /** Call when the policy or the erasures change. */
  forget(): void {
    this.agreed = new WeakMap();
  }

  apply(view: View): void {
    const { writer } = this.keeper;
    writer.touchThread(this.updateThread(writer.thread(view, view.thread), view), view.time, view.reader ? 1 : 0);
    this.applyBlocks(view, this.news(view));
    if (view.reader) this.keeper.emit(view, 'GTB', view.thread, null, null);
  }

  /** A page that was applied before may have been cut short then, by the end of a file or by loss at another tap. */
  complete(view: View): void {
    const missing = this.news(view).filter(({ post, content }) => {
      const known = this.keeper.reads.postById(view.site, post);
      return !known || (content !== null && known.latest?.shown === null && !isStale(view, known.latest));
    });
    if (missing.length === 0) return;
    this.keeper.writer.siteOf(view);
    this.keeper.writer.thread(view, view.thread);
    this.applyBlocks(view, missing);
  }

  /** The post with all that the block says of it, but for its thread. */
  merge(post: Post, page: Moment, block: Block, threadDeleted: boolean): Post {
    const { keeper } = this;
    let next = post;
    // On a deleted thread's page, a post's own mark tells nothing.
    const deleted = threadDeleted ? post.deleted : block.deleted;
    if (post.stated === null) next = { ...next, deleted, stated: pageStamp(page) };
    else if (deleted !== post.deleted && !(deleted ? isStale : mayPrecedeDeletion)(page, post.stated))
      next = keeper.withDeleted(next, deleted, pageStamp(page), page.time);
    if (block.content && keeper.mayKeepText(next))
      next = keeper.history.page(next, page, keeper.tombstones.redact(post.site, block.content));
    const stale = isStale(page, next.latest) && next.latest?.time !== page.time;
    const author = stale ? (next.author ?? block.author) : (block.author ?? next.author);
    const parent = stale ? (next.parent ?? block.parent) : (block.parent ?? next.parent);
    const posted = next.posted ?? block.posted;
    return author === next.author && parent === next.parent && posted === next.posted
      ? next
      : { ...next, author, parent, posted };
  }

  /** The blocks that may say something new. For a page of known posts this is all the work there is. */
  private news({ site, thread, blocks }: View): Block[] {
    return blocks.filter((block) => {
      const known = this.agreed.get(block);
      return (
        !known ||
        known.revision !== this.keeper.writer.revision(known.number) ||
        known.thread !== thread ||
        known.site !== site
      );
    });
  }

  private applyBlocks(view: View, blocks: Block[]): void {
    if (blocks.length === 0) return;
    const matches = this.keeper.pendingWrites.matchPage(view, blocks);
    for (const block of blocks) {
      const number = this.applyBlock(view, block, matches.get(block));
      if (number !== null)
        this.agreed.set(block, {
          site: view.site,
          thread: view.thread,
          number,
          revision: this.keeper.writer.revision(number),
        });
    }
  }

  /** Gives the post's number if it now agrees with the block, and 0 for a block that is never stored. */
  private applyBlock(view: View, block: Block, waiting: Waiting | undefined): number | null {
    const { keeper } = this;
    const { reads, writer } = keeper;
    const stored = reads.postById(view.site, block.post);
    if (this.isErased(view, block, stored)) {
      for (const post of [stored, waiting && reads.post(waiting.number)]) if (post) keeper.removeErased(post);
      keeper.tombstones.add(view.site, 'post', block.post);
      if (block.first) keeper.eraseTitle(reads.thread(view.site, view.thread)!);
      return 0;
    }
    let post =
      (waiting ? keeper.join(waiting, view, block.post, stored) : stored) ??
      keeper.named(writer.newPost(view), view, block.post);
    if (post.thread !== view.thread && !isStale(view, post.placed))
      post = keeper.place(post, view, view.thread, pageStamp(view));
    post = this.merge(post, view, block, view.deleted);
    if (stored?.latest && post.latest && post.versions > stored.versions) {
      const folded = keeper.pendingWrites.matchFolded(view, stored.latest.content, post.latest.content);
      if (folded) keeper.remove(folded);
    }
    if (view.time < post.seen) post = { ...post, seen: view.time };
    if (post.url === null && view.postUrl !== null) post = keeper.named(post, view, block.post);
    const opener = reads.thread(view.site, view.thread)!.opener;
    const claimsOpener = block.first === true && post.thread === view.thread && opener !== post.number;
    const opens = claimsOpener && !isStale(view, reads.post(opener ?? 0)?.placed ?? null);
    if (post !== stored || opens) post = keeper.save(post, view, opens);
    if (waiting) keeper.announce(waiting, post);
    return !view.deleted && opens === claimsOpener && this.agrees(post, view, block) ? post.number : null;
  }

  private agrees(post: Post, view: View, { content, deleted }: Block): boolean {
    if (post.thread !== view.thread || post.deleted !== deleted) return false;
    if (content === null || (deleted && !this.keeper.mayKeepText(post))) return true;
    const { latest } = post;
    return (
      latest !== null &&
      latest.shown !== null &&
      !post.retouched &&
      sameText(latest.content, this.keeper.tombstones.redact(post.site, content))
    );
  }

  private isErased({ site, thread }: View, block: Block, stored: Post | undefined): boolean {
    const { tombstones } = this.keeper;
    if (!tombstones.any(site)) return false;
    if (tombstones.has(site, 'post', block.post) || tombstones.has(site, 'author', block.author)) return true;
    if (stored || !block.content) return false;
    const words = wordsKey(block.content);
    const name = [thread + words, words].find((name) => tombstones.has(site, 'pending', name));
    if (name !== undefined) tombstones.remove(site, 'pending', name);
    return name !== undefined;
  }

  private updateThread(known: Thread, view: View): Thread {
    const { keeper } = this;
    let thread = known;
    // A fragment does not say whether its thread is deleted, and a page of deleted posts does not say that it is not.
    const restores =
      !view.deleted && thread.deleted && view.reader !== null && view.blocks.some(({ deleted }) => !deleted);
    if (
      ((view.deleted && !thread.deleted) || restores) &&
      !(restores ? mayPrecedeDeletion : isStale)(view, thread.stated)
    )
      thread = keeper.setThreadDeleted(thread, view.deleted, pageStamp(view), view.time);
    if (view.title !== null && view.title !== thread.title && !isStale(view, thread.titled) && keeper.mayTitle(thread))
      thread = keeper.writer.changeThread(thread, { title: view.title, titled: pageStamp(view) });
    if (view.board !== null && view.board !== thread.board && !isStale(view, thread.placed))
      thread = keeper.writer.changeThread(thread, { board: view.board, placed: pageStamp(view) });
    if (thread.url === null && view.threadUrl !== null)
      thread = keeper.writer.changeThread(thread, { url: urlOf(view.threadUrl, view.thread) });
    if (view.time < thread.seen) thread = keeper.writer.changeThread(thread, { seen: view.time });
    return thread;
  }
}
