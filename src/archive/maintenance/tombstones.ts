import { createHmac } from 'node:crypto';
import type { Content } from '../../forum/observation.js';
import { wordingsOf, wordsOf } from '../ingest/similarity.js';
import { md5Of } from '../format/schema.js';
import { defineTable, type Table } from '../../kv/table.js';
import type { Writer } from '../ingest/writer.js';

/**
 * `title` takes a thread's id. `write` and `pending` take a thread's id and a `wordsKey`: the first stops the erased
 * post's own write, met again in an older capture, and the second the first page of a post erased before it had an id.
 * `words` knows a quote of a whole erased text that does not name its source.
 */
type Kind = 'post' | 'thread' | 'author' | 'title' | 'write' | 'pending' | 'words';

/** From a keyed hash of what was erased to the time at which the sensor first saw it. */
const TOMBSTONES = defineTable<number>('se');

const ERASED_QUOTE = '[erased]';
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

  addQuotable(site: string, content: Content): void {
    for (const words of wordingsOf(content)) if (words.length >= MIN_QUOTABLE_CHARS) this.add(site, 'words', words);
  }

  remove(site: string, kind: Kind, name: string): void {
    this.table.delete(this.key(site, kind, name));
  }

  any(site: string): boolean {
    return this.writer.reads.site(site)?.erasures ?? false;
  }

  has(site: string, kind: Kind, name: string | null): boolean {
    return name !== null && this.seen(site, kind, name) !== undefined;
  }

  seen(site: string, kind: Kind, name: string): number | undefined {
    return this.any(site) ? this.table.get(this.key(site, kind, name)) : undefined;
  }

  /** The content without its quotes of erased posts and authors; the same object if it has none. */
  redact(site: string, content: Content): Content {
    if (content.quotes.length === 0 || !this.any(site)) return content;
    const erased = content.quotes.filter(
      ({ post, author, text }) =>
        (text !== ERASED_QUOTE || author !== null) &&
        (this.has(site, 'post', post) || this.has(site, 'author', author) || this.has(site, 'words', wordsOf(text))),
    );
    if (erased.length === 0) return content;
    const passages = erased
      .map(({ text }) => text)
      .filter(Boolean)
      .sort((a, b) => b.length - a.length);
    const strike = (text: string): string =>
      passages.reduce((rest, passage) => rest.replace(passage, ERASED_QUOTE), text);
    const outside = ({ text }: { text: string }): boolean =>
      text === '' || !passages.some((passage) => passage.includes(text));
    const text = strike(content.text);
    return {
      ...content,
      text,
      md5: md5Of(text),
      quotes: content.quotes.map((quote) =>
        erased.includes(quote)
          ? { post: quote.post, author: null, text: ERASED_QUOTE }
          : { ...quote, text: strike(quote.text) },
      ),
      links: content.links.filter(outside),
      code: content.code.filter(outside),
    };
  }

  private key(site: string, kind: Kind, name: string): string {
    const plain = JSON.stringify([site, kind, kind === 'author' ? foldName(name) : name]);
    return createHmac('sha256', this.writer.meta.erasureKey).update(plain).digest('base64url').slice(0, 22);
  }
}

/** Forums do not tell names apart by letter case. */
export function foldName(name: string): string {
  return name.normalize('NFC').trim().toLowerCase();
}
