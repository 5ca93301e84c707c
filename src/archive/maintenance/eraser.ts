import type { Keeper } from '../ingest/keeper.js';
import { wordsKey } from '../ingest/similarity.js';
import type { Post } from '../format/records.js';
import type { EraseRow } from '../read/rows.js';
import { foldName } from './tombstones.js';
import type { Maintenance } from './maintenance.js';

/** What to erase from one site. */
export interface EraseTargets {
  readonly host: string;
  readonly posts?: readonly string[] | undefined;
  /** For posts that have no id. */
  readonly numbers?: readonly number[] | undefined;
  readonly threads?: readonly string[] | undefined;
  readonly authors?: readonly string[] | undefined;
}

/**
 * Removes the records, with any that an interrupted erasure left, and leaves tombstones. With `dryRun` it only counts.
 * The files are not rewritten here.
 */
export async function eraseRecords(
  keeper: Keeper,
  upkeep: Maintenance,
  targets: EraseTargets,
  dryRun: boolean,
): Promise<EraseRow> {
  const { reads, tombstones } = keeper;
  const { host } = targets;
  const result = { host, posts: 0, versions: 0, threads: 0, quoting: 0 };
  if (!reads.site(host)) return result;
  const [ids, numbers, threads] = [new Set(targets.posts), new Set(targets.numbers), new Set(targets.threads)];
  const authors = new Set(targets.authors?.map(foldName));
  const unfinished = !dryRun && keeper.writer.meta.rewriteDue;
  const isTarget = ({ site, number, post, thread, author }: Post): boolean =>
    site === host &&
    (numbers.has(number) ||
      (post !== null && ids.has(post)) ||
      (thread !== null && threads.has(thread)) ||
      (author !== null && authors.has(foldName(author))) ||
      (unfinished &&
        (tombstones.has(host, 'post', post) ||
          tombstones.has(host, 'thread', thread) ||
          tombstones.has(host, 'author', author))));

  if (!dryRun) {
    // Tombstones come first, so that nothing is stored again behind the scan.
    keeper.writer.setMeta({ rewriteDue: true });
    for (const id of ids) tombstones.add(host, 'post', id);
    for (const id of threads) tombstones.add(host, 'thread', id);
    for (const name of authors) tombstones.add(host, 'author', name);
  }
  const quoters: number[] = [];
  for await (const found of reads.posts()) {
    if (found.site !== host) continue;
    const post = isTarget(found) ? reads.post(found.number) : undefined;
    if (post) {
      result.posts += 1;
      result.versions += post.versions;
      if (!dryRun) erasePost(keeper, post);
      await upkeep.breathe();
    } else if (found.versions > 1 || found.latest?.content.quotes.length) quoters.push(found.number);
  }
  if (unfinished)
    for await (const { thread } of reads.threads(host)) if (tombstones.has(host, 'thread', thread)) threads.add(thread);
  for (const id of threads) {
    const thread = reads.thread(host, id);
    if (!thread) continue;
    result.threads += 1;
    if (!dryRun) upkeep.removeIfIdle(thread, Infinity);
  }
  if (dryRun) return result;
  for (const number of quoters) {
    if (strikeQuotes(keeper, number)) result.quoting += 1;
    await upkeep.breathe();
  }
  return result;
}

function erasePost(keeper: Keeper, post: Post): void {
  for (const { content } of keeper.reads.eachVersion(post)) keeper.tombstones.addQuotable(post.site, content);
  const [first] = keeper.reads.versions(post, 0, 1);
  if (first) {
    const words = wordsKey(first.content);
    for (const name of new Set([words, (post.thread ?? '') + words]))
      keeper.tombstones.add(post.site, 'write', name, post.seen);
    if (post.post === null) keeper.tombstones.add(post.site, 'pending', (post.thread ?? '') + words);
  }
  keeper.removeErased(post);
}

function strikeQuotes({ reads, tombstones, writer }: Keeper, number: number): boolean {
  const post = reads.post(number);
  if (!post) return false;
  let quotes = false;
  for (const { content } of reads.eachVersion(post)) quotes ||= tombstones.redact(post.site, content) !== content;
  if (!quotes) return false;
  const struck = reads
    .versions(post)
    .map((version) => ({ ...version, content: tombstones.redact(post.site, version.content) }));
  writer.savePost({ ...writer.spliceVersions(post, 0, struck), sent: null });
  return true;
}
