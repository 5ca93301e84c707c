import { LRUCache } from 'lru-cache';
import type { Decoder } from '../markup/charset.js';
import { detach } from '../core/memoize.js';
import { firstText, holds, type Item } from '../rules/pick.js';
import { Region } from '../markup/region.js';
import { isUnreadable, Unreadable } from './counts.js';
import type { Posts } from './post-rules.js';
import type { Block } from './observation.js';
import { POST_NUMBER, readPost, type PageContext, type PostMemory } from './post.js';

/** One post that a page showed. Its place counts from the start of the top post, and is empty if it has none. */
export interface Sighting {
  readonly post: string;
  /** `held` is no post yet, and null could not be read. */
  readonly block: Block | 'held' | null;
  readonly start: number;
  readonly end: number;
}

/** The markup of all the posts of a page, as one kind of viewer got it, and what that gave. */
interface Run {
  readonly posts: Posts;
  readonly decoder: Decoder;
  readonly bytes: Buffer;
  readonly sightings: readonly Sighting[];
}

interface Memory extends PostMemory {
  /** The pages that had this post at the top, the latest first. */
  readonly runs: readonly Run[];
}

export interface Found {
  readonly sightings: readonly Sighting[];
  readonly blocks: readonly Block[];
  /** The stretch of the page that the posts take up. */
  readonly span: { readonly page: Region; readonly start: number; readonly end: number } | null;
}

export const NOTHING_FOUND: Found = { sightings: [], blocks: [], span: null };

/** Guests, members and moderators each get other buttons around the same texts. */
const KEPT_RUNS = 3;
const OVERHEAD_BYTES = 512;

/** Quotes, code and links repeat parts of the text, and a character may take two bytes. */
const sizeOfBlock = (block: Sighting['block']): number =>
  OVERHEAD_BYTES + (block === 'held' ? 0 : 4 * (block?.content?.text.length ?? 0));

function sizeOf({ runs, text, blocks }: Memory): number {
  let size = OVERHEAD_BYTES + 4 * (text?.html.length ?? 0);
  for (const block of blocks) size += sizeOfBlock(block);
  for (const { bytes, sightings } of runs)
    size += sightings.reduce((sum, one) => sum + sizeOfBlock(one.block), bytes.length);
  return size;
}

/**
 * Finds the posts of pages, and does again only what has changed: a page whose posts are all as before costs one
 * comparison, any other post that is as before costs one more, and only a text not seen before is parsed.
 */
export class BlockReader {
  private readonly cache: LRUCache<string, Memory>;

  constructor(maxBytes: number) {
    this.cache = new LRUCache({ maxSize: Math.max(1, maxBytes), sizeCalculation: sizeOf });
  }

  /** `written` is the id of the post that a write's response shows, for rules that cannot find it there. */
  read(posts: Posts, scope: Item, page: PageContext, written?: string): Found {
    let sightings: readonly Sighting[] = [];
    let runs: readonly Run[] = [];
    let top: Region | undefined;
    const fresh = new Map<string, Sighting>();

    const visit = (item: Item): boolean => {
      const isInPage = item instanceof Region && scope instanceof Region && item.bytes === scope.bytes;
      if (posts.rule.open && item instanceof Region) item.runOn();
      const id = posts.rule.id ? idOf(posts, item, scope, page) : written;
      if (id === undefined) return false;
      if (isInPage && sightings.length + fresh.size === 0) {
        top = item;
        const known = this.cache.get(`${page.site} ${id}`)?.runs ?? [];
        runs = known.filter((run) => run.posts === posts && run.decoder === item.decoder);
        sightings = runs.find(({ bytes }) => item.repeats(bytes, 0, bytes.length))?.sightings ?? sightings;
        if (sightings.length > 0) return false;
      }
      if (fresh.size === 0) for (const sighting of sightings) fresh.set(sighting.post, sighting);
      if (fresh.has(id)) return false;
      if (fresh.size >= page.limits.maxBlocksPerPage) throw new Unreadable('page_blocks');
      const post = detach(id);
      const block = (isInPage ? repeatedIn(runs, post, item) : null) ?? this.readAnew(post, posts, item, page);
      const isPlaced = isInPage && top !== undefined && item.isElement && item.closed;
      fresh.set(post, {
        post,
        block,
        start: isPlaced ? item.start - top!.start : 0,
        end: isPlaced ? item.end - top!.start : 0,
      });
      return false;
    };
    for (const each of posts.each) if (sightings.length + fresh.size === 0) each(scope, page, visit);

    if (fresh.size > sightings.length) {
      sightings = [...fresh.values()];
      if (top) this.keepRun(posts, top, sightings, page);
      page.counters.set('block_cache_bytes', this.cache.calculatedSize);
    }
    page.counters.add('blocks_seen', sightings.length);
    const blocks: Block[] = [];
    for (const { block } of sightings) if (block !== null && block !== 'held') blocks.push(block);
    const span =
      top && scope instanceof Region ? { page: scope, start: top.start, end: top.start + sightings.at(-1)!.end } : null;
    return { sightings, blocks, span };
  }

  private keepRun(posts: Posts, top: Region, sightings: readonly Sighting[], page: PageContext): void {
    const isSound = sightings.every(({ start, end }, at) => end > start && start >= (sightings[at - 1]?.end ?? 0));
    if (!isSound) return;
    // Bytes of its own, outside the shared pool, where a small buffer would keep a large one alive.
    const bytes = Buffer.allocUnsafeSlow(sightings.at(-1)!.end);
    top.bytes.copy(bytes, 0, top.start);
    const key = `${page.site} ${sightings[0]!.post}`;
    const { text = null, blocks = [], runs = [] } = this.cache.get(key) ?? {};
    const run = { posts, decoder: top.decoder, bytes, sightings };
    this.cache.set(key, { text, blocks, runs: [run, ...runs.slice(0, KEPT_RUNS - 1)] });
  }

  private readAnew(post: string, posts: Posts, item: Item, page: PageContext): Sighting['block'] {
    const key = `${page.site} ${post}`;
    const { text = null, blocks = [], runs = [] } = this.cache.get(key) ?? {};
    // A new object, since the cache measures an entry only when that is replaced.
    const memory: Memory = { text, blocks, runs };
    try {
      const block = holds(posts.unless, item, page) ? 'held' : readPost(post, posts, item, page, memory);
      if (memory.text !== text || memory.blocks !== blocks) this.cache.set(key, memory);
      return block;
    } catch (error) {
      if (!isUnreadable(error)) throw error;
      page.counters.add(error.reason);
      return null;
    }
  }
}

function idOf(posts: Posts, item: Item, scope: Item, page: PageContext): string | undefined {
  const { firstId, firstPrefix = '' } = posts.rule;
  if (!firstId || !holds(posts.first, item, page))
    return firstText(posts.id, item, page, page.engine.id) ?? standInId(posts, item, scope, page);
  const id = firstText(posts.firstId, scope, page, page.engine.id);
  return id && firstPrefix + id;
}

/** The id of a post whose page shows only its number. */
function standInId(posts: Posts, item: Item, scope: Item, page: PageContext): string | undefined {
  const number = firstText(posts.number, item, page, POST_NUMBER);
  const thread = number && firstText(posts.numberIn, scope, page, page.engine.id);
  return thread && `${thread}-${number}`;
}

function repeatedIn(runs: readonly Run[], post: string, element: Region): Sighting['block'] {
  for (const { bytes, sightings } of runs) {
    const earlier = sightings.find((sighting) => sighting.post === post);
    if (earlier && element.repeats(bytes, earlier.start, earlier.end)) return earlier.block;
  }
  return null;
}
