/** Ranks threads by their points of the last day, which fade with age. */
import { counted } from '../../core/numbers.js';
import { timeOfId } from '../alerts/book.js';
import { EPISODE_GAP } from '../bursts/detector.js';
import { type Cell, DAY_READERS, HOUR_READERS, POINTS, pointsOf, REFERRER, sum, sumCells } from '../counting/sheet.js';
import { mergeHot } from '../merge.js';
import { ago, rounded } from '../phrases.js';
import type { Counted, HotThread, Reason } from '../results.js';
import { type AnalysisTables, spanKey, splitScope } from '../tables.js';
import { DAY, floorTo, HOUR, MINUTE } from '../time.js';
import type { Analysis } from '../analysis.js';
import { cellsIn, sourcesIn, totalsOf } from './activity.js';
import { axisOf, type Steps, zeros } from './axis.js';
import { nameOf } from './names.js';

const HALF_LIFE = 3 * HOUR;
/** A referring site is a reason once it brings this share of a thread's readers, and this many. */
const [NOTABLE_SHARE, NOTABLE_READERS] = [0.25, 5];

const faded = (time: number, at: number): number => 2 ** (Math.min(0, time - at) / HALF_LIFE);

/** The scopes with the most points among the leaders of some hours or days, the best first. */
export function leadersOf(
  table: AnalysisTables['hourLeaders'],
  scope: string,
  { start, end, step }: Omit<Steps, 'points'>,
  weightAt: (time: number) => number = () => 1,
): [scope: string, points: number][] {
  const scores = new Map<string, number>();
  for (let time = start; time < end; time += step) {
    const weight = weightAt(time);
    table.get(spanKey(time, step, scope))?.forEach((points, thread) => {
      scores.set(thread, (scores.get(thread) ?? 0) + points * weight);
    });
  }
  return [...scores].sort((a, b) => b[1] - a[1]);
}

export function hotThreads(topics: Analysis, scope: string, at: number, limit: number): HotThread[] {
  const end = floorTo(at, HOUR) + HOUR;
  const hours: Steps = { start: end - DAY, end, step: HOUR, points: DAY / HOUR };
  const leaders = (until: number): string[] =>
    leadersOf(topics.tables.hourLeaders, scope, { ...hours, end: until }, (time) => faded(time + HOUR / 2, at))
      .slice(0, limit + 20)
      .map(([thread]) => thread);
  // The last hour's leaders may owe their place to what came after `at`.
  const candidates = new Set([...leaders(end), ...leaders(end - HOUR)]);
  return mergeHot(
    [...candidates].flatMap((thread) => hotThread(topics, thread, hours, at) ?? []),
    limit,
  );
}

function hotThread(topics: Analysis, scope: string, hours: Steps, at: number): HotThread | undefined {
  const { tables } = topics;
  const thread = topics.reads.thread(...splitScope(scope));
  const state = tables.threads.get(scope);
  if (!thread || !state) return undefined;
  const fineFrom = hours.end - 2 * HOUR;
  const minutes = cellsIn(tables, scope, { start: fineFrom, end: at + 1, step: MINUTE });
  const cells = [...cellsIn(tables, scope, { ...hours, end: fineFrom }), ...minutes];
  const decayed = sumCells(
    cells.map(([time, cell]) => {
      const weight = faded(time + (time < fineFrom ? HOUR : MINUTE) / 2, at);
      return cell.map((count) => count * weight);
    }),
  );
  if (pointsOf(decayed) === 0) return undefined;

  const values = zeros(hours.points);
  for (const [time, cell] of cells) values[Math.floor((time - hours.start) / HOUR)]! += cell[HOUR_READERS]!;
  const totals = totalsOf(sumCells(cells.map(([, cell]) => cell)));
  const lastHour = totalsOf(sumCells(minutes.filter(([time]) => time > at - HOUR).map(([, cell]) => cell)));
  const reasons = countReasons(decayed, totals, lastHour);

  const burst = state.bursts.map(timeOfId).findLast((time) => time <= at && time > at - DAY);
  const bursting = burst !== undefined && at - burst <= EPISODE_GAP;
  if (burst !== undefined)
    reasons.splice(bursting ? 0 : 1, 0, { kind: 'burst', text: `burst began ${ago(at - burst)}` });
  if (state.created && at - state.first < DAY) reasons.push({ kind: 'new', text: `started ${ago(at - state.first)}` });
  reasons.push(...referrerReasons(tables, scope, hours));
  const score = Math.max(0.1, rounded(pointsOf(decayed)));
  return {
    ...nameOf(thread),
    score,
    reasons,
    bursting,
    deleted: thread.deleted,
    totals,
    sparkline: { ...axisOf(hours), values },
  };
}

/** In the order of what each adds to the score. */
function countReasons(decayed: Cell, totals: Counted<number>, lastHour: Counted<number>): Reason[] {
  const weights = totalsOf(decayed);
  const kinds = [
    { kind: 'readers', one: 'reader', points: POINTS.reader },
    { kind: 'replies', one: 'reply', points: POINTS.post },
    { kind: 'edits', one: 'edit', points: POINTS.edit },
  ] as const;
  return kinds
    .filter(({ kind }) => totals[kind] > 0)
    .sort((a, b) => weights[b.kind] * b.points - weights[a.kind] * a.points)
    .map(({ kind, one }) => {
      const [count, span] =
        lastHour[kind] >= weights[kind] / 2 ? [lastHour[kind], 'the last hour'] : [totals[kind], '24 hours'];
      return { kind, text: `${counted(count, one, kind)} in ${span}` };
    });
}

function referrerReasons(tables: AnalysisTables, scope: string, hours: Steps): Reason[] {
  const readers = sum(cellsIn(tables, scope, hours).map(([, cell]) => cell[DAY_READERS]!));
  return [...sourcesIn(tables, scope, hours)]
    .map(([key, series]) => ({ key, count: sum(series) }))
    .filter(({ key, count }) => key.startsWith(REFERRER) && count >= Math.max(NOTABLE_READERS, NOTABLE_SHARE * readers))
    .sort((a, b) => b.count - a.count)
    .map(({ key, count }) => ({
      kind: 'referrer',
      text: `${Math.round((100 * count) / readers)}% came from ${key.slice(1)}`,
    }));
}
