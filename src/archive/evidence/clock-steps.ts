// After a clock has stepped back, what was stamped before the step seems to lie in the future. These functions move
// such stamps to just before the observation in hand. Each gives the same object if no stamp is ahead.
import type { Post, Stamp, Stored, Thread, Version } from '../format/records.js';
import type { History } from './history.js';

export interface Rewind {
  /** The stamp is later than the observation in hand, though it was captured before. */
  isAhead(time: number): boolean;
  /** The time that such stamps get. */
  readonly ceiling: number;
}

/** The server's date goes too, since its clock may have stepped with the sensor's. */
export function capped<Known extends Stamp | null>(stamp: Known, { ceiling }: Rewind): Known {
  if (stamp === null || stamp.time <= ceiling) return stamp;
  return { ...stamp, time: ceiling, rendered: null, ...('requested' in stamp && { requested: ceiling }) };
}

function cappedTimes<Timed extends { time: number }>(items: readonly Timed[], { ceiling }: Rewind): Timed[] {
  // A millisecond apart, they keep their order in the list of changes.
  return items.map((item, at) => ({ ...item, time: Math.min(item.time, ceiling - (items.length - 1 - at)) }));
}

function cappedState<Owner extends Stored>(owner: Owner, rewind: Rewind): Owner {
  return {
    ...owner,
    seen: Math.min(owner.seen, rewind.ceiling),
    deletedSetAt: capped(owner.deletedSetAt, rewind),
    placeSetAt: capped(owner.placeSetAt, rewind),
    timeline: cappedTimes(owner.timeline, rewind),
  };
}

function isAnyAhead(rewind: Rewind, ...stamps: (Stamp | null | undefined)[]): boolean {
  return stamps.some((stamp) => stamp && rewind.isAhead(stamp.time));
}

export function rewoundPost(history: History, post: Post, rewind: Rewind): Post {
  const { latest, deletedSetAt, placeSetAt, silentEdit } = post;
  if (!isAnyAhead(rewind, latest, latest?.shown, deletedSetAt, placeSetAt, silentEdit)) return post;
  const place = history.placeOf(post, ({ time, shown }) => (shown?.time ?? time) > rewind.ceiling) ?? post.versions - 1;
  const cap = (version: Version): Version => ({ ...capped(version, rewind), shown: capped(version.shown, rewind) });
  const versions = cappedTimes(history.writer.reads.versions(post, place).map(cap), rewind);
  const next = versions.length > 0 ? history.splice(post, place, versions) : post;
  return {
    ...cappedState(next, rewind),
    silentEdit: capped(silentEdit, rewind),
    renderings: cappedTimes(next.renderings, rewind),
  };
}

export function rewoundThread(thread: Thread, rewind: Rewind): Thread {
  const { deletedSetAt, placeSetAt, titleSetAt, highest } = thread;
  if (!rewind.isAhead(thread.active) && !isAnyAhead(rewind, deletedSetAt, placeSetAt, titleSetAt)) return thread;
  return {
    ...cappedState(thread, rewind),
    active: Math.min(thread.active, rewind.ceiling),
    titleSetAt: capped(titleSetAt, rewind),
    titles: cappedTimes(thread.titles, rewind),
    highest: capped(highest, rewind),
  };
}
