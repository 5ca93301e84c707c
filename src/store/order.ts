import type { Stamp } from './records.js';

/** An exchange's place in time. */
export interface Moment extends Stamp {
  readonly requested: number;
}

/** Past this age a stamp's server date is not trusted, so one wrong date cannot freeze a post for good. */
const LONGEST_CACHE_MS = 30 * 86_400_000;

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

/** Server dates count whole seconds, so a page that carries the stamp's own second long after it may be from before. */
export function sameSecondCopy(page: Moment, stamp: Stamp): boolean {
  const age = page.requested - stamp.time;
  return page.rendered !== null && page.rendered === stamp.rendered && age > 2000 && age < LONGEST_CACHE_MS;
}

/** Something newer than this write is known already. */
export function isOvertaken(write: Stamp, stamp: Stamp | null): boolean {
  return stamp !== null && write.time < stamp.time && !renderedBefore(stamp, write);
}

/** What a page shows held at some instant after its request began. */
export function pageStamp({ requested, rendered }: Moment): Stamp {
  return { time: requested, rendered };
}

/** What a write did holds for certain once its response has ended. */
export function writeStamp({ time, rendered }: Stamp): Stamp {
  return { time, rendered };
}
