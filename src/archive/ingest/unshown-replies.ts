import { LRUCache } from 'lru-cache';
import type { View } from '../../forum/observation.js';
import { follows, missedNothing, type Sight } from '../evidence/order.js';
import type { Post, Thread } from '../format/records.js';
import { numericId, type Writer } from '../write/writer.js';
import type { Removals } from './removals.js';

interface Unshown {
  readonly number: number;
  /** The highest id that its thread had before it. */
  readonly above: number | null;
}

const MAX_REPLIES = 10_000;
const MAX_OF_ONE_THREAD = 64;
/** Until a site has shown where its pages end, a page is taken to hold at least this many posts. */
const SHORTEST_FULL_PAGE = 5;

/**
 * Withdraws an accepted reply that no page has shown, once a member's page has no post where it would stand. That takes
 * a sensor that has missed nothing since the reply, so none has to be remembered across a restart.
 */
export class UnshownReplies {
  private readonly byThread = new LRUCache<number, Unshown[]>({
    maxSize: MAX_REPLIES,
    sizeCalculation: ({ length }) => length,
  });

  constructor(
    private readonly writer: Writer,
    private readonly removals: Removals,
  ) {}

  /** `thread` is as it was before the reply. */
  add(thread: Thread, { number }: Post): void {
    const reply = { number, above: thread.highest?.id ?? null };
    this.byThread.set(thread.number, [...(this.byThread.get(thread.number) ?? []), reply].slice(-MAX_OF_ONE_THREAD));
  }

  /** Call once the page's posts are stored. */
  check(thread: Thread, view: View, page: Sight): void {
    const replies = page.audience === 'member' ? this.byThread.get(thread.number) : undefined;
    if (!replies) return;
    const waiting = replies.filter((reply) => {
      const post = this.writer.reads.post(reply.number);
      const write = post?.versions === 1 && !post.deleted && post.threadNumber === thread.number ? post.latest : null;
      if (!post || write?.shown !== null || post.renderings.length > 0 || !missedNothing(page, write)) return false;
      if (!follows(page, write) || !this.contradicts(view, post, reply.above)) return true;
      this.withdraw(post);
      return false;
    });
    if (waiting.length > 0) this.byThread.set(thread.number, waiting);
    else this.byThread.delete(thread.number);
  }

  withdraw(post: Post): void {
    this.writer.counters.add('writes_withdrawn');
    for (const listener of this.writer.listeners) listener.withdrawn?.(post, post.latest!);
    this.removals.post(post, 'withdrawn');
    // The title of a thread that was never published goes with it.
    const thread = this.writer.reads.threadOf(post);
    if (thread?.posts === 0 && thread.views === 0) this.removals.emptyThread(thread);
  }

  private contradicts(view: View, post: Post, above: number | null): boolean {
    const { reads } = this.writer;
    const { blocks, site } = view;
    const ids = blocks.map((block) => numericId(block.post) ?? NaN);
    const own = numericId(post.post);
    const floor = own === null ? above : own - 1;
    if (floor === null || (own === null && post.post !== null) || ids.includes(own ?? -1)) return false;
    const later = blocks.filter((_, at) => ids[at]! > floor).map((block) => reads.postById(site, block.post));
    // A new post whose write is unknown may be this one, in other words.
    if (own === null && later.some((other) => !other?.created)) return false;
    if (own === null && view.held?.some((id) => (numericId(id) ?? -1) > floor && !reads.postById(site, id)))
      return true;
    const isWholePage = view.reader !== null && (blocks.length > 1 || blocks[0]?.first === true);
    const isInOrder = ids.every((id, at) => at === 0 || id > ids[at - 1]!);
    // Some forums repeat the opening post at the top of every page.
    const showsEarlier = blocks.some(({ first }, at) => ids[at]! <= floor && (first !== true || ids[at] === above));
    if (!isWholePage || !isInOrder || !showsEarlier) return false;
    if (later.some((other) => own !== null || other!.seen > post.seen)) return true;
    const { longestPage = 0, paged } = reads.site(site)!;
    const isShort =
      blocks.length + (view.held?.length ?? 0) <
      Math.max(longestPage, paged || !blocks[0]!.first ? 0 : SHORTEST_FULL_PAGE);
    return isShort && above !== null && ids.at(-1)! >= above;
  }
}
