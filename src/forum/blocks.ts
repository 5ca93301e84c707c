import { isDeepStrictEqual } from 'node:util';
import { LRUCache } from 'lru-cache';
import type { Decoder } from '../rules/charset.js';
import { allItems, firstItem, firstText, holds, textOf, type Context, type Item } from '../rules/pick.js';
import { Region } from '../rules/region.js';
import { detach, MAX_LISTED, quotedPost } from './content.js';
import { Unreadable, type ForumTally } from './counts.js';
import { readDate } from './dates.js';
import type { Engine, Posts } from './engine.js';
import type { ForumLimits } from './limits.js';
import type { Block, Content } from './observation.js';

/** The whole markup of a post as one kind of viewer got it, and what that gave. */
interface Sighting {
  readonly posts: Posts;
  readonly decoder: Decoder;
  readonly bytes: Buffer;
  readonly block: Block | 'held';
}

/** What is kept of one post. Its id only finds the entry: every reuse rests on comparing the markup itself. */
interface Memory {
  sightings: Sighting[];
  text: { readonly html: string; readonly content: Content } | null;
  /** The latest distinct blocks, so that an equal one is the same object. */
  blocks: Block[];
}

/** Guests, members and moderators each get other buttons around the same text. */
const KEPT_VARIANTS = 3;
const ENTRY_OVERHEAD_BYTES = 1024;
const MAX_NAME_CHARS = 1000;

function sizeOf({ sightings, text, blocks }: Memory): number {
  const contents = new Set([text?.content, ...blocks.map((block) => block.content)]);
  for (const { block } of sightings) if (block !== 'held') contents.add(block.content);
  // Quotes, code and links repeat parts of the text, and a character may take two bytes.
  let size = ENTRY_OVERHEAD_BYTES + 2 * (text?.html.length ?? 0);
  for (const content of contents) size += 4 * (content?.text.length ?? 0);
  return sightings.reduce((sum, { bytes }) => sum + bytes.length, size);
}

export interface Page {
  readonly site: string;
  readonly engine: Engine;
  /** The offset of the page's local times. */
  zone(): number | null;
}

export interface Found {
  readonly blocks: Block[];
  /** How many posts were found, those left out among them. */
  count: number;
  /** How many of them are no posts yet. */
  held: number;
  /** The id of the first that was found. */
  top?: string;
  span: { readonly page: Region; readonly start: number; end: number } | null;
}

/** A name or title: on one line, of bounded length, and free of secrets. */
export function label(text: string | undefined, engine: Engine): string | null {
  return text === undefined ? null : detach(engine.scrub(text).replace(/\s+/g, ' ').trim().slice(0, MAX_NAME_CHARS));
}

/** Reads the posts of pages, and remembers them so that each is parsed once. */
export class BlockReader {
  private readonly cache: LRUCache<string, Memory>;

  constructor(
    private readonly limits: ForumLimits,
    private readonly tally: ForumTally,
  ) {
    this.cache = new LRUCache({ maxSize: Math.max(1, limits.blockCacheBytes), sizeCalculation: sizeOf });
  }

  /** `written` is the id of the post that a write's response shows, for rules that cannot find it there. */
  read(posts: Posts, scope: Item, page: Page, written?: string): Found {
    const { engine } = page;
    const context: Context = { limits: this.limits, link: (url, kind) => engine.urls.link(url, kind) };
    const found: Found = { blocks: [], count: 0, held: 0, span: null };
    const seen = new Set<string>();
    posts.each(scope, context, (item) => {
      if (posts.rule.open && item instanceof Region) item.runOn();
      const post = posts.rule.id ? firstText(posts.id, item, context, engine.id) : written;
      if (post === undefined || seen.has(post)) return false;
      if (++found.count > this.limits.maxBlocksPerPage) throw new Unreadable('page_blocks');
      seen.add(post);
      found.top ??= post;
      const block = this.recall(post, posts, item, page, context);
      if (block === 'held') found.held++;
      else if (block) found.blocks.push(block);
      if (item instanceof Region && scope instanceof Region && item.bytes === scope.bytes)
        (found.span ??= { page: scope, start: item.start, end: 0 }).end = item.end;
      return false;
    });
    this.tally.add('blocks_seen', found.count);
    return found;
  }

  /** The block with `first` as its page tells it. */
  withFirst(block: Block, first: boolean | null, site: string): Block {
    const memory = this.cache.get(`${site} ${block.post}`);
    return memory ? intern(memory, { ...block, first }) : { ...block, first };
  }

