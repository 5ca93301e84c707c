/** Joins the answers of several archives into what one archive holding all their hosts would have said. */
import { sum } from './counting/sheet.js';
import { rounded } from './phrases.js';
import type {
  Activity,
  Counted,
  CrawledThread,
  Crawler,
  Crawling,
  DataPeriod,
  HostPeriod,
  HotThread,
  RisingWord,
  Spread,
  ThreadName,
  TopThread,
  TrafficSource,
  Watch,
  WatchPreview,
} from './results.js';

const NAMED_SOURCES = 10;
export const LATEST_MATCHES = 10;

const compare = (a: string, b: string): number => (a < b ? -1 : Number(a > b));

export const compareNames = (a: ThreadName, b: ThreadName): number =>
  compare(a.host, b.host) || compare(a.thread, b.thread);

function addSeries(all: number[][]): number[] {
  if (all.length === 1) return all[0]!;
  return (all[0] ?? []).map((_, point) => all.reduce((total, series) => total + series[point]!, 0));
}

function grouped<Item>(items: Item[], keyOf: (item: Item) => string): [Item, ...Item[]][] {
  const groups = new Map<string, [Item, ...Item[]]>();
  for (const item of items) if (!groups.get(keyOf(item))?.push(item)) groups.set(keyOf(item), [item]);
  return [...groups.values()];
}

export function mapCounted<T>(valueOf: (name: keyof Counted<T>) => T): Counted<T> {
  return {
    views: valueOf('views'),
    crawlerViews: valueOf('crawlerViews'),
    readers: valueOf('readers'),
    threads: valueOf('threads'),
    replies: valueOf('replies'),
    edits: valueOf('edits'),
    deletions: valueOf('deletions'),
  };
}

export function mergePeriod(hosts: HostPeriod[]): DataPeriod | null {
  if (hosts.length === 0) return null;
  const times = hosts.flatMap(({ from, to }) => [from, to]).sort();
  return { from: times[0]!, to: times.at(-1)!, hosts: hosts.toSorted((a, b) => compare(a.host, b.host)) };
}

/** Answers to the same question share an axis, so `first` need only be one of them. */
export function mergeActivity(first: Activity, ...others: Activity[]): Activity {
  const all = [first, ...others];
  return {
    ...first,
    series: mapCounted((name) => addSeries(all.map(({ series }) => series[name]))),
    totals: mapCounted((name) => sum(all.map(({ totals }) => totals[name]))),
  };
}

/** The largest first, with equal ones joined, empty ones left out and the small named ones summed as "other". */
export function topSources(sources: TrafficSource[]): TrafficSource[] {
  const joined = (all: TrafficSource[]): TrafficSource[] =>
    grouped(all, ({ kind, name }) => `${kind} ${name}`)
      .map((same) => ({
        ...same[0],
        readers: sum(same.map(({ readers }) => readers)),
        series: addSeries(same.map(({ series }) => series)),
      }))
      .sort((a, b) => b.readers - a.readers || compare(a.name ?? a.kind, b.name ?? b.kind));
  let named = 0;
  return joined(
    joined(sources.filter(({ readers }) => readers > 0)).map((source) =>
      source.name !== null && (named += 1) > NAMED_SOURCES ? { ...source, kind: 'other', name: null } : source,
    ),
  );
}

export function mergeSpread(first: Spread, ...others: Spread[]): Spread {
  const list = (name: 'referrers' | 'zones'): TrafficSource[] =>
    topSources([first, ...others].flatMap((spread) => spread[name]));
  return { ...first, referrers: list('referrers'), zones: list('zones') };
}

export function mergeHot(threads: HotThread[], limit: number): HotThread[] {
  const order = (a: HotThread, b: HotThread): number =>
    b.score - a.score || b.totals.views - a.totals.views || compareNames(a, b);
  return threads.toSorted(order).slice(0, limit);
}

