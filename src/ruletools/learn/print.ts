import { Document, isMap, isPair, isScalar, isSeq, visit, type Node, type Scalar } from 'yaml';
import type { Rules } from '../../rules/format.js';

const WIDTH = 112;
/** Keys whose values are maps of the format, written as blocks. All else is a value, written on one line if it fits. */
const SECTIONS = new Set(['urls', 'secrets', 'content', 'source', 'views', 'actions', 'posts', 'shown']);

export interface Suggestion {
  /** The rule file. */
  readonly text: string;
  /** What was learnt, in one line. */
  readonly summary: string;
  /** What to record to learn the rest. */
  readonly gaps: readonly string[];
  /** What the operator must know before using the rules. */
  readonly warnings: readonly string[];
}

/** Leaves out what is empty, and writes each value in its shortest form. */
export function tidy<T>(value: T): T;
export function tidy(value: unknown): unknown {
  if (Array.isArray(value)) {
    const items = value
      .map((item: unknown) => (isEmptyPick(item) ? ':scope' : tidy(item)))
      .filter((item) => item !== undefined);
    return items.length > 1 ? items : items[0];
  }
  if (typeof value !== 'object' || value === null) return value;
  const entries = Object.entries(value).flatMap(([key, inner]: [string, unknown]) =>
    [[key, tidy(inner)] as const].filter(([, kept]) => kept !== undefined),
  );
  if (entries.length === 1 && entries[0]![0] === 'css') return entries[0]![1];
  return entries.length > 0 ? Object.fromEntries(entries) : undefined;
}

const isEmptyPick = (value: unknown): boolean => JSON.stringify(value) === '{}';

/** The lines of a YAML comment, without their `#`. */
export function wrap(text: string): string {
  const lines = text
    .split('\n')
    .flatMap((line) => line.match(new RegExp(`\\S.{0,${WIDTH - 8}}(?=\\s|$)|\\S+`, 'g')) ?? ['']);
  return lines.map((line) => (line ? ` ${line}` : ' ')).join('\n');
}

/** A rule file with a comment above each key that `notes` has by its path, such as `views.page.title`. */
export function printRules(
  rules: Partial<Rules> & { extends?: string },
  heading: string,
  notes: ReadonlyMap<string, string>,
): string {
  const document = new Document(rules, { aliasDuplicateObjects: false });
  document.commentBefore = wrap(heading);
  visit(document, {
    Pair(_key, pair, path) {
      const keys = [...path.filter(isPair), pair].map(({ key }) => (isScalar(key) ? String(key.value) : ''));
      const [key, value] = [pair.key as Scalar, pair.value as Node];
      const note = notes.get(keys.join('.'));
      if (note) key.commentBefore = wrap(note);
      if (keys.length === 1 && isMap(value)) key.spaceBefore = true;
      if (SECTIONS.has(keys.at(-1)!) || (keys.length === 2 && ['views', 'actions'].includes(keys[0]!)))
        return undefined;
      if (isSeq(value) && JSON.stringify(value).length > WIDTH - 30) {
        for (const item of value.items) if (isMap(item)) item.flow = true;
      } else if (isSeq(value) || isMap(value)) value.flow = true;
      return visit.SKIP;
    },
  });
  return document
    .toString({ lineWidth: 0, singleQuote: true, flowCollectionPadding: true })
    .replace(/^( *#) +$/gm, '$1');
}
