import type { Block, Content, Observed, View, Write } from '../../forum/observation.js';
import { capped, type Rewind } from '../evidence/clock-steps.js';
import { surelyBefore } from '../evidence/order.js';
import { lastTextsOf, wasGoneBefore, ZONES_MS } from '../evidence/reused-ids.js';
import { ALIKE, CONTAINED, continuation, isSlight, similarity, wordsKey } from '../evidence/similarity.js';
import { NONE } from '../format/blanks.js';
import type { HighestId, ExchangeTime, Post, Stamp } from '../format/records.js';
import { siteKey } from '../format/schema.js';
import { defineTable, type Table } from '../../kv/table.js';
import { numericId, type Writer } from '../write/writer.js';

/** A write whose post has no id yet. */
export interface PendingWrite extends ExchangeTime {
  readonly number: number;
  /** As the write gave it. */
  readonly thread: string | null;
  readonly opens: boolean;
  readonly words: string;
  /** Forums number posts upward, so its id is above these: the highest known before it, in its thread and site. */
  readonly aboveInThread: number | null;
  readonly aboveInSite: number | null;
  /** The observation, if its event had to wait for an id. The post has the rest. */
  readonly held: Observed | null;
}

/** By `siteKey`, with the empty id for writes that named no thread. Oldest first. */
export const PENDING_WRITES = defineTable<readonly PendingWrite[]>('sj');

/** A late write is compared with this many of its thread's last posts. */
const MAX_UNCLAIMED = 32;
/** Only this many of the latest writes are compared by closest text, which costs far more than a hash. */
const MAX_COMPARED = 16;
const MAX_LOOK_BACK = 256;
const PROMPT_MS = 30_000;

/** A post with an id, as far as it may be a waiting write's. */
interface Candidate {
  readonly post: string | null;
  readonly content: Content | null;
  readonly first: boolean | null;
  readonly posted: string | null;
}

/**
 * Finds which post a write without an id made: by the MD5 of normalised text within its thread, else by closest
 * text.
 */
export class PendingWriteMatcher {
  private readonly table: Table<readonly PendingWrite[]>;

  constructor(
    private readonly writer: Writer,
    private readonly rewind: Rewind,
  ) {
    this.table = writer.database.table(PENDING_WRITES);
  }

  describe(write: Write, thread: string | null, content: Content): Omit<PendingWrite, 'number'> {
    const { id, site, time, requested, rendered, threadUrl, postUrl } = write;
    const { reads } = this.writer;
    const before = (highest?: HighestId | null): number | null =>
      highest && surelyBefore(highest, write) ? highest.id : null;
    const inThread = thread === null ? null : before(reads.thread(site, thread)?.highest);
    const above = [numericId(write.parent), inThread].filter((id) => id !== null);
    return {
      time,
      requested,
      rendered,
      thread,
      opens: write.behavior === 'PNTB',
      words: wordsKey(content),
      aboveInThread: above.length > 0 ? Math.max(...above) : null,
      aboveInSite: before(reads.site(site)?.highest),
      held: thread === null ? { id, site, time, requested, rendered, threadUrl, postUrl } : null,
    };
  }

  wait(site: string, waiting: PendingWrite): void {
    const all = [...this.waiting(site, waiting.thread), waiting].sort((a, b) => a.time - b.time);
    const kept = all.slice(-this.writer.limits.maxPendingPosts);
    this.writer.counters.add('pending_posts_limit', all.length - kept.length);
    this.table.put(siteKey(site, waiting.thread ?? ''), kept);
  }

  stopWaiting(site: string, thread: string | null, number: number): void {
    const all = this.waiting(site, thread);
    const kept = all.filter((entry) => entry.number !== number);
    if (kept.length === all.length) return;
    if (kept.length > 0) this.table.put(siteKey(site, thread ?? ''), kept);
    else this.table.delete(siteKey(site, thread ?? ''));
  }

  forgetThread(site: string, thread: string): void {
    this.table.delete(siteKey(site, thread));
  }

