/** Threads ranked by plain counts of a period: the most read, the most crawled, and those behind a burst. */
import { pacer } from '../../core/pacer.js';
import { type Period, periodOf } from '../../core/time.js';
import type { Analysis } from '../analysis.js';
import { CRAWLER, CRAWLER_VIEWS, sum, VIEWS } from '../counting/sheet.js';
import { compareNames, type CrawlingPart, mergeCrawled, mergeTop, topCrawlers } from '../merge.js';
import type { BurstAlert, BurstThread, Counted, TopThread } from '../results.js';
import { boardScope, crawledScope, threadScope } from '../scopes.js';
import { cellsOfSteps, seriesOf, sourcesIn } from './activity.js';
import { axisOf, type SteppedPeriod } from './axis.js';
import { type Leader, leadersIn } from './leaders.js';
import { nameOf } from './names.js';
import { alone, select, type Selection } from './selection.js';
import { sumIn, totalsIn } from './totals.js';

const peopleIn = ({ readers, threads, replies }: Counted<number>): number => readers + threads + replies;

function rowOf(analysis: Analysis, { scope, thread }: Omit<Leader, 'points'>, period: Period): TopThread {
  return { ...nameOf(thread), deleted: thread.deleted, totals: totalsIn(analysis, alone(scope), period) };
}

/** With `perBoard`, no more than that many of each board, and threads of an unknown board count as one board. */
export async function topThreads(
  analysis: Analysis,
  selection: Selection,
  period: Period,
  { host, limit, perBoard }: { host?: string | undefined; limit: number; perBoard?: number | undefined },
): Promise<TopThread[]> {
  const leaders = leadersIn(analysis, selection, period, limit);
  const pace = pacer();
  if (perBoard !== undefined) {
    for (const site of host === undefined ? selection.parts : [host]) {
      for (const board of await analysis.hierarchy.boardsOf(site)) {
        leaders.push(...leadersIn(analysis, { ...selection, rankedIn: [boardScope(site, board)] }, period, perBoard));
        await pace();
      }
    }
  }
  const rows = [];
  for (const leader of new Map(leaders.map((each) => [each.scope, each])).values()) {
    rows.push(rowOf(analysis, leader, period));
    await pace();
  }
  return mergeTop(
    rows.filter(({ totals }) => peopleIn(totals) + totals.edits > 0),
    limit,
    perBoard,
  );
}

export async function burstThreads(analysis: Analysis, alert: BurstAlert, limit: number): Promise<BurstThread[]> {
  const period = periodOf(alert);
  const earlier = { start: 2 * period.start - period.end, end: period.start };
  const own = alert.thread === null ? undefined : analysis.reads.thread(alert.host, alert.thread);
  const leaders = own
    ? [{ scope: threadScope(own.site, own.thread), thread: own }]
    : leadersIn(analysis, await select(analysis, { host: alert.host }), period, limit);
  return leaders
    .map((leader) => {
      const row = rowOf(analysis, leader, period);
      return {
        ...row,
        count: peopleIn(row.totals),
        before: peopleIn(totalsIn(analysis, alone(leader.scope), earlier)),
      };
    })
    .filter(({ count }) => count > 0)
    .sort((a, b) => b.count - b.before - (a.count - a.before) || b.count - a.count || compareNames(a, b))
    .slice(0, limit);
}

export function crawlingOf(
  analysis: Analysis,
  selection: Selection,
  steps: SteppedPeriod,
  limit: number,
): CrawlingPart {
  const cells = cellsOfSteps(analysis, selection.scope, steps);
  const series = seriesOf(cells, steps, CRAWLER_VIEWS);
  const unnamed = [...series];
  const named = [...sourcesIn(cells, steps)]
    .filter(([key]) => key.startsWith(CRAWLER))
    .map(([key, counted]) => {
      const own = counted.map((count, point) => Math.min(count, unnamed[point]!));
      own.forEach((count, point) => (unnamed[point]! -= count));
      return { name: key.slice(1), views: sum(own), series: own };
    });
  const crawled = leadersIn(analysis, { ...selection, rankedIn: selection.rankedIn.map(crawledScope) }, steps, limit);
  return {
    ...axisOf(steps),
    views: sum(series),
    readerViews: sum(seriesOf(cells, steps, VIEWS)),
    series,
    crawlers: topCrawlers([...named, { name: 'other', views: sum(unnamed), series: unnamed }]),
    threads: mergeCrawled(
      crawled.map(({ scope, thread }) => ({ ...nameOf(thread), views: sumIn(analysis, scope, steps)[CRAWLER_VIEWS]! })),
      limit,
    ),
  };
}
