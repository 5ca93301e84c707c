import type { Stamp } from '../format/records.js';

/** An exchange's place in time. */
export interface Moment extends Stamp {
  readonly requested: number;
}

/** Past this age a stamp's server date is not trusted, so one wrong date cannot freeze a post for good. */
const LONGEST_CACHE_MS = 30 * 86_400_000;

/** How far the clocks of two sensors may differ. Closer than this, capture time alone does not order two exchanges. */
export const SKEW_MS = 2000;

/** The server made `page` before `stamp`, however much later it was delivered. Server dates meet only each other. */
export function renderedBefore(page: Stamp, stamp: Stamp): boolean {
  return (
    page.rendered !== null &&
    stamp.rendered !== null &&
    page.rendered < stamp.rendered &&
    page.time - stamp.time < LONGEST_CACHE_MS
  );
}

/** By the server's dates where they differ, else by capture time. */
export function comesBefore(first: Stamp, second: Stamp): boolean {
  return renderedBefore(first, second) || (first.time < second.time && !renderedBefore(second, first));
}

/** The page may have been made before what `stamp` marks, so it cannot speak against it. */
export function isStale(page: Moment, stamp: Stamp | null): boolean {
  return stamp !== null && (page.requested < stamp.time || renderedBefore(page, stamp));
}

/** What `stamp` marks was over before the write began, whichever sensors saw the two. */
export function surelyBefore(stamp: Stamp, write: Moment): boolean {
  return stamp.time < write.requested - SKEW_MS || (stamp.time < write.requested && renderedBefore(stamp, write));
}

/** What `stamp` marks came after the write had ended, whichever sensors saw the two. */
export function surelyAfter(stamp: Stamp, write: Stamp): boolean {
  const gap = stamp.time - write.time;
  return gap > SKEW_MS ? !renderedBefore(stamp, write) : gap >= -SKEW_MS && renderedBefore(write, stamp);
}

/** By capture time, unless the two are so close that the server's dates know better. */
export function endedBefore(first: Stamp, second: Stamp): boolean {
  return Math.abs(first.time - second.time) <= SKEW_MS ? comesBefore(first, second) : first.time < second.time;
}

/** Server dates count whole seconds, so a page that carries the stamp's own second may be from before it. */
export function sameSecond(page: Moment, stamp: Stamp, withinMs = LONGEST_CACHE_MS): boolean {
  return page.rendered !== null && page.rendered === stamp.rendered && page.requested - stamp.time < withinMs;
}

/** The page may have been made before the deletion that `stamp` marks, though another sensor's clock says after. */
export function mayPrecedeDeletion(page: Moment, stamp: Stamp | null): boolean {
  return isStale(page, stamp) || (stamp !== null && sameSecond(page, stamp, SKEW_MS));
}

/** Something newer than this write is known already. */
export function isOvertaken(write: Stamp, stamp: Stamp | null): boolean {
  return stamp !== null && surelyAfter(stamp, write);
}

/** What a page shows held at some instant after its request began. */
export function pageStamp({ requested, rendered }: Moment): Stamp {
  return { time: requested, rendered };
}

/** What a write did holds for certain once its response has ended. */
export function writeStamp({ time, rendered }: Stamp): Stamp {
  return { time, rendered };
}
