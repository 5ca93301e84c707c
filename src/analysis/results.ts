/** What the analysis answers: plain JSON, with times in ISO 8601. Types alone, so that a browser may import them. */
import type { Behavior } from '../forum/observation.js';

/** The capture times of the first and the latest event. */
export interface HostPeriod {
  host: string;
  from: string;
  to: string;
}

export interface DataPeriod {
  from: string;
  to: string;
  /** By name. */
  hosts: HostPeriod[];
}

export interface Counted<T> {
  /** Pages that people read. With `crawlerViews`, these are all the GTB events. */
  views: T;
  crawlerViews: T;
  /** Distinct within the period or step, for each host and UTC day, and summed over those. An estimate. */
  readers: T;
  threads: T;
  replies: T;
  edits: T;
  deletions: T;
}

/** The whole minutes that were counted, up to but not including `to`. */
export interface Bounds {
  from: string;
  to: string;
}

/** Point `i` of each series covers `stepSeconds` from `start + i * stepSeconds`, as far as that lies in the period. */
export interface Axis {
  start: string;
  stepSeconds: number;
}

export interface Activity extends Axis, Bounds {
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

export interface HotReason {
  kind: 'readers' | 'replies' | 'edits' | 'burst' | 'new' | 'referrer';
  /** A phrase for a person, such as "212 readers in the last hour". */
  text: string;
}

export interface TopThread extends ThreadName {
  deleted: boolean;
  /** Of the period. */
  totals: Counted<number>;
}

export interface HotThread extends TopThread, Bounds {
  /** Readers, replies and edits, weighted and decayed. */
  score: number;
  /** The weightiest first. */
  reasons: HotReason[];
  bursting: boolean;
  /** Readers over the period. */
  sparkline: Axis & { values: number[] };
}

/** What has become of an alert's post, or else of its thread. `edited` is an edit since the alert. */
export type AlertState = 'visible' | 'edited' | 'deleted';

/** All but the id and time is looked up with each answer, so it follows edits, moves and erasure. */
interface Alerted {
  /** The same on every delivery. Ids sort by time, so one serves as `before` for the next page. */
  id: string;
  time: string;
  host: string;
  /** Null when it is about a whole site. */
  thread: string | null;
  title: string | null;
  board: string | null;
  /** One sentence for a person. It holds no title, name or text from the forum. */
  summary: string;
  /** Of its post, or of the thread's opening post. */
  author: string | null;
  excerpt: string | null;
  state: AlertState | null;
  /** The post or thread on the forum, as `//host/path`. */
  url: string | null;
}

/** An alert about one version of one post. */
export interface PostAlerted extends Alerted {
  post: string | null;
  /** The archive's number for the post, which also finds one that has no id. */
  number: number;
  /** An index into the post's versions. Null if the alert was stored without it. */
  version: number | null;
}

/** An alert about what happened in a period. */
export interface PeriodAlerted extends Alerted {
  count: number;
  /** The minutes that were counted, ready to be given as a period. */
  from: string;
  to: string;
}

export interface BurstAlert extends PeriodAlerted {
  kind: 'burst';
  /** `count` is the readers and posts in the `minutes` up to `time`, and this is how many were expected. */
  expected: number;
  minutes: number;
}

export type WatchField = 'text' | 'title' | 'link' | 'media' | 'attachment';

export interface WatchAlert extends PostAlerted {
  kind: 'watch';
  watch: string;
  /** Which of the watch's keywords was found, and where. `excerpt` shows the place. */
  keyword: string;
  field: WatchField;
}

/** An edit put a link to another site into an old post. */
export interface LinkAlert extends PostAlerted {
  kind: 'link';
  /** Addresses. It is a swap if any were removed. */
  added: string[];
  removed: string[];
  ageSeconds: number;
}

/** An edit changed what a post says after others had quoted or answered it. */
export interface RewriteAlert extends PostAlerted {
  kind: 'rewrite';
  answers: number;
}

/** Many posts or threads of a site were deleted in a short time. `count` and `to` grow while it lasts. */
export interface DeletionsAlert extends PeriodAlerted {
  kind: 'deletions';
}

/** One member, `author`, emptied `count` of their posts. The thread and excerpt are those of the first. */
export interface BlankingAlert extends PeriodAlerted {
  kind: 'blanking';
}

/** Declared crawlers, or disguised ones, made `count` views, far more than they usually do on the site. */
export interface CrawlAlert extends PeriodAlerted {
  kind: 'crawl';
  /** The name that most of them declared, or "disguised". */
  crawler: string;
}

export type Alert = BurstAlert | WatchAlert | LinkAlert | RewriteAlert | DeletionsAlert | BlankingAlert | CrawlAlert;
export type AlertKind = Alert['kind'];

export interface BurstThread extends TopThread {
  /** Readers and posts in the burst's minutes, and in as many minutes before them. */
  count: number;
  before: number;
}

/** The threads behind a burst, the one that gained most first. */
export interface BurstThreads {
  alert: BurstAlert;
  threads: BurstThread[];
}

export interface Crawler {
  /** As it declares itself, or "disguised" for one that poses as a browser. "other" sums the small ones. */
  name: string;
  views: number;
  series: number[];
}

export interface CrawledThread extends ThreadName {
  /** Crawlers' views. */
  views: number;
}

export interface Crawling extends Axis, Bounds {
  /** Crawlers' views, which equal `crawlerViews` of the period, and their share of all views, from 0 to 1. */
  views: number;
  share: number;
  series: number[];
  /** The largest first. */
  crawlers: Crawler[];
  /** The most crawled first. */
  threads: CrawledThread[];
}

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
  /** Ids sort by time, so one serves as `before` for the next page. */
  id: string;
  time: string;
  behavior: Behavior;
  /** A view by a crawler. */
  crawler: boolean;
  host: string;
  thread: string | null;
  post: string | null;
  /** The archive's number for the post. */
  number: number | null;
  title: string | null;
  board: string | null;
  author: string | null;
}

