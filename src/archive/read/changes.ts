import { type Reads, versionRow } from './reads.js';
import { type ChangeKind, isoTime, type Post } from '../format/records.js';
import type { ChangeRow } from './rows.js';
import { changePrefix, CHANGES, LISTS_OF_ALL_SITES } from '../format/schema.js';
import { numberAt, numberKey } from '../../kv/table.js';

export interface ChangeFilter {
  readonly host?: string | undefined;
  readonly kinds: readonly ChangeKind[];
  /** A row's cursor. */
  readonly before?: string | undefined;
  /** Capture times. */
  readonly from: number;
  readonly to: number | null;
  readonly limit: number;
}

/** Newest first. */
export async function recentChanges(reads: Reads, filter: ChangeFilter): Promise<ChangeRow[]> {
  const lists = filter.host === undefined ? LISTS_OF_ALL_SITES : [reads.site(filter.host)?.number ?? []].flat();
  const end = [filter.before ?? '~', filter.to === null ? '~' : numberKey(filter.to)].sort()[0]!;
  const found: { cursor: string; describe: () => ChangeRow }[] = [];
  for (const [list, kind] of lists.flatMap((list) => [...new Set(filter.kinds)].map((kind) => [list, kind] as const))) {
    const prefix = changePrefix(list, kind);
    const range = { prefix, gte: prefix + numberKey(filter.from), lt: prefix + end, reverse: true };
    let left = filter.limit;
    for await (const [key, whole] of reads.tables.table(CHANGES).range(range)) {
      const cursor = key.slice(prefix.length) + kind.charAt(0);
      if (cursor >= end) continue;
      const time = numberAt(cursor);
      const post = whole ? undefined : reads.post(numberAt(cursor, numberKey(time).length));
      const thread = whole ? reads.thread(whole.site, whole.thread) : post && reads.threadOf(post);
      const host = post?.site ?? thread?.site;
      // Entries stay behind when their post is removed, until retention reaches them.
      if (host === undefined) continue;
      const describe = (): ChangeRow => {
        const shown = post ?? reads.post(thread?.opener ?? 0);
        const version = post && kind === 'edit' ? versionAt(reads, post, time) : null;
        const pair = post && version ? reads.versions(post, version - 1, version + 1) : [];
        const current = pair[1] ?? shown?.latest;
        return {
          kind,
          time: isoTime(time),
          host,
          thread: thread?.thread ?? null,
          post: post?.post ?? null,
          number: post?.number ?? null,
          title: thread?.title ?? null,
          author: shown?.author ?? null,
          version,
          board: thread?.board ?? null,
          evidence: pair[1]?.written === false ? 'page' : 'write',
          actor: null,
          wholeThread: !post,
          reason: null,
          unproven: false,
          from: null,
          to: null,
          earlier: pair[0] ? versionRow(pair[0]) : null,
          current: current ? versionRow(current) : null,
          before: pair[0]?.content.text ?? null,
          text: (pair[1] ?? shown?.latest)?.content.text ?? null,
          cursor,
        };
      };
      found.push({ cursor, describe });
      if (--left === 0) break;
    }
  }
  found.sort((a, b) => (a.cursor < b.cursor ? 1 : -1));
  return found.slice(0, filter.limit).map(({ describe }) => describe());
}

/** The index of the last version made by the end of the millisecond `time`. */
function versionAt(reads: Reads, post: Post, time: number): number {
  let [low, high] = [0, post.versions - 1];
  if (post.latest && post.latest.time < time + 1) return high;
  while (high - low > 1) {
    const middle = (low + high) >> 1;
    if (reads.storedVersion(post, middle).time < time + 1) low = middle;
    else high = middle;
  }
  return low;
}
