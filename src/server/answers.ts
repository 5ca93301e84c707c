/** What the API answers. Types alone, shared with the dashboard. */
import type { JsonValue, Schema, SearchPage } from '../query/results.js';
import type { CoverageReport } from '../coverage/report.js';
import type {
  BoardRow,
  ExclusionRow,
  MomentRow,
  ChangeRow,
  HistoryRow,
  MemberRow,
  SiteRow,
  ThreadRow,
} from '../archive/read/rows.js';
import type * as Analysis from '../analysis/results.js';
import type { ForumReport } from '../report/report.js';
import type { Health, Verdict } from './health.js';

export interface ApiResponse<Data> {
  data: Data;
  /** Only on routes with pages: the `cursor` of the next page, or null on the last. */
  next?: string | null;
  /** Only on `/topics`: how many all pages hold. */
  total?: number;
  /** The parts of a cluster that could not answer, in words for a person. */
  missing: readonly string[];
}

export interface TimeSpan {
  from: string;
  to: string;
}

/** A time in which no sensor was watching. */
export type Gap = TimeSpan;

/** Null for a step that was spent in a gap. */
export type SeriesWithGaps = (number | null)[];

export interface StatusAnswer {
  /** From the first observation to the latest; null while the archive is empty. */
  period: TimeSpan | null;
  /** By name. */
  sites: SiteRow[];
  /** This process captures. */
  capturing: boolean;
  problem: string | null;
  verdict: Verdict;
  needsToken: boolean;
}

export interface ActivityAnswer extends Analysis.Axis, TimeSpan {
  series: Analysis.Counted<SeriesWithGaps>;
  totals: Analysis.Counted<number>;
  gaps: Gap[];
}

export interface HotThreadWithGaps extends Omit<Analysis.HotThread, 'sparkline'> {
  sparkline: Analysis.Axis & { values: SeriesWithGaps };
}

export interface SourceSeries extends Omit<Analysis.TrafficSource, 'series'> {
  series: SeriesWithGaps;
}

export interface SpreadWithGaps extends Analysis.Axis, TimeSpan {
  referrers: SourceSeries[];
  zones: SourceSeries[];
  gaps: Gap[];
}

export interface CrawlingWithGaps extends Omit<Analysis.Crawling, 'series' | 'crawlers'> {
  series: SeriesWithGaps;
  crawlers: (Omit<Analysis.Crawler, 'series'> & { series: SeriesWithGaps })[];
  gaps: Gap[];
}

export interface TopicWithGaps extends Omit<Analysis.Topic, 'timeline'> {
  timeline: ActivityAnswer;
}

export interface WatchWithGaps extends Omit<Analysis.Watch, 'series'> {
  series: SeriesWithGaps;
}

export interface SensorReport extends Health {
  /** Each part of the archive that answered. */
  parts: { name: string; sites: number; posts: number; bytes: number }[];
}

export interface QueryAnswer {
  columns: readonly string[];
  rows: (readonly JsonValue[])[];
  /** More rows match than this answer holds. */
  truncated: boolean;
}

/** One page of the moments at which a thread changed, oldest first. */
export interface Moments {
  total: number;
  /** The index of the first of `moments`, from 0. */
  offset: number;
  moments: MomentRow[];
}

/** The `data` of each GET route. */
export interface RouteAnswers {
  '/status': StatusAnswer;
  '/health': SensorReport;
  '/gaps': Gap[];
  '/activity': ActivityAnswer;
  '/spread': SpreadWithGaps;
  '/hot': HotThreadWithGaps[];
  '/words': Analysis.RisingWord[];
  '/topics': TopicWithGaps[];
  '/alerts': Analysis.Alert[];
  '/alert': Analysis.Alert;
  '/burst': Analysis.BurstThreads;
  '/preview': Analysis.WatchPreview;
  '/crawling': CrawlingWithGaps;
  '/report': ForumReport;
  '/watches': WatchWithGaps[];
  '/events': Analysis.FeedEvent[];
  '/tree': Analysis.EventTree;
  '/boards': BoardRow[];
  '/exclusions': ExclusionRow[];
  '/moments': Moments;
  '/thread': ThreadRow;
  '/posts': Omit<MemberRow, 'cursor'>[];
  '/post': HistoryRow;
  '/changes': Omit<ChangeRow, 'cursor'>[];
  '/coverage': CoverageReport[];
  '/search': Omit<SearchPage, 'cursor'>;
  '/labels': Record<'post' | 'thread', string[]>;
  '/schema': Schema;
}
