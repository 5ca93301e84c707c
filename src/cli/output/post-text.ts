import { styleText } from 'node:util';
import type { PostRow, RenderingRow, TimelineRow, VersionRow } from '../../archive/format/records.js';
import {
  type ComparedPassage,
  compareReferences,
  compareWords,
  REFERENCE_LABELS,
  referencesOf,
  referenceText,
} from '../../export/comparison.js';
import { paragraphsOf, quotedLines } from '../../export/passages.js';
import {
  AUDIENCES,
  type BoardName,
  grounds,
  headline,
  oneLine,
  utcMinute,
  versionGrounds,
} from '../../export/wording.js';
import { printable } from '../terminal.js';

type Shown = VersionRow | RenderingRow;

/** Unchanged text kept on each side of a change. */
const CONTEXT_CHARS = 60;

const colour = (): boolean => process.stdout.isTTY && process.stdout.hasColors();

/** Makes a stranger's text safe for the terminal, and colours each of its lines. */
export function paint(style: Parameters<typeof styleText>[0], text: string): string {
  const lines = printable(text).split('\n');
  return (colour() ? lines.map((line) => styleText(style, line)) : lines).join('\n');
}

/** Each line has marks of its own, so that it can be read alone. */
const removed = (text: string): string => paint('red', text.replace(/[^\n]+/g, '[-$&-]'));
const added = (text: string): string => paint('green', text.replace(/[^\n]+/g, '{+$&+}'));

function shortened(text: string): string {
  const chars = Array.from(text);
  if (chars.length <= CONTEXT_CHARS * 3) return printable(text);
  const [start, end] = [chars.slice(0, CONTEXT_CHARS), chars.slice(-CONTEXT_CHARS)];
  return printable(start.join('')) + paint('dim', '[…]') + printable(end.join(''));
}

function runText({ kind, text }: ComparedPassage): string {
  return kind === 'same' ? shortened(text) : kind === 'added' ? added(text) : removed(text);
}

/** A quote's author is a stranger's text too, and is not passed through `render`. */
function safeAuthors(run: ComparedPassage): ComparedPassage {
  return { ...run, within: run.within.map((quote) => ({ ...quote, author: quote.author && printable(quote.author) })) };
}

/** A version whole, with the addresses that it points to. */
export function contentLines(version: Shown): string[] {
  return [
    ...quotedLines(paragraphsOf(compareWords(null, version).map(safeAuthors)), ({ text }) => printable(text)),
    ...referencesOf(version).map((one) =>
      paint('dim', oneLine(`${REFERENCE_LABELS[one.kind]}: ${referenceText(one)}`)),
    ),
  ];
}

/** What differs between two versions, with `[-removed-]` and `{+added+}` as in git's word diff. */
export function differenceLines(before: Shown, after: Shown): string[] {
  const runs = before.text === after.text ? [] : compareWords(before, after).map(safeAuthors);
  const references = compareReferences(before, after).map((change) =>
    [
      `${change.label}:`,
      ...change.removed.map((one) => removed(oneLine(referenceText(one)))),
      ...change.added.map((one) => added(oneLine(referenceText(one)))),
    ].join(' '),
  );
  return [...quotedLines(paragraphsOf(runs), runText), ...references];
}

export const titleChange = ({ from, to }: TimelineRow): string =>
  `${from === null ? '' : `${removed(oneLine(from))} `}${added(oneLine(to ?? ''))}`;

export function happeningLine(entry: TimelineRow, boardName?: BoardName): string {
  const line = oneLine(`${headline(entry, boardName)}, ${utcMinute(entry.time)} (${grounds(entry)})`);
  const painted = paint(entry.kind === 'delete' ? 'red' : 'cyan', line);
  return entry.kind === 'title' ? `${painted}: ${titleChange(entry)}` : painted;
}

export interface PostView {
  /** Show each version's markup as submitted, and the renderings in full. */
  readonly source: boolean;
  /** The post stands alone, so what happened to its thread is told with it. */
  readonly alone: boolean;
}

/** The first version whole, and then in order of time each change to the post. */
export function historyLines({ versions, timeline, renderings }: PostRow, { source, alone }: PostView): string[] {
  const sourceLines = (version: VersionRow): string[] =>
    source && version.source !== null ? paint('dim', `as submitted:\n${version.source}`).split('\n') : [];
  const edits = versions.slice(1).map((version, before) => {
    const by = version.editor === null ? '' : ` by ${version.editor}`;
    const heading = `version ${before + 2}${by}, ${utcMinute(version.time)} (${versionGrounds(version, before + 1)}):`;
    const lines = [paint('cyan', oneLine(heading)), ...differenceLines(versions[before]!, version)];
    return { time: version.time, lines: [...lines, ...sourceLines(version)] };
  });
  const others = timeline
    .filter(({ kind, wholeThread }) => kind !== 'edit' && (alone || !wholeThread))
    .map((entry) => ({ time: entry.time, lines: [happeningLine(entry)] }));
  const [first] = versions;
  return [
    ...(first ? [...contentLines(first), ...sourceLines(first)] : [paint('dim', '(no text)')]),
    ...[...edits, ...others].sort((a, b) => a.time.localeCompare(b.time)).flatMap(({ lines }) => lines),
    ...(alone || source ? renderings.flatMap((rendering) => renderingLines(rendering, versions)) : []),
  ];
}

function renderingLines(rendering: RenderingRow, versions: readonly VersionRow[]): string[] {
  const readers = rendering.audience === null ? 'some readers' : AUDIENCES[rendering.audience];
  const version = versions.findLast(({ time }) => time <= rendering.time) ?? versions[0];
  return [
    paint('dim', `as shown to ${readers}, ${utcMinute(rendering.time)} (no edit):`),
    ...(version ? differenceLines(version, rendering) : contentLines(rendering)),
  ];
}
