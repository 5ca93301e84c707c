/** The feed of a period, read from the event log. */
import { DAY, endOfMinute, iso, type Period } from '../../core/time.js';
import type { Reads } from '../../archive/read/reads.js';
import type { Behavior } from '../../forum/observation.js';
import type { Analysis } from '../analysis.js';
import { idFrom, timeOfId } from '../clock.js';
import { eventsOfMinute, type LoggedEvent } from '../counting/event-log.js';
import { BEHAVIOR_AT, CRAWLER_VIEWS } from '../counting/sheet.js';
import type { FeedEvent } from '../results.js';
import type { Selection } from './selection.js';
import { cellsIn } from './totals.js';

const ORDINAL_DIGITS = 8;

const idOf = ({ time, host, ordinal }: LoggedEvent): string =>
  `${idFrom(time)}-${String(ordinal).padStart(ORDINAL_DIGITS, '0')}-${host}`;

/** Undefined if the selection leaves it out, or its thread has been removed. */
export function feedEventOf(reads: Reads, event: LoggedEvent, includes: Selection['includes']): FeedEvent | undefined {
  const post = event.post === 0 ? undefined : reads.post(event.post);
  const thread = event.thread === 0 ? post && reads.threadOf(post) : reads.threadByNumber(event.thread);
  if ((event.thread !== 0 && !thread) || !includes(event.host, thread)) return undefined;
  return {
    id: idOf(event),
    time: iso(event.time),
    behavior: BEHAVIOR_AT[event.place]!,
    crawler: event.place === CRAWLER_VIEWS,
    host: event.host,
    thread: thread?.thread ?? null,
    post: post?.post ?? null,
    number: post?.number ?? null,
    title: thread?.title ?? null,
    board: thread?.board ?? null,
    author: post?.author ?? null,
  };
}

export interface EventFilter {
  readonly host?: string | undefined;
  readonly behaviors: readonly Behavior[];
  /** An event's id. */
  readonly before?: string | undefined;
}

/** Newest first. The selection's sheets tell which minutes of the log are worth reading. */
export async function* eventsIn(
  analysis: Analysis,
  { scope, includes }: Selection,
  period: Period,
  { host, behaviors, before = '~' }: EventFilter,
): AsyncGenerator<FeedEvent> {
  const { tables, reads, calendar } = analysis;
  const end = Math.min(period.end, endOfMinute(timeOfId(before)) || Infinity);
  const viewsFrom = tables.meta.get('')?.viewsLoggedFrom ?? 0;
  const isWanted = (place: number, time: number): boolean =>
    behaviors.includes(BEHAVIOR_AT[place]!) && (BEHAVIOR_AT[place] !== 'GTB' || time >= viewsFrom);
  for (const day of calendar.daysIn({ start: period.start, end }).reverse()) {
    const ofDay = { start: Math.max(day, period.start), end: Math.min(day + DAY, end) };
    for (const { time, cell } of [...cellsIn(analysis, scope, ofDay, 0)].reverse()) {
      if (!BEHAVIOR_AT.some((_, place) => cell[place]! > 0 && isWanted(place, time))) continue;
      const logged = (await eventsOfMinute(tables.events, time, host)).filter(({ place }) => isWanted(place, time));
      logged.sort((a, b) => b.time - a.time || b.ordinal - a.ordinal || (a.host < b.host ? 1 : -1));
      for (const each of logged) {
        const event = feedEventOf(reads, each, includes);
        if (event && event.id < before) yield event;
      }
    }
  }
}