export type FeedItem = ({ type: 'event' } & FeedEvent) | ({ type: 'alert' } & Alert);

export interface TreeNode {
  /** The archive's number for the post. */
  number: number;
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
  /** How many come before this page. */
  offset: number;
  /** One page of them, depth first, with answers in the order of writing. */
  nodes: TreeNode[];
  /** The most influential first, whatever the page. */
  subEvents: TreeNode[];
}

export interface TrafficSource {
  /**
   * `site` and `zone` have a name. `other` sums the small ones, and `none` is no referrer, or no zone. `earlier` had
   * arrived that day before the period began, and stand in its first point.
   */
  kind: 'site' | 'zone' | 'internal' | 'none' | 'other' | 'earlier';
  name: string | null;
  /** Each reader counts once a day, by the way in which they first arrived. */
  readers: number;
  series: number[];
}

/** The largest sources first. */
export interface Spread extends Axis, Bounds {
  referrers: TrafficSource[];
  zones: TrafficSource[];
}

export interface TopicThread extends ThreadName {
  /** Its first event. */
  started: string;
  score: number;
}

/** A thread with the weights of its words, from which topics are grouped. */
export interface TopicCandidate extends TopicThread {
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

/** One page of a period's topics, and how many it has. */
export interface Topics {
  total: number;
  topics: Topic[];
}

export type WatchMatch = Omit<WatchAlert, 'id' | 'kind' | 'watch' | 'summary'>;

/** What a watch with these keywords would have matched in a period, had it been there. */
export interface WatchPreview {
  /** Posts that match, among the `searched` that were written or edited in the period. */
  matches: number;
  searched: number;
  /** False if the period has more posts than `maxPreviewPosts`, so that only the newest were searched. */
  complete: boolean;
  /** Newest first. */
  latest: WatchMatch[];
}

export interface Watch extends Axis, Bounds {
  name: string;
  keywords: string[];
  /** Matching posts in the period: in all, and in each step. `askAlerts` lists exactly these. */
  matches: number;
  series: number[];
  latest: WatchAlert[];
}
