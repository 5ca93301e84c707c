import { createHmac } from 'node:crypto';
import type { Block, Content, Observation, Quote, View, Write } from '../../forum/observation.js';
import { ERASED_QUOTE } from '../evidence/history.js';
import { normalised, wordingsOf, wordsKey } from '../evidence/similarity.js';
import type { Post, Thread } from '../format/records.js';
import { defineTable, type Table } from '../../kv/table.js';
import { foldName } from '../read/authors.js';
import type { Writer } from '../write/writer.js';
import { strikeQuotes } from './quotes.js';

/**
 * `title` takes a thread's id. `write` and `pending` take a thread's id and a `wordsKey`: the first stops the erased
 * post's own write, met again in an older capture, and the second the first page of a post erased before it had an id.
 * `words` knows a quote of an erased text that does not name its source.
 */
type Kind = 'post' | 'thread' | 'author' | 'authorId' | 'title' | 'write' | 'pending' | 'words';

/**
 * From a keyed hash of what was erased to a time. For `write` it is when the sensor first saw the post. For the id of
 * something that the forum had deleted it is the same, since a later write may reuse the id. Otherwise it is 0.
 */
const TOMBSTONES = defineTable<number>('se');

/** Shorter texts are anyone's. */
const MIN_QUOTABLE_CHARS = 20;

/** Recognises what was erased, without holding a name or a word of it. */
export class Tombstones {
  private readonly table: Table<number>;

  constructor(private readonly writer: Writer) {
    this.table = writer.database.table(TOMBSTONES);
  }

  add(site: string, kind: Kind, name: string, seen = 0): void {
    this.writer.site(site).erasures = true;
    this.table.put(this.key(site, kind, name), seen);
  }

  has(site: string, kind: Kind, name: string | null | undefined): boolean {
    return typeof name === 'string' && this.seen(site, kind, name) !== undefined;
  }

  /** Marks a stored post's ids and words. */
  addPost(post: Post, isDeleted: boolean): void {
    const { site, seen } = post;
    const { reads } = this.writer;
    for (const id of post.superseded ? [] : [post.post, post.standInId])
      if (id !== null) this.add(site, 'post', id, isDeleted ? seen : 0);
    for (const { content } of reads.eachVersion(post)) this.addQuotable(site, content);
    for (const { content } of post.renderings) this.addQuotable(site, content);
    const [first] = reads.versions(post, 0, 1);
    if (!first) return;
    const words = wordsKey(first.content);
    for (const name of new Set([words, (post.thread ?? '') + words])) this.add(site, 'write', name, seen);
    if (post.post === null) this.add(site, 'pending', (post.thread ?? '') + words);
  }

  addTitle({ site, thread, deleted, seen, superseded }: Thread): void {
    if (!superseded) this.add(site, 'title', thread, deleted ? seen : 0);
  }

  hasTitle({ site, thread }: Thread): boolean {
    return this.has(site, 'title', thread);
  }

  /** A name from a notice or an answer, or null if there is none or it is an erased author's. */
  unlessErased(site: string, name: string | null | undefined): string | null {
    return this.has(site, 'author', name) ? null : (name ?? null);
  }

  /**
   * The observation is about an erased thread or post. A write that gives one's id to something new takes the mark
   * away.
   */
  covers(seen: Observation, thread: string | null): boolean {
    const { site } = seen;
    const post = !('post' in seen) || 'wholeThread' in seen ? null : seen.post;
    if (seen.kind === 'write' && seen.behavior !== 'ETB' && !seen.unproven) {
      const reused: [Kind, string | null][] = [['post', post]];
      if (seen.behavior === 'PNTB') reused.push(['thread', thread], ['title', thread]);
      for (const [kind, id] of reused)
        if (id !== null && (this.seen(site, kind, id) || Infinity) < seen.requested)
          this.table.delete(this.key(site, kind, id));
    }
    return this.has(site, 'thread', thread) || this.has(site, 'post', post);
  }

  coversWrite({ site, requested, shown }: Write, thread: string | null, id: string | null, content: Content): boolean {
    if (!this.any(site)) return false;
    if (id !== null) return this.has(site, 'post', id) || (shown !== null && this.isErasedAuthor(site, shown));
    return requested <= (this.seen(site, 'write', (thread ?? '') + wordsKey(content)) ?? -1);
  }

  /** The block is an erased post, or an erased author's. From here on it is known by its id and its words. */
  coversBlock({ site, thread }: View, block: Block, stored: Post | undefined): boolean {
    if (!this.any(site)) return false;
    if (this.has(site, 'post', block.post)) return true;
    const words = stored || !block.content ? null : wordsKey(block.content);
    const pending =
      words === null ? undefined : [thread + words, words].find((name) => this.has(site, 'pending', name));
    if (pending !== undefined) this.table.delete(this.key(site, 'pending', pending));
    else if (!this.isErasedAuthor(site, block)) return false;
    this.add(site, 'post', block.post);
    if (block.content) this.addQuotable(site, block.content);
    // The member may have taken another name since.
    if (block.author !== null && this.has(site, 'authorId', block.authorId)) this.add(site, 'author', block.author);
    return true;
  }

  isErasedAuthor(site: string, { author, authorId }: { author: string | null; authorId?: string | null }): boolean {
    return this.has(site, 'author', author) || this.has(site, 'authorId', authorId);
  }

  /** The content without its quotes of erased posts and authors; the same object if it has none. */
  redact(site: string, content: Content): Content {
    if (content.quotes.length === 0 || !this.any(site)) return content;
    const isErased = ({ post, author, text }: Quote): boolean =>
      (text !== ERASED_QUOTE || author !== null) &&
      (this.has(site, 'post', post) || this.has(site, 'author', author) || this.has(site, 'words', normalised(text)));
    return strikeQuotes(content, isErased);
  }

  private addQuotable(site: string, content: Content): void {
    for (const words of wordingsOf(content)) if (words.length >= MIN_QUOTABLE_CHARS) this.add(site, 'words', words);
  }

  private any(site: string): boolean {
    return this.writer.reads.site(site)?.erasures ?? false;
  }

  private seen(site: string, kind: Kind, name: string): number | undefined {
    return this.any(site) ? this.table.get(this.key(site, kind, name)) : undefined;
  }

  private key(site: string, kind: Kind, name: string): string {
    const plain = JSON.stringify([site, kind, kind === 'author' ? foldName(name) : name]);
    return createHmac('sha256', this.writer.meta.erasureKey).update(plain).digest('base64url').slice(0, 22);
  }
}
