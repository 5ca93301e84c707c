/** What the analysis answers: plain JSON, with times in ISO 8601. Types alone, so that a browser may import them. */
import type { Behavior } from '../forum/observation.js';

/** The capture times of the first and the latest event. */
export interface HostPeriod {
  host: string;
  from: string;
  to: string;
}

export interface Period {
  from: string;
  to: string;
  /** By name. */
  hosts: HostPeriod[];
}

export interface Counted<T> {
  /** Pages that people read. With `crawlerViews`, these are all the GTB events. */
  views: T;
  crawlerViews: T;
  /** Distinct within one step; in a total, distinct within each UTC day. An estimate, without crawlers. */
  readers: T;
  threads: T;
  replies: T;
  edits: T;
  deletions: T;
}

/** Point `i` of each of its series covers `stepSeconds` from `start + i * stepSeconds`. */
export interface Axis {
  start: string;
  stepSeconds: number;
}

export interface Activity extends Axis {
  series: Counted<number[]>;
  totals: Counted<number>;
}

/** Titles are looked up with each answer, and are null while unknown. */
export interface ThreadName {
  host: string;
  thread: string;
  title: string | null;
  board: string | null;
}

export interface Reason {
  kind: 'readers' | 'replies' | 'edits' | 'burst' | 'new' | 'referrer';
  /** A phrase for a person, such as "212 readers in the last hour". */
  text: string;
}

export interface HotThread extends ThreadName {
  /** Readers, replies and edits, weighted and decayed. */
  score: number;
  /** The weightiest first. */
  reasons: Reason[];
  bursting: boolean;
  deleted: boolean;
  /** Over the 24 hours before. */
  totals: Counted<number>;
  /** Readers in each of those hours. */
  sparkline: Axis & { values: number[] };
}

interface Alerted {
  /** The same on every delivery. Ids sort by time, so one serves as `before` for the next page. */
  id: string;
  time: string;
  host: string;
  /** Null for a burst of the whole host. */
  thread: string | null;
  title: string | null;
  /** One sentence for a person, which leaves out the title. */
  summary: string;
}

export interface BurstAlert extends Alerted {
  kind: 'burst';
  /** Readers and writes in the `minutes` up to `time`, and how many were expected in them. */
  count: number;
  expected: number;
  minutes: number;
}

export interface WatchAlert extends Alerted {
  kind: 'watch';
  watch: string;
  /** Which of the watch's keywords was found. */
  keyword: string;
  post: string | null;
}

export type Alert = BurstAlert | WatchAlert;

export interface RisingWord {
  word: string;
  /** New posts of the last hours that use it, and how many the week before would suggest. */
  posts: number;
  expected: number;
  score: number;
  /** Some threads that use it. */
  threads: ThreadName[];
}

export interface FeedEvent {
  time: string;
  behavior: Behavior;
  host: string;
  thread: string | null;
  post: string | null;
  title: string | null;
  author: string | null;
}

export type FeedItem = ({ type: 'event' } & FeedEvent) | ({ type: 'alert' } & Alert);

export interface TreeNode {
  post: string | null;
  /** Null for the opening post, and for a post that answers it or the thread. */
  parent: string | null;
  /** 0 for the opening post, 1 for an answer to it, and so on. */
  depth: number;
  author: string | null;
  time: string | null;
  excerpt: string;
  versions: number;
  deleted: boolean;
  /** Direct answers, and all posts below this one. */
  answers: number;
  descendants: number;
  influence: number;
  /** It outgrew the root of its event, and is the root of an event of its own. */
  subEvent: boolean;
}

export interface EventTree extends ThreadName {
  /** How many nodes the whole tree has. */
  posts: number;
  /** One page of them, depth first, with answers in the order of writing. */
  nodes: TreeNode[];
  /** The most influential first, whatever the page. */
  subEvents: TreeNode[];
}

export interface TrafficSource {
  /** `site` and `zone` have a name. `other` sums the small ones, and `none` is no referrer, or no zone. */
  kind: 'site' | 'zone' | 'internal' | 'none' | 'other';
  name: string | null;
  /** Each reader counts once a day, by the way in which they first arrived. */
  readers: number;
  series: number[];
}

/** The largest sources first. */
export interface Spread extends Axis {
  referrers: TrafficSource[];
  zones: TrafficSource[];
}

export interface TopicThread extends ThreadName {
  /** Its first event. */
  started: string;
  score: number;
}

/** A thread with the weights of its words, from which topics are grouped. */
export interface Candidate extends TopicThread {
  terms: [word: string, weight: number][];
}

export interface Topic {
  /** `host/thread` of its first thread. */
  id: string;
  /** The title of its most read thread. */
  title: string | null;
  /** What its threads share. */
  words: string[];
  score: number;
  hosts: string[];
  /** Oldest first. */
  threads: TopicThread[];
  /** Of all its threads together. */
  timeline: Activity;
}

export interface Watch extends Axis {
  name: string;
  keywords: string[];
  /** Matching posts in the period: in all, and in each step. */
  matches: number;
  series: number[];
  latest: WatchAlert[];
}
