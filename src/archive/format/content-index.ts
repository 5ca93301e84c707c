// From the MD5 of a version's text to its post. A key for each version would land anywhere among LevelDB's files, and
// cost more than the post itself. So a record holds the hashes that share their first byte within a span of posts, and
// a look-up reads one record for each span: 62 in an archive of a million posts.
import { defineTable, numberKey, type ReadTable, type Table } from '../../kv/table.js';
import { uint32Codec } from './codecs.js';

const SPAN_POSTS = 2 ** 14;

/**
 * A pair for each version: 28 more bits of its hash, and its post's number. What they find is checked against the
 * post.
 */
export type HashBucket = number[];

export const CONTENT_HASHES = defineTable<HashBucket>('sc', uint32Codec);

const prefixOf = (md5: string): string => md5.slice(0, 2);
const restOf = (md5: string): number => parseInt(md5.slice(2, 9), 16);

export const hashBucketKey = (md5: string, number: number): string => prefixOf(md5) + numberKey(number / SPAN_POSTS);

export function addHash(table: Table<HashBucket>, md5: string, number: number): void {
  const key = hashBucketKey(md5, number);
  const bucket = table.get(key) ?? [];
  bucket.push(restOf(md5), number);
  table.put(key, bucket);
}

/** The numbers in a bucket that have this hash, once for each version. */
export function numbersWith(bucket: HashBucket, md5: string): number[] {
  const rest = restOf(md5);
  return bucket.filter((_, at) => at % 2 === 1 && bucket[at - 1] === rest);
}

export function removeHash(table: Table<HashBucket>, md5: string, number: number): void {
  const [key, rest] = [hashBucketKey(md5, number), restOf(md5)];
  const bucket = table.get(key) ?? [];
  const at = bucket.findLastIndex((value, at) => at % 2 === 0 && value === rest && bucket[at + 1] === number);
  if (at >= 0) bucket.splice(at, 2);
  if (bucket.length > 0) table.put(key, bucket);
  else table.delete(key);
}

/** The posts that may have a version with this hash, in order of number. */
export async function* numbersByHash(table: ReadTable<HashBucket>, md5: string): AsyncGenerator<number> {
  for await (const [, bucket] of table.range({ prefix: prefixOf(md5) }))
    yield* new Set(numbersWith(bucket, md5).sort((a, b) => a - b));
}
