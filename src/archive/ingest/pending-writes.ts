import type { Block, Content, Observed, View, Write } from '../../forum/observation.js';
import { ALIKE, CONTAINED, similarity, ownLength, continuation, wordsKey } from './similarity.js';
import { type Moment, SKEW_MS, surelyBefore } from './order.js';
import type { Post, Stamp } from '../format/records.js';
import { siteKey } from '../format/schema.js';
import { defineTable, type Table } from '../../kv/table.js';
import type { Writer } from './writer.js';

/** A write whose post has no id yet. */
export interface Waiting extends Moment {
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

/** Its stamp is that of the last of its posts and ids to be seen. */
interface JoinRecord extends Stamp {
  readonly waiting: readonly Waiting[];
  /** The last posts that were first seen without their write, which may yet come. */
  readonly unclaimed: readonly number[];
  readonly highest: number | null;
}

/** By `siteKey`, with the empty id for writes that named no thread and for the site's highest id. */
export const PENDING_WRITES = defineTable<JoinRecord>('sj');

const NOTHING: JoinRecord = { waiting: [], unclaimed: [], highest: null, time: 0, rendered: null };
const MAX_UNCLAIMED = 32;
/** Only this many of the latest writes are compared by closest text, which costs far more than a hash. */
const MAX_COMPARED = 16;
const MAX_LOOK_BACK = 256;
/** Up to this many letters a text says too little to be known by: it is a smiley, a picture or a "thanks". */
const SLIGHT_CHARS = 12;
const PROMPT_MS = 30_000;
/** A page's dates may be in any reader's time zone. */
const ZONES_MS = 27 * 3_600_000;

/** A post with an id, as far as it may be a waiting write's. */
interface Candidate {
  readonly post: string | null;
  readonly content: Content | null;
  readonly first: boolean | null;
  readonly posted: string | null;
}

/** Finds which post a write without an id made: by the MD5 of normalised text within its thread, else by closest text. */
export class PendingWriteMatcher {
  private readonly table: Table<JoinRecord>;

  constructor(private readonly writer: Writer) {
    this.table = writer.database.table(PENDING_WRITES);
  }

  /** Takes note of a post that has just got its id, or come to a thread. */
  note(post: Post, seen: Stamp): void {
    const id = numeric(post.post);
    for (const thread of post.thread === null ? [null] : [post.thread, null]) {
      const record = this.record(post.site, thread);
      const highest = id === null ? record.highest : Math.max(id, record.highest ?? 0);
      const unclaimed =
        thread === null || post.created ? record.unclaimed : [...record.unclaimed, post.number].slice(-MAX_UNCLAIMED);
      const { time, rendered } = seen.time >= record.time ? seen : record;
      if (highest !== record.highest || unclaimed !== record.unclaimed)
        this.save(post.site, thread, { ...record, highest, unclaimed, time, rendered });
    }
  }

  describe(write: Write, thread: string | null, content: Content): Omit<Waiting, 'number'> {
    const { id, site, time, requested, rendered, threadUrl, postUrl } = write;
    const highestBefore = (record: JoinRecord): number | null => (surelyBefore(record, write) ? record.highest : null);
    const above = [numeric(write.parent), thread === null ? null : highestBefore(this.record(site, thread))].filter(
      (id) => id !== null,
    );
    return {
      time,
      requested,
      rendered,
      thread,
      opens: write.behavior === 'PNTB',
      words: wordsKey(content),
      aboveInThread: above.length > 0 ? Math.max(...above) : null,
      aboveInSite: highestBefore(this.record(site, null)),
      held: thread === null ? { id, site, time, requested, rendered, threadUrl, postUrl } : null,
    };
  }

  wait(site: string, waiting: Waiting): void {
    const record = this.record(site, waiting.thread);
    const all = [...record.waiting, waiting].sort((a, b) => a.time - b.time);
    const kept = all.slice(-this.writer.limits.maxPendingPosts);
    this.writer.counters.add('pending_posts_limit', all.length - kept.length);
    this.save(site, waiting.thread, { ...record, waiting: kept });
  }

  stopWaiting(site: string, thread: string | null, number: number): void {
    const record = this.record(site, thread);
    const waiting = record.waiting.filter((entry) => entry.number !== number);
    if (waiting.length < record.waiting.length) this.save(site, thread, { ...record, waiting });
  }

  forgetThread(site: string, thread: string): void {
    this.table.delete(siteKey(site, thread));
  }

