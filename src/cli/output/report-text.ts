import type { Alert } from '../../analysis/results.js';
import { counted } from '../../core/numbers.js';
import { truncated } from '../../core/truncate.js';
import { compareReferences } from '../../export/comparison.js';
import { passagesOf } from '../../export/passages.js';
import { deed, grounds, oneLine, repliesGone, threadTitle, utcMinute } from '../../export/wording.js';
import { MEASURE_LABELS, MEASURES, trend, watchingNote } from '../../report/figures.js';
import type { Latest, ForumReport } from '../../report/report.js';
import { printable } from '../terminal.js';
import { differenceLines, paint, titleChange } from './post-text.js';

type Change = ForumReport['edited']['entries'][number];

const LINE_COLUMNS = 110;
const DIFFERENCE_LINES = 3;
const INDENT = ' '.repeat('2026-01-05 09:30  '.length);

const plain = (text: string): string => truncated(printable(oneLine(text)), LINE_COLUMNS);
const digits = (count: number): string => count.toLocaleString('en');

function section(heading: string, lines: string[]): string[] {
  return ['', paint('bold', heading), ...(lines.length > 0 ? lines : ['None.']).map((line) => `  ${line}`.trimEnd())];
}

function listSection<Entry>(heading: string, list: Latest<Entry>, linesOf: (entry: Entry) => string[]): string[] {
  return section(list.more ? `${heading} (the latest ${list.entries.length})` : heading, list.entries.flatMap(linesOf));
}

function totalLines(report: ForumReport): string[] {
  const { totals, previous, comparable } = report;
  const row = (label: string, now: string, before: string, change = ''): string =>
    `${label.padEnd(14)}${now.padStart(12)}${previous.watched > 0 ? before.padStart(12) : ''}  ${change}`;
  const note = watchingNote(report);
  return [
    ...(previous.watched > 0 ? [paint('dim', row('', 'this period', 'before'))] : []),
    ...MEASURES.map((measure) => {
      const [now, before] = [totals[measure], previous.totals[measure]];
      return row(MEASURE_LABELS[measure], digits(now), digits(before), (comparable && trend(now, before)) || '');
    }),
    ...(note === null ? [] : [note]),
  ];
}

function boardLines({ boards }: ForumReport): string[] {
  const severalSites = new Set(boards.map(({ host }) => host)).size > 1;
  return boards.flatMap(({ host, board, name, threads }) => [
    paint(
      'cyan',
      plain(`${name ?? (board === null ? 'Board unknown' : `Board ${board}`)}${severalSites ? ` (${host})` : ''}`),
    ),
    ...threads.map(({ totals, deleted, ...thread }) => {
      const figures =
        counted(totals.readers, 'reader').padStart(16) + counted(totals.replies, 'reply', 'replies').padStart(14);
      return `${figures}  ${plain(threadTitle(thread))}${deleted ? ' [deleted]' : ''}`;
    }),
  ]);
}

function alertLines(alert: Alert): string[] {
  const subject = alert.thread === null ? `All of ${alert.host}` : threadTitle(alert);
  return [`${utcMinute(alert.time)}  ${plain(subject)}`, INDENT + paint('dim', alert.summary)];
}

/** What an edit changed, in a few lines; for anything else, the start of the author's own words. */
function substance(change: Change): string[] {
  const { kind, earlier, current } = change;
  if (kind === 'title') return [titleChange(change)];
  if (!current) return [];
  if (!earlier) {
    const own = passagesOf(current).flatMap(({ text, within }) => (within.length === 0 ? [text] : []));
    return [plain(own.join(' ').trim())].filter(Boolean);
  }
  const marked = differenceLines(earlier, current).filter((line) => /\[-|\{\+/.test(line));
  // The lines about links and files come last, and matter most.
  const references = compareReferences(earlier, current).length;
  return [
    ...marked.slice(0, marked.length - references).slice(0, DIFFERENCE_LINES),
    ...marked.slice(marked.length - references),
  ];
}

function changeLines(change: Change): string[] {
  const { wholeThread, author, actor } = change;
  const subject = `${author === null ? 'A' : `${author}'s`} ${wholeThread ? 'thread' : 'post'} was`;
  const facts = `${subject} ${deed(change)}${actor === null ? '' : ` by ${actor}`}${repliesGone(change)} (${grounds(change)})`;
  return [
    `${utcMinute(change.time)}  ${plain(threadTitle(change))}`,
    ...[paint('dim', oneLine(facts)), ...substance(change)].map((line) => INDENT + line),
  ];
}

export function reportText(report: ForumReport, title: string): string {
  const lines = [
    paint('bold', oneLine(title)),
    `${utcMinute(report.from)} to ${utcMinute(report.to)} UTC`,
    ...section('Totals', totalLines(report)),
    ...section('Top threads by board', boardLines(report)),
    ...listSection('Bursts', report.bursts, alertLines),
    ...listSection('Other alerts', report.alerts, alertLines),
    ...listSection('Removed', report.removed, changeLines),
    ...listSection('Edited', report.edited, changeLines),
  ];
  return `${lines.join('\n')}\n`;
}
