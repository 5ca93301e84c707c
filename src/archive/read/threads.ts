// A thread and its posts, as they stand or as they stood at a moment. A moment includes the whole of its millisecond.
import { pacer } from '../../core/pacer.js';
import { isoTime, type Post, type StateChange, type Stored, type Thread } from '../format/records.js';
import { BOARDS, cursorOf, siteKey } from '../format/schema.js';
import { byTime, editRow, postTimeline, threadTimeline, titleRow, versionRow } from './describe.js';
import type { Reads } from './reads.js';
import type { BoardRow, MemberRow, MomentRow, PostSummaryRow, ThreadRow } from './rows.js';

interface ThreadChoice {
  readonly host: string;
  readonly thread: string;
  readonly number?: number | undefined;
  readonly at?: string | undefined;
}

const timeOf = ({ at }: ThreadChoice): number => (at === undefined ? Infinity : Date.parse(at));

/** The thread with this number, or else the one that had the id at the moment. */
export function chosenThread(reads: Reads, choice: ThreadChoice): Thread | undefined {
  if (choice.number !== undefined) {
    const thread = reads.threadByNumber(choice.number);
    return thread?.site === choice.host && thread.thread === choice.thread ? thread : undefined;
  }
  let thread = reads.thread(choice.host, choice.thread);
  while (thread && thread.seen >= timeOf(choice) + 1) {
    const earlier = reads.threadByNumber(thread.replaces ?? 0);
    if (!earlier) break;
    thread = earlier;
  }
  return thread;
}

/** Its timeline and deletion at `time`, and the first move after that. */
function stateAt(owner: Stored, time: number): [Pick<Stored, 'timeline' | 'deleted'>, StateChange | undefined] {
  const timeline = owner.timeline.filter((change) => change.time < time + 1);
  const deleted = timeline.findLast(({ kind }) => kind !== 'move')?.kind === 'delete';
  const move = owner.timeline.find((change) => change.kind === 'move' && change.time >= time + 1);
  return [{ timeline, deleted: timeline.length === owner.timeline.length ? owner.deleted : deleted }, move];
}

function threadAt(thread: Thread, time: number): Thread {
  const [state, move] = stateAt(thread, time);
  const titles = thread.titles.filter((title, at) => at === 0 || title.time < time + 1);
  return { ...thread, ...state, titles, title: titles.at(-1)?.title ?? null, board: move?.from ?? thread.board };
}

/** Null if it was not in the thread then. A post that was there before the sensor saw it has no version yet. */
function postAt(reads: Reads, post: Post, thread: Thread, time: number): Post | null {
  const [state, move] = stateAt(post, time);
  if (move?.from ? move.from !== thread.thread : post.threadNumber !== thread.number) return null;
  if (post.seen >= time + 1 && (post.created || !(Date.parse(post.posted ?? '') <= time))) return null;
  const versions = reads.versionsAt(post, time);
  const latest = versions === 0 ? null : reads.versions(post, versions - 1, versions)[0]!;
  return { ...post, ...state, thread: thread.thread, versions, latest };
}

function boardRow(reads: Reads, host: string, board: string): BoardRow {
  const { name = null, parent = null } = reads.board(host, board) ?? {};
  return { host, board, name, parent };
}

export async function* boardRows(reads: Reads, host: string): AsyncGenerator<BoardRow> {
  const prefix = siteKey(host, '');
  for await (const [key, { name, parent, excluded }] of reads.tables.table(BOARDS).range({ prefix, gt: prefix }))
    if (!excluded) yield { host, board: key.slice(prefix.length), name, parent };
}

export function summaryRow(reads: Reads, post: Post, thread?: Thread): PostSummaryRow {
  const latest = post.latest && versionRow(post.latest);
  return { ...reads.headRow(post, thread), seen: isoTime(post.seen), versionCount: post.versions, latest };
}

/** The lists of titles and changes are always whole, and the counts always the present ones. */
export function threadRow(reads: Reads, thread: Thread, choice: ThreadChoice): ThreadRow {
  const { site: host, number, url, views, posts, replies } = thread;
  const { title, board, deleted } = threadAt(thread, timeOf(choice));
  return {
    number,
    host,
    thread: thread.thread,
    title,
    board,
    boards: board === null ? [] : reads.boardTrail(host, board).map((id) => boardRow(reads, host, id)),
    titles: thread.titles.map(titleRow),
    timeline: threadTimeline(thread),
    author: reads.post(thread.opener ?? 0)?.author ?? null,
    url,
    deleted,
    views,
    posts,
    replies,
    seen: isoTime(thread.seen),
    active: isoTime(thread.active),
  };
}

/** In order of id, from the one after the cursor `after`. */
export async function* memberRows(
  reads: Reads,
  thread: Thread,
  choice: ThreadChoice,
  after = '',
): AsyncGenerator<MemberRow> {
  const time = timeOf(choice);
  const then = threadAt(thread, time);
  const pace = pacer();
  for (const member of await reads.membersOf(thread, { withFormer: time !== Infinity })) {
    if (cursorOf(member) <= after) continue;
    const stored = reads.post(member.number);
    const post = stored && postAt(reads, stored, thread, time);
    if (post) yield { ...summaryRow(reads, post, then), cursor: cursorOf(member) };
    await pace();
  }
}

export async function momentRows(reads: Reads, thread: Thread): Promise<MomentRow[]> {
  const rows: MomentRow[] = threadTimeline(thread).map((row) => ({ ...row, post: null, number: null, author: null }));
  const pace = pacer();
  for (const { number } of await reads.membersOf(thread, { withFormer: true })) {
    const post = reads.post(number);
    if (!post) continue;
    const changes: Omit<MomentRow, 'post' | 'number' | 'author'>[] = postTimeline(post, reads.eachVersion(post));
    const [first] = reads.versions(post, 0, 1);
    if (first && (post.created || !first.written))
      changes.unshift({ ...editRow(first, 0), kind: 'post', version: null });
    for (const change of changes) {
      const isOwnMove = change.kind === 'move' && change.from === thread.thread;
      const [, move] = stateAt(post, Date.parse(change.time));
      const wasHere = move?.from ? move.from === thread.thread : post.threadNumber === thread.number;
      if (isOwnMove || wasHere) rows.push({ ...change, post: post.post, number, author: post.author });
    }
    await pace();
  }
  return rows.sort(byTime);
}