  /** Which of these blocks of a page show waiting writes. */
  matchPage(view: View, blocks: readonly Block[]): Map<Block, Waiting> {
    const matches = new Map<Block, Waiting>();
    const all = [this.record(view.site, view.thread), this.record(view.site, null)].flatMap(({ waiting }) =>
      waiting.map((entry, at) => ({ entry, compared: waiting.length - at <= MAX_COMPARED })),
    );
    if (all.length === 0) return matches;
    const pairs = [];
    for (const [place, block] of blocks.entries()) {
      const known = this.writer.reads.postById(view.site, block.post);
      if (known?.created) continue;
      const words = block.content && wordsKey(block.content);
      for (const { entry, compared } of all) {
        const sighted = known ? firstSight(known) : view;
        if (surelyBefore(sighted, entry)) continue;
        if (!compared && entry.words !== words && !entry.opens) continue;
        const score = this.score(entry, this.textOf(entry), block, view.time, block === view.blocks.at(-1));
        if (score >= neededScore(sighted, entry)) pairs.push({ entry, block, place, score });
      }
    }
    // Of equal texts the last on the page are the new ones, and the earliest writes are the ones that it shows.
    pairs.sort((a, b) => b.score - a.score || a.entry.time - b.entry.time || b.place - a.place);
    const taken = new Set<Waiting>();
    for (const { entry, block } of pairs) {
      if (taken.has(entry) || matches.has(block)) continue;
      taken.add(entry);
      matches.set(block, entry);
    }
    return inWritingOrder(blocks, matches);
  }

  /** The waiting write whose post this is, when an edit or a deletion names an id before any page has. */
  matchId(seen: Observed, thread: string | null, post: string, content: Content | null): Waiting | undefined {
    const candidate = { post, content, first: null, posted: null };
    const waiting = this.record(seen.site, thread).waiting.filter((entry) => !surelyBefore(seen, entry));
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
    const replies = this.record(view.site, view.thread).waiting.filter(
      (entry) => !entry.opens && !surelyBefore(view, entry),
    );
    const added = replies.length > 0 ? continuation(before, after) : null;
    if (!added) return undefined;
    return replies
      .slice(-MAX_COMPARED)
      .map(({ number }) => this.writer.reads.post(number))
      .find((post) => post?.latest && similarity(post.latest.content, added) >= ALIKE);
  }

  /** The stored post that a late write made, if a page has shown it already. */
  matchWrite(site: string, write: Omit<Waiting, 'number'>, content: Content): Post | undefined {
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
  private seenSince(site: string, thread: string | null, write: Moment): Post[] {
    const { reads } = this.writer;
    const record = this.record(site, thread);
    const last = reads.lastPostNumber();
    const recent = (): number[] =>
      Array.from({ length: Math.min(last, MAX_LOOK_BACK) }, (_, back) => last - back).reverse();
    const numbers = thread === null ? recent() : record.time < write.requested - SKEW_MS ? [] : record.unclaimed;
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
    write: Omit<Waiting, 'number'>,
    text: Content | null,
    candidate: Candidate,
    time: number,
    last: boolean,
  ): number {
    const { content, first, posted } = candidate;
    const id = numeric(candidate.post);
    const isAbove = (highest: number | null): boolean => id === null || highest === null || id > highest;
    if (write.opens && write.thread !== null && first === true) return 2;
    if (first === !write.opens || !isAbove(write.aboveInThread)) return 0;
    if (posted !== null && write.rendered !== null && Date.parse(posted) < write.rendered - ZONES_MS) return 0;
    if (!text || !content) return write.thread !== null && isNext(write, candidate.post) ? ALIKE : 0;
    const score = similarity(text, content);
    const slight = ownLength(text) <= SLIGHT_CHARS;
    if (!isAbove(write.aboveInSite)) return score >= CONTAINED && (write.thread !== null || !slight) ? score - 0.2 : 0;
    const prompt = last && write.thread !== null && time - write.time <= PROMPT_MS;
    const wordless = slight && ownLength(content) <= SLIGHT_CHARS && !(hasWords(text) && hasWords(content));
    return prompt && wordless ? Math.max(score, ALIKE) : score;
  }

  private textOf({ number }: Waiting): Content | null {
    return this.writer.reads.post(number)?.latest?.content ?? null;
  }

  private record(site: string, thread: string | null): JoinRecord {
    return this.table.get(siteKey(site, thread ?? '')) ?? NOTHING;
  }

  private save(site: string, thread: string | null, record: JoinRecord): void {
    this.table.put(siteKey(site, thread ?? ''), record);
  }
}

export function firstSight({ seen, placed }: Post): Stamp {
  return { time: seen, rendered: placed?.rendered ?? null };
}

/** A post that was sighted before the write began is its post only if a clock is off, so its text has to show it. */
function neededScore(sighted: Stamp, write: Moment): number {
  return sighted.time < write.requested ? CONTAINED : ALIKE;
}

/** Writes with the same words go to their blocks in the order in which they were made. */
function inWritingOrder(blocks: readonly Block[], matches: Map<Block, Waiting>): Map<Block, Waiting> {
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
function isNext({ aboveInSite, aboveInThread }: Omit<Waiting, 'number'>, post: string | null): boolean {
  return aboveInSite !== null && (numeric(post) ?? 0) > Math.max(aboveInSite, aboveInThread ?? 0);
}

function hasWords({ text }: Content): boolean {
  return /[\p{L}\p{N}]/u.test(text);
}

function numeric(id: string | null): number | null {
  return id !== null && /^\d{1,15}$/.test(id) ? Number(id) : null;
}
