/** Ranks threads by their points in a period, which fade with age. */
import { counted } from '../../core/numbers.js';
import { boundsOf, DAY, HOUR, inPeriod, type Period } from '../../core/time.js';
import type { Analysis } from '../analysis.js';
import { EPISODE_GAP } from '../bursts/detector.js';
import { timeOfId } from '../clock.js';
import * as place from '../counting/sheet.js';
import { type Cell, POINTS, pointsOf, sum, sumCells } from '../counting/sheet.js';
import { GRAINS } from '../counting/sketch.js';
import { mergeHot } from '../merge.js';
import { ago, duration, rounded } from '../phrases.js';
import type { Counted, HotThread, HotReason } from '../results.js';
import { cellsOfSteps, readerSeries, sourcesIn } from './activity.js';
import { axisOf, type SteppedPeriod, stepsIn } from './axis.js';
import { type Leader, leadersIn } from './leaders.js';
import { nameOf } from './names.js';
import { alone, type Selection } from './selection.js';
import { cellsIn, PLACES, totalsIn } from './totals.js';

/** Points halve eight times in a period, but no faster than in this. */
const SHORTEST_HALF_LIFE = 3 * HOUR;
/** The end of a period fades by the minute, and the rest by the hour. */
const FINE_SPAN = 2 * HOUR;
/** The most points of a sparkline in minutes, and in hours or days, which lets a week keep its hours. */
const SPARKLINE_POINTS = [72, 200] as const;
/** A referring site is a reason once it brings this share of a thread's readers, and this many. */
const [NOTABLE_SHARE, NOTABLE_READERS] = [0.25, 5];
const LEAST_SCORE = 0.1;

type Fading = (time: number) => number;

export function fadingIn({ start, end }: Period, halvings = 8): Fading {
  const halfLife = Math.max(SHORTEST_HALF_LIFE, (end - start) / halvings);
  return (time) => 2 ** (Math.min(0, time - end) / halfLife);
}

export function hotThreads(analysis: Analysis, selection: Selection, period: Period, limit: number): HotThread[] {
  const faded = fadingIn(period);
  const length = period.end - period.start;
  const step =
    GRAINS.find((grain) => length <= grain * SPARKLINE_POINTS[grain < HOUR ? 0 : 1]) ??
    Math.ceil(length / SPARKLINE_POINTS[1] / DAY) * DAY;
  const steps = stepsIn(period, step);
  const leaders = leadersIn(analysis, selection, period, limit, faded);
  return mergeHot(
    leaders.flatMap((leader) => hotThread(analysis, leader, steps, faded) ?? []),
    limit,
  );
}

function hotThread(
  analysis: Analysis,
  { scope, thread }: Leader,
  steps: SteppedPeriod,
  faded: Fading,
): HotThread | undefined {
  const { end } = steps;
  const state = analysis.tables.threads.get(scope);
  const totals = totalsIn(analysis, alone(scope), steps);
  if (!state || totals.views + totals.threads + totals.replies + totals.edits === 0) return undefined;
  const weights = sumCells(
    Array.from(cellsIn(analysis, scope, steps, end - FINE_SPAN), ({ time, length, cell }) => {
      const weight = faded(time + length / 2);
      return cell.map((count) => count * weight);
    }),
  );
  const reasons = countReasons(analysis, scope, steps, weights, totals);
  const burst = state.bursts.map(timeOfId).findLast((time) => inPeriod(steps, time));
  const bursting = burst !== undefined && end - burst <= EPISODE_GAP;
  if (burst !== undefined)
    reasons.splice(bursting ? 0 : 1, 0, { kind: 'burst', text: `burst began ${ago(end - burst)}` });
  if (state.created && inPeriod(steps, state.first))
    reasons.push({ kind: 'new', text: `started ${ago(end - state.first)}` });

  const cells = cellsOfSteps(analysis, scope, steps);
  const referrers = [...sourcesIn(cells, steps)].map(([key, series]) => ({ key, count: sum(series) }));
  for (const { key, count } of referrers.sort((a, b) => b.count - a.count)) {
    if (!key.startsWith(place.REFERRER) || count < Math.max(NOTABLE_READERS, NOTABLE_SHARE * totals.readers)) continue;
    const percent = Math.min(100, Math.round((100 * count) / totals.readers));
    reasons.push({ kind: 'referrer', text: `${percent}% came from ${key.slice(1)}` });
  }
  return {
    ...nameOf(thread),
    ...boundsOf(steps),
    score: Math.max(LEAST_SCORE, rounded(pointsOf(weights))),
    reasons,
    bursting,
    deleted: thread.deleted,
    totals,
    sparkline: { ...axisOf(steps), values: readerSeries(analysis, alone(scope), cells, steps) },
  };
}

/** In the order of what each adds to the score. Where the last hour brought half of that, its own figure is given. */
function countReasons(
  analysis: Analysis,
  scope: string,
  { start, end }: Period,
  weights: Cell,
  totals: Counted<number>,
): HotReason[] {
  const lastHour = end - start > HOUR ? totalsIn(analysis, alone(scope), { start: end - HOUR, end }) : null;
  const kinds = [
    { kind: 'readers', one: 'reader', points: POINTS.reader },
    { kind: 'replies', one: 'reply', points: POINTS.post },
    { kind: 'edits', one: 'edit', points: POINTS.edit },
  ] as const;
  return kinds
    .filter(({ kind }) => totals[kind] > 0)
    .sort((a, b) => weights[PLACES[b.kind]]! * b.points - weights[PLACES[a.kind]]! * a.points)
    .map(({ kind, one }) => {
      const isRecent = lastHour !== null && lastHour[kind] > weights[PLACES[kind]]! / 2;
      const [count, span] = isRecent ? [lastHour[kind], 'the last hour'] : [totals[kind], duration(end - start)];
      return { kind, text: `${counted(count, one, kind)} in ${span}` };
    });
}
