/** Finds the threads that may lead in a period. Rankings then count each of them exactly. */
import { DAY, floorTo, HOUR, type Period } from '../../core/time.js';
import type { Thread } from '../../archive/format/records.js';
import type { Analysis } from '../analysis.js';
import { spanKey, splitThreadScope } from '../scopes.js';
import type { Leaders } from '../tables.js';
import type { Selection } from './selection.js';

/** Up to this length, a period is read by the hour throughout, so that fading is exact enough. */
const HOURLY_PERIOD = 3 * DAY;
/** This many more than were asked for are counted, since a leader's points are only close to what it is ranked by. */
const SPARE = 20;
/** In a period as short as this, an hour's points say little of who leads, so every leader is counted. */
const SHORT_PERIOD = 2 * HOUR;

export interface Leader {
  readonly scope: string;
  readonly thread: Thread;
  readonly points: number;
}

/** The lists of the whole days and other hours that a period touches, with the span of each. */
function* listsIn({ tables, calendar }: Analysis, scope: string, period: Period): Generator<[Leaders, Period]> {
  for (const day of calendar.daysIn(period)) {
    const isWhole = period.end - period.start > HOURLY_PERIOD && day >= period.start && day + DAY <= period.end;
    const [table, span] = isWhole ? [tables.dayLeaders, DAY] : [tables.hourLeaders, HOUR];
    const end = Math.min(day + DAY, period.end);
    for (let start = Math.max(day, floorTo(period.start, HOUR)); start < end; start += span) {
      const leaders = table.get(spanKey(start, span, scope));
      if (leaders) yield [leaders, { start, end: start + span }];
    }
  }
}

/** Enough threads to hold the best `limit`, those with the most points first. */
export function leadersIn(
  analysis: Analysis,
  { rankedIn, includes }: Pick<Selection, 'rankedIn' | 'includes'>,
  period: Period,
  limit: number,
  weightAt: (time: number) => number = () => 1,
): Leader[] {
  // A thread may owe its points in the first or last hour to minutes outside the period, so it is ranked without them too.
  const [touched, inside] = [new Map<string, number>(), new Map<string, number>()];
  for (const scope of rankedIn) {
    for (const [leaders, { start, end }] of listsIn(analysis, scope, period)) {
      const weight = weightAt((start + end) / 2);
      for (const scores of start >= period.start && end <= period.end ? [touched, inside] : [touched])
        leaders.forEach((points, thread) => scores.set(thread, (scores.get(thread) ?? 0) + points * weight));
    }
  }
  const most = period.end - period.start <= SHORT_PERIOD ? Infinity : limit + SPARE;
  const found = new Map<string, Leader>();
  for (const scores of [touched, inside]) {
    let taken = 0;
    for (const [scope, points] of [...scores].sort((a, b) => b[1] - a[1])) {
      const thread = analysis.reads.thread(...splitThreadScope(scope));
      if (!thread || !includes(thread.site, thread)) continue;
      if (!found.has(scope)) found.set(scope, { scope, thread, points });
      if ((taken += 1) >= most) break;
    }
  }
  return [...found.values()];
}
