import type { Observation, Removal, View, Write } from '../../forum/observation.js';
import type { Verdict } from './policy-filter.js';
import type { Keeper } from './keeper.js';
import { DedupLog } from './dedup-log.js';
import { Pages } from './pages.js';
import type { ForumEvent, ObservationSource } from '../format/records.js';
import { Writes } from './writes.js';

/** Lets each observation take effect once, if the policy allows it at all. */
export class Applier {
  readonly dedup: DedupLog;
  readonly pages: Pages;
  private readonly writes: Writes;

  constructor(private readonly keeper: Keeper) {
    this.dedup = new DedupLog(keeper.writer.database);
    this.pages = new Pages(keeper);
    this.writes = new Writes(keeper, this.pages);
  }

  apply(observations: Iterable<Observation>, source: ObservationSource): ForumEvent[] {
    const events = (this.keeper.events = []);
    for (const seen of observations) {
      if (seen.kind === 'view') this.view(seen, source);
      else if (seen.kind === 'write' || seen.kind === 'delete' || seen.kind === 'restore') this.change(seen);
    }
    return events;
  }

  private view(view: View, source: ObservationSource): void {
    const { filter, writer } = this.keeper;
    const verdict = filter.judge(view, view.thread);
    const released = verdict === 'unknown' ? [] : filter.release(view);
    if (verdict !== 'admitted') return this.refuseView(view, verdict);
    for (const seen of released) this.admit(seen, seen.thread ?? view.thread);
    if (this.dedup.addView(view, source)) {
      writer.siteOf(view);
      this.pages.apply(view);
    } else {
      writer.counters.add('observations_repeated');
      this.pages.complete(view);
    }
  }

  /** A page of a thread that may not be stored also tells which stored posts belong to it. */
  private refuseView(view: View, verdict: Verdict): void {
    const { keeper } = this;
    this.count(verdict);
    if (verdict === 'unknown' || view.time < keeper.filter.cutoff) return;
    const thread = keeper.reads.thread(view.site, view.thread);
    if (thread) keeper.addTask(thread);
    const waiting = [...keeper.pendingWrites.matchPage(view, view.blocks).values()].map(({ number }) =>
      keeper.reads.post(number),
    );
    for (const post of new Set([
      ...waiting,
      ...view.blocks.map((block) => keeper.reads.postById(view.site, block.post)),
    ])) {
      // A post that has since been moved out stays.
      if (!post || (post.thread !== view.thread && view.requested < (post.placed?.time ?? 0))) continue;
      if (verdict === 'erased') keeper.removeErased(post);
      else {
        keeper.remove(post);
        keeper.writer.counters.add('posts_expired');
      }
    }
  }

  private change(seen: Write | Removal): void {
    const { filter } = this.keeper;
    const thread = seen.thread ?? this.storedThread(seen);
    const verdict = filter.judge(seen, thread);
    if (verdict === 'admitted') return this.admit(seen, thread);
    this.count(verdict);
    if (verdict === 'unknown') filter.withhold(seen, thread);
  }

  private admit(seen: Write | Removal, thread: string | null): void {
    const { writer } = this.keeper;
    if (!this.dedup.addChange(seen)) return writer.counters.add('observations_repeated');
    writer.siteOf(seen);
    if (seen.kind === 'write') this.writes.write(seen, thread);
    else this.writes.remove(seen, thread);
  }

  /** The thread of its post or, for a reply whose form was opened from another post, of that one. */
  private storedThread(seen: Write | Removal): string | null {
    const threadOf = (id: string | null): string | null =>
      id === null ? null : (this.keeper.reads.postById(seen.site, id)?.thread ?? null);
    return threadOf(seen.post) ?? (seen.kind === 'write' && seen.behavior === 'RTB' ? threadOf(seen.parent) : null);
  }

  private count(verdict: Verdict): void {
    this.keeper.writer.counters.add(verdict === 'unknown' ? 'observations_withheld' : 'observations_excluded');
  }
}
