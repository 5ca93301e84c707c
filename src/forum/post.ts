import { detach } from '../core/memoize.js';
import { allItems, firstItem, firstText, holds, textOf, type Context, type Item } from '../rules/pick.js';
import { Region } from '../markup/region.js';
import { quotedPost } from './content.js';
import { MAX_LISTED } from './content/rules.js';
import { Unreadable, type ForumCounters } from './counts.js';
import { readDate, type PageClock } from './dates.js';
import type { Engine } from './engine.js';
import type { Posts } from './post-rules.js';
import type { ForumLimits } from './limits.js';
import type { Block, Content, Field } from './observation.js';

/** What reading the posts of one page takes. */
export interface PageContext extends Context {
  readonly site: string;
  readonly engine: Engine;
  readonly limits: ForumLimits;
  readonly counters: ForumCounters;
  clock(): PageClock;
  /** The thread that a view shows, which its address may name where the page does not. */
  readonly thread?: () => string | undefined;
}

export const POST_NUMBER = /^[1-9]\d{0,8}$/;
const ABSOLUTE_DATE = /^(?:\d{9}|\d{4}-\d\d-\d\dT)/;
/** Forums give every guest the id 0. */
const USER_ID = /^(?!0$)\S/;

function contentOf(text: Item, page: PageContext): Content {
  const html = text instanceof Region ? text : textOf(text);
  if (html instanceof Region && !html.closed) throw new Unreadable('post_unclosed');
  const size = html instanceof Region ? html.end - html.start : html.length;
  if (size > page.limits.maxPostBytes) throw new Unreadable('post_size');
  page.counters.add('blocks_parsed');
  return page.engine.readContent(html, page);
}

function withExtras(content: Content, posts: Posts, item: Item, page: PageContext): Content {
  const { engine } = page;
  const { each, name, href } = posts.attachments;
  const attachments: Content['attachments'][number][] = [];
  for (const file of allItems(each, item, page, MAX_LISTED)) {
    const named = engine.label(firstText(name, file, page));
    if (named === null) continue;
    const address = firstText(href, file, page);
    attachments.push({ name: named, href: engine.label(address && engine.scrub.url(address)) });
  }
  const fields: [string, Field][] = [];
  for (const [key, picker] of posts.fields) {
    const values = allItems(picker, item, page, MAX_LISTED).map((found) => detach(engine.scrub(textOf(found))));
    if (values.length > 0) fields.push([key, values.length === 1 ? values[0]! : values]);
  }
  if (attachments.length + fields.length === 0) return content;
  return { ...content, attachments, fields: Object.fromEntries(fields) };
}

function postedOf(posts: Posts, item: Item, page: PageContext): string | null {
  let posted: string | null = null;
  posts.date(item, page, (date) => {
    const text = textOf(date);
    // A date that names its zone spares the search for the page's clock.
    posted = ABSOLUTE_DATE.test(text) ? readDate(text, {}, () => null) : null;
    return (posted ??= readDate(text, page.clock(), () => page.clock().offset)) !== null;
  });
  return posted;
}

function isFirst(posts: Posts, item: Item, page: PageContext): boolean | null {
  if (holds(posts.first, item, page)) return true;
  if (holds(posts.reply, item, page)) return false;
  // With only one of the two conditions, its absence tells as much.
  return !posts.rule.first === !posts.rule.reply ? null : !posts.rule.first;
}

/** One post from its markup or JSON. */
export function readPost(post: string, posts: Posts, item: Item, page: PageContext): Block {
  const { engine } = page;
  const text = holds(posts.withheld, item, page) ? undefined : firstItem(posts.text, item, page);
  const content = text === undefined ? null : withExtras(contentOf(text, page), posts, item, page);
  const parent = firstText(posts.parent, item, page, engine.id);
  const block: { -readonly [Key in keyof Block]: Block[Key] } = {
    post,
    content,
    author: engine.label(firstText(posts.author, item, page)),
    parent: quotedPost(content) ?? (parent === undefined ? null : detach(parent)),
    posted: postedOf(posts, item, page),
    first: isFirst(posts, item, page),
    deleted: holds(posts.deleted, item, page),
  };
  const authorId = engine.label(firstText(posts.authorId, item, page, USER_ID));
  const editor = engine.label(firstText(posts.editor, item, page));
  const deleter = engine.label(firstText(posts.deleter, item, page));
  const number = firstText(posts.number, item, page, POST_NUMBER);
  if (number) block.number = Number(number);
  if (authorId) block.authorId = authorId;
  if (editor) block.editor = editor;
  if (deleter) block.deleter = deleter;
  return block;
}
