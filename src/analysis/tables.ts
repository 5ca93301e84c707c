/**
 * What the analysis keeps in the archive. None of it is anyone's text: titles, authors and the spelling of words are
 * looked up with each answer, so they are gone as soon as the archive lets go of them.
 */
import { type Codec, defineTable, markCodec, type Table, type TableSpec } from '../kv/table.js';
import type { Baseline } from './bursts/baseline.js';
import type { Whole } from './bursts/detector.js';
import type { Series } from './bursts/series.js';
import type { Sheet } from './counting/sheet.js';
import type { Salt, Sketch } from './counting/sketch.js';
import type { WatchField } from './results.js';
import type { ReplyLink } from './tree.js';

export const FORMAT_VERSION = 2;

export interface AnalysisMeta {
  version: number;
  /** The latest capture time. */
  now: number;
  /** The event log has no views from before this time. */
  viewsLoggedFrom: number;
}

export interface HostState extends Whole {
  /** What a thread draws in its first half hour. */
  newborn: Baseline;
  /** What an idle thread draws in the half hour after a post. */
  bumped: Baseline;
  /** How much its threads vary from window to window, all together. */
  threadSpread: Pick<Baseline, 'excess' | 'weight'>;
  /** See `hasMisfit`. */
  failingTests: number[];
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
  /** The board whose counts include the thread's, and how often those were moved to another. */
  board: string | null;
  moves: number;
}

interface WaveSlot {
  count: number;
  /** Its first event. */
  first: number;
}

/** One kind of event on one host. Its window is the open slot and the one before, as the burst detector's is. */
export interface Wave {
  /** The open slot's start, and its number by the host's clock, which stands still in downtime. */
  start: number;
  number: number;
  open: WaveSlot;
  before: WaveSlot | null;
  /** The fading sum of the slots before the window. */
  earlier: number;
  /** The name that holds the majority of the latest crawlers' views, if one does, and its lead. */
  name: string;
  lead: number;
  /** The latest wave: its alert while it lasts, the count that started it, and its largest window. */
  alert: string | null;
  threshold: number;
  peak: number;
  peakTime: number;
}

export type NumberedLink = ReplyLink & { readonly number: number };

/** Points by thread scope. */
export type Leaders = Map<string, number>;

/** `post` is a post's number, and `version` an index into its versions. `from` and `to` are those of a period. */
export type StoredAlert = { time: number; host: string; thread: string | null } & (
  | { kind: 'burst'; count: number; expected: number; slots: number }
  | { kind: 'watch'; post: number; version: number | null; watch: string; keyword: string; field: WatchField }
  | { kind: 'link'; post: number; version: number }
  | { kind: 'rewrite'; post: number; version: number; answers: number }
  | { kind: 'deletions'; from: number; to: number; count: number }
  | { kind: 'crawl'; from: number; to: number; count: number; crawler: string }
  | { kind: 'blanking'; from: number; to: number; posts: number[] }
);

const leadersCodec: Codec<Leaders> = {
  encode: (leaders) => JSON.stringify([...leaders]),
  // Only `encode` writes to the table.
  decode: (bytes) => new Map(JSON.parse(bytes.toString()) as [string, number][]),
};

/** Little-endian, as is every machine that the product runs on. */
const numbersCodec: Codec<Uint32Array> = {
  encode: (numbers) => Buffer.from(numbers.buffer, numbers.byteOffset, numbers.byteLength),
  decode: (bytes) => new Uint32Array(Uint8Array.from(bytes).buffer),
};

const SPECS = {
  /** One entry, under the empty key. */
  meta: defineTable<AnalysisMeta>('tm'),
  /** From here to `events`, by `spanKey`. This one lists the days that have counts. */
  calendar: defineTable('tc', markCodec),
  hours: defineTable<Sheet>('th'),
  days: defineTable<Sheet>('td'),
  hourLeaders: defineTable('tl', leadersCodec),
  dayLeaders: defineTable('tL', leadersCodec),
  /** These two are deleted once their day is over. Without its salt, no address can be tested against a day's marks. */
  sketches: defineTable<Sketch>('ts'),
  salts: defineTable<Salt>('tS'),
  /** See `EventLog`. */
  events: defineTable<number[]>('tE'),
  /** These three by scope. A board's entry is its parent, whose counts include its own. */
  hosts: defineTable<HostState>('to'),
  threads: defineTable<ThreadState>('tt'),
  boards: defineTable<string | null>('tb'),
  /** By a post's `numberKey`: its events that wait for its thread to be known. */
  unplaced: defineTable<[time: number, place: number][]>('tu'),
  /** By `spanKey` of the hour: how many posts used each word, and which posts were counted. */
  hourWords: defineTable('tw', numbersCodec),
  hourPosts: defineTable<number[]>('tp'),
  /** By a post's `numberKey`: its hour, and then the hashes of its words. */
  postWords: defineTable('tW', numbersCodec),
  /** By a post's `numberKey`: the ids of its alerts. */
  postAlerts: defineTable<string[]>('tA'),
  /** By `numberKey` of a post and then of a version: edits whose thread has yet to be searched for answers. */
  uncheckedEdits: defineTable('tU', markCodec),
  /** By host and a hash of a domain: the latest posts that linked to it when they were written. */
  linkedDomains: defineTable<number[]>('tD'),
  /** By host: the posts that were emptied lately. */
  blanked: defineTable<[time: number, post: number][]>('tB'),
  /** By host and what is counted. */
  waves: defineTable<Wave>('tv'),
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