  /** Which of these blocks of a page show waiting writes. A thread with no stored post has none of its own. */
  matchPage(view: View, blocks: readonly Block[], hasPosts: boolean): ReadonlyMap<Block, PendingWrite> {
    const lists = [hasPosts ? this.waiting(view.site, view.thread) : NONE, this.waiting(view.site, null)];
    if (lists.every((waiting) => waiting.length === 0)) return NO_MATCHES;
    const { reads } = this.writer;
    const matches = new Map<Block, PendingWrite>();
    const all = lists.flatMap((waiting) =>
      waiting.map((entry, at) => ({ entry, compared: waiting.length - at <= MAX_COMPARED })),
    );
    const pairs = [];
    for (const [place, block] of blocks.entries()) {
      const { content } = block;
      const known = reads.postById(view.site, block.post);
      // The forum may have given a deleted post's id to the new one.
      const isGone =
        known &&
        content &&
        reads.isDeleted(known) &&
        lastTextsOf(reads, known).every((text) => similarity(text, content) < ALIKE);
      if (known?.created && !isGone) continue;
      const words = content && wordsKey(content);
      for (const { entry, compared } of all) {
        const mayBeReused = isGone && wasGoneBefore(reads, known, entry);
        const sighted = known && !mayBeReused ? firstSight(known) : view;
        if (surelyBefore(sighted, entry) || (known?.created && !mayBeReused)) continue;
        if (!compared && entry.words !== words && !entry.opens) continue;
        const write = mayBeReused ? { ...entry, aboveInThread: null, aboveInSite: null } : entry;
        const score = this.score(write, this.textOf(entry), block, view.time, block === view.blocks.at(-1));
        if (score >= (mayBeReused ? CONTAINED : neededScore(sighted, entry)))
          pairs.push({ entry, block, place, score });
      }
    }
    // Of equal texts the last on the page are the new ones, and the earliest writes are the ones that it shows.
    pairs.sort((a, b) => b.score - a.score || a.entry.time - b.entry.time || b.place - a.place);
    const taken = new Set<PendingWrite>();
    for (const { entry, block } of pairs) {
      if (taken.has(entry) || matches.has(block)) continue;
      taken.add(entry);
      matches.set(block, entry);
    }
    return inWritingOrder(blocks, matches);
  }

  /** The waiting write whose post this is, when an edit or a deletion names an id before any page has. */
  matchId(seen: Observed, thread: string | null, post: string, content: Content | null): PendingWrite | undefined {
    const candidate = { post, content, first: null, posted: null };
    const waiting = this.waiting(seen.site, thread).filter((entry) => !surelyBefore(seen, entry));
    const scored = waiting.slice(-MAX_COMPARED).map((entry) => ({
      entry,
      // Editing a post to new words, or deleting it, does not stop it being the only one made since the last known id.
      score: Math.max(
        content ? this.score(entry, this.textOf(entry), candidate, seen.time, false) : 0,
        thread !== null && waiting.length === 1 && isNext(entry, post) ? ALIKE : 0,
      ),
    }));
    return scored.filter(({ score }) => score >= ALIKE).sort((a, b) => b.score - a.score)[0]?.entry;
  }

  /** The waiting reply that the forum folded into its author's last post, which went from `before` to `after`. */
  matchFolded(view: View, before: Content, after: Content): Post | undefined {
    const replies = this.waiting(view.site, view.thread).filter((entry) => !entry.opens && !surelyBefore(view, entry));
    const added = replies.length > 0 ? continuation(before, after) : null;
    if (!added) return undefined;
    return replies
      .slice(-MAX_COMPARED)
      .map(({ number }) => this.writer.reads.post(number))
      .find((post) => post?.latest && similarity(post.latest.content, added) >= ALIKE);
  }

  /** The stored post that a late write made, if a page has shown it already. */
  matchWrite(site: string, write: Omit<PendingWrite, 'number'>, content: Content): Post | undefined {
    let best: { post: Post; score: number } | undefined;
    for (const post of this.seenSince(site, write.thread, write)) {
      const opener = this.writer.reads.threadOf(post)?.opener ?? null;
      const first = opener === null ? null : opener === post.number;
      const shown = this.writer.reads.versions(post, 0, 1)[0]?.content ?? null;
      const score = this.score(write, content, { ...post, first, content: shown }, post.seen, true);
      if (score >= neededScore(firstSight(post), write) && score > (best?.score ?? 0)) best = { post, score };
    }
    return best?.post;
  }

