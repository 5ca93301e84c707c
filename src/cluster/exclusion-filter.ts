// A sensor publishes and spools nothing that it can tell comes from an excluded board or thread.
import { LRUCache } from 'lru-cache';
import { type Exclusion, exclusionFor, matchExclusion } from '../archive/exclusions.js';
import type { Observation, View } from '../forum/observation.js';

const MAX_KNOWN_BYTES = 16 * 2 ** 20;
const ENTRY_BYTES = 100;
/** A notice may be shed from a full spool, or go to a node that loses its archive, so it is repeated. */
const NOTICE_EVERY_MS = 3_600_000;

interface ThreadPlace {
  readonly board: string;
  /** When the nodes were last told that it lies in this excluded board. */
  readonly noticedAt: number | null;
}

function boundedCache<Value extends {}>(): LRUCache<string, Value> {
  return new LRUCache({ maxSize: MAX_KNOWN_BYTES, sizeCalculation: (_, key) => ENTRY_BYTES + key.length });
}

/** Only ids: the node needs them to drop the writes whose board it waits for, and what it stored before a move. */
function noticeOf(view: View): View {
  const { id, site, time, requested, rendered, threadUrl, postUrl, thread, board, otherBoards, audience } = view;
  const boards = view.boards?.map(({ id }) => ({ id, name: null }));
  const ids = { id, site, time, requested, rendered, threadUrl, postUrl, thread, board, boards, otherBoards, audience };
  return { kind: 'view', ...ids, reader: null, title: null, deleted: false, blocks: [] };
}

export class ExclusionFilter {
  /** Each board with its parents, each thread's board and each post's thread, by site and id. */
  private readonly boards = boundedCache<readonly string[]>();
  private readonly threads = boundedCache<ThreadPlace>();
  private readonly posts = boundedCache<string>();

  /** What may be published for an observation: itself, a notice without any words, or nothing. */
  pass(observation: Observation, exclusions: readonly Exclusion[]): Observation | null {
    const exclusion = exclusions.length === 0 ? null : exclusionFor(exclusions, observation.site);
    if (exclusion === null || observation.kind === 'purge' || observation.kind === 'conceal') return observation;
    const key = (id: string): string => `${observation.site} ${id}`;
    const post = observation.kind === 'view' ? null : observation.post;
    const thread = observation.thread ?? (post === null ? null : (this.posts.get(key(post)) ?? null));
    const place = thread === null ? undefined : this.threads.get(key(thread));
    const trailOf = (board: string): readonly string[] => this.boards.get(key(board)) ?? [board];

    if (observation.kind === 'view' && observation.board !== null && observation.boards)
      for (const [at, { id }] of observation.boards.entries())
        this.boards.set(
          key(id),
          observation.boards.slice(0, at + 1).map((board) => board.id),
        );
    // A thread that lies in several boards counts as lying in an excluded one, if there is one.
    const isExcluded = (board: string): boolean => matchExclusion(exclusion, null, trailOf(board)) !== null;
    const named = 'board' in observation ? (observation.otherBoards?.find(isExcluded) ?? observation.board) : null;
    // A page knows its board. The board in a request is the sender's word, so it can exclude but never admit.
    const boards = (observation.kind === 'view' ? [named ?? place?.board] : [named, place?.board]).flatMap((board) =>
      board ? trailOf(board) : [],
    );
    const match = matchExclusion(exclusion, thread, boards);

    if (thread !== null && match) {
      const posts = observation.kind === 'view' ? observation.blocks.map((block) => block.post) : [post];
      for (const id of posts) if (id !== null) this.posts.set(key(id), thread);
    }
    if (observation.kind !== 'view') {
      const opensThread = observation.kind === 'write' && observation.behavior === 'PNTB';
      if (match && opensThread && thread !== null && named !== null)
        this.threads.set(key(thread), { board: named, noticedAt: null });
      return match ? null : observation;
    }
    if (!match) {
      if (named !== null) this.threads.delete(key(observation.thread));
      return observation;
    }
    const noticedAt = place?.board === named ? (place.noticedAt ?? -Infinity) : -Infinity;
    if (named === null || Math.abs(observation.time - noticedAt) < NOTICE_EVERY_MS) return null;
    this.threads.set(key(observation.thread), { board: named, noticedAt: observation.time });
    return noticeOf(observation);
  }
}
