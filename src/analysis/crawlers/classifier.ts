/** Tells crawlers that pose as browsers from readers, by their headers, and by how uniform or scattered a crowd is. */
import { LRUCache } from 'lru-cache';
import { DAY, MINUTE } from '../../core/time.js';
import type { Reader, View } from '../../forum/observation.js';

export const DISGUISED = 'disguised';

/** A test of headers is switched off on a host while this many more of its members' latest views fail it than pass. */
const EXCUSING_VIEWS = 2;
const REMEMBERED_VIEWS = 8;
const MAX_TESTS = 8;

/**
 * A cumulative sum of log-likelihood ratios, between a crowd of which nine in ten have one profile, and real visitors,
 * whose commonest profile has about a third. It also falls with time, since a slow trickle is no crowd.
 */
const [SAME, DIFFERENT, DIFFERENT_IN_WAVE] = [0.95, -1.9, -1];
const FALL = 1 / (3 * MINUTE);
/** From the first sum on, the profile's views add to no burst. From the second on, they are a crawler's. */
const [DOUBTFUL, UNIFORM, HIGHEST] = [2.5, 7, 20];
const MAX_CROWDS = 10_000;

const [RECENT, USUAL] = [10 * MINUTE, DAY];
/** Direct visitors are a flood once they are this many times their usual proportion, and a few more. */
const [FLOOD_RATIO, FLOOD_MARGIN] = [2, 3];
/** In a flood, a thread stands out with this many times its usual share, or with the most that is asked, and a few more. */
const [SHARE_RATIO, MOST_SHARE, SHARE_MARGIN] = [2, 1 / 4, 4];
/** A flood that reaches no more threads than this may come from a list of links. */
const MOST_LINKS = 8;

/** A count that fades in minutes, and one that fades in a day. */
class FadingCount {
  recent = 0;
  usual = 0;
  private time = 0;

  at(time: number): this {
    const passed = Math.abs(time - this.time);
    this.recent *= Math.exp(-passed / RECENT);
    this.usual *= Math.exp(-passed / USUAL);
    this.time = time;
    return this;
  }
}

/** The visitors of one host or thread. It is held in memory only. */
export class Crowd {
  /** Visitors with no cookie and no referrer. A host also counts the threads that they reach, and its other readers. */
  private readonly direct = new FadingCount();
  private readonly reached = new FadingCount();
  private readonly others = new FadingCount();
  private profile = -1;
  private sum = 0;
  private time = 0;

  isWave(profile: number, time: number): boolean {
    return profile === this.profile && this.sumAt(time) >= UNIFORM;
  }

  /** Adds a visitor who is new to the crowd, and tells whether they are one of suspiciously many alike. */
  add(profile: number, time: number): boolean {
    const sum = this.sumAt(time);
    this.time = time;
    this.sum = Math.min(
      HIGHEST,
      sum + (profile === this.profile ? SAME : sum < UNIFORM ? DIFFERENT : DIFFERENT_IN_WAVE),
    );
    if (sum === 0 || this.sum <= 0) [this.profile, this.sum] = [profile, SAME];
    return profile === this.profile && this.sum >= DOUBTFUL;
  }

  addOther(time: number): void {
    this.others.at(time).recent += 1;
    this.others.usual += 1;
  }

  /**
   * Adds a direct visitor to this host and to a thread that usually has `share` of its readers, and tells whether they are
   * part of a flood that gathers nowhere. People who follow a shared link come for its thread, and a crawler for all.
   */
  addDirect(thread: Crowd, share: number, time: number): boolean {
    const [direct, others, here] = [this.direct.at(time), this.others.at(time), thread.direct.at(time)];
    this.reached.at(time).recent += Math.max(0, 1 - here.recent);
    direct.recent += 1;
    here.recent += 1;
    const expected = ((others.recent + 1) * direct.usual) / (others.usual + 1);
    const isScattered =
      this.reached.recent > MOST_LINKS &&
      direct.recent > FLOOD_RATIO * expected + FLOOD_MARGIN &&
      here.recent < Math.min(SHARE_RATIO * share, MOST_SHARE) * direct.recent + SHARE_MARGIN;
    if (!isScattered) direct.usual += 1;
    return isScattered;
  }

  private sumAt(time: number): number {
    return Math.max(0, this.sum - Math.abs(time - this.time) * FALL);
  }
}

export class Crowds {
  private readonly byScope = new LRUCache<string, Crowd>({ max: MAX_CROWDS });

  of(scope: string): Crowd {
    let crowd = this.byScope.get(scope);
    if (!crowd) this.byScope.set(scope, (crowd = new Crowd()));
    return crowd;
  }
}

/**
 * Whether a view's headers contradict the browser that it names. A CDN or proxy may strip or rewrite a header for everyone,
 * which shows in members' views, so `failing` tallies those for each test, and is updated here.
 */
export function hasMisfit({ audience }: View, { misfits = 0 }: Reader, failing: number[]): boolean {
  if (audience !== 'member' && misfits === 0) return false;
  for (let test = 0; test < MAX_TESTS; test += 1) {
    const [fails, tally] = [((misfits >>> test) & 1) === 1, failing[test] ?? 0];
    if (audience === 'member') failing[test] = Math.min(Math.max(0, tally + (fails ? 1 : -1)), REMEMBERED_VIEWS);
    else if (fails && tally < EXCUSING_VIEWS) return true;
  }
  return false;
}