  /** Posts with an id and no write, oldest first. */
  private seenSince(site: string, thread: string | null, write: ExchangeTime): Post[] {
    const { reads } = this.writer;
    const numbers: number[] = [];
    const stored = thread === null ? undefined : reads.thread(site, thread);
    for (const number of stored ? reads.memberNumbers(stored) : NONE)
      if (numbers.unshift(number) === MAX_UNCLAIMED) break;
    const last = thread === null ? reads.lastPostNumber() : 0;
    for (let number = Math.max(1, last - MAX_LOOK_BACK); number <= last; number += 1) numbers.push(number);
    return numbers
      .flatMap((number) => reads.post(number) ?? [])
      .filter(
        (post) =>
          post.site === site &&
          post.post !== null &&
          !post.created &&
          !surelyBefore(firstSight(post), write) &&
          (thread ?? post.thread) === post.thread,
      );
  }

  /** How sure it is that the candidate, seen at `time` and maybe `last` in its thread, is what the write made. */
  private score(
    write: Omit<PendingWrite, 'number'>,
    text: Content | null,
    candidate: Candidate,
    time: number,
    last: boolean,
  ): number {
    const { content, first, posted } = candidate;
    const id = numericId(candidate.post);
    const isAbove = (highest: number | null): boolean => id === null || highest === null || id > highest;
    if (write.opens && write.thread !== null && first === true) return 2;
    if (first === !write.opens || !isAbove(write.aboveInThread)) return 0;
    if (posted !== null && write.rendered !== null && Date.parse(posted) < write.rendered - ZONES_MS) return 0;
    if (!text || !content) return write.thread !== null && isNext(write, candidate.post) ? ALIKE : 0;
    const score = similarity(text, content);
    const slight = isSlight(text);
    if (!isAbove(write.aboveInSite)) return score >= CONTAINED && (write.thread !== null || !slight) ? score - 0.2 : 0;
    const prompt = last && write.thread !== null && time - write.time <= PROMPT_MS;
    const wordless = slight && isSlight(content) && !(hasWords(text) && hasWords(content));
    return prompt && wordless ? Math.max(score, ALIKE) : score;
  }

  private textOf({ number }: PendingWrite): Content | null {
    return this.writer.reads.post(number)?.latest?.content ?? null;
  }

  private waiting(site: string, thread: string | null): readonly PendingWrite[] {
    const key = siteKey(site, thread ?? '');
    const all = this.table.get(key) ?? NONE;
    if (!all.some(({ time }) => this.rewind.isAhead(time))) return all;
    const rewound = all.map((entry) => capped(entry, this.rewind));
    this.table.put(key, rewound);
    return rewound;
  }
}

const NO_MATCHES: ReadonlyMap<Block, PendingWrite> = new Map();

export function firstSight({ seen, placeSetAt }: Post): Stamp {
  return { time: seen, rendered: placeSetAt?.rendered ?? null };
}

/** A post that was sighted before the write began is its post only if a clock is off, so its text has to show it. */
function neededScore(sighted: Stamp, write: ExchangeTime): number {
  return sighted.time < write.requested ? CONTAINED : ALIKE;
}

/** Writes with the same words go to their blocks in the order in which they were made. */
function inWritingOrder(blocks: readonly Block[], matches: Map<Block, PendingWrite>): Map<Block, PendingWrite> {
  const queue = [...matches.values()].sort((a, b) => a.time - b.time);
  for (const block of blocks) {
    const match = matches.get(block);
    if (!match) continue;
    const at = queue.findIndex(
      ({ words, opens, thread }) => words === match.words && opens === match.opens && thread === match.thread,
    );
    matches.set(block, queue.splice(at, 1)[0]!);
  }
  return matches;
}

/** The id was given out after every one that was known before the write. */
function isNext({ aboveInSite, aboveInThread }: Omit<PendingWrite, 'number'>, post: string | null): boolean {
  return aboveInSite !== null && (numericId(post) ?? 0) > Math.max(aboveInSite, aboveInThread ?? 0);
}

function hasWords({ text }: Content): boolean {
  return /[\p{L}\p{N}]/u.test(text);
}
