// From the forum's id of a post to the archive's number for it. Ids that differ only in their last character share a
// record, since posts that are written close together tend to be seen together.
import { defineTable, type ReadTable, type Table } from '../../kv/table.js';
import type { Post } from './records.js';

/** Pairs of the code of an id's last character and a post's number. */
export type IdBucket = number[];

export const POST_IDS = defineTable<IdBucket>('si');

const bucketKey = (site: string, id: string): string => `${site}\0${id.slice(0, -1)}`;
const lastCode = (id: string): number => id.charCodeAt(id.length - 1) || 0;

function placeOf(bucket: IdBucket, id: string): number {
  const code = lastCode(id);
  let at = 0;
  while (at < bucket.length && bucket[at] !== code) at += 2;
  return at;
}

/** The ids under which the index has the post. */
export function indexedIds({ post, standInId, superseded }: Post): string[] {
  return superseded ? [] : [post, standInId].filter((id) => id !== null);
}

export function numberOfId(table: ReadTable<IdBucket>, site: string, id: string): number | undefined {
  const bucket = table.get(bucketKey(site, id));
  return bucket?.[placeOf(bucket, id) + 1];
}

/** Null removes the id. */
export function setId(table: Table<IdBucket>, site: string, id: string, number: number | null): void {
  const key = bucketKey(site, id);
  const bucket = table.get(key) ?? [];
  const at = placeOf(bucket, id);
  if (number === null) bucket.splice(at, 2);
  else [bucket[at], bucket[at + 1]] = [lastCode(id), number];
  if (bucket.length > 0) table.put(key, bucket);
  else table.delete(key);
}
