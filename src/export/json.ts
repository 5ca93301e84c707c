import type { ExportRow } from '../archive/read/rows.js';
import type { StoodPost, StoodThread } from './thread.js';

/** JSON with the controls that it lets through escaped as well, as they could steer a terminal. */
export function safeJson(value: unknown): string {
  const escape = (char: string): string => `\\u${char.charCodeAt(0).toString(16).padStart(4, '0')}`;
  return JSON.stringify(value).replace(/[\u007f-\u009f\u202a-\u202e\u2066-\u2069]/g, escape);
}

/** A post's line, or the part of it that one version makes. Numbers differ between archives, so they stay out. */
export function jsonPiece({ piece, number: _number, versions, ...post }: ExportRow): string {
  if (!piece) return `${safeJson({ ...post, versions })}\n`;
  const start = piece.index === 0 ? `${safeJson(post).slice(0, -1)},"versions":[` : ',';
  return start + safeJson(versions[0]) + (piece.index === piece.of - 1 ? ']}\n' : '');
}

function postEntry(row: StoodPost): object {
  const { post, parent, author, authorId, posted, seen, first, url, deleted, deletion, versionCount, latest } = row;
  return { post, parent, author, authorId, posted, seen, first, url, deleted, deletion, versionCount, version: latest };
}

/** One JSON document on one line, written post by post. */
export async function* threadJson({ head, at, posts }: StoodThread): AsyncGenerator<string, void> {
  const { host, thread, title, titles, author, board, boards, url, deleted, timeline } = head;
  const facts = { host, thread, at, title, titles, author, board, boards, url, deleted, timeline };
  yield `${safeJson(facts).slice(0, -1)},"posts":[`;
  let separator = '';
  for await (const post of posts) {
    yield separator + safeJson(postEntry(post));
    separator = ',';
  }
  yield ']}\n';
}
