// Which of two exchanges came first, given that clocks differ and that a page may come from a cache.
import { DAY, MINUTE } from '../../core/time.js';
import type { Audience } from '../../forum/observation.js';
import type { ExchangeTime, Stamp } from '../format/records.js';

/** A page as evidence: when it was made, for whom, and how well the sensor was watching. */
export interface Sight extends ExchangeTime {
  readonly audience: Audience | undefined;
  /** One of `READERS`. */
  readonly reader: number;
  /** Its source has one clock. */
  readonly inOrder: boolean;
  /** Its source has missed nothing since this time. */
  readonly watchedSince: number;
}

/** How long a cache is expected to serve a page. It only ever delays a conclusion. */
export const CACHE_MS = DAY;
/** An author is shown their post within this time of writing it. */
const PROMPT_MS = MINUTE;

/** Past this age a stamp's server date is not trusted, so one wrong date cannot freeze a post for good. */
const LONGEST_CACHE_MS = 30 * DAY;

/** How far the clocks of two sensors may differ. Closer than this, capture time alone does not order two exchanges. */
export const SKEW_MS = 2000;

/** The server made `page` before `stamp`, however much later it was delivered. Server dates meet only each other. */
export function renderedBefore(page: Stamp & Partial<Pick<Sight, 'audience'>>, stamp: Stamp): boolean {
  return (
    page.rendered !== null &&
    stamp.rendered !== null &&
    page.rendered < stamp.rendered &&
    stamp.rendered - page.rendered < LONGEST_CACHE_MS &&
    // No cache holds a member's page, so an old date on one means that the server's clock was set back.
    page.time - stamp.time < (page.audience === 'member' ? 2 * SKEW_MS : LONGEST_CACHE_MS)
  );
}

/** By the server's dates where they differ, else by capture time. */
export function comesBefore(first: Stamp, second: Stamp): boolean {
  return renderedBefore(first, second) || (first.time < second.time && !renderedBefore(second, first));
}

/** The page may have been made before what `stamp` marks, so it cannot speak against it. */
export function isStale(page: ExchangeTime, stamp: Stamp | null): boolean {
  return stamp !== null && (page.requested < stamp.time || renderedBefore(page, stamp));
}

/** What `stamp` marks was over before the write began, whichever sensors saw the two. */
export function surelyBefore(stamp: Stamp, write: ExchangeTime): boolean {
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

/** The page was asked for after what `stamp` marks, whichever sensors saw the two. A cache may still have served it. */
export function follows(page: Sight, stamp: Stamp | null): boolean {
  if (stamp === null) return true;
  return (
    !isStale(page, stamp) && (page.inOrder || page.requested - stamp.time > SKEW_MS || renderedBefore(stamp, page))
  );
}

/** The sensor saw all traffic from `stamp` to the page. */
export function missedNothing(page: Sight, stamp: Pick<Stamp, 'time'>): boolean {
  return page.watchedSince <= stamp.time;
}

/** The page came so soon after the write that nothing else can have changed the post. */
export function isPrompt(page: Sight, write: Pick<Stamp, 'time'>): boolean {
  return page.time - write.time <= PROMPT_MS && missedNothing(page, write);
}

/** Something newer than this write is known already. */
export function isOvertaken(write: Stamp, stamp: Stamp | null): boolean {
  return stamp !== null && surelyAfter(stamp, write);
}

/** What a page shows held at some instant after its request began. */
export function pageStamp({ requested, rendered }: ExchangeTime): Stamp {
  return { time: requested, rendered };
}

/** What a write did holds for certain once its response has ended. */
export function writeStamp({ time, rendered }: Stamp): Stamp {
  return { time, rendered };
}
