import { isDeepStrictEqual } from 'node:util';
import { detach } from '../core/memoize.js';
import { allItems, firstItem, firstText, holds, textOf, type Context, type Item } from '../rules/pick.js';
import { Region } from '../markup/region.js';
import { MAX_LISTED, quotedPost } from './content.js';
import { Unreadable, type ForumCounters } from './counts.js';
import { readDate, type Clock } from './dates.js';
import type { Engine } from './engine.js';
import type { Posts } from './post-rules.js';
import type { ForumLimits } from './limits.js';
import type { Block, Content } from './observation.js';

/** What reading the posts of one page takes. */
export interface PageContext extends Context {
  readonly site: string;
  readonly engine: Engine;
  readonly limits: ForumLimits;
  readonly counters: ForumCounters;
  clock(): Clock;
}

/** What is kept of one post. Its id only finds the entry: every reuse rests on comparing the markup itself. */
export interface PostMemory {
  text: { readonly html: string; readonly content: Content } | null;
  /** The latest distinct blocks, so that an equal one is the same object. */
  blocks: readonly Block[];
}

const KEPT_BLOCKS = 4;
export const POST_NUMBER = /^[1-9]\d{0,8}$/;
/** Forums give every guest the id 0. */
const USER_ID = /^(?!0$)\S/;

function contentOf(text: Item, page: PageContext, memory: PostMemory): Content {
  if (text instanceof Region && !text.closed) throw new Unreadable('post_unclosed');
  const size = text instanceof Region ? text.end - text.start : textOf(text).length;
  if (size > page.limits.maxPostBytes) throw new Unreadable('post_size');
  const html = text instanceof Region ? text.inner() : textOf(text);
  if (memory.text?.html !== html) {
    const content = page.engine.readContent(html, page);
    page.counters.add('blocks_parsed');
    const known = memory.text?.content;
    memory.text = { html, content: known?.md5 === content.md5 && isDeepStrictEqual(content, known) ? known : content };
  }
  return memory.text.content;
}

function withExtras(content: Content, posts: Posts, item: Item, page: PageContext): Content {
  const { engine } = page;
  const { each, name, href } = posts.attachments;
  const attachments = allItems(each, item, page, MAX_LISTED).flatMap((file) => {
    const named = engine.label(firstText(name, file, page));
    return named === null ? [] : [{ name: named, href: engine.label(firstText(href, file, page)) }];
  });
  const fields = posts.fields.flatMap(([key, picker]) => {
    const values = allItems(picker, item, page, MAX_LISTED).map((found) => detach(engine.scrub(textOf(found))));
    return values.length === 0 ? [] : [[key, values.length === 1 ? values[0]! : values] as const];
  });
  if (attachments.length + fields.length === 0) return content;
  return { ...content, attachments, fields: Object.fromEntries(fields) };
}

function intern(memory: PostMemory, block: Block): Block {
  const same = memory.blocks.find(
    (other) =>
      other.number === block.number &&
      other.author === block.author &&
      other.authorId === block.authorId &&
      other.editor === block.editor &&
      other.deleter === block.deleter &&
      other.parent === block.parent &&
      other.posted === block.posted &&
      other.first === block.first &&
      other.deleted === block.deleted &&
      (other.content === block.content ||
        (other.content?.md5 === block.content?.md5 && isDeepStrictEqual(other.content, block.content))),
  );
  if (!same) memory.blocks = [block, ...memory.blocks.slice(0, KEPT_BLOCKS - 1)];
  return same ?? block;
}

/** One post from its markup or JSON. Only a text that `memory` does not hold gets a DOM. */
export function readPost(post: string, posts: Posts, item: Item, page: PageContext, memory: PostMemory): Block {
  const { engine } = page;
  const { rule } = posts;
  const text = holds(posts.withheld, item, page) ? undefined : firstItem(posts.text, item, page);
  const content = text === undefined ? null : contentOf(text, page, memory);
  const parent = firstText(posts.parent, item, page, engine.id);
  let posted: string | null = null;
  posts.date(item, page, (date) => {
    const { order, offset } = page.clock();
    return (posted = readDate(textOf(date), { order }, () => offset)) !== null;
  });
  const isFirst = holds(posts.first, item, page);
  const isReply = !isFirst && holds(posts.reply, item, page);
  // With only one of the two conditions, its absence tells as much.
  const otherwise = !rule.first === !rule.reply ? null : !rule.first;
  const authorId = engine.label(firstText(posts.authorId, item, page, USER_ID));
  const editor = engine.label(firstText(posts.editor, item, page));
  const deleter = engine.label(firstText(posts.deleter, item, page));
  const number = firstText(posts.number, item, page, POST_NUMBER);
  return intern(memory, {
    post,
    ...(number && { number: Number(number) }),
    content: content && withExtras(content, posts, item, page),
    author: engine.label(firstText(posts.author, item, page)),
    ...(authorId && { authorId }),
    ...(editor && { editor }),
    ...(deleter && { deleter }),
    parent: quotedPost(content) ?? (parent === undefined ? null : detach(parent)),
    posted,
    first: isFirst || isReply ? isFirst : otherwise,
    deleted: holds(posts.deleted, item, page),
  });
}
