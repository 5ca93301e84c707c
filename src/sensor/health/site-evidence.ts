import { LRUCache } from 'lru-cache';
import type { Block, Observation, View } from '../../forum/observation.js';
import type { SiteCount } from '../metrics.js';
import type { WatchedSite } from './commands.js';
import { CounterWatch, Gains, RecentOutcomes } from './recent.js';

export const PAGES_KEPT = 200;
const THREADS_KEPT = 500;
const NEW_POSTS_KEPT = 100;
/** Pages give dates to the minute, and the forum's clock is not the sensor's. */
const DATE_SLACK_MS = 120_000;
/** A date further than this from its page's time may be an older one in another time zone. */
const FRESH_MS = 15 * 60_000;
const TIME_ZONES_MS = 26 * 3_600_000;

const COUNTS = ['site_requests', 'site_thread_pages', 'site_thread_pages_without_blocks'] as const;

/** What the traffic has shown of one site since its settings were loaded. */
export class SiteEvidence {
  readonly requests = new CounterWatch();
  /** Thread pages on which posts were found. */
  readonly goodPages = new CounterWatch();
  requestsSinceGoodPage = 0;
  /** Thread pages, and those without posts. */
  readonly posts = new RecentOutcomes(PAGES_KEPT);
  /** Pages with posts, and those on which none has an author. */
  readonly authors = new RecentOutcomes(PAGES_KEPT);
  hasWrites = false;
  /** Posts that pages show to have been made since the last write that was recognised. */
  readonly postsWithoutWrite = new Set<string>();
  /** The capture time of that write, or else of the first page. */
  private since: number | null = null;
  /** By thread, the post that ended its page when that was last seen. */
  private readonly endings = new LRUCache<string, { post: string; time: number }>({ max: THREADS_KEPT });
  private readonly gains: Gains<(typeof COUNTS)[number]>;
  private pages = 0;
  private pagesWithoutAuthors = 0;

  constructor(
    readonly site: WatchedSite,
    read: (name: SiteCount) => number,
  ) {
    this.gains = new Gains(read, COUNTS);
  }

  note(observation: Observation): void {
    if (observation.kind === 'write') {
      this.hasWrites = true;
      this.since = observation.time + DATE_SLACK_MS;
      this.postsWithoutWrite.clear();
    } else if (observation.kind === 'view') this.noteView(observation);
  }

  tick(): void {
    const requests = this.gains.take('site_requests');
    const pages = this.gains.take('site_thread_pages');
    const empty = this.gains.take('site_thread_pages_without_blocks');
    this.requests.add(requests);
    this.goodPages.add(pages - empty);
    this.requestsSinceGoodPage = pages > empty ? 0 : this.requestsSinceGoodPage + requests;
    // A worker raises the two counts in turn, so the second may be read a tick late.
    this.posts.add(Math.min(empty, pages), pages);
    this.authors.add(this.pagesWithoutAuthors, this.pages);
    this.pages = this.pagesWithoutAuthors = 0;
  }

  private noteView(view: View): void {
    const { blocks } = view;
    const last = blocks.at(-1);
    if (!last || !blocks.some((block) => block.content)) return;
    this.pages += 1;
    if (blocks.every((block) => block.author === null)) this.pagesWithoutAuthors += 1;
    if (view.pagesOnly || this.postsWithoutWrite.size >= NEW_POSTS_KEPT) return;
    this.since ??= view.time;
    if (view.time < this.since) return;
    const thread = `${view.site} ${view.thread}`;
    const ending = this.endings.get(thread);
    this.endings.set(thread, { post: last.post, time: view.time });
    if (ending?.post === last.post) return;
    const known = ending && ending.time >= this.since ? blocks.findIndex(({ post }) => post === ending.post) : -1;
    for (let at = blocks.length - 1; at >= 0 && this.isNew(blocks[at]!, view, known >= 0 && at > known); at--) {
      this.postsWithoutWrite.add(`${view.site} ${blocks[at]!.post}`);
    }
  }

  /** An old post may follow a page's earlier ending too, for a reader who has chosen longer pages. */
  private isNew({ posted, deleted }: Block, { time }: View, followsEnding: boolean): boolean {
    if (posted === null || deleted) return followsEnding && !deleted;
    const date = Date.parse(posted);
    if (followsEnding) return Math.abs(time - date) < TIME_ZONES_MS;
    return date > this.since! && date < time + DATE_SLACK_MS && time - date < FRESH_MS;
  }
}
