/**
 * What the analysis keeps in the archive. None of it is anyone's text: titles, authors and the spelling of words are
 * looked up with each answer, so they are gone as soon as the archive lets go of them.
 */
import type { Behavior } from '../forum/observation.js';
import { type Codec, defineTable, markCodec, numberKey, type Table, type TableSpec } from '../kv/table.js';
import type { Baseline } from './bursts/baseline.js';
import type { Series, Whole } from './bursts/detector.js';
import type { Sheet } from './counting/sheet.js';
import type { Sketch } from './counting/sketch.js';
import type { Link } from './tree.js';

export const FORMAT_VERSION = 1;

/** A scope is what is counted: all hosts, one host, one thread, or a watch's matches on one host or on all. */
export const ALL = '';
export const threadScope = (host: string, thread: string): string => `${host}\0${thread}`;
export const watchScope = (name: string, host: string): string => `\x01${name}\0${host}`;

export function scopeOf({ host, thread }: { host?: string | undefined; thread?: string | undefined }): string {
  if (host === undefined) return ALL;
  return thread === undefined ? host : threadScope(host, thread);
}

export function splitScope(scope: string): [host: string, thread: string] {
  const cut = scope.indexOf('\0');
  return [scope.slice(0, cut), scope.slice(cut + 1)];
}

/** Time comes first, so that what has expired is one range. */
export const spanKey = (time: number, span: number, scope = ALL): string => numberKey(time / span) + scope;

export interface HostState extends Whole {
  /** What a thread draws in its first half hour. */
  newborn: Baseline;
}

export interface ThreadState {
  /** Its first and last event. */
  first: number;
  last: number;
  /** It was seen to be posted, at `first`. */
  created: boolean;
  /** When it was first seen, or last posted to while idle: either puts it before readers, much as a new thread is. */
  woken: number;
  series: Series | null;
  /** The ids of its burst alerts. */
  bursts: string[];
}

export type RecentEvent = [time: number, behavior: Behavior, host: string, thread: string | null, post: number | null];

export type NumberedLink = Link & { readonly number: number };

/** Points by thread scope. */
export type Leaders = Map<string, number>;

export type StoredAlert = { time: number; host: string; thread: string | null } & (
  { kind: 'burst'; count: number; expected: number } | { kind: 'watch'; watch: string; keyword: string; post: number }
);

const leadersCodec: Codec<Leaders> = {
  encode: (leaders) => Buffer.from(JSON.stringify([...leaders])),
  // Only `encode` writes to the table.
  decode: (bytes) => new Map(JSON.parse(bytes.toString()) as [string, number][]),
};

/** Little-endian, as is every machine that the product runs on. */
const numbersCodec: Codec<Uint32Array> = {
  encode: (numbers) => Buffer.from(numbers.buffer, numbers.byteOffset, numbers.byteLength),
  decode: (bytes) => new Uint32Array(Uint8Array.from(bytes).buffer),
};

const SPECS = {
  /** One entry, under the empty key. `now` is the latest capture time. */
  meta: defineTable<{ version: number; now: number }>('tm'),
  /** These four and `sketches` by `spanKey`. */
  hours: defineTable<Sheet>('th'),
  days: defineTable<Sheet>('td'),
  hourLeaders: defineTable('tl', leadersCodec),
  dayLeaders: defineTable('tL', leadersCodec),
  /** Deleted once their day is over. */
  sketches: defineTable<Sketch>('ts'),
  /** These three by scope. */
  hosts: defineTable<HostState>('to'),
  threads: defineTable<ThreadState>('tt'),
  recent: defineTable<RecentEvent[]>('te'),
  /** By `spanKey` of the hour: how many posts used each word, and which posts were counted. */
  hourWords: defineTable('tw', numbersCodec),
  hourPosts: defineTable<number[]>('tp'),
  /** By a post's `numberKey`: its hour, and then the hashes of its words. */
  postWords: defineTable('tW', numbersCodec),
  /** By a post's `numberKey`: the ids of its watch alerts. */
  postAlerts: defineTable<string[]>('tA'),
  /** By thread and a range of posts' numbers. Authors are short hashes. */
  links: defineTable<NumberedLink[]>('tn'),
  /** By id, and by what they can be listed under. */
  alerts: defineTable<StoredAlert>('ta'),
  alertIndex: defineTable('ti', markCodec),
  /** By name, the keywords of each watch that has matched. */
  watches: defineTable<string[]>('tk'),
  /** By a hash of the webhook's address and the alert's id: when it was queued, by the wall clock. */
  outbox: defineTable<number>('tq'),
};

export type AnalysisTables = {
  [Name in keyof typeof SPECS]: (typeof SPECS)[Name] extends TableSpec<infer Value> ? Table<Value> : never;
};

export function openTables(archive: { table<Value>(spec: TableSpec<Value>): Table<Value> }): AnalysisTables {
  const entries = Object.entries(SPECS).map(([name, spec]) => [name, archive.table<unknown>(spec)]);
  // Each name has the table of its own spec.
  return Object.fromEntries(entries) as AnalysisTables;
}

/** The entry, or a new one, put so that changes in place go into the next batch. */
export function forChange<Value>(table: Table<Value>, key: string, make: () => Value): Value {
  const value = table.get(key) ?? make();
  table.put(key, value);
  return value;
}

export async function deleteBefore(table: Table<unknown>, key: string): Promise<void> {
  for await (const batch of table.batches({ lt: key })) for (const [found] of batch) table.delete(found);
}
