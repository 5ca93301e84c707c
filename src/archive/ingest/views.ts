import type { Block, View } from '../../forum/observation.js';
import { pageStamp, type Sight } from '../evidence/order.js';
import { isAnotherPost, openerInQuestion, showsEarlierThread, ZONES_MS } from '../evidence/reused-ids.js';
import { sameContent, showsAddresses } from '../evidence/same-content.js';
import { rendersForm } from '../evidence/similarity.js';
import { readerOf } from '../evidence/renderings.js';
import { shownVersion } from '../evidence/versions.js';
import { type Post, READERS, type Thread } from '../format/records.js';
import type { SiteState } from '../write/writer.js';
import { applyBlock, applyHeld, isStandIn, storedStandIn, withStandInId } from './blocks.js';
import type { Parts } from './parts.js';
import { purgeTime } from './purges.js';

/** A block that said nothing new to this kind of reader of the post with this number, at this revision. */
interface Agreement {
  readonly thread: number;
  readonly reader: number;
  readonly number: number;
  readonly revision: number;
}

export function sightOf({ clock }: Parts, view: View): Sight {
  const { audience, blocks } = view;
  const reader = audience === 'member' ? READERS.MEMBER : audience === 'guest' ? READERS.GUEST : READERS.UNKNOWN;
  return clock.sight(view, audience, blocks[0] && isStandIn(view, blocks[0]) ? READERS.NUMBERED : reader);
}

/**
 * Applies what pages show. A post that is known and unchanged, or wholly new, takes a short way; `applyBlock` has
 * the rest.
 */
export class Views {
  private agreed = new WeakMap<Block, Agreement>();

  constructor(private readonly parts: Parts) {}

  /** Call when the policy or the erasures change. */
  forget(): void {
    this.agreed = new WeakMap();
  }

  apply(view: View, site: SiteState): void {
    const { threads, events, unshown } = this.parts;
    const page = sightOf(this.parts, view);
    const stored = this.threadShown(view, page);
    const isEmpty = stored === undefined && view.reader === null && view.blocks.length === 0;
    if (stored !== null && !isEmpty) {
      const thread = threads.applyPage(stored, view, page);
      if (view.reader && view.blocks.length > (site.longestPage ?? 0)) site.longestPage = view.blocks.length;
      if (view.reader && view.blocks[0]?.first === false) site.paged = true;
      this.applyBlocks(view, page, thread, view.blocks, site);
      if (view.held) applyHeld(this.parts, view, page);
      unshown.check(thread, view, page);
    }
    if (view.reader) events.emit(view, 'GTB', view.thread, null, null);
  }

  /** A page that was applied before may have been cut short then, by the end of a file or by loss at another tap. */
  complete(view: View): void {
    const { reads, writer, threads } = this.parts;
    const missing = view.blocks.filter(({ post, content }) => {
      const known = reads.postById(view.site, post);
      if (!known) return true;
      const { latest } = known;
      if (!content || latest?.shown !== null || known.deleted || view.requested < latest.time) return false;
      return rendersForm(latest.content, content) && showsAddresses(content, latest.content);
    });
    const stored = reads.thread(view.site, view.thread);
    if (missing.length === 0 || (stored?.replaces && view.time < stored.seen)) return;
    const site = writer.siteOf(view);
    // What came between this page and now is not known, so it can contradict nothing.
    const page = { ...sightOf(this.parts, view), watchedSince: Infinity };
    this.applyBlocks(view, page, threads.ensure(view, view.thread), missing, site);
  }

  /**
   * The stored thread that the page shows: undefined for a new one, and null for an earlier thread with the same
   * id.
   */
  private threadShown(view: View, page: Sight): Thread | undefined | null {
    const { reads, threads, pending } = this.parts;
    const thread = threads.byId(view.site, view.thread);
    const [top] = view.blocks;
    if (!thread || !top || this.agrees(top, thread, page)) return thread;
    if (showsEarlierThread(reads, thread, top, page)) return null;
    const opener = view.deleted ? undefined : openerInQuestion(reads, thread, top);
    const isAnother =
      opener !== undefined &&
      (isAnotherPost(reads, opener, top, view.thread, page) ||
        (thread.deleted && pending.matchPage(view, [top], false).size > 0));
    return isAnother ? threads.supersede(thread, view) : thread;
  }

