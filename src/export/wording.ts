/** How the terminal, the exports and the dashboard word a post's history. Browsers import this. */
import type { DeletionReason, VersionRow } from '../archive/format/records.js';
import type { ChangeRow, MomentRow } from '../archive/read/rows.js';
import { assertNever } from '../core/errors.js';
import { counted } from '../core/numbers.js';

export type Happening = Omit<MomentRow, 'post' | 'number' | 'author'>;

const REASONS: Record<DeletionReason, string> = {
  unapproved: 'unapproved',
  merged: 'merged into another',
  purged: "purged with all its author's posts",
  replaced: 'replaced by another with its id',
};

/** What happened, to follow "Post" or "Thread". `boardName` gives the name for a board's id. */
export function deed({ kind, evidence, reason, wholeThread, from, to }: Happening, boardName?: BoardName): string {
  const place = (id: string): string => (wholeThread ? (boardName?.(id) ?? `board ${id}`) : `thread ${id}`);
  switch (kind) {
    case 'post':
      return evidence === 'write' ? 'written' : 'first seen';
    case 'edit':
      return 'edited';
    case 'delete':
      if (reason === 'merged' && to !== null) return `merged into ${wholeThread ? 'thread' : 'post'} ${to}`;
      return reason === null ? 'deleted' : REASONS[reason];
    case 'restore':
      return 'restored';
    case 'move':
      return `moved${from === null ? '' : ` from ${place(from)}`}${to === null ? '' : ` to ${place(to)}`}`;
    case 'title':
      return 'renamed';
    default:
      return assertNever(kind);
  }
}

export type BoardName = (id: string) => string | null | undefined;

/** Such as "Thread deleted by mira". It names someone only where the forum did. */
export function headline(happening: Happening, boardName?: BoardName, author: string | null = null): string {
  const by = happening.actor === null ? '' : ` by ${happening.actor}`;
  const subject = happening.wholeThread ? 'Thread' : author === null ? 'Post' : `${author}’s post`;
  return `${subject} ${deed(happening, boardName)}${by}`;
}

/** For a whole thread's deletion, such as ", with 12 replies". Otherwise empty. */
export function repliesGone({ replies }: Pick<ChangeRow, 'replies'>): string {
  if (replies === null) return '';
  return `, with ${replies === 0 ? 'no replies' : counted(replies, 'reply', 'replies')}`;
}

/** How the archive knows. */
export function grounds({ kind, evidence, unproven }: Pick<Happening, 'kind' | 'evidence' | 'unproven'>): string {
  if (unproven) return 'not confirmed';
  if (evidence === 'write') return kind === 'edit' ? 'edit seen' : 'request seen';
  return kind === 'post' ? 'found on a page' : 'changed on the page';
}

/** `index` counts from 0. */
export const versionGrounds = ({ evidence }: Pick<VersionRow, 'evidence'>, index: number): string =>
  grounds({ kind: index === 0 ? 'post' : 'edit', evidence, unproven: false });

export const AUDIENCES = { guest: 'guests', member: 'members' } as const;

export const threadTitle = ({ title, thread }: { title: string | null; thread: string | null }): string =>
  title ?? (thread === null ? 'Unknown thread' : `Thread ${thread}`);

export const oneLine = (text: string): string => text.replace(/\s+/g, ' ');

/** An ISO 8601 time as `2026-01-05 09:30`, still in UTC. */
export const utcMinute = (time: string): string => time.slice(0, 16).replace('T', ' ');
export const utcSecond = (time: string): string => `${time.slice(0, 19).replace('T', ' ')} UTC`;