  private recall(post: string, posts: Posts, item: Item, page: Page, context: Context): Block | 'held' | null {
    const key = `${page.site} ${post}`;
    const known = this.cache.get(key);
    if (known && item instanceof Region) {
      for (const sighting of known.sightings)
        if (sighting.posts === posts && sighting.decoder === item.decoder && item.repeats(sighting.bytes))
          return sighting.block;
    }
    // A new object, since the cache measures an entry only when it changes.
    const memory: Memory = { sightings: [], text: null, blocks: [], ...known };
    let block: Block | 'held' = 'held';
    try {
      if (!holds(posts.unless, item, context)) block = this.extract(detach(post), posts, item, page, context, memory);
    } catch (error) {
      if (!(error instanceof Unreadable)) throw error;
      this.tally.add(error.reason);
      return null;
    }
    if (item instanceof Region && item.isElement && item.closed) {
      const sighting = { posts, decoder: item.decoder, bytes: item.copy(), block };
      memory.sightings = [sighting, ...memory.sightings.slice(0, KEPT_VARIANTS - 1)];
    }
    this.cache.set(detach(key), memory);
    this.tally.set('block_cache_bytes', this.cache.calculatedSize);
    return block;
  }

  private extract(post: string, posts: Posts, item: Item, page: Page, context: Context, memory: Memory): Block {
    const { engine } = page;
    const { rule } = posts;
    const text = holds(posts.withheld, item, context) ? undefined : firstItem(posts.text, item, context);
    const content = text === undefined ? null : this.contentOf(text, engine, context, memory);
    const parent = firstText(posts.parent, item, context, engine.id);
    let posted: string | null = null;
    posts.date(item, context, (date) => (posted = readDate(textOf(date), engine.dates, () => page.zone())) !== null);
    const isFirst = holds(posts.first, item, context);
    const isReply = !isFirst && holds(posts.reply, item, context);
    // With only one of the two conditions, its absence tells as much.
    const otherwise = !rule.first === !rule.reply ? null : !rule.first;
    return intern(memory, {
      post,
      content: content && withExtras(content, posts, item, engine, context),
      author: label(firstText(posts.author, item, context), engine),
      parent: quotedPost(content) ?? (parent === undefined ? null : detach(parent)),
      posted,
      first: isFirst || isReply ? isFirst : otherwise,
      deleted: holds(posts.deleted, item, context),
    });
  }

  private contentOf(text: Item, engine: Engine, context: Context, memory: Memory): Content {
    if (text instanceof Region && !text.closed) throw new Unreadable('post_unclosed');
    const size = text instanceof Region ? text.end - text.start : textOf(text).length;
    if (size > this.limits.maxPostBytes) throw new Unreadable('post_size');
    const html = text instanceof Region ? text.inner() : textOf(text);
    if (memory.text?.html !== html) {
      const content = engine.readContent(html, context);
      this.tally.add('blocks_parsed');
      memory.text = {
        html,
        content: isDeepStrictEqual(content, memory.text?.content) ? memory.text!.content : content,
      };
    }
    return memory.text.content;
  }
}

function withExtras(content: Content, posts: Posts, item: Item, engine: Engine, context: Context): Content {
  const { each, name, href } = posts.attachments;
  const attachments = allItems(each, item, context, MAX_LISTED).flatMap((file) => {
    const named = label(firstText(name, file, context), engine);
    return named === null ? [] : [{ name: named, href: label(firstText(href, file, context), engine) }];
  });
  const fields = posts.fields.flatMap(([key, picker]) => {
    const values = allItems(picker, item, context, MAX_LISTED).map((found) => detach(engine.scrub(textOf(found))));
    return values.length === 0 ? [] : [[key, values.length === 1 ? values[0]! : values] as const];
  });
  return attachments.length + fields.length === 0
    ? content
    : { ...content, attachments, fields: Object.fromEntries(fields) };
}

function intern(memory: Memory, block: Block): Block {
  const same = memory.blocks.find(
    (other) =>
      other.author === block.author &&
      other.parent === block.parent &&
      other.posted === block.posted &&
      other.first === block.first &&
      other.deleted === block.deleted &&
      (other.content === block.content || isDeepStrictEqual(other.content, block.content)),
  );
  if (!same) memory.blocks = [block, ...memory.blocks.slice(0, KEPT_VARIANTS)];
  return same ?? block;
}