  private applyBlocks(view: View, page: Sight, shown: Thread, all: readonly Block[], site: SiteState): void {
    const { writer, reads, pending } = this.parts;
    const blocks = shown.posts === 0 ? all : all.filter((block) => !this.agrees(block, shown, page));
    if (blocks.length === 0) return;
    const matches = pending.matchPage(view, blocks, shown.posts > 0);
    let thread = shown;
    let fresh: Post[] = [];
    let opener: number | null = null;
    const addFresh = (): void => {
      if (fresh.length === 0) return;
      writer.addPosts(thread, fresh, opener, view);
      if (view.pagesOnly) for (const post of fresh) this.announce(view, post, post.number === opener);
      [fresh, opener] = [[], null];
    };
    for (const block of blocks) {
      const isNew = !fresh.some(({ post }) => post === block.post) && !reads.postById(view.site, block.post);
      if (isNew && !matches.has(block) && this.isPlain(view, thread, block, site)) {
        fresh.push(this.newPost(view, page, thread, block));
        if (block.first) opener = fresh.at(-1)!.number;
        continue;
      }
      addFresh();
      const post = applyBlock(this.parts, view, page, block, matches.get(block));
      thread = reads.thread(view.site, view.thread)!;
      if (post && isNew && view.pagesOnly && !post.created) this.announce(view, post, thread.opener === post.number);
      if (post && !isNew && !view.deleted) this.noteAgreement(block, post, thread, page);
    }
    addFresh();
  }

  /** The new post needs nothing but to be stored as the page shows it. */
  private isPlain(view: View, thread: Thread, block: Block, site: SiteState): boolean {
    const { parts } = this;
    if (block.deleted || view.deleted || thread.deleted || (block.first && thread.opener !== null)) return false;
    if (block.number !== undefined && storedStandIn(parts, view.site, view.thread, block)) return false;
    if (site.purges && purgeTime(parts, view.site, block.authorId ?? null) !== undefined) return false;
    const namesOthers = block.editor !== undefined || (block.content?.quotes.length ?? 0) > 0;
    return !site.erasures || !(namesOthers || parts.tombstones.coversBlock(view, block, undefined));
  }

  private newPost(view: View, page: Sight, thread: Thread, block: Block): Post {
    const post = this.parts.writer.newPost(view, block.post);
    post.thread = thread.thread;
    post.threadNumber = thread.number;
    post.placeSetAt = post.deletedSetAt = pageStamp(page);
    post.parent = block.parent;
    post.author = block.author;
    post.authorId = block.authorId ?? null;
    post.posted = block.posted;
    post.notice = block.editor ?? null;
    post.versions = block.content ? 1 : 0;
    post.latest = block.content && shownVersion(page, block.content);
    return withStandInId(post, thread.thread, block);
  }

  /** Where the rules know no writes, a post that is dated after the start of the capture is news. */
  private announce(view: View, post: Post, opens: boolean): void {
    const { periods, clock, events } = this.parts;
    const posted = Date.parse(post.posted ?? '');
    const start = Math.min(periods.startOf(view.time) ?? Infinity, clock.start);
    if (posted > start && posted < view.time + ZONES_MS && !post.deleted) events.emitCreation(view, post, opens);
  }

  private agrees(block: Block, thread: Thread, page: Sight): boolean {
    const known = this.agreed.get(block);
    return (
      known?.thread === thread.number &&
      known.reader === page.reader &&
      known.revision === this.parts.writer.revision(known.number)
    );
  }

  /** Remembers a block that has nothing left to say of its post. */
  private noteAgreement(block: Block, post: Post, thread: Thread, page: Sight): void {
    const { writer, tombstones } = this.parts;
    const { content } = block;
    const { latest, number } = post;
    const isInPlace = post.threadNumber === thread.number && (!block.first || thread.opener === number);
    const isSettled = !post.deleted && !block.deleted && !post.silentEdit && !post.streak && post.fleeting === 0;
    if (!isInPlace || !isSettled || !content || !latest || post.author !== (block.author ?? post.author)) return;
    if (latest.readers & readerOf(page, content) && sameContent(latest.content, tombstones.redact(post.site, content)))
      this.agreed.set(block, { thread: thread.number, reader: page.reader, number, revision: writer.revision(number) });
  }
}