/** A word's figures are those of the archives in which it is rising. */
export function mergeWords(words: RisingWord[], limit: number): RisingWord[] {
  return grouped(words, ({ word }) => word)
    .map((same) => {
      const total = (name: 'posts' | 'expected' | 'score'): number => rounded(sum(same.map((word) => word[name])));
      const threads = same.flatMap((word) => word.threads).slice(0, 3);
      return { word: same[0].word, posts: total('posts'), expected: total('expected'), score: total('score'), threads };
    })
    .sort((a, b) => b.score - a.score || compare(a.word, b.word))
    .slice(0, limit);
}

/** Alerts or events. */
export function newestFirst<Item extends { id: string }>(items: Item[], limit: number): Item[] {
  return items.toSorted((a, b) => compare(b.id, a.id)).slice(0, limit);
}

export function mergeTop(threads: TopThread[], limit: number, perBoard = Infinity): TopThread[] {
  const order = ({ totals: a }: TopThread, { totals: b }: TopThread): number =>
    b.readers - a.readers || b.replies - a.replies || b.views - a.views;
  const sorted = threads.toSorted((a, b) => order(a, b) || compareNames(a, b));
  const kept = new Set(
    grouped(sorted, ({ host, board }) => `${host} ${board}`).flatMap((same) => same.slice(0, perBoard)),
  );
  return sorted.filter((thread) => kept.has(thread)).slice(0, limit);
}

/** The largest first, with the small ones summed as "other". */
export function topCrawlers(crawlers: Crawler[]): Crawler[] {
  const joined = (all: Crawler[]): Crawler[] =>
    grouped(all, ({ name }) => name)
      .map((same) => ({
        name: same[0].name,
        views: sum(same.map(({ views }) => views)),
        series: addSeries(same.map(({ series }) => series)),
      }))
      .sort((a, b) => b.views - a.views || compare(a.name, b.name));
  const largest = joined(crawlers.filter(({ views }) => views > 0));
  return joined(largest.map((crawler, rank) => (rank < NAMED_SOURCES ? crawler : { ...crawler, name: 'other' })));
}

export function mergeCrawled(threads: CrawledThread[], limit: number): CrawledThread[] {
  return threads
    .filter(({ views }) => views > 0)
    .sort((a, b) => b.views - a.views || compareNames(a, b))
    .slice(0, limit);
}

/** One archive's crawling, with the views by people that its share is of. */
export type CrawlingPart = Omit<Crawling, 'share'> & { readerViews: number };

export function mergeCrawling(all: [CrawlingPart, ...CrawlingPart[]], limit: number): Crawling {
  const { readerViews: _readerViews, ...first } = all[0];
  const views = sum(all.map((part) => part.views));
  return {
    ...first,
    views,
    share: views && views / (views + sum(all.map((part) => part.readerViews))),
    series: addSeries(all.map(({ series }) => series)),
    crawlers: topCrawlers(all.flatMap(({ crawlers }) => crawlers)),
    threads: mergeCrawled(
      all.flatMap(({ threads }) => threads),
      limit,
    ),
  };
}

export function mergePreviews(all: WatchPreview[], limit: number): WatchPreview {
  return {
    matches: sum(all.map(({ matches }) => matches)),
    searched: sum(all.map(({ searched }) => searched)),
    complete: all.every(({ complete }) => complete),
    latest: all
      .flatMap(({ latest }) => latest)
      .sort((a, b) => compare(b.time, a.time))
      .slice(0, limit),
  };
}

export function mergeWatches(watches: Watch[]): Watch[] {
  return grouped(watches, ({ name }) => name).map((same) => ({
    ...same[0],
    matches: sum(same.map(({ matches }) => matches)),
    series: addSeries(same.map(({ series }) => series)),
    latest: newestFirst(
      same.flatMap(({ latest }) => latest),
      LATEST_MATCHES,
    ),
  }));
}
