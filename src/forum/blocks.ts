import { detach } from '../core/memoize.js';
import { Region } from '../markup/region.js';
import { firstText, holds, type Item } from '../rules/pick.js';
import type { Block } from './block.js';
import { BlockCache } from './blocks/cache.js';
import { isUnreadable, Unreadable } from './counts.js';
import type { Posts } from './post-rules.js';
import { POST_NUMBER, readPost, type PageContext } from './post.js';

/** One post that a page showed. */
interface Sighting {
  readonly post: string;
  /** `held` is no post yet, and null could not be read. */
  readonly block: Block | 'held' | null;
}

export interface FoundBlocks {
  readonly sightings: readonly Sighting[];
  readonly blocks: readonly Block[];
  /** The stretch of the page that the posts take up. */
  readonly span: { readonly page: Region; readonly start: number; readonly end: number } | null;
}

export const NOTHING_FOUND: FoundBlocks = { sightings: [], blocks: [], span: null };

/** Finds and reads the posts of pages. */
export class BlockReader {
  private readonly cache: BlockCache;

  constructor(maxBytes: number) {
    this.cache = new BlockCache(maxBytes);
  }

  /** `written` is the id of the post that a write's response shows, for rules that cannot find it there. */
  read(posts: Posts, scope: Item, page: PageContext, written?: string): FoundBlocks {
    const sightings: Sighting[] = [];
    const blocks: Block[] = [];
    const ids = new Set<string>();
    let start = Infinity;
    let end = 0;

    const visit = (item: Item): boolean => {
      const id = posts.rule.id ? idOf(posts, item, scope, page) : written;
      if (id === undefined || ids.has(id)) return false;
      if (ids.add(id).size > page.limits.maxBlocksPerPage) throw new Unreadable('page_blocks');
      const post = detach(id);
      const block = this.blockOf(post, posts, item, page);
      sightings.push({ post, block });
      if (block !== null && block !== 'held') blocks.push(block);
      if (item instanceof Region && scope instanceof Region && item.bytes === scope.bytes) {
        start = Math.min(start, item.start);
        // A post with no end of its own takes in the foot of the page.
        end = Math.max(end, item.closed ? item.end : item.start);
      }
      return false;
    };
    for (const each of posts.each) if (sightings.length === 0) each(scope, page, visit);

    page.counters.add('blocks_seen', sightings.length);
    page.counters.set('block_cache_bytes', this.cache.bytes);
    return { sightings, blocks, span: scope instanceof Region && start <= end ? { page: scope, start, end } : null };
  }

  private blockOf(post: string, posts: Posts, item: Item, page: PageContext): Sighting['block'] {
    try {
      if (holds(posts.unless, item, page)) return 'held';
      return this.cache.get(page.site, post, posts, item, () => readPost(post, posts, item, page));
    } catch (error) {
      if (!isUnreadable(error)) throw error;
      page.counters.add(error.reason);
      return null;
    }
  }
}

function idOf(posts: Posts, item: Item, scope: Item, page: PageContext): string | undefined {
  const { firstId, firstPrefix = '' } = posts.rule;
  if (!(firstId ?? firstPrefix) || !holds(posts.first, item, page))
    return firstText(posts.id, item, page, page.engine.id) ?? standInId(posts, item, scope, page);
  const id = firstId ? firstText(posts.firstId, scope, page, page.engine.id) : page.thread?.();
  return id && firstPrefix + id;
}

/** The id of a post whose page shows only its number. */
function standInId(posts: Posts, item: Item, scope: Item, page: PageContext): string | undefined {
  const number = firstText(posts.number, item, page, POST_NUMBER);
  if (!number || !posts.rule.numberIn) return undefined;
  const thread = firstText(posts.numberIn, scope, page, page.engine.id) ?? page.thread?.();
  return thread && `${thread}-${number}`;
}
