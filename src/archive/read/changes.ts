import { pacer } from '../../core/pacer.js';
import type { ChangeKind, Post, Thread, TimelineRow, Version } from '../format/records.js';
import { changePrefix, CHANGES, LISTS_OF_ALL_SITES } from '../format/schema.js';
import { numberAt, numberKey } from '../../kv/table.js';
import { editRow, renamingRow, stateRow, versionRow } from './describe.js';
import type { Reads } from './reads.js';
import type { ChangeRow } from './rows.js';

export interface ChangeFilter {
  readonly host?: string | undefined;
  /** The thread's present board, or one of that board's parents. */
  readonly board?: string | undefined;
  readonly thread?: string | undefined;
  readonly kinds: readonly ChangeKind[];
  /** A row's cursor. */
  readonly before?: string | undefined;
  /** Capture times, from `from` up to but not including `to`. */
  readonly from: number;
  readonly to: number;
  readonly limit: number;
}

/** An entry of the list of changes, with the records that it names. */
interface Listed {
  readonly kind: ChangeKind;
  /** In whole milliseconds. */
  readonly time: number;
  readonly cursor: string;
  readonly post: Post | undefined;
  readonly thread: Thread | undefined;
}

/** Newest first. */
export async function recentChanges(reads: Reads, filter: ChangeFilter): Promise<ChangeRow[]> {
  const lists = filter.host === undefined ? LISTS_OF_ALL_SITES : [reads.site(filter.host)?.number ?? []].flat();
  const end = [filter.before ?? '~', numberKey(filter.to)].sort()[0]!;
  const found: Listed[] = [];
  const pace = pacer();
  for (const [list, kind] of lists.flatMap((list) => [...new Set(filter.kinds)].map((kind) => [list, kind] as const))) {
    const prefix = changePrefix(list, kind);
    const range = { prefix, gte: prefix + numberKey(filter.from), lt: prefix + end, reverse: true };
    let left = filter.limit;
    for await (const [key] of reads.tables.table(CHANGES).range(range)) {
      await pace();
      const listed = readListed(reads, kind, key.slice(prefix.length) + kind.charAt(0));
      const { thread } = listed;
      if (listed.cursor >= end || !isShown(listed)) continue;
      if (!reads.isOnBoard(thread, filter.board) || (filter.thread ?? thread?.thread) !== thread?.thread) continue;
      found.push(listed);
      if (--left === 0) break;
    }
  }
  found.sort((a, b) => (a.cursor < b.cursor ? 1 : -1));
  return found.slice(0, filter.limit).map((listed) => changeRow(reads, listed));
}

function readListed(reads: Reads, kind: ChangeKind, cursor: string): Listed {
  const time = numberAt(cursor);
  const at = numberKey(time).length;
  const post = reads.post(numberAt(cursor, at));
  if (numberAt(cursor, at) > 0) return { kind, time, cursor, post, thread: post && reads.threadOf(post) };
  return { kind, time, cursor, post, thread: reads.threadByNumber(numberAt(cursor, at + numberKey(0).length)) };
}

/** False when its words are hidden, or its record changed while the list was being read. */
function isShown({ kind, time, post, thread }: Listed): boolean {
  if (kind === 'edit') return (post?.versions ?? 0) > 1;
  if (kind === 'title') return (thread?.titles.findLastIndex((title) => Math.floor(title.time) === time) ?? 0) > 0;
  return (post ?? thread)?.timeline.some((change) => change.kind === kind && Math.floor(change.time) === time) ?? false;
}

function changeRow(reads: Reads, listed: Listed): ChangeRow {
  const { kind, time, cursor, post, thread } = listed;
  const shown = post ?? reads.post(thread?.opener ?? 0);
  const index = shown ? Math.max(kind === 'edit' ? 1 : 0, reads.versionsAt(shown, time) - 1) : 0;
  const versions = shown ? reads.versions(shown, kind === 'edit' ? index - 1 : index, index + 1) : [];
  const [earlier, current] = [versions.at(-2), versions.at(-1)];
  return {
    ...timelineRow(listed, current, index),
    host: (post ?? thread)!.site,
    thread: thread?.thread ?? null,
    threadNumber: thread?.number ?? null,
    post: post?.post ?? null,
    number: post?.number ?? null,
    title: thread?.title ?? null,
    author: shown?.author ?? null,
    board: thread?.board ?? null,
    replies: kind === 'delete' && !post ? thread!.replies : null,
    earlier: earlier ? versionRow(earlier) : null,
    current: current ? versionRow(current) : null,
    before: earlier?.content.text ?? null,
    text: current?.content.text ?? null,
    cursor,
  };
}

function timelineRow({ kind, time, post, thread }: Listed, version: Version | undefined, index: number): TimelineRow {
  if (kind === 'edit') return editRow(version!, index);
  const isThen = (entry: { time: number }): boolean => Math.floor(entry.time) === time;
  if (kind === 'title') return renamingRow(thread!, thread!.titles.findLastIndex(isThen));
  const owner = (post ?? thread)!;
  return stateRow(
    owner.timeline.findLast((change) => change.kind === kind && isThen(change))!,
    owner,
  );
}
