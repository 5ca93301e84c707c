import { DAY, parseTime } from '../../core/time.js';
import { writePath } from '../language/tokens.js';
import { COLLECTIONS, type Collection } from '../model.js';
import { equalityKey, numberOf, type Atom } from '../values.js';

/** `value` answers `=`; `number` and `time` ranges too; `words` answers `like` and `matches`; `paths` answers `exists`. */
export type IndexKind = 'value' | 'number' | 'time' | 'words' | 'paths';

export interface IndexSpec {
  readonly id: number;
  readonly collection: Collection;
  readonly kind: IndexKind;
  /** The merged paths whose atoms it holds. */
  readonly paths: readonly string[];
}

/** Raise it with any change to the standing indexes, terms, pages or columns. Indexes of another format are rebuilt. */
export const INDEX_FORMAT = 2;
export const FIRST_EARNED_ID = 100;

const STANDING: Record<Collection, Partial<Record<IndexKind, string[]>>> = {
  post: {
    // Paths with a common end share an index: a quote's words are in the text anyway.
    words: [
      'text quotes.text links.text code.text source renderings.text',
      'links.href attachments.href media.href',
      'attachments.name',
      'title titles.title',
      'author',
    ],
    value: [
      'host',
      'thread',
      'post',
      'parent',
      'author',
      'authorId',
      'board',
      'deleted',
      'first',
      'quotes.post',
      'quotes.author',
    ],
    time: ['time', 'posted', 'edited', 'versions.time', 'deletion.time'],
    number: ['edits'],
    paths: [''],
  },
  thread: {
    words: ['title'],
    value: ['host', 'thread', 'board', 'deleted'],
    time: ['time'],
    number: ['views', 'replies'],
    paths: [''],
  },
};

export const STANDING_INDEXES: readonly IndexSpec[] = COLLECTIONS.flatMap((collection) =>
  (['words', 'value', 'time', 'number', 'paths'] as const).flatMap((kind) =>
    (STANDING[collection][kind] ?? []).map((paths) => ({ collection, kind, paths: paths.split(' ').filter(Boolean) })),
  ),
).map((spec, id) => ({ id, ...spec }));

export const pathIndexOf = (collection: Collection): IndexSpec =>
  STANDING_INDEXES.find((index) => index.collection === collection && index.kind === 'paths')!;

export function indexesOn(
  indexes: readonly IndexSpec[],
  collection: Collection,
  labels: readonly string[],
): IndexSpec[] {
  const path = writePath(labels);
  return indexes.filter((index) => index.collection === collection && index.paths.includes(path));
}

/**
 * A term is a whole number: 16 bits that choose a bucket, then 32 bits within it. Only the bucket stands in a key, so
 * no key holds text. Two values may share a term, since every record that an index gives is checked.
 */
export const TERMS_PER_BUCKET = 2 ** 32;
export const MAX_TERM = 2 ** 48 - 1;

export const bucketOf = (term: number): number => Math.floor(term / TERMS_PER_BUCKET);

/** Two FNV-1a hashes with different primes. */
export function hashedTerm(index: IndexSpec, text: string): number {
  let low = 0x811c9dc5;
  let high = 0x9e3779b9;
  for (let i = 0; i < text.length; i++) {
    const code = text.charCodeAt(i);
    low = Math.imul(low ^ code, 0x01000193);
    high = Math.imul(high ^ code, 0x5bd1e995);
  }
  const bucketBits = index.paths[0] === 'text' ? 11 : 8;
  return (Math.imul(high ^ (high >>> 15), 0x2c1b3c6d) >>> (32 - bucketBits)) * TERMS_PER_BUCKET + (low >>> 0);
}

const float = new DataView(new ArrayBuffer(8));

/** The first 48 bits of a double, turned so that they sort as the numbers do. */
function numberTerm(value: number): number {
  float.setFloat64(0, Math.abs(value));
  const size = float.getUint32(0) * 2 ** 16 + float.getUint16(4);
  return value < 0 ? 2 ** 47 - 1 - size : 2 ** 47 + size;
}

/** The day, then the minute. */
function timeTerm(ms: number): number {
  const within = Math.min(Math.max(ms, 0), 2 ** 16 * DAY - 1);
  return Math.floor(within / DAY) * TERMS_PER_BUCKET + Math.floor((within % DAY) / 60_000);
}

/** Undefined for an atom that a `value`, `number` or `time` index cannot hold. */
export function termOf(index: IndexSpec, atom: Atom): number | undefined {
  if (index.kind === 'number') {
    const value = numberOf(atom);
    return value === undefined ? undefined : numberTerm(value);
  }
  if (index.kind === 'time') {
    const ms = typeof atom !== 'string' ? NaN : atom.length === 24 ? Date.parse(atom) : parseTime(atom);
    return Number.isNaN(ms) ? undefined : timeTerm(ms);
  }
  const key = equalityKey(atom);
  return key === undefined ? undefined : hashedTerm(index, String(key));
}

export type ShapeType = 'text' | 'number' | 'boolean' | 'branch';

/** The words of a path index: a merged path, and the type of what some record has there. */
export type Shape = readonly [type: ShapeType, ...labels: string[]];
