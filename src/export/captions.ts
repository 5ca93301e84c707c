/** The lines of facts that stand over an exported thread and its posts. */
import type { VersionRow } from '../archive/format/records.js';
import type { ThreadRow } from '../archive/read/rows.js';
import { REFERENCE_LABELS, referencesOf, referenceText } from './comparison.js';
import { paragraphsOf, passagesOf, quotedLines } from './passages.js';
import type { StoodPost, StoodThread } from './thread.js';
import { headline, oneLine, utcSecond, versionGrounds } from './wording.js';

/** Such as "Bikes › Touring". */
function boardPath({ board, boards }: Pick<ThreadRow, 'board' | 'boards'>): string | null {
  const names = boards.map(({ name, board: id }) => name ?? `board ${id}`);
  return names.length > 0 ? names.join(' › ') : board && `board ${board}`;
}

export function threadCaption({ head, at }: Omit<StoodThread, 'posts'>): string[] {
  const facts = [`${head.host} thread ${head.thread}`, boardPath(head), at && `as it stood at ${utcSecond(at)}`];
  return facts.filter((fact) => fact !== null);
}

/** Null for a post that was not edited. */
export function editCaption({ latest, versionCount }: Pick<StoodPost, 'latest' | 'versionCount'>): string | null {
  if (!latest || versionCount < 2) return null;
  const by = latest.editor === null ? '' : ` by ${latest.editor}`;
  return `Version ${versionCount}${by}, ${utcSecond(latest.time)} (${versionGrounds(latest, versionCount - 1)})`;
}

/** Null for a post that is not deleted. */
export function deletionCaption({ deleted, deletion }: Pick<StoodPost, 'deleted' | 'deletion'>): string | null {
  if (!deletion) return deleted ? 'Deleted' : null;
  return `${headline(deletion)}, ${utcSecond(deletion.time)}${deletion.unproven ? ' (not confirmed)' : ''}`;
}

export const NO_TEXT = 'The archive does not know what this post said.';

/** A version as plain text, with its quotes marked and the addresses that it points to. */
export function plainText(version: VersionRow | null): string {
  if (!version) return `[${NO_TEXT}]`;
  const references = referencesOf(version).map((one) =>
    oneLine(`${REFERENCE_LABELS[one.kind]}: ${referenceText(one)}`),
  );
  const parts = [quotedLines(paragraphsOf(passagesOf(version))), references].filter((lines) => lines.length > 0);
  return parts.map((lines) => lines.join('\n')).join('\n\n');
}
