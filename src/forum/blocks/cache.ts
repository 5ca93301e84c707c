import { LRUCache } from 'lru-cache';
import { Region } from '../../markup/region.js';
import type { Item } from '../../rules/pick.js';
import type { Block } from '../block.js';
import type { Posts } from '../post-rules.js';
import { markCached } from './reuse.js';

/** One form in which a post was shown, and what it gave. */
interface Rendering {
  readonly posts: Posts;
  /** Null for JSON, where a post's values may come from anywhere in the document. */
  readonly markup: Markup | null;
  readonly block: Block;
  readonly bytes: number;
}

/** A copy of an element. One that was cut off may have the same bytes as a whole one whose end tag is implied. */
type Markup = Pick<Region, 'bytes' | 'decoder' | 'closed'>;

function copyOf({ bytes, start, end, decoder, closed }: Region): Markup {
  // Outside the shared pool, where a small buffer would keep a large one alive.
  const copy = Buffer.allocUnsafeSlow(end - start);
  bytes.copy(copy, 0, start, end);
  return { bytes: copy, decoder, closed };
}

function isCopyOf({ bytes, start, end, decoder, closed }: Region, copy: Markup | null): boolean {
  if (copy?.bytes.length !== end - start || copy.decoder !== decoder || copy.closed !== closed) return false;
  return copy.bytes.compare(bytes, start, end) === 0;
}

/** Guests, members and moderators each get other buttons around the same text. */
const KEPT_RENDERINGS = 3;
const OVERHEAD_BYTES = 512;
/** A power of two. */
const SEEN_SLOTS = 2 ** 16;

function hashOf(site: string, post: string): number {
  let hash = 0;
  for (let at = 0; at < site.length; at++) hash = Math.imul(hash ^ site.charCodeAt(at), 0x9e3779b1);
  for (let at = 0; at < post.length; at++) hash = Math.imul(hash ^ post.charCodeAt(at), 0x9e3779b1);
  return hash | 1;
}

/**
 * The posts that are being read again and again. A post is kept only from its second sight, so a crawler that fetches each
 * page once neither fills the cache nor pays for it. An id only finds an entry: reuse rests on comparing the markup itself.
 */
export class BlockCache {
  private readonly entries: LRUCache<string, readonly Rendering[]>;
  /** The hashes of posts that were seen lately. A collision only makes a post be kept sooner or later. */
  private readonly seen = new Int32Array(SEEN_SLOTS);

  constructor(maxBytes: number) {
    const sizeCalculation = (renderings: readonly Rendering[]): number =>
      renderings.reduce((size, { bytes }) => size + bytes, 0);
    this.entries = new LRUCache({ maxSize: Math.max(1, maxBytes), sizeCalculation });
  }

  get bytes(): number {
    return this.entries.calculatedSize;
  }

  /** What `read` gives for this item. While a post stays the same, so does the object. */
  get(site: string, post: string, posts: Posts, item: Item, read: () => Block): Block {
    const hash = hashOf(site, post);
    const slot = (hash >>> 16) & (SEEN_SLOTS - 1);
    if (this.seen[slot] !== hash) {
      this.seen[slot] = hash;
      return read();
    }

    const key = `${site} ${post}`;
    const known = this.entries.get(key) ?? [];
    if (item instanceof Region)
      for (const one of known) if (one.posts === posts && isCopyOf(item, one.markup)) return one.block;

    const fresh = read();
    const json = JSON.stringify(fresh);
    const equal = known.find(
      ({ block }) => block.content?.md5 === fresh.content?.md5 && JSON.stringify(block) === json,
    );
    const markup = item instanceof Region ? copyOf(item) : null;
    if (equal && markup === null) return equal.block;
    const block = equal?.block ?? fresh;
    markCached(block);
    const bytes = OVERHEAD_BYTES + 2 * json.length + (markup?.bytes.length ?? 0);
    this.entries.set(key, [{ posts, markup, block, bytes }, ...known.slice(0, KEPT_RENDERINGS - 1)]);
    return block;
  }
}
