// Posts are stored a few to a record, in order of number. A page's new posts then cost a key or two, not one each.
import { defineTable, numberKey, type ReadTable, type Table } from '../../kv/table.js';
import { decodePost, DEFLATE_CHARS, deflated, encodePost, inflated } from './codecs.js';
import type { Post } from './records.js';

const PACK_POSTS = 8;

/** By place. A post stays a line of JSON until it is read, and the line of a missing one is empty. */
export type PostPack = (Post | string)[];

/** By `packKey`. */
export const POSTS = defineTable<PostPack>('sp', {
  encode(pack) {
    const lines = pack.map((post) => (typeof post === 'string' ? post : encodePost(post)));
    const text = lines.join('\n');
    return lines.some(({ length }) => length >= DEFLATE_CHARS) ? deflated(text) : text;
  },
  decode: (bytes) => inflated(bytes).split('\n'),
});

const packKey = (number: number): string => numberKey(number / PACK_POSTS);

function postAt(pack: PostPack, place: number): Post | undefined {
  const post = pack[place];
  if (typeof post !== 'string') return post;
  return post === '' ? undefined : (pack[place] = decodePost(post));
}

export function getPost(table: ReadTable<PostPack>, number: number): Post | undefined {
  const pack = table.get(packKey(number));
  return pack && postAt(pack, number % PACK_POSTS);
}

/** Null removes the post. */
export function setPost(table: Table<PostPack>, number: number, post: Post | null): void {
  const key = packKey(number);
  const pack = table.get(key) ?? [];
  pack[number % PACK_POSTS] = post ?? '';
  if (pack.some((entry) => entry !== '')) table.put(key, pack);
  else table.delete(key);
}

/** For posts with the highest numbers so far, in order. */
export function appendPosts(table: Table<PostPack>, posts: readonly Post[]): void {
  let pack: PostPack = [];
  for (const post of posts) {
    const place = post.number % PACK_POSTS;
    if (place === 0 || post === posts[0]) {
      const key = packKey(post.number);
      table.put(key, (pack = (place === 0 ? undefined : table.get(key)) ?? []));
    }
    // One string outlives the page at less cost to the collector than a post's dozen objects.
    pack[place] = encodePost(post);
  }
}

/** Every post with a number above `after`, a few hundred at a time. */
export async function* postBatches(table: ReadTable<PostPack>, after = 0): AsyncGenerator<Post[]> {
  for await (const batch of table.batches({ gte: packKey(after) }))
    yield batch
      .flatMap(([, pack]) => pack.flatMap((_, place) => postAt(pack, place) ?? []))
      .filter(({ number }) => number > after);
}
