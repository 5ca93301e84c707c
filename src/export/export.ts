import { exportPosts } from '../archive/operations.js';
import type { ExportRow } from '../archive/read/rows.js';
import { assertNever, ThreadtapError } from '../core/errors.js';
import { askAll, type ShardSet } from '../core/operation.js';
import { CSV_HEAD, csvRows } from './csv.js';
import { type ExportFormat, isOfOneThread } from './formats.js';
import { threadHtml } from './html.js';
import { jsonPiece, threadJson } from './json.js';
import { threadMarkup } from './markup.js';
import { mboxMessage } from './mbox.js';
import { threadAsItStood, type ThreadAt, threadFinder } from './thread.js';

export interface ExportSelection extends Partial<ThreadAt> {
  readonly board?: string | undefined;
  readonly author?: string | undefined;
}

const CHUNK_CHARS = 2 ** 16;

/** An export's text, in chunks of some size. A wrong selection is refused before the first. */
export async function* exportText(
  shards: ShardSet,
  format: ExportFormat,
  selection: ExportSelection,
  signal?: AbortSignal,
): AsyncGenerator<string, void> {
  const pieces = isOfOneThread(format, selection.at) ? threadPieces : postPieces;
  let chunk = '';
  for await (const piece of pieces(shards, format, selection, signal)) {
    chunk += piece;
    if (chunk.length < CHUNK_CHARS) continue;
    yield chunk;
    chunk = '';
  }
  if (chunk !== '') yield chunk;
}

async function* threadPieces(
  shards: ShardSet,
  format: ExportFormat,
  { host, thread, number, at, ...filters }: ExportSelection,
  signal?: AbortSignal,
): AsyncGenerator<string, void> {
  const what = at === undefined ? `the format ${format}` : 'an export as of a moment';
  if (format === 'jsonl' || format === 'csv')
    throw new ThreadtapError('USAGE', `${format} holds every version; for one moment use json, html, markup or mbox`);
  if (host === undefined || thread === undefined) throw new ThreadtapError('USAGE', `${what} needs a thread`);
  if (filters.author !== undefined || filters.board !== undefined)
    throw new ThreadtapError('USAGE', `${what} gives a whole thread, so it takes no author or board`);
  const stood = await threadAsItStood(shards, { host, thread, number, at }, signal);
  switch (format) {
    case 'json':
      return yield* threadJson(stood);
    case 'html':
      return yield* threadHtml(stood);
    case 'markup':
      return yield* threadMarkup(stood);
    case 'mbox':
      for await (const post of stood.posts) yield mboxMessage(post, stood.head);
      return;
    default:
      assertNever(format);
  }
}

async function* postPieces(
  shards: ShardSet,
  format: ExportFormat,
  { host, thread, board, author }: ExportSelection,
  signal?: AbortSignal,
): AsyncGenerator<string, void> {
  const params = { host, thread, board, author, inPieces: true };
  const posts = askAll(shards, exportPosts, params, signal);
  if (format === 'mbox') return yield* mboxMessages(shards, posts, signal);
  if (format === 'csv') yield CSV_HEAD;
  for await (const post of posts) yield format === 'csv' ? csvRows(post) : jsonPiece(post);
}

/** Each post's latest version. */
async function* mboxMessages(
  shards: ShardSet,
  posts: AsyncIterable<ExportRow>,
  signal?: AbortSignal,
): AsyncGenerator<string, void> {
  const threadOf = threadFinder(shards, signal);
  let firstTime: string | undefined;
  for await (const post of posts) {
    const { versions, piece } = post;
    if (!piece?.index) firstTime = versions[0]?.time;
    const seen = firstTime ?? post.posted ?? post.deletion?.time;
    if ((piece && piece.index < piece.of - 1) || seen === undefined) continue;
    const versionCount = piece?.of ?? versions.length;
    yield mboxMessage({ ...post, seen, versionCount, latest: versions.at(-1) ?? null }, await threadOf(post));
  }
}
